// scripts/soak runs this with more kills and writers, and an optimised driver.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertValid, draw, Killed, LOCK, rust, seed, sharedHome, written } from "./support/writers.mjs";

const kills = Number(process.env.SOAK_KILLS ?? 32);
const writers = Number(process.env.SOAK_WRITERS ?? 8);
const driver = process.env.SOAK_DRIVER ? [process.env.SOAK_DRIVER] : rust;
/** Each batch has a new home, so that a late kill costs no more than an early one. */
const KILLS_A_BATCH = 500;
/** Batch by batch. A few make long queues for the lock, and many put more of the kills inside a write. */
const MEMORIES = [4, 1, 8, 2];
const LONGEST_LIFE_MS = 700;

/** The calls of one writer and of those that take its place. It forgets only its own notes, so their order is known. */
class Ledger {
  texts = [];
  notes = [];
  forgotten = new Set();
  calls = { remember: 0, journal: 0, forget: 0, restore: 0 };
  #turn = 0;

  constructor(name, options) {
    Object.assign(this, { name, options });
  }

  /** A call that is not acknowledged is made again the next time. */
  async write(writer) {
    const id = `${this.name}t${this.#turn}`;
    const kind = draw(`kind ${id}`, 8);
    const call = async (operation, request) => {
      const result = await writer.call(`memory.${operation}`, request);
      this.calls[operation]++;
      return result;
    };
    if (kind < 3 && this.notes.length > 0) {
      const uid = this.notes[draw(`note ${id}`, this.notes.length)];
      await call(this.forgotten.has(uid) ? "restore" : "forget", { id: uid });
      if (!this.forgotten.delete(uid)) this.forgotten.add(uid);
    } else if (kind < 6) {
      this.notes.push((await call("remember", { summary: `Note ${id}.` })).uid);
      this.texts.push(`Note ${id}.`);
    } else {
      await call("journal", { summary: `Entry ${id}.` });
      this.texts.push(`Entry ${id}.`);
    }
    this.#turn++;
  }
}

function lockHolder(vault) {
  try {
    return JSON.parse(readFileSync(join(vault, LOCK), "utf8")).pid;
  } catch {
    return undefined;
  }
}

/** Writes until it is killed. Returns whether it had the lock then. */
async function liveAndDie(writer, ledger, life) {
  const killing = sleep(draw(`life ${ledger.name} ${life}`, LONGEST_LIFE_MS)).then(async () => {
    // Looked at before, because a waiter clears a dead lock at once.
    const hadLock = Boolean(ledger.vault) && lockHolder(ledger.vault) === writer.pid;
    await writer.kill();
    return hadLock;
  });
  await assert.rejects(async () => {
    ledger.vault ??= await writer.call("memory.vaultPath");
    for (;;) {
      await ledger.write(writer);
      ledger.vault ??= await writer.call("memory.vaultPath");
    }
  }, Killed);
  return killing;
}

async function assertKept(witness, options, ledgers) {
  // The calls that the last kills interrupted.
  for (const ledger of ledgers) await ledger.write(witness);
  const vault = await witness.call("memory.vaultPath");
  assert.deepEqual(written(vault), ledgers.flatMap((ledger) => ledger.texts).sort());
  for (const { notes, forgotten } of ledgers) {
    for (const id of notes) {
      assert.equal((await witness.call("memory.read", { id })).standing, forgotten.has(id) ? "forgotten" : "current");
    }
  }
  const recalled = ledgers.reduce((sum, { notes, forgotten }) => sum + notes.length - forgotten.size, 0);
  const everyNote = { query: "", mode: "recent", filters: { type: "Activity" } };
  assert.equal((await witness.call("memory.search", everyNote)).matchedCount, recalled);
  await assertValid(witness, options, vault);
  const leftovers = readdirSync(vault, { recursive: true }).filter((name) => /\.(tmp|lock)$/.test(name));
  assert.deepEqual(leftovers, []);
}

async function runBatch(t, batch, size, seen) {
  const { home, open } = sharedHome(t);
  // A journal entry is known again only on its own day, so the clock stands still.
  const memories = Array.from({ length: Math.min(MEMORIES[batch % MEMORIES.length], writers) }, (_, number) => ({
    key: `shared ${number}`,
    home,
    now: "2031-04-11T09:30:00Z",
  }));
  const ledgers = Array.from(
    { length: writers },
    (_, at) => new Ledger(`b${batch}w${at}`, memories[at % memories.length]),
  );
  let left = size;
  const keepWriting = async (ledger) => {
    try {
      for (let life = 0; left-- > 0; life++, seen.kills++) {
        if (await liveAndDie(await open(driver, ledger.options), ledger, life)) seen.withLock++;
      }
    } finally {
      left = 0;
    }
  };
  // All must have stopped before a failure removes the home.
  for (const { reason } of await Promise.allSettled(ledgers.map(keepWriting))) assert.ifError(reason);

  const sharing = (options) => ledgers.filter((ledger) => ledger.options === options);
  await Promise.all(
    memories.map(async (options) => assertKept(await open(driver, options), options, sharing(options))),
  );
  for (const [operation, count] of ledgers.flatMap(({ calls }) => Object.entries(calls))) {
    seen[operation] = (seen[operation] ?? 0) + count;
  }
}

test(`${kills} SIGKILLs among ${writers} writers lose nothing and double nothing (seed ${seed})`, async (t) => {
  const seen = { kills: 0, withLock: 0 };
  for (let first = 0; first < kills; first += KILLS_A_BATCH) {
    const size = Math.min(KILLS_A_BATCH, kills - first);
    await t.test(`kills ${first + 1} to ${first + size}`, (t) => runBatch(t, first / KILLS_A_BATCH, size, seen));
  }
  t.diagnostic(JSON.stringify(seen));
  assert.equal(seen.kills, kills);
  assert.ok(kills < KILLS_A_BATCH || seen.withLock > 0, "no kill fell inside a write");
});
