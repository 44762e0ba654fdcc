import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { commitAll } from "../support/git.mjs";
import { Agent, count, PINNED } from "./support/agent.mjs";
import { hosts } from "./support/hosts.mjs";

const PROMPT = "How are invoices rounded, and when are refunds paid?";
const ROUNDING = "Invoices are rounded half to even";
const CORRECTION = "Halves now go upwards";
const REFUNDS = "Refunds are paid on Fridays";
const OF_FILE = "Rows are never deleted";

/** Each would be in the brief, and would match the prompt and the file. */
function addHiddenNotes(world) {
  const note = (kind) => `UNSENT ${kind}: invoices are rounded and refunds are paid in billing/ledger.py`;
  world.remember(note("local"), "--pin", "--local");
  world.bookie(["forget", world.remember(note("forgotten"), "--pin")]);
  world.write("other/billing/ledger.py", "");
  commitAll(world.path("other"));
  world.bookie(["remember", note("elsewhere"), "--pin"], world.path("other"));
}

for (const host of hosts) {
  test(`${host.id}: start, prompt, file and save, from a subfolder and a worktree`, async (t) => {
    const agent = await Agent.create(t, host);
    const { world } = agent;
    const rounding = world.remember(ROUNDING, "--title", "Rounding");
    world.remember(REFUNDS, "--title", "Refunds");
    world.remember(OF_FILE, "--title", "Ledger", "--file", "billing/ledger.py");
    addHiddenNotes(world);
    const counts = (request, ...texts) => texts.map((text) => count(request, text));

    for (const [cwd, file, decision] of [
      [world.worktree, "billing/ledger.py", "Parcels leave by barge"],
      [world.subfolder, "ledger.py", "Labels use violet ink"],
    ]) {
      const script = [host.read(join(cwd, file)), host.remember(decision)];
      const [first, read, saved] = await agent.ask(PROMPT, { cwd, script });
      assert.deepEqual(counts(first, PINNED, ROUNDING, REFUNDS, OF_FILE), [1, 1, 1, 0], cwd);
      assert.deepEqual(counts(read, PINNED, ROUNDING, REFUNDS, OF_FILE), [1, 1, 1, 1], cwd);
      const [hit] = world.bookie(["search", decision]).results;
      assert.ok(hit && saved.text.includes(hit.uid), `not saved in the repository's memory: ${decision}`);
    }

    await t.test("a note is sent once a conversation, and its correction follows it", async () => {
      world.remember(CORRECTION, "--title", "Halves", "--replaces", rounding);
      const script = [host.read(join(world.subfolder, "ledger.py"))];
      const [, resumed] = await agent.ask(PROMPT, { cwd: world.subfolder, resumes: true, script });
      assert.equal(count(resumed, PROMPT), 2);
      assert.deepEqual(counts(resumed, PINNED, ROUNDING, REFUNDS, OF_FILE, CORRECTION), [1, 1, 1, 1, 1]);
      assert.match(resumed.text, new RegExp(`Replaces ${rounding}: .*${CORRECTION}`));
    });

    await t.test("a local note, a forgotten one and another repository's are never sent", () => {
      assert.deepEqual(
        world.model.requests.flatMap(({ text }) => text.match(/UNSENT \w+/g) ?? []),
        [],
      );
    });

    await t.test("nothing is left running, or written into the project", async () => {
      await world.assertNoBookieRuns();
      for (const cwd of [world.repository, world.worktree]) {
        assert.equal(execFileSync("git", ["status", "--short", "--ignored"], { cwd, env: world.env }).toString(), "");
      }
    });
  });
}
