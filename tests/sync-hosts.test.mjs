// The MCP server and the real Pi sync by themselves, with the real `git` and a bare repository.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { git } from "./support/git.mjs";
import { call, command, sandbox } from "./support/mcp.mjs";
import { isAlive, toolCall, until } from "./support/pi.mjs";
import { allowedHost } from "./support/pi-notes.mjs";

/** Another machine, which has sent one note to a new remote. */
function otherMachine(t) {
  const box = sandbox(t);
  const scratch = join(box.options.cwd, "..");
  Object.assign(box.options.env, { PATH: process.env.PATH, HOME: scratch });
  git(scratch, "init", "--quiet", "--bare", "notes.git");
  const remote = join(scratch, "notes.git");
  const enrolment = ["sync", "--name", "atlas", "--remote"];
  const enrol = (cwd, env, address = remote) =>
    spawnSync(command, [...enrolment, address], { cwd, env: { PATH: process.env.PATH, HOME: scratch, ...env } });
  const hasNote = (query) => box.bookie("sync") && box.bookie("search", query).results.length > 0;
  enrol(box.options.cwd, box.options.env);
  return { ...box, scratch, enrol, hasNote };
}

/** An `ssh` that writes down how it was run, and then waits for ever or fails. It reaches nothing. */
function fakeSsh(scratch, ending) {
  const [program, log] = [join(scratch, "ssh"), join(scratch, "ssh.log")];
  const terminal = "$( (: </dev/tty) 2>/dev/null && echo terminal)";
  const session = "$(cut -d' ' -f6 /proc/$$/stat)";
  const line = `echo "$$ ${session} $GIT_TERMINAL_PROMPT $SSH_ASKPASS_REQUIRE ${terminal}" >'${log}'`;
  writeFileSync(program, `#!/bin/sh\n${line}\n${ending}\n`, { mode: 0o755 });
  const seen = () => existsSync(log) && readFileSync(log, "utf8").match(/^(\d+) (\d*) (.*)\n/);
  return { env: { GIT_SSH_COMMAND: program }, seen };
}

function assertUnattended([, , session, rest]) {
  assert.equal(rest.trim(), "0 never");
  if (process.platform === "linux") assert.notEqual(session, readFileSync("/proc/self/stat", "utf8").split(" ")[5]);
}

const OFFLINE = { GIT_SSH_COMMAND: "false" };

describe("automatic sync", { concurrency: 2 }, () => {
  test("the MCP server takes in at its start, and sends soon after a save", async (t) => {
    const [other, own] = [otherMachine(t), sandbox(t)];
    Object.assign(own.options.env, { PATH: process.env.PATH, HOME: other.scratch });
    other.enrol(own.options.cwd, own.options.env);
    other.bookie("remember", "The kiln cools overnight");
    other.bookie("sync");
    const client = await own.connect();
    await until(async () => (await call(client, "bookie_search", { query: "kiln" })).results.length === 1);
    await call(client, "bookie_remember", { summary: "The glaze is celadon" });
    await until(() => other.hasNote("glaze"));
  });

  test("a remote that hangs holds up no MCP call, and its git ends with the server", async (t) => {
    const [other, own] = [otherMachine(t), sandbox(t)];
    other.enrol(own.options.cwd, { ...own.options.env, ...OFFLINE }, "git@remote.invalid:notes.git");
    const ssh = fakeSsh(other.scratch, "exec sleep 300");
    Object.assign(own.options.env, { PATH: process.env.PATH, HOME: other.scratch }, ssh.env);
    const client = await own.connect();
    const seen = await until(ssh.seen);
    assertUnattended(seen);
    await call(client, "bookie_remember", { summary: "The glaze is celadon" });
    assert.ok(isAlive(Number(seen[1])));
    process.kill(client.transport.pid, "SIGKILL");
    await until(() => !isAlive(Number(seen[1])));
  });

  test("status has the failure of a sync that nobody watched", async (t) => {
    const [other, own] = [otherMachine(t), sandbox(t)];
    other.enrol(own.options.cwd, { ...own.options.env, ...OFFLINE }, "git@remote.invalid:notes.git");
    const ssh = fakeSsh(other.scratch, "echo 'Permission denied (publickey).' >&2; exit 255");
    Object.assign(own.options.env, { PATH: process.env.PATH, HOME: other.scratch }, ssh.env);
    await own.connect();
    await until(() => own.bookie("status").sync.lastFailure.message.includes("publickey"));
    assert.match(
      execFileSync(command, ["status"], own.options).toString(),
      /last sync +never\nsync problem .*publickey/,
    );
  });

  test("Pi takes in at its start, and sends when a run has ended", async (t) => {
    const [other, { host, memory }] = [otherMachine(t), await allowedHost(t)];
    other.enrol(host.project, { BOOKIE_HOME: host.bookieHome });
    other.bookie("remember", "The kiln cools overnight");
    other.bookie("sync");
    const pi = await host.rpc();
    await until(async () => (await memory.search({ query: "kiln" })).results.length === 1);
    host.main.script(toolCall("bookie_remember", { summary: "The glaze is celadon" }), "Saved.");
    await pi.prompt("When is the kiln cool? And remember the glaze.");
    assert.match(JSON.stringify(host.main.requests[0]), /cools overnight/);
    await until(() => other.hasNote("glaze"));
    assert.match(await pi.prompt("/bookie status"), /Sync: as atlas, with .*notes\.git\. Last: 20/);
  });

  test("Pi needs no command for a folder that a program enrolled", async (t) => {
    const { host, memory } = await allowedHost(t);
    const second = await host.memory(host.folder("second"));
    for (const each of [memory, second]) await each.enrol({ folder: host.folder("shared"), name: "atlas" });
    await second.remember({ summary: "The kiln cools overnight" });
    await second.sync();
    await host.rpc();
    await until(async () => (await memory.search({ query: "kiln" })).results.length === 1);
  });

  for (const ending of ["close", "kill"]) {
    test(`a remote that hangs holds up no turn of Pi's, and its git ends on a ${ending}`, async (t) => {
      const [other, { host }] = [otherMachine(t), await allowedHost(t)];
      other.enrol(host.project, { BOOKIE_HOME: host.bookieHome, ...OFFLINE }, "git@remote.invalid:notes.git");
      const ssh = fakeSsh(other.scratch, "exec sleep 300");
      const pi = await host.rpc({ env: ssh.env });
      const seen = await until(ssh.seen);
      assertUnattended(seen);
      host.main.script("Hello.");
      await pi.prompt("Hello");
      assert.ok(host.main.requests.length === 1 && isAlive(Number(seen[1])));
      await pi[ending]();
      await until(() => !isAlive(Number(seen[1])));
    });
  }
});
