// SOAK_SAVES asks for more saves.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertValid, buildC, LOCK, node, rust, sharedHome, written } from "./support/writers.mjs";

const saves = Number(process.env.SOAK_SAVES ?? 20);

test(`8 processes each save ${saves} notes and ${saves} journal entries while 3 search and forget`, async (t) => {
  const { home, open } = sharedHome(t);
  const options = { key: "shared", home };
  const c = buildC();
  const openAll = (commands) => Promise.all(commands.map((command) => open(command, options)));
  const [writers, readers] = [await openAll([rust, c, node, rust, c, node, rust, c]), await openAll([rust, c, node])];
  const [texts, unread, forgotten] = [[], [], []];
  let [isWriting, slowest] = [true, 0];

  const write = async (writer, number) => {
    for (let turn = 0; turn < saves; turn++) {
      const [id, started] = [`w${number}t${turn}`, performance.now()];
      const { status, uid } = await writer.call("memory.remember", { summary: `Note ${id}.` });
      slowest = Math.max(slowest, performance.now() - started);
      const { skippedReason } = await writer.call("memory.journal", { summary: `Entry ${id}.` });
      assert.deepEqual([status, skippedReason], ["saved", undefined]);
      texts.push(`Note ${id}.`, `Entry ${id}.`);
      if (turn % 10 === 0) unread.push({ id, uid });
    }
  };
  const searchAndForget = async (reader) => {
    const find = async (query) =>
      (await reader.call("memory.search", { query, filters: { type: "Activity" } })).results.map((hit) => hit.uid);
    while (isWriting || unread.length > 0) {
      const note = unread.pop();
      if (note) {
        assert.deepEqual(await find(note.id), [note.uid]);
        assert.equal((await reader.call("memory.forget", { id: note.uid })).status, "forgotten");
        assert.deepEqual(await find(note.id), []);
        forgotten.push(note.uid);
      } else {
        await Promise.all([find("note"), sleep(100)]);
      }
    }
  };
  const writing = Promise.all(writers.map(write)).finally(() => {
    isWriting = false;
  });
  await Promise.all([writing, ...readers.map(searchAndForget)]);

  const witness = await open(rust, options);
  const vault = await witness.call("memory.vaultPath");
  assert.deepEqual(written(vault), texts.sort());
  assert.equal((await witness.call("memory.status")).notes, 8 * saves - forgotten.length);
  for (const id of forgotten) assert.equal((await witness.call("memory.read", { id })).standing, "forgotten");
  await assertValid(witness, options, vault);
  t.diagnostic(
    JSON.stringify({ written: texts.length, forgotten: forgotten.length, slowestSaveMs: Math.round(slowest) }),
  );
});

/** pi-bookie-core's protocol: whoever creates the file has the lock. Returns the release. */
async function lockAsPredecessor(vault) {
  const file = join(vault, LOCK);
  const owner = { schema: 1, token: randomUUID(), pid: process.pid, host: hostname(), startedAt: new Date() };
  const claim = `${JSON.stringify(owner)}\n`;
  for (let waits = 0; ; waits++) {
    try {
      writeFileSync(file, claim, { flag: "wx", mode: 0o600 });
      return () => {
        assert.equal(readFileSync(file, "utf8"), claim, "the lock was taken from its owner");
        unlinkSync(file);
        return waits;
      };
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      await sleep(25);
    }
  }
}

/** Takes `lock` in turns beside our writer, and counts the turns in which the journal changed all the same. */
async function watchTheJournal(t, lock, isEnough) {
  const { home, open } = sharedHome(t);
  const writer = await open(rust, { key: "shared", home, now: "2031-04-11T09:30:00Z" });
  const texts = [];
  const journal = async () => {
    const summary = `Entry ours${texts.length}.`;
    const { path } = await writer.call("memory.journal", { summary });
    texts.push(summary);
    return path;
  };
  const day = await journal();
  const vault = await writer.call("memory.vaultPath");
  const tally = { turns: 0, waits: 0, overlaps: 0 };
  const ours = async () => {
    while (!isEnough(tally)) await journal().then(() => sleep(5));
  };
  const theirs = async () => {
    for (; !isEnough(tally); tally.turns++) {
      const release = await lock(vault);
      const before = readFileSync(join(vault, day), "utf8");
      await sleep(40);
      if (readFileSync(join(vault, day), "utf8") !== before) tally.overlaps++;
      tally.waits += release();
      await sleep(tally.turns % 7);
    }
  };
  await Promise.all([ours(), theirs()]);
  assert.deepEqual(written(vault), texts.sort());
  assert.ok(!existsSync(join(vault, LOCK)));
  return tally;
}

test("our writer and pi-bookie-core's lock exclude each other", { timeout: 120_000 }, async (t) => {
  const tally = await watchTheJournal(t, lockAsPredecessor, ({ turns, waits }) => turns >= 30 && waits >= 5);
  assert.equal(tally.overlaps, 0);
});

test("the same check catches a program that takes no lock", { timeout: 120_000 }, async (t) => {
  const noLock = () => () => 0;
  const tally = await watchTheJournal(t, noLock, ({ turns, overlaps }) => turns >= 500 || overlaps > 0);
  assert.ok(tally.overlaps > 0);
});
