import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Agent, count, PINNED, SAVE_REQUEST } from "./support/agent.mjs";
import { claude, codex, opencode } from "./support/hosts.mjs";

const PROMPT = "Hand this to a helper";
const OF_FILE = "The file prices.csv is in cents";

// Gemini CLI does not tell a hook of its subagents.
for (const host of [claude, codex, opencode]) {
  test(`${host.id}: a subagent gets its own brief and notes, and its edit counts for the parent`, async (t) => {
    const agent = await Agent.create(t, host);
    await agent.stayOpen();
    agent.world.remember(OF_FILE, "--title", "Unit");
    const isParents = (request) => request.text.includes(PROMPT);

    // The two may run at once, so each has a script of its own.
    const parents = [...host.delegate("Write the list"), { text: "Handed over." }, { text: "Nothing to save." }];
    const helpers = [host.write(join(agent.world.repository, "prices.csv")), { text: "Written." }];
    const next = (request) => (isParents(request) ? parents : helpers).shift();
    const requests = await agent.ask(PROMPT, { script: [...parents, ...helpers].map(() => next) });

    const seen = (request) => [PINNED, OF_FILE, SAVE_REQUEST].map((text) => count(request, text));
    assert.deepEqual(seen(requests.findLast((request) => !isParents(request))), [1, 1, 0]);
    assert.deepEqual(seen(requests.findLast(isParents)), [1, 0, 1]);
  });
}
