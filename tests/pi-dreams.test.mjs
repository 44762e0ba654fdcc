// Dreams in the real Pi, through one of its models and through a command.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { conversation, failure, isAlive, until } from "./support/pi.mjs";
import { allowedHost, configureAuxiliary } from "./support/pi-notes.mjs";

const script = fileURLToPath(new URL("support/dream-command.mjs", import.meta.url));
const dreamt = '{"projectMemory":"- Lunch is at noon."}';
const set = (memory, key, value) => memory.editConfig({ edits: [{ op: "set", path: ["memory", key], value }] });
const waiting = async (memory) => (await memory.status()).dream.pendingEntries;

async function hostWithEntries(t, count) {
  const made = await allowedHost(t);
  for (let index = 0; index < count; index += 1) {
    await made.memory.journal({ summary: `Moved table ${index}. ${"It stands by the window now. ".repeat(12)}` });
  }
  return made;
}

/** A Pi whose auxiliary model needs several parts for the journal. */
async function smallModel(t) {
  const { host, memory } = await hostWithEntries(t, 24);
  host.configure({ model: { contextWindow: 4096, maxTokens: 1024 } });
  return { host, memory, pi: await host.rpc() };
}

async function commandHost(t, behaviour, ...args) {
  const { host, memory } = await hostWithEntries(t, 1);
  const log = join(host.folder("command"), "runs");
  const command = [process.execPath, script, log, behaviour, ...args];
  await configureAuxiliary(memory, { type: "builtin", provider: "agent", command }, "small");
  const runs = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
  return { host, memory, runs };
}

async function assertGone({ pids, cwd }) {
  await until(() => !pids.some(isAlive) && !existsSync(cwd));
}

describe("dreams in Pi", { concurrency: 2 }, () => {
  test("/bookie dream goes on in parts that fit the model, retries a passing failure and stops at another", async (t) => {
    const { host, memory, pi } = await smallModel(t);
    await pi.prompt("/bookie aux mock/aux");
    host.aux.script(failure(429, "Slow down"), failure(503, "Busy"), dreamt, failure(400, "No such key sk-1"));
    assert.match(await pi.prompt("/bookie dream"), /^Dream: took in \d+ journal entries, and then .*stopped early/);
    assert.equal(host.aux.requests.length, 4);
    assert.deepEqual(host.aux.requests[2], host.aux.requests[0]);
    assert.doesNotMatch((await memory.status()).dream.lastFailure.message, /sk-1/);
    assert.match(await pi.prompt("/bookie"), /No such key/);

    const rest = await waiting(memory);
    host.aux.script(...Array(24).fill(dreamt));
    assert.equal(await pi.prompt("/bookie dream"), `Dream: took in ${rest} journal entries`);
    await pi.close();
    assert.equal(await waiting(memory), 0);
    assert.ok(host.aux.requests.length > 5);
    for (const request of host.aux.requests) assert.ok(conversation(request).length < 1024 * 3 + 200);
  });

  test("an idle dream goes on until nothing waits", async (t) => {
    const { host, memory, pi } = await smallModel(t);
    await set(memory, "dreamIdleMinutes", 0);
    host.aux.script(...Array(24).fill(dreamt));
    await pi.prompt("/bookie aux mock/aux");
    await until(async () => (await waiting(memory)) === 0);
    await pi.close();
    assert.ok(host.aux.requests.length > 2);
  });

  test("no further part is sent once the permission is withdrawn", async (t) => {
    const { host, memory, pi } = await smallModel(t);
    await pi.prompt("/bookie aux mock/aux");
    host.aux.script(() => memory.allow({ revoke: true }).then(() => dreamt));
    assert.match(await pi.prompt("/bookie dream"), /and then the auxiliary model mock\/aux may not see/);
    await pi.close();
    assert.equal(host.aux.requests.length, 1);
  });

  test("a title and a dream name the session to OpenCode", async (t) => {
    const { host } = await hostWithEntries(t, 1);
    host.configure({ name: "opencode" });
    const pi = await host.rpc({ provider: "opencode" });
    await pi.prompt("/bookie aux opencode/aux");
    host.aux.script("Planning lunch", dreamt);
    await pi.prompt("Move lunch.");
    await until(async () => (await pi.send({ type: "get_state" })).sessionName);
    await pi.prompt("/bookie dream");
    const { sessionId } = await pi.send({ type: "get_state" });
    await pi.close();
    assert.deepEqual(
      host.aux.headers.map((headers) => headers["x-opencode-session"]),
      [sessionId, sessionId],
    );
  });

  test("/bookie says that a dream is scheduled only if one will run", async (t) => {
    const { host, memory } = await hostWithEntries(t, 1);
    const pi = await host.rpc();
    async function assertNone(reason) {
      const status = await pi.prompt("/bookie");
      assert.ok(status.includes(`Dream: none will run by itself, because ${reason}`), status);
      assert.doesNotMatch(status, /scheduled/);
    }
    await assertNone("there is no auxiliary model");
    await pi.prompt("/bookie aux mock/aux");
    assert.match(await pi.prompt("/bookie"), /Dream: scheduled, with 1 entries waiting. Auxiliary model: mock\/aux/);
    await pi.prompt("/bookie-capture off");
    await assertNone("/bookie-capture is off");
    await set(memory, "autoDream", false);
    await assertNone("autoDream is off");
    await pi.close();
  });

  test("a command dreams, in an empty folder and with no shell, and writes no title", async (t) => {
    const args = ["$HOME; two words", ""];
    const { host, memory, runs } = await commandHost(t, "answer", ...args);
    const pi = await host.rpc({ env: { CLAUDECODE: "1", INHERITED: "yes" } });
    await pi.prompt("Move lunch.");
    assert.equal(await pi.prompt("/bookie dream"), "Dream: took in 1 journal entries");
    const [run, ...others] = runs();
    await assertGone(run);
    await pi.close();
    assert.deepEqual([others, run.args, run.files], [[], args, []]);
    assert.match(run.input, /^You keep the long-term memory[^\n]*\n\n<project_memory>.*Moved table 0/s);
    assert.deepEqual([run.env.BOOKIE_DREAMING, run.env.CLAUDECODE, run.env.INHERITED], ["1", undefined, "yes"]);
    assert.equal(await waiting(memory), 0);
  });

  test("a command that is not allowed is not run", async (t) => {
    const { host, memory, runs } = await commandHost(t, "answer");
    await memory.allow({ anyModel: false, destination: host.destination("main") });
    await memory.allow({ role: "auxiliary", revoke: true });
    const pi = await host.rpc();
    assert.match(await pi.prompt("/bookie dream"), /may not see this memory/);
    await pi.close();
    assert.deepEqual(runs(), []);
  });

  for (const [behaviour, reason] of Object.entries({ fail: "exited with status 3", flood: "printed over 1 MiB" })) {
    test(`a command that ${reason} fails the dream, and is not quoted`, async (t) => {
      const { host, memory, runs } = await commandHost(t, behaviour);
      const pi = await host.rpc();
      await pi.prompt("/bookie dream");
      await assertGone(runs()[0]);
      await pi.close();
      assert.equal((await memory.status()).dream.lastFailure.message, `the model failed: its command ${reason}`);
      assert.equal(await waiting(memory), 1);
    });
  }

  test("a command that is missing fails the dream", async (t) => {
    const { host, memory } = await hostWithEntries(t, 1);
    const command = [join(host.project, "missing")];
    await configureAuxiliary(memory, { type: "builtin", provider: "agent", command }, "small");
    const pi = await host.rpc();
    assert.match(await pi.prompt("/bookie dream"), /its command could not be started/);
    await pi.close();
  });

  const endings = {
    "Pi quits": (pi) => pi.close(),
    "Pi is killed": (pi) => pi.kill(),
    "Bookie is turned off": (pi) => pi.prompt("/bookie off"),
    "the session is replaced": (pi) => pi.send({ type: "new_session" }),
    "its time is up": (pi) => pi.prompt("/time-out"),
  };
  for (const [when, end] of Object.entries(endings)) {
    test(`a hung command and its child are gone when ${when}`, async (t) => {
      const { host, memory, runs } = await commandHost(t, "hang");
      await set(memory, "dreamIdleMinutes", 0);
      const pi = await host.rpc({ extensions: [fileURLToPath(new URL("support/pi-clock.mjs", import.meta.url))] });
      const run = await until(() => runs()[0]);
      await end(pi);
      await assertGone(run);
      assert.equal(await waiting(memory), 1);
    });
  }
});
