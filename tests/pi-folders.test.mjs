// Related folders and imports in the real Pi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { commitAll } from "./support/git.mjs";
import { conversation, piHost, toolCall } from "./support/pi.mjs";
import { writeLedger } from "./support/pi-ledger.mjs";
import { allowedHost, anyModel, hostWithNote, note, question, sent } from "./support/pi-notes.mjs";

/** Starts Pi in `cwd`, asks the question twice, and says whether the first request had the note. */
async function visit(host, cwd, answers = [], options = {}) {
  const pi = await host.rpc({ cwd, ...options });
  await pi.answer(...answers).prompt(question);
  const recalled = sent(conversation(host.main.last));
  await pi.prompt(question);
  await pi.close();
  assert.equal(pi.dialogs.length, answers.length);
  return { recalled, dialogs: pi.dialogs, told: pi.notifications.map(({ message }) => message).join("\n") };
}

const answerFor = async (host, folder) => (await (await host.memory(folder)).related()).share;

describe("related folders in Pi", { concurrency: 2 }, () => {
  test("a yes in a worktree merges its notes, and later folders are linked with a notice", async (t) => {
    const { host, memory } = await allowedHost(t);
    writeFileSync(join(host.project, "README"), "");
    commitAll(host.project);
    const worktree = host.folder("branch");
    execFileSync("git", ["worktree", "add", "--quiet", worktree], {
      cwd: host.project,
      env: { PATH: process.env.PATH },
    });
    await (await host.memory(worktree)).remember({ summary: "The branch tries blue lanterns" });

    host.main.script(toolCall("bookie_remember", { summary: "Doors open at six" }));
    const first = await visit(host, worktree, ["Share"]);
    assert.ok(first.recalled && first.dialogs[0].title.includes(host.project));
    assert.equal((await memory.status()).notes, 3);

    const second = await visit(host, host.folder("project/docs"));
    assert.ok(second.recalled);
    assert.equal(second.told, `Bookie: this folder now shares the memory of ${host.project}.`);
    assert.equal((await visit(host, worktree)).told, "");
  });

  test("a dismissed question stores nothing, and a no holds for the other subfolders", async (t) => {
    const { host } = await allowedHost(t);
    const docs = host.folder("project/docs");
    assert.ok(!(await visit(host, docs, [undefined])).recalled);
    assert.equal(await answerFor(host, docs), null);
    assert.ok(!(await visit(host, docs, ["Keep"])).recalled);

    const pi = await host.rpc({ cwd: host.folder("project/src") });
    await pi.prompt(question);
    assert.ok(!sent(host.main.last));
    assert.ok((await pi.prompt("/bookie")).includes(`bookie link '${host.project}'`));
    await pi.close();
  });

  test("with repository scope, a subfolder is told the repository's titles and notes without a question", async (t) => {
    const { host, memory } = await allowedHost(t);
    writeFileSync(join(host.project, "README"), "");
    commitAll(host.project);
    await memory.remember({ title: "Lantern supplier", summary: "Order from the chandler on Quay Street" });
    await memory.editConfig({ edits: [{ op: "set", path: ["memory", "scope"], value: "repository" }] });

    assert.ok((await visit(host, host.folder("project/docs"))).recalled);
    assert.match(conversation(host.main.last), /Lantern supplier/);
    assert.doesNotMatch(conversation(host.main.last), /chandler/);
  });

  test("with no UI or no trust, nothing is asked or linked", async (t) => {
    const { host } = await allowedHost(t);
    const docs = host.folder("project/docs");
    const untrusted = { args: ["--no-approve"] };
    await visit(host, docs, [], untrusted);
    await (await host.memory(host.folder("project/src"))).shareRelated({ share: true });
    await visit(host, docs, [], untrusted);
    await host.print(question, { cwd: docs });
    assert.ok(!sent(host.main.requests));
    assert.equal(await answerFor(host, docs), true);
  });

  test("the question comes after consent, and not without it", async (t) => {
    const { host } = await hostWithNote(t);
    const docs = host.folder("project/docs");
    assert.ok(!(await visit(host, docs, [undefined])).recalled);
    assert.ok((await visit(host, docs, [anyModel, "Share"])).recalled);
  });

  test("a link that would lose a file is refused, and the folder keeps its own memory", async (t) => {
    const { host } = await allowedHost(t);
    const docs = host.folder("project/docs");
    const own = await host.memory(docs);
    await own.remember({ summary: "The workshop theme needs a poster" });
    writeFileSync(join(own.vaultPath, "torn.md"), "---\ntitle: a: b\n---\nKeep me");
    const { recalled, told } = await visit(host, docs, ["Share"]);
    assert.ok(!recalled);
    assert.match(told, /torn\.md/);
    assert.match(JSON.stringify(conversation(host.main.last)), /needs a poster/);
  });
});

describe("imports in Pi", { concurrency: 2 }, () => {
  test("/bookie offers this folder's memory of pi-bookie until it is imported", async (t) => {
    const host = await piHost(t);
    await (await host.memory()).allow({ anyModel: true });
    writeLedger(host.folder("agent"), host.project, note);
    const elsewhere = await host.rpc({ cwd: host.folder("elsewhere") });
    assert.doesNotMatch(await elsewhere.prompt("/bookie"), /pi-bookie/);
    assert.match(await elsewhere.prompt("/bookie import"), /no memory of pi-bookie/);
    await elsewhere.close();

    const pi = await host.rpc();
    assert.match(await pi.prompt("/bookie"), /nothing saved yet.*New notes: 1\. \/bookie import/s);
    assert.match(await pi.prompt("/bookie import"), /^Notes added: 1\./);
    assert.doesNotMatch(await pi.prompt("/bookie"), /pi-bookie/);
    await pi.prompt(question);
    assert.ok(sent(conversation(host.main.last)));
    await pi.close();
  });

  test("/bookie import takes a path, and says what it skipped", async (t) => {
    const host = await piHost(t);
    const source = host.folder("home/old  notes");
    writeFileSync(join(source, "theme.md"), note);
    writeFileSync(join(source, "key\u001b[2J.md"), `Deploy with ${["ghp", "a1B2c3".repeat(6)].join("_")}`);
    const pi = await host.rpc();
    assert.match(await pi.prompt("/bookie import ~/old  notes"), /^Notes added: 1\..*\nSkipped .*key\\u001b\[2J\.md/);
    assert.match(await pi.prompt("/bookie import ../home/old  notes"), /^Notes added: 0\. Already here: 1\./);
    assert.match(await pi.prompt("/bookie import nowhere"), /nowhere does not exist/);
    await pi.close();
  });
});
