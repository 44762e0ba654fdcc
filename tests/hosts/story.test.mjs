import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent, count } from "./support/agent.mjs";
import { claude, codex } from "./support/hosts.mjs";
import { World } from "./support/world.mjs";

const DECISION = "Invoices are rounded half to even, on each line and never on the total, because the auditors asked";
const BUDGET_BYTES = 3_900;

test("a decision told to Claude Code reaches Codex in a worktree, with no tool call", async (t) => {
  const world = await World.create(t);
  const [today, tomorrow] = [claude, codex].map((host) => new Agent(world, host));
  world.bookie(["setup", "claude", "codex"]);

  const [told] = await today.ask("We round half to even.", { script: [claude.remember(DECISION)] });
  const requests = await tomorrow.ask("Add the rounding of invoices to the export", { cwd: world.worktree });
  assert.equal(requests.length, 1);
  assert.equal(count(requests[0], DECISION), 1);
  await world.assertNoBookieRuns();

  await t.test("the tools and the guidance stay within their budget", () => {
    const tools = told.tools.filter(({ name }) => name.includes("bookie"));
    const guidance = told.text.match(/^## bookie\n(.+\n)+/m)?.[0];
    assert.ok(tools.length > 0 && guidance?.includes("memory"), told.text);
    const bytes = Buffer.byteLength(JSON.stringify(tools) + guidance);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < BUDGET_BYTES, `${bytes} bytes`);
  });
});
