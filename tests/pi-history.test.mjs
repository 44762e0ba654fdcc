// What the real Pi has sent stays as it was, until the model may no longer see it.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { conversation, failure, piHost, textOf, toolCall, toolResults } from "./support/pi.mjs";
import { allowedHost, note, question, sent } from "./support/pi-notes.mjs";

const extensions = [fileURLToPath(new URL("support/pi-neighbour.mjs", import.meta.url))];
const bulb = { title: "Lighting", summary: "The projector needs a halogen bulb." };
const aboutBulb = "Which bulb does the projector need?";
const count = (request, word) => JSON.stringify(request).split(word).length - 1;

function assertEachContinues(requests) {
  assert.ok(requests.length > 1);
  const bytes = ({ tools, messages }) => JSON.stringify({ tools, messages }).slice(0, -"]}".length);
  for (const [index, next] of requests.slice(1).entries()) {
    const before = bytes(requests[index]);
    assert.equal(bytes(next).slice(0, before.length), before, `request ${index + 1}`);
  }
}

async function emptyHost(t) {
  const host = await piHost(t);
  const memory = await host.memory();
  await memory.allow({ anyModel: true, headless: true });
  return { host, memory };
}

describe("history in Pi", { concurrency: 2 }, () => {
  test("over five prompts, a retry and a resume each request continues the last, until a note is forgotten", async (t) => {
    const { host, memory, uid } = await allowedHost(t, { title: "Theme" });
    await memory.remember(bulb);
    host.configure({ settings: { retry: { enabled: true, baseDelayMs: 1 } } });
    const first = await host.rpc();
    host.main.script(toolCall("bookie_search", { query: "workshop theme" }));
    await first.prompt(question);
    host.main.script(toolCall("bookie_remember", { summary: "Tea is at four." }), toolCall("bookie_read", {}));
    await first.prompt("Remember when tea is.");
    host.main.script(failure(529, "Overloaded"), toolCall("bookie_journal", { summary: note, decisions: ["A theme"] }));
    await first.prompt(aboutBulb);
    await first.close();
    assert.ok(first.events.some(({ type }) => type === "auto_retry_start"));

    await memory.remember({ summary: "The caterer is Olive." });
    const second = await host.rpc({ args: ["--continue"] });
    host.main.script(toolCall("bookie_read", { id: uid }));
    await second.prompt("Read me that note.");
    await second.prompt(aboutBulb);
    assertEachContinues(host.main.requests);
    assert.equal(host.main.requests.length, 11);
    assert.doesNotMatch(JSON.stringify(host.main.last), /withheld/);
    assert.deepEqual(
      ["Saved memory", "halogen", "Olive"].map((word) => count(host.main.last, word)),
      [2, 1, 1],
    );

    await memory.forget({ id: uid });
    await second.prompt(question);
    await second.prompt("Thanks.");
    await second.close();
    await host.print(question, { args: ["--continue"] });
    const later = host.main.requests.slice(11);
    assertEachContinues(later);
    assert.ok(!sent(later));
    // The rest of the brief is given again, and what was saved of another note stays.
    assert.match(conversation(later[0]), /- Lighting \(/);
    assert.match(JSON.stringify(later[0]), /summary\\":\\"Tea is at four/);
  });

  test("a system message that Pi adds later stays in its place", async (t) => {
    const { host } = await allowedHost(t);
    host.configure({ model: { compat: { supportsMidConvoSystemMessages: true } } });
    const pi = await host.rpc({ extensions });
    host.main.script(toolCall("bookie_search", { query: "theme" }));
    await pi.prompt(question);
    await pi.prompt("/drop-bash");
    await pi.prompt("Thanks.");
    await pi.close();
    assertEachContinues(host.main.requests.map(({ messages }) => ({ messages })));
    assert.equal(host.main.last.messages.filter(({ role }) => role === "system").length, 2);
  });

  const withdrawals = {
    forgotten: (memory, { uid }) => memory.forget({ id: uid }),
    deleted: (_memory, _hit, file) => rmSync(file),
    "made private": (_memory, _hit, file) =>
      writeFileSync(file, readFileSync(file, "utf8").replace(/(sensitivity: "?)internal/, "$1private")),
  };
  for (const [how, withdraw] of Object.entries(withdrawals)) {
    test(`the arguments of a save or a delivery go when the note is ${how}`, async (t) => {
      const url = "https://example.com/agenda";
      for (const args of [{ summary: note }, { summary: `A poster for: ${note}`, deliveryUrl: url }]) {
        const { host, memory } = await emptyHost(t);
        const pi = await host.rpc();
        host.main.script(toolCall("bookie_remember", { title: "Theme", ...args }), `See ${url}`);
        await pi.prompt("Save it.");
        await pi.prompt("Thanks.");
        assert.ok(sent(host.main.last));
        const [hit] = (await memory.search({ mode: "recent", filters: { type: "Activity" } })).results;
        await withdraw(memory, hit, join((await memory.status()).vaultPath, hit.source.path));
        await pi.prompt("Go on.");
        assert.ok(!sent(host.main.last));
        await pi.close();
      }
    });
  }

  test("a note that the model forgets is gone from its next request, also if it saves it again", async (t) => {
    const { host, memory, uid } = await allowedHost(t);
    await memory.remember(bulb);
    host.main.script(toolCall("bookie_forget", { id: uid }), toolCall("bookie_remember", { summary: note }));
    await host.print("Forget the theme.");
    const [before, ...after] = host.main.requests;
    assert.ok(sent(before));
    assert.match(toolResults(after[1])[1], /^refused/);
    assert.ok(!sent(after));
    assert.match(conversation(after[0]), /Lighting/);
    assertEachContinues(after);
  });

  test("another model that may see the same gets the same", async (t) => {
    const { host } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(toolCall("bookie_remember", bulb));
    await pi.prompt(question);
    await pi.setModel("other");
    await pi.prompt("Thanks.");
    await pi.close();
    assertEachContinues([host.main.last, host.other.last].map(({ messages }) => ({ messages: messages.slice(1, 5) })));
    assert.doesNotMatch(JSON.stringify(host.other.last), /withheld/);
  });

  test("after a resume, a model that may see less gets nothing that a local one was sent or wrote", async (t) => {
    const { host, memory, uid } = await allowedHost(t, { sensitivity: "local" });
    await memory.remember(bulb);
    await memory.allow({ destination: host.destination("main"), local: true });
    host.main.script(
      toolCall("bookie_remember", { summary: `${note} It is final.` }),
      toolCall("bookie_journal", { summary: note, decisions: ["A theme"] }),
      toolCall("bookie_read", { wrong: note }),
    );
    await host.print(question);
    await host.print(question, { model: "other", args: ["--continue"] });
    assert.ok(sent(host.main.last));
    assert.ok(!sent(host.other.last));
    assert.equal(count(host.other.last, uid), 0);
    assert.match(conversation(host.other.last), /Lighting/);
  });

  test("compaction is sent no brief and no forgotten note, and the brief comes again after it", async (t) => {
    const { host, memory, uid } = await allowedHost(t);
    await memory.remember(bulb);
    const pi = await host.rpc();
    host.main.script(toolCall("bookie_read", { id: uid }));
    await pi.prompt(aboutBulb);
    await pi.prompt("Thanks.");
    await memory.forget({ id: uid });
    const from = host.main.requests.length;
    await pi.send({ type: "compact" });
    assert.doesNotMatch(JSON.stringify(host.main.requests.slice(from)), /Lighting/);
    await pi.prompt(aboutBulb);
    await pi.prompt("Thanks.");
    await pi.close();
    assert.ok(!sent(host.main.requests.slice(from)));
    assertEachContinues(host.main.requests.slice(-2));
    assert.deepEqual([count(host.main.last, "Saved memory"), count(host.main.last, "halogen")], [1, 1]);
  });

  test("a note that one branch or fork was given is still recalled in another", async (t) => {
    const { host, memory } = await allowedHost(t);
    await memory.remember(bulb);
    const pi = await host.rpc({ extensions });
    await pi.prompt("Hello.");
    const start = host.main.last;
    async function assertRecalled() {
      await pi.prompt(aboutBulb);
      assertEachContinues([start, host.main.last]);
      assert.match(textOf(host.main.last.messages.at(-1)), /halogen/);
      assert.deepEqual([count(host.main.last, "Saved memory"), count(host.main.last, "halogen")], [1, 1]);
    }
    await assertRecalled();
    await pi.prompt("/undo-prompt");
    await assertRecalled();
    await pi.prompt("/undo-prompt");
    await pi.prompt("Thanks.");

    const { sessionFile } = await pi.send({ type: "get_state" });
    const { messages } = await pi.send({ type: "get_fork_messages" });
    await pi.send({ type: "fork", entryId: messages.at(-1).entryId });
    await assertRecalled();
    await pi.send({ type: "switch_session", sessionPath: sessionFile });
    await assertRecalled();
    await pi.close();
  });

  test("a session that Bookie 0.1.0 stored resumes, with a brief and without its old results", async (t) => {
    const { host } = await allowedHost(t, { title: "Theme" });
    const first = await host.rpc();
    host.main.script(toolCall("bookie_search", { query: "theme" }), toolCall("bookie_read", { wrong: note }));
    await first.prompt("Hello.");
    const { sessionFile } = await first.send({ type: "get_state" });
    await first.close();
    // That release had no stored conversation, and none of these entries.
    rmSync(join(host.bookieHome, "conversations"), { recursive: true });
    writeFileSync(sessionFile, readFileSync(sessionFile, "utf8").replace(/bookie-(briefing|scope)-v1/g, "unknown"));

    const second = await host.rpc({ args: ["--continue"] });
    await second.prompt("Go on.");
    assert.ok(!sent(host.main.last));
    assert.match(conversation(host.main.last), /- Theme \(/);
    await second.prompt(question);
    await second.close();
    assert.ok(sent(host.main.last));
    assertEachContinues(host.main.requests.slice(-2));
  });

  test("Pi without Bookie sends none of a stored brief", async (t) => {
    const { host } = await allowedHost(t);
    await host.print(question);
    assert.ok(sent(host.main.last));
    await host.print("Go on.", { bookie: false, args: ["--continue"] });
    assert.match(conversation(host.main.last), /workshop theme did/);
    assert.ok(!sent(host.main.last));
  });

  test("the call that made a journal entry loses its arguments when the entry is forgotten or erased", async (t) => {
    for (const erase of [false, true]) {
      const { host, memory } = await emptyHost(t);
      const pi = await host.rpc();
      host.main.script(toolCall("bookie_journal", { summary: note, decisions: ["A theme"] }));
      await pi.prompt("Log it.");
      assert.ok(sent(host.main.last));
      const [{ id }] = (await memory.about({ query: "moonlit" })).passages;
      await memory.forget({ id, erase });
      await pi.prompt("Go on.");
      assert.ok(!sent(host.main.last));
      await pi.close();
    }
  });

  test("calls that quote a note after it was forgotten lose their arguments", async (t) => {
    const { host, uid } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(
      toolCall("bookie_forget", { id: uid }),
      toolCall("bookie_journal", { summary: "Dropped a note", completed: [note] }),
      toolCall("bookie_search", { query: note }),
      toolCall("bookie_search", { query: "caterers" }),
    );
    await pi.prompt("Forget it, and check.");
    assert.ok(!sent(host.main.last));
    assert.equal(count(host.main.last, "caterers"), 1);
    await pi.close();
  });
});
