import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Memory } from "bookie-node";
import { temporaryFolder } from "./support/files.mjs";
import { match } from "./support/match.mjs";
import { manifest, producerRecord, text } from "./support/producer.mjs";
import { checkpointRequest, draft, newVault } from "./support/vault.mjs";

const destination = { opaque: "test model" };
const project = "/projects/pier/project.md";
const never = () => new Promise(() => {});
const fail = () => {
  throw new Error("the host failed");
};

async function refused(output, start) {
  match(await output, { isError: true, text: { $regex: `^${start}` }, pending: undefined }, "output");
}

async function writer(t, callbacks) {
  const vault = await newVault(t);
  const session = await vault.session({ destination, project, capture: { summaries: true } }, callbacks);
  const args = { action: "create", request: await draft(vault, "tides.md") };
  const target = join(vault.root, "tides.md");
  const write = (options) => session.call("bookie_write", args, destination, options);
  return { vault, session, target, write };
}

async function reader(t) {
  const vault = await newVault(t);
  const session = await vault.session({ destination, project, capture: { references: "internal" } });
  const { registrationId } = await session.registerReference(producerRecord());
  const args = { registrationId, part: "final" };
  return { session, read: (options) => session.call("bookie_reference_read", args, destination, options) };
}

async function ferryMemory(t) {
  const memory = await Memory.open({ key: "test", home: temporaryFolder(t) });
  await memory.remember({ summary: "The ferry leaves at nine" });
  return memory;
}

test("only an approval of exactly true writes", async (t) => {
  const { target, write } = await writer(t);
  for (const approve of [() => false, () => "true", async () => 1, () => {}, fail, async () => fail()]) {
    await refused(write({ approve }), "denied: this write");
  }
  match(await write(), { isError: true, pending: { kind: "approval", target } }, "output");
  assert.ok(!existsSync(target));
  assert.equal((await write({ approve: async ({ snapshot }) => snapshot.includes("Tide table") })).isError, false);
  assert.ok(existsSync(target));
});

test("the session's callbacks serve a call that brings none, and the write is made inside the queue", async (t) => {
  const seen = [];
  const runExclusive = async (path, work) => {
    seen.push(path, existsSync(path));
    await work();
    seen.push(existsSync(path));
  };
  const { target, write } = await writer(t, { approve: () => true, runExclusive });
  await refused(write({ approve: () => false }), "denied");
  assert.equal((await write()).isError, false);
  assert.deepEqual(seen, [target, false, true]);
});

test("a queue that skips the work writes nothing, and one that fails afterwards hides nothing", async (t) => {
  const { target, write } = await writer(t, { approve: () => true });
  let late;
  await refused(write({ runExclusive: fail }), "denied");
  await refused(
    write({
      runExclusive: async (_, work) => {
        late = work;
      },
    }),
    "denied",
  );
  await late();
  assert.ok(!existsSync(target));
  assert.equal((await write({ runExclusive: (_, work) => work().then(fail) })).isError, false);
});

test("a permitted checkpoint goes through the queue without asking, and a staged one asks", async (t) => {
  const queued = [];
  const runExclusive = (path, work) => {
    queued.push(path);
    return work();
  };
  const { vault, session } = await writer(t, { approve: fail, runExclusive });
  const checkpoint = async (path, timing) =>
    session.call("bookie_checkpoint", { request: await checkpointRequest(vault, path), timing }, destination);
  assert.equal((await checkpoint("now.md")).isError, false);
  await checkpoint("declined.md", "before-compaction");
  await refused(session.stagedCheckpoint(destination), "denied");
  await checkpoint("staged.md", "before-compaction");
  assert.equal((await session.stagedCheckpoint(destination, { approve: () => true })).isError, false);
  assert.deepEqual(queued, [join(vault.root, "now.md"), join(vault.root, "staged.md")]);
});

test("revoking while an approval is open, or in the queue, stops the write", async (t) => {
  for (const waitIn of ["approve", "runExclusive"]) {
    const { session, target, write } = await writer(t, { approve: () => true });
    let output;
    const goOn = await new Promise((isOpen) => {
      output = write({ [waitIn]: (_, work = () => true) => new Promise(isOpen).then(work) });
    });
    session.revoke();
    goOn();
    await refused(output, "denied: memory is not available");
    assert.ok(!existsSync(target));
  }
});

test("a signal ends the wait for an approval or a queue that never answers", async (t) => {
  const { target, write } = await writer(t, { approve: () => true });
  for (const waitIn of ["approve", "runExclusive"]) {
    const controller = new AbortController();
    const wait = () => {
      setImmediate(() => controller.abort());
      return never();
    };
    await refused(write({ signal: controller.signal, [waitIn]: wait }), "(denied|cancelled)");
  }
  assert.ok(!existsSync(target));
});

test("the producer callback answers a read, and whatever else it does is a refusal", async (t) => {
  const { read } = await reader(t);
  const result = { manifest, text, sensitivity: "internal" };
  match(await read({ producer: async () => result }), { text: { $json: { excerpt: text } } }, "output");
  match(await read(), { isError: true, pending: { kind: "producer", part: "final" } }, "output");
  await refused(read({ producer: () => ({ manifest, text }) }), "denied");
  await refused(read({ producer: () => ({ ...result, failure: "not-found" }) }), "missing");
  for (const odd of [null, 7, { ...result, text: "\ud800" }, { ...result, text: "\0".repeat(2 << 20) }, new Map()]) {
    await refused(read({ producer: () => odd }), "denied");
  }
  await refused(read({ producer: fail }), "denied");
});

test("a sync stops after 8 pages and goes on from there, and starts over after a failed page", async (t) => {
  const { session } = await reader(t);
  const cursors = [];
  const listPage = ({ cursor }) => {
    cursors.push(cursor);
    return { references: [producerRecord(`run${cursors.length}`)], cursor: `${cursors.length}` };
  };
  match(await session.syncReferences(listPage), { complete: false, registered: 8 }, "progress");
  await session.syncReferences(listPage);
  for (const broken of [fail, () => {}]) assert.equal((await session.syncReferences(broken)).complete, false);
  await session.syncReferences(listPage);
  assert.deepEqual([cursors[0], cursors[8], cursors[16]], [null, "8", null]);
});

test("nothing that a model sends makes a call reject or saves a note", async (t) => {
  const memory = await ferryMemory(t);
  const session = await memory.session({ destination, capture: { summaries: true } });
  const cycle = {};
  cycle.summary = cycle;
  const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
  const summaries = ["half \ud800", Infinity, 1n, new Date(), deep, "x".repeat(9 << 20), "\0".repeat(2 << 20)];
  const odd = [undefined, null, 7, fail, cycle, '{"summary":"half \ud800"}'];
  for (const args of [...odd, ...summaries.map((summary) => ({ summary }))]) {
    await refused(session.call("bookie_remember", args, destination), "invalid");
  }
  for (const name of [undefined, 7, "\ud800", "x".repeat(9 << 20)]) {
    await refused(session.call(name, {}, destination), "invalid: this session has no such tool");
  }
  assert.equal((await memory.search({ mode: "recent" })).results.length, 1);
});

test("a destination's other fields are dropped, and a malformed one matches nothing", async (t) => {
  const extras = { apiKey: fail, headers: new Headers({ "x-trace": "1" }) };
  const session = await (await ferryMemory(t)).session({ destination: { ...destination, ...extras } });
  const search = (to) => session.call("bookie_search", { query: "ferry" }, to);
  const found = await search({ ...destination, ...extras });
  assert.match(found.text, /leaves at nine/);
  for (const to of [
    undefined,
    null,
    "test model",
    { opaque: "\ud800" },
    { opaque: 1n },
    new Proxy({}, { get: fail }),
  ]) {
    await refused(search(to), "denied");
    await refused(session.resume({ id: "none" }, to), "denied");
    assert.equal((await session.replay({ results: [found] }, to)).results[0].kept, false);
  }
});

test("replay takes a long conversation, and strips what is not a text of this session", async (t) => {
  const session = await (await ferryMemory(t)).session({ destination });
  const found = await session.call("bookie_search", { query: "ferry" }, destination);
  const results = [{ ...found, details: new Map() }, { text: "\ud800" }, null, { text: "x".repeat(9 << 20) }];
  const replay = await session.replay({ results }, destination);
  assert.deepEqual(
    replay.results.map(({ kept }) => kept),
    [true, false, false, false],
  );
  await assert.rejects(session.replay({}, destination), { code: "invalid-input" });
  assert.throws(() => session.revokeOnly("all"), { code: "invalid-input" });
});

test("embed takes typed arrays, and a throw leaves the notes waiting", async (t) => {
  const memory = await Memory.open({ key: "test", home: temporaryFolder(t) });
  await memory.remember({ summary: "Never deploy on a Friday" });
  const session = await memory.session({ destination });
  await assert.rejects(session.embed({}, fail, destination), /the host failed/);

  const embed = async (texts) => texts.map((it) => Float32Array.of(/deploy|ship/.test(it)));
  assert.deepEqual(await session.embed({ questions: ["When may we ship?"] }, embed, destination), { waiting: 1 });
  assert.deepEqual(await session.embed({}, fail, destination), { waiting: 0 });
  match(await memory.search({ query: "When may we ship?" }), { results: [{ title: { $regex: "Friday" } }] }, "found");
});
