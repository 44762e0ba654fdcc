// Global notes and a team's vault in the real Pi.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { Vault } from "bookie-node";
import { commitAll } from "./support/git.mjs";
import { conversation, piHost, toolCall, toolResults, until } from "./support/pi.mjs";
import { allowedHost, note, question, sent } from "./support/pi-notes.mjs";

const ROUNDING = "Invoices are rounded half to even";
const ABOUT_ROUNDING = "How are invoices rounded?";
const PNPM = "I want pnpm to install packages";

const has = (request, text) => JSON.stringify(request).includes(text);
const uidIn = (told) => told.match(/ACT-\w{26}/)[0];

/** A repository with a note of the owner's, and the vault `team docs`, which is not attached. */
async function teamHost(t) {
  const { host, memory, uid } = await allowedHost(t);
  const root = join(host.project, "team docs");
  const vault = await Vault.init({ root, title: "Shop", home: join(host.folder("teammate"), "home") });
  t.after(() => vault.close());
  commitAll(host.project);

  /** Writes a Decision as a teammate would. `more` adds to its frontmatter. */
  async function decide(title, bodyText, state = "accepted", more = {}) {
    const { frontmatter } = await vault.draft({ type: "Decision", title, state });
    const path = `projects/shop/${title.toLowerCase()}.md`;
    await vault.create({ path, frontmatter: { ...frontmatter, ...more }, bodyText });
    return { id: frontmatter.bookie.uid, file: join(root, path) };
  }
  return { host, memory, uid, root, decide };
}

describe("teams and global notes in Pi", { concurrency: 2 }, () => {
  test("a vault reaches the model only once it is attached, and a new Decision at the next prompt", async (t) => {
    const { host, root, decide } = await teamHost(t);
    await decide("Refunds", "Refunds are paid on Fridays");
    const pi = await host.rpc();
    host.main.script(toolCall("bookie_search", { query: "refunds" }));
    await pi.prompt("When are refunds paid?");
    assert.ok(!has(host.main.last, "Fridays") && !has(host.main.last, "team docs"));
    assert.ok((await pi.prompt("/bookie")).includes(`/bookie attach ${root}`));

    assert.match(await pi.prompt("/bookie attach team docs"), /Records: 1\./);
    const status = await pi.prompt("/bookie");
    assert.ok(status.includes(`Team vault: ${root}.`) && !status.includes("not attached"), status);
    await pi.prompt("When are refunds paid?");
    const before = host.main.last;
    assert.match(conversation(before), /\[team, accepted Decision\] .*Fridays/);

    await decide("Rounding", ROUNDING);
    await pi.prompt(ABOUT_ROUNDING);
    await pi.close();
    assert.ok(conversation(host.main.last).includes(`[team, accepted Decision] Rounding: ${ROUNDING}`));
    assert.deepEqual(host.main.last.messages.slice(0, before.messages.length), before.messages);
  });

  for (const [name, command] of [
    ["forgetting", (id) => `/bookie forget ${id}`],
    ["detaching", () => "/bookie detach team docs"],
  ]) {
    test(`${name} withholds a team's Decision from later requests, and leaves its file`, async (t) => {
      const { host, memory, root, decide } = await teamHost(t);
      const { id, file } = await decide("Rounding", ROUNDING);
      const source = readFileSync(file, "utf8");
      await memory.attach({ root });
      const pi = await host.rpc();
      host.main.script(toolCall("bookie_search", { query: "invoices" }), toolCall("bookie_read", { id }));
      await pi.prompt(ABOUT_ROUNDING);
      assert.ok(has(host.main.requests[0], ROUNDING));
      assert.deepEqual(
        toolResults(host.main.last).map((result) => result.includes(ROUNDING)),
        [true, true],
      );

      assert.match(await pi.prompt(command(id)), /^(Forgotten|Detached)/);
      await pi.prompt(ABOUT_ROUNDING);
      assert.doesNotMatch(JSON.stringify(host.main.last), /half to even|Rounding/);
      await pi.prompt(question);
      await pi.close();
      assert.ok(sent(host.main.last));
      assert.equal(readFileSync(file, "utf8"), source);
    });
  }

  test("a vault that breaks is told of once, to the user alone, and costs only its own records", async (t) => {
    const { host, memory, root, decide } = await teamHost(t);
    await decide("Rounding", ROUNDING);
    await memory.attach({ root });
    const pi = await host.rpc();
    assert.equal(await pi.prompt(ABOUT_ROUNDING), "");
    writeFileSync(join(root, "bookie.yaml"), "<<<<<<< HEAD\n");
    host.main.script(toolCall("bookie_search", { query: "invoices" }));
    await pi.prompt(question);
    await pi.setModel("other");
    await pi.prompt(question);
    assert.deepEqual(
      pi.notifications.map(({ message }) => /team docs.*left out/.test(message)),
      [true],
    );
    assert.ok(sent(host.other.last));
    assert.doesNotMatch(JSON.stringify([host.main.requests, host.other.requests]), /team docs|bookie\.yaml/);
    for (const command of ["/bookie", "/bookie recent", "/bookie search theme"]) {
      assert.match(await pi.prompt(command), /^Problem: .*team docs/m, command);
    }
    await pi.close();
    assert.match((await host.print(question)).stderr, /^Bookie: .*team docs.*\n$/);
  });

  test("a global note is known in another folder, and each note records Pi as its host", async (t) => {
    const { host, memory } = await allowedHost(t);
    const pi = await host.rpc();
    const uid = uidIn(await pi.prompt(`/bookie global ${PNPM}`));
    assert.equal(await pi.prompt(`/bookie global ${PNPM}`), `Unchanged: ${uid}`);
    host.main.script(toolCall("bookie_remember", { summary: "Tea is at four." }));
    await pi.prompt("Tea is at four.");
    await pi.close();
    for (const id of [uid, JSON.parse(toolResults(host.main.last)[0]).uid]) {
      assert.equal((await memory.read({ id })).frontmatter.bookie.host, "pi");
    }
    await host.print("Install the packages.", { cwd: host.folder("elsewhere") });
    assert.ok(conversation(host.main.last).includes(`[global] ${PNPM}`));
  });

  test("a note is edited, pinned, unpinned and shared, by the start of its id or from a list", async (t) => {
    const { host, memory, uid, root } = await teamHost(t);
    const pi = await host.rpc();
    assert.equal(await pi.prompt("/bookie unpin"), "No recent note to unpin.");
    assert.equal(await pi.prompt(`/bookie pin ${uid.slice(0, 12)}`), `Pinned: ${uid}`);
    await pi.prompt("Hello.");
    assert.ok(has(host.main.last, note));
    assert.equal(await pi.answer(/\[pinned\]/).prompt("/bookie unpin"), `Unpinned: ${uid}`);

    await pi.prompt(`/bookie edit ${uid.slice(0, 12)} The workshop theme is tides.`);
    assert.equal(await pi.answer(/tides/, undefined).prompt("/bookie edit"), "");
    const id = uidIn(await pi.answer(/tides/, "The workshop theme is old maps.").prompt("/bookie edit"));
    const { bodyText, pinned, frontmatter } = await memory.read({ id });
    assert.deepEqual([bodyText, pinned, frontmatter.bookie.host], ["The workshop theme is old maps.\n", false, "pi"]);

    assert.match(await pi.prompt(`/bookie share ${id}`), /^Bookie: .*attach/);
    await pi.prompt("/bookie attach team docs --project /projects/shop/project.md");
    const [, file] = (await pi.answer(/old maps/).prompt("/bookie share")).match(/commit (.*)/);
    assert.ok(file.startsWith(root) && readFileSync(file, "utf8").includes("old maps"));
    assert.equal(await pi.prompt(`/bookie share ${id} --to team docs`), `Already shared, in ${file}`);
    for (const bare of ["global", "search", "search --all", "attach", "detach"]) {
      assert.match(await pi.prompt(`/bookie ${bare}`), /^Bookie: \/bookie \w+ takes/);
    }
    await pi.close();
  });

  test("lists mark whose a record is and how it stands, and a search of all names the folder", async (t) => {
    const { host, memory, root, decide } = await teamHost(t);
    await decide("Barges", "Parcels go by barge", "rejected");
    await decide("Drones", "Parcels go by drone", "proposed", { stale_after: "2001-01-01" });
    await decide("Mules", "Parcels go by mule", "accepted", { status: "deprecated" });
    await memory.attach({ root });
    await memory.remember({ summary: "Parcels are insured", global: true, pinned: true });
    await memory.remember({ summary: "Parcels wait in my shed", sensitivity: "local" });
    const elsewhere = host.folder("elsewhere");
    await (await host.memory(elsewhere)).remember({ summary: "Parcels are blue" });

    const pi = await host.rpc();
    for (const command of ["/bookie recent", "/bookie search parcels"]) {
      const list = await pi.prompt(command);
      for (const line of [
        /Barges \[team, rejected Decision\b/,
        /Drones \[team, proposed Decision,.* expired\]/,
        /Mules \[team, accepted Decision, deprecated\]/,
        /insured \[global, pinned\]/,
        /shed \[local\]/,
      ]) {
        assert.match(list, line);
      }
      assert.doesNotMatch(list, /blue/);
    }
    const all = (await pi.prompt("/bookie search --all parcels")).split("\n");
    assert.ok(all.find((line) => line.includes("blue")).endsWith(` in ${elsewhere}`));
    await pi.close();
    assert.deepEqual(host.main.requests, []);
  });

  test("after an unlink, the model no longer has the other folder's notes", async (t) => {
    const { host, memory } = await allowedHost(t);
    const cwd = host.folder("linked");
    await (await host.memory(cwd)).link({ folder: host.project });
    const pi = await host.rpc({ cwd });
    await pi.prompt(question);
    assert.ok(sent(host.main.last));
    assert.match(await pi.prompt("/bookie unlink"), /^Unlinked/);
    host.main.script(toolCall("bookie_remember", { summary: "Tea is at four." }));
    await pi.prompt(question);
    assert.ok(!sent(host.main.last));
    assert.match(await pi.prompt("/bookie recent"), /^\S+ Tea is at four\.? \(\S+\)$/);
    await pi.close();
    assert.equal((await memory.status()).notes, 1);
  });

  test("with no UI or no trust nothing is attached, shared or made global, nor by a model", async (t) => {
    const { host, memory, uid, root } = await teamHost(t);
    async function assertRefused(command) {
      assert.match((await host.print(command)).stderr, /needs an interactive session/);
      assert.match(await pi.prompt(command), /does not trust this folder/);
    }
    const pi = await host.rpc({ args: ["--no-approve"] });
    await assertRefused("/bookie attach team docs");
    assert.deepEqual((await memory.teams()).attached, []);
    await memory.attach({ root });
    for (const command of [`share ${uid}`, `global ${PNPM}`]) await assertRefused(`/bookie ${command}`);
    await pi.close();
    host.main.script(toolCall("bookie_remember", { summary: PNPM, global: true }), `/bookie share ${uid}`);
    await host.print("Hello.");

    assert.equal((await memory.teams()).attached[0].records, 0);
    assert.deepEqual((await (await host.memory(host.folder("elsewhere"))).search({ query: PNPM })).results, []);
  });

  test("the screen marks a team's and a global note, when recalled and when found", async (t) => {
    const { host, memory, root, decide } = await teamHost(t);
    await decide("Rounding", ROUNDING);
    await memory.attach({ root });
    await memory.remember({ summary: "Invoices are rounded in my favour", title: "Favour", global: true });
    await memory.remember({ summary: "Invoices are rounded monthly", title: "Monthly" });
    host.main.script(toolCall("bookie_search", { query: "invoices" }), "That is all.");
    const { child, output, ended } = host.screen({ args: [ABOUT_ROUNDING] });
    const drawn = () => stripVTControlCharacters(output.stdout);
    await until(() => drawn().includes("That is all."), drawn);
    child.kill();
    await ended;
    for (const line of [
      /- \S+ \[team, accepted Decision\] Rounding: Invoices are rounded half to even\s/,
      /- \S+ \[global\] Favour: /,
      /- \[team, accepted Decision\] Rounding\s/,
      /- \[global\] Favour\s/,
      /- Monthly\s/,
    ]) {
      assert.match(drawn(), line);
    }
    assert.doesNotMatch(drawn(), /DSN-|ACT-/);
  });

  test("the package adds under 3,900 bytes with promoteRoot, which lets the model save a global note", async (t) => {
    const host = await piHost(t);
    const memory = await host.memory();
    await memory.allow({ anyModel: true, headless: true });
    await memory.editConfig({ edits: [{ op: "set", path: ["memory", "promoteRoot"], value: true }] });
    await host.print("Hello.", { bookie: false });
    host.main.script(toolCall("bookie_remember", { summary: PNPM, global: true }));
    await host.print("Hello.");
    assert.equal((await memory.search({ query: "pnpm" })).results[0].scope, "global");

    const [bare, full] = host.main.requests.map((request) => Buffer.byteLength(JSON.stringify(request)));
    t.diagnostic(`${full - bare} bytes`);
    assert.ok(full - bare < 3900, `${full - bare} bytes`);
  });
});
