import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Agent, count, SAVE_REQUEST } from "./support/agent.mjs";
import { hosts, opencode } from "./support/hosts.mjs";

for (const host of hosts) {
  test(`${host.id}: the request to save comes after edits, and not after a chat, a save or itself`, async (t) => {
    const agent = await Agent.create(t, host);
    await agent.stayOpen();
    const file = (name) => join(agent.world.repository, name);
    const asked = async (...turn) => (await agent.ask(...turn)).map((request) => count(request, SAVE_REQUEST));

    assert.deepEqual(await asked("Hello"), [0]);

    const saving = [host.write(file("a.txt")), host.remember("Parcels leave by barge")];
    assert.deepEqual(await asked("Write a", { resumes: true, script: saving }), [0, 0, 0]);
    assert.ok(existsSync(file("a.txt")));

    // The model answers the request with another edit, and still no save.
    const editing = [host.write(file("b.txt")), { text: "Written." }, host.write(file("c.txt")), { text: "Again." }];
    assert.deepEqual(await asked("Write b", { resumes: true, script: editing }), [0, 0, 1, 1]);

    assert.deepEqual(await asked("Write d", { resumes: true, script: [host.write(file("d.txt"))] }), [1, 1]);
  });
}

test("opencode: a run that exits with its turn is left no request", async (t) => {
  const agent = await Agent.create(t, opencode);
  await agent.ask("Write a", { script: [opencode.write(join(agent.world.repository, "a.txt"))] });
  const [next] = await agent.ask("Hello", { resumes: true });
  assert.equal(count(next, SAVE_REQUEST), 0);
});
