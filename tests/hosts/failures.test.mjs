import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Agent, count, PINNED } from "./support/agent.mjs";
import { hosts } from "./support/hosts.mjs";
import { World } from "./support/world.mjs";

/** The files that `setup` may change in each host. */
const FILES = {
  claude: [".claude/settings.json"],
  codex: [".codex/config.toml", ".codex/hooks.json"],
  gemini: [".gemini/settings.json"],
  opencode: [".config/opencode/opencode.json", ".config/opencode/plugins/bookie.js"],
};

/** A turn reaches the model, and the reply reaches the user. */
async function assertUsable(agent, options) {
  const requests = await agent.ask("Are you there?", { ...options, script: [{ text: "Still here." }] });
  assert.equal(requests.length, 1);
  assert.ok(requests[0].text.includes("Are you there?"));
  assert.match(agent.output, /Still here\./);
  return requests[0];
}

/** Locks every conversation as a stuck hook would, until the function that it gives is called. */
function lockConversations({ bookieHome }) {
  const folder = join(bookieHome, "conversations");
  const locks = readdirSync(folder).map((name) => openSync(join(folder, name, "lock")));
  // The lock belongs to the open file, so it outlasts the program that takes it.
  for (const lock of locks) execFileSync("flock", ["0"], { stdio: [lock, "ignore", "inherit"] });
  return () => locks.map((lock) => closeSync(lock));
}

for (const host of hosts) {
  test(`${host.id}: stays usable whatever becomes of Bookie`, async (t) => {
    const world = await World.create(t);
    const agent = new Agent(world, host);
    const paths = FILES[host.id].map((name) => join(world.home, name));
    const meanings = () => {
      const texts = paths.map((path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined));
      return texts.map((text, index) => (text && paths[index].endsWith(".json") ? JSON.parse(text) : text));
    };
    const before = meanings();
    agent.setUp();
    assert.notDeepEqual(meanings(), before);
    world.remember(PINNED, "--pin");
    const failure = () => JSON.parse(readFileSync(join(world.bookieHome, `hosts/${host.id}.last-hook.json`))).failure;

    await t.test("a held lock", async () => {
      // A conversation has no lock before its first event, so the model takes it in the middle of the turn.
      let unlock;
      const locking = () => {
        unlock = lockConversations(world);
        return host.read(join(world.subfolder, "ledger.py"));
      };
      const unlocking = () => {
        unlock();
        return { text: `The hook ${failure()}.` };
      };
      const [first, second] = await agent.ask("Read the ledger", { script: [locking, unlocking] });
      assert.equal(count(first, PINNED), 1);
      assert.ok(second.text.includes("total = 0"));
      assert.match(agent.output, /The hook gave up after 3 seconds\./);
    });

    await t.test("a broken home", async () => {
      const config = readFileSync(join(world.bookieHome, "config.toml"));
      world.write("home/bookie home/config.toml", "[memory");
      assert.equal(count(await assertUsable(agent), PINNED), 0);
      assert.match(failure(), /config\.toml/);
      world.write("home/bookie home/config.toml", config);
    });

    await t.test("a binary that was removed", async () => {
      rmSync(world.program);
      assert.equal(count(await assertUsable(agent), PINNED), 0);
      world.install();
    });

    await t.test("after --remove, its files mean what they did before", async () => {
      agent.setUp("--remove");
      assert.deepEqual(meanings(), before);
      const request = await assertUsable(agent);
      assert.doesNotMatch(request.text, /bookie_|Saved memory/);
    });
  });
}
