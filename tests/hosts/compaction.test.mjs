import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Agent, count, PINNED } from "./support/agent.mjs";
import { claude, codex, gemini, opencode } from "./support/hosts.mjs";

const PROMPT = "When are refunds paid?";
const REFUNDS = "Refunds are paid on Fridays";

/** The host compacts when the model reports that the conversation is this long. */
const full = (step) => ({ ...step, tokens: 900_000 });

/** Each compacts a conversation, and gives the request that follows. */
const ways = new Map([
  [
    claude,
    async (agent) => {
      await agent.ask("/compact", { resumes: true });
      return (await agent.ask("Go on", { resumes: true })).at(-1);
    },
  ],
  [codex, async (agent, read) => (await agent.ask("Go on", { resumes: true, script: [full(read)] })).at(-1)],
  [opencode, async (agent, read) => (await agent.ask("Go on", { resumes: true, script: [full(read)] })).at(-1)],
  [
    // It reports no compaction, so the brief waits for the next prompt.
    gemini,
    async (agent, read) => {
      await agent.ask("Go on", { resumes: true, script: [full(read)] });
      return (await agent.ask("Go on", { resumes: true })).at(-1);
    },
  ],
]);

for (const [host, compact] of ways) {
  test(`${host.id}: the brief returns after compaction, and a note can be recalled again`, async (t) => {
    const agent = await Agent.create(t, host);
    agent.world.remember(REFUNDS, "--title", "Refunds");
    await agent.ask(PROMPT);

    const compacted = await compact(agent, host.read(join(agent.world.subfolder, "ledger.py")));
    assert.deepEqual([count(compacted, PINNED), count(compacted, REFUNDS)], [1, 0]);

    const [next] = await agent.ask(PROMPT, { resumes: true });
    assert.deepEqual([count(next, PINNED), count(next, REFUNDS)], [1, 1]);
  });
}
