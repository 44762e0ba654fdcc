import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { getEventListeners } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { BookieError, Memory } from "bookie-node";
import { temporaryFolder } from "./support/files.mjs";
import { root } from "./support/native.mjs";

const open = (t) => Memory.open({ key: "test", home: temporaryFolder(t) });
const titles = async (memory) => (await memory.search({ mode: "recent", limit: 50 })).results.map((hit) => hit.title);

/** Holds the vault's write lock as an unknown writer would, so that a save has to wait. */
async function holdLock(memory) {
  await memory.remember({ summary: "first" });
  const lock = join(memory.vaultPath, ".bookie-write.lock");
  writeFileSync(lock, "{}");
  return () => rmSync(lock);
}

test("require and import give the same classes", () => {
  assert.equal(createRequire(import.meta.url)("bookie-node").Memory, Memory);
});

test("a request that is not plain text and data is refused", async (t) => {
  const memory = await open(t);
  for (const request of [undefined, null, "text", ["text"], { summary: 1n }, { summary: "half \ud83d a pair" }]) {
    await assert.rejects(memory.remember(request), (error) => {
      assert.ok(error instanceof BookieError);
      assert.deepEqual([error.name, error.code], ["BookieError", "invalid-input"]);
      return true;
    });
  }
  assert.equal(memory.vaultPath, null);
});

test("the event loop runs while a save waits for the lock", async (t) => {
  const memory = await open(t);
  const release = await holdLock(memory);
  setTimeout(release, 20);
  assert.equal((await memory.remember({ summary: "second" })).status, "saved");
});

test("a signal stops a save that is waiting, and nothing is saved", async (t) => {
  const memory = await open(t);
  const release = await holdLock(memory);
  const saving = memory.remember({ summary: "second" }, { signal: AbortSignal.timeout(20) });
  await assert.rejects(saving, { name: "AbortError", code: "cancelled" });
  release();
  assert.deepEqual(await titles(memory), ["first"]);
});

test("a save that finished before the abort still resolves", async (t) => {
  const home = temporaryFolder(t);
  const memory = await Memory.open({ key: "test", home });
  const controller = new AbortController();
  const saving = memory.remember({ summary: "in time" }, { signal: controller.signal });
  // Blocks this thread until the note is there, so that the abort comes before the promise can settle.
  const waitForNote = `
    const memory = await (await import("bookie-node")).Memory.open({ key: "test", home: process.argv[1] });
    while ((await memory.search({ mode: "recent" })).results.length === 0);`;
  execFileSync(process.execPath, ["--input-type=module", "-e", waitForNote, home], { cwd: root, timeout: 60_000 });
  controller.abort();
  assert.equal((await saving).status, "saved");
});

test("saves made at once all land, and leave no listener on a shared signal", async (t) => {
  const memory = await open(t);
  const { signal } = new AbortController();
  const notes = [..."abcdefgh"].map((letter) => `note ${letter}`);
  await Promise.all(notes.map((summary) => memory.remember({ summary }, { signal })));
  assert.deepEqual((await titles(memory)).sort(), notes);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("a missing addon fails the first open, not the import, and says how to build it", (t) => {
  const env = { ...process.env, BOOKIE_ADDON: join(temporaryFolder(t), "absent.node") };
  const script = `require("bookie-node").Memory.open({ key: "test" }).catch((error) => console.log(error.message))`;
  assert.match(execFileSync(process.execPath, ["-e", script], { cwd: root, env, encoding: "utf8" }), /npm run build/);
});
