import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../support/native.mjs";
import { Agent, count, PINNED } from "./support/agent.mjs";
import { claude, codex } from "./support/hosts.mjs";
import { World } from "./support/world.mjs";

for (const [host, install] of [
  [claude, "install"],
  [codex, "add"],
]) {
  test(`${host.id}: the plugin and setup brief once, whichever comes first`, async (t) => {
    const world = await World.create(t);
    const agent = new Agent(world, host);
    world.env.PATH += `:${dirname(world.program)}`;
    world.remember(PINNED, "--pin");
    const briefs = async (script) => count((await agent.ask("Hello", { script }))[0], PINNED);

    agent.setUp();
    for (const name of [".claude-plugin", "plugin"]) {
      cpSync(join(root, name), world.path(`market/${name}`), { recursive: true });
    }
    await world.run([host.id, "plugin", "marketplace", "add", world.path("market")]);
    await world.run([host.id, "plugin", install, "bookie@bookie"]);
    assert.equal(await briefs(), 1);

    agent.setUp("--remove");
    assert.equal(await briefs(), 0, "the plugin alone is no consent");

    // Now the hooks and the server are the plugin's.
    agent.setUp();
    assert.equal(await briefs([host.remember("Parcels leave by barge")]), 1);
    assert.equal(world.bookie(["search", "barge"]).hits.length, 1);
    assert.ok(existsSync(join(world.bookieHome, `hosts/${host.id}.last-hook.json`)));
  });
}
