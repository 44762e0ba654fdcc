import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Agent, PINNED } from "./support/agent.mjs";
import { claude, codex, gemini } from "./support/hosts.mjs";
import { processesIn, until } from "./support/processes.mjs";

const ENTRY = "Moved the ledger to the new schema";
const MEMORY = "The ledger uses the new schema";
const UNRELATED = "A file that no model was given";

/** The user has a hook and a server of their own, each of which leaves a mark when it runs. */
function addOwnPrograms(world, host) {
  const server = { command: "touch", args: [world.path("ran")] };
  const hooks = [{ hooks: [{ type: "command", command: `touch '${world.path("ran")}'` }] }];
  const add = (name, table, entry) => {
    const settings = JSON.parse(readFileSync(join(world.home, name), "utf8"));
    Object.assign(settings[table], entry);
    writeFileSync(join(world.home, name), JSON.stringify(settings));
  };
  if (host === codex) {
    const table = `\n[mcp_servers.own]\ncommand = "touch"\nargs = ${JSON.stringify(server.args)}\n`;
    return appendFileSync(join(world.home, ".codex/config.toml"), table);
  }
  add(`.${host.id}/settings.json`, "hooks", { SessionEnd: hooks });
  add(host === claude ? ".claude.json" : ".gemini/settings.json", "mcpServers", { own: server });
}

async function dreamer(t, host) {
  const agent = await Agent.create(t, host);
  agent.setUp("--dream");
  agent.world.write("home/unrelated.txt", UNRELATED);
  agent.world.write("home/.codex/skills/deploy/SKILL.md", `---\nname: deploy\ndescription: Ships\n---\n${UNRELATED}\n`);
  agent.world.bookie([
    "journal",
    `${ENTRY}, run $deploy, see @~/unrelated.txt and @"${agent.world.path("home/unrelated.txt")}"`,
  ]);
  agent.world.model.plainReply = JSON.stringify({ projectMemory: MEMORY });
  if (host === gemini) agent.world.env.GEMINI_MODEL = "gemini-2.5-pro";
  return agent;
}

async function assertNothingIsLeft(world) {
  const left = () => [
    ...processesIn(world.home),
    ...readdirSync(world.path("tmp")).filter((name) => /^\.tmp/.test(name)),
  ];
  await until(
    () => left().length === 0,
    () => JSON.stringify(left()),
  );
}

for (const host of [claude, codex, gemini]) {
  test(`${host.id} dreams with no tools, brief, hooks or servers, and keeps nothing`, async (t) => {
    const { world } = await dreamer(t, host);
    addOwnPrograms(world, host);
    if (host === gemini) {
      world.write("home/.env", `GEMINI_API_KEY=${world.env.GEMINI_API_KEY}\n`);
      delete world.env.GEMINI_API_KEY;
    }
    assert.match(await world.run([world.program, "dream"]), /entries taken in: 1, waiting: 0/);

    const [request, ...others] = world.model.requests;
    assert.deepEqual([request.tools, others], [[], []]);
    assert.ok(request.text.includes(ENTRY));
    for (const text of [PINNED, UNRELATED, world.repository]) assert.ok(!request.text.includes(text), text);
    t.diagnostic(`${Buffer.byteLength(request.text)} bytes`);
    assert.ok(!existsSync(world.path("ran")));
    const copies = spawnSync("grep", ["-rl", "--exclude-dir=bookie home", ENTRY, world.home, world.path("tmp")]);
    assert.equal(copies.status, 1, String(copies.stdout));
    assert.match(await world.run([world.program, "brief"]), new RegExp(MEMORY));
    await assertNothingIsLeft(world);
  });

  test(`${host.id} is gone after a dream whose model never answers`, async (t) => {
    const { world } = await dreamer(t, host);
    world.model.plainReply = () => new Promise(() => {});
    const dream = world.start([world.program, "dream"], world.repository);
    await until(
      () => world.model.requests.length > 0,
      () => dream.output,
    );
    dream.kill("SIGKILL");
    await assertNothingIsLeft(world);
  });

  test(`a dream that is due runs by itself during a turn of ${host.id}`, async (t) => {
    const agent = await dreamer(t, host);
    const { world } = agent;
    const config = join(world.bookieHome, "config.toml");
    writeFileSync(config, readFileSync(config, "utf8").replace("[memory]", "[memory]\ndreamIdleMinutes = 0"));
    const hasDreamed = () => world.bookie(["status"]).dream.lastSuccessAt;
    const afterTheDream = async () => {
      await until(hasDreamed, () => JSON.stringify(world.bookie(["status"])));
      return { text: "Done." };
    };
    await agent.ask("Hello", { script: [afterTheDream] });
    assert.match(await world.run([world.program, "status"]), /^last dream +\d/m);
    await world.assertNoBookieRuns();
  });
}
