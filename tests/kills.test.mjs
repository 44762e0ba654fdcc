// One writer at a time, checked after every kill. SOAK_KILLS asks for more.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertValid, draw, Killed, LOCK, rust, seed, sharedHome, written } from "./support/writers.mjs";

const kills = Number(process.env.SOAK_KILLS ?? 30);
const KILLS_A_MEMORY = 25;

/** What a memory must hold, going by the calls that were answered. */
class Ledger {
  texts = new Set();
  notes = [];
  forgotten = new Set();
  page;

  /** A write that can be repeated, and is entered once it is acknowledged. */
  pick(id) {
    const kind = draw(`kind ${id}`, 8);
    if (kind === 0 && this.notes.length > 0) {
      const uid = this.notes[draw(`note ${id}`, this.notes.length)];
      if (this.forgotten.has(uid))
        return (writer) => writer.call("memory.restore", { id: uid }).then(() => this.forgotten.delete(uid));
      return (writer) => writer.call("memory.forget", { id: uid }).then(() => this.forgotten.add(uid));
    }
    return async (writer) => {
      if (kind === 1) {
        await writer.call("memory.rewrite", { text: `Page ${id}` });
        this.page = `Page ${id}\n`;
      } else if (kind < 5) {
        this.notes.push((await writer.call("memory.remember", { summary: `Note ${id}.` })).uid);
        this.texts.add(`Note ${id}.`);
      } else {
        await writer.call("memory.journal", { summary: `Entry ${id}.` });
        this.texts.add(`Entry ${id}.`);
      }
    };
  }

  async assertKept(writer, vault) {
    assert.deepEqual(written(vault), [...this.texts].sort());
    const { matchedCount } = await writer.call("memory.search", {
      query: "",
      mode: "recent",
      filters: { type: "Activity" },
    });
    assert.equal(matchedCount, this.notes.length - this.forgotten.size);
    for (const id of this.forgotten) assert.equal((await writer.call("memory.read", { id })).standing, "forgotten");
    if (this.page)
      assert.equal((await writer.call("memory.read", { id: "/projects/workspace/MEMORY.md" })).bodyText, this.page);
  }
}

test(`${kills} SIGKILLs lose nothing and double nothing (seed ${seed})`, async (t) => {
  const { home, open } = sharedHome(t);
  const seen = { acknowledged: 0, deadLocks: 0 };
  for (let first = 0; first < kills; first += KILLS_A_MEMORY) {
    // A journal entry is known again only on its own day, so the clock stands still.
    const options = { key: `run ${first}`, home, now: "2031-04-11T09:30:00Z" };
    const ledger = new Ledger();
    const witness = await open(rust, options);
    let writer = await open(rust, options);

    for (let round = first; round < Math.min(first + KILLS_A_MEMORY, kills); round++) {
      const killing = sleep(draw(`delay ${round}`, 60)).then(writer.kill);
      let write;
      await assert.rejects(async () => {
        for (let step = 0; ; step++, seen.acknowledged++) {
          write = ledger.pick(`r${round}s${step}`);
          await write(writer);
        }
      }, Killed);
      await killing;

      const left = await witness.call("memory.vaultPath");
      if (left) await assertValid(witness, options, left);
      if (left && existsSync(join(left, LOCK))) seen.deadLocks++;
      writer = await open(rust, options);
      await write(writer);
      const vault = await witness.call("memory.vaultPath");
      await ledger.assertKept(witness, vault);
      const leftovers = readdirSync(vault, { recursive: true }).filter((name) => /\.(tmp|lock)$/.test(name));
      assert.deepEqual(leftovers, []);
    }
    await Promise.all([witness.kill(), writer.kill()]);
  }
  t.diagnostic(JSON.stringify(seen));
  assert.ok(seen.deadLocks > 0, "no kill fell inside a write");
});
