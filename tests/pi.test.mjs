// Memory in the real Pi: what a model is sent, and what its replies leave behind.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { conversation, failure, piHost, systemPrompt, toolCall, toolNames, toolResults, until } from "./support/pi.mjs";
import { allowedHost, anyModel, assertNoMemory, note, question, secret, sent, thisModel } from "./support/pi-notes.mjs";

const journal = () => toolCall("bookie_journal", { summary: "Moved lunch to twelve.", decisions: ["Lunch at 12"] });
const recent = async (memory) => JSON.stringify((await memory.search({ mode: "recent" })).results);

describe("Pi", { concurrency: 2 }, () => {
  test("a theme that was chosen in one session is known in the next, and not in another folder", async (t) => {
    const host = await piHost(t);
    const first = (await host.rpc()).answer(anyModel);
    host.main.script("Which theme?", toolCall("bookie_remember", { summary: note }), "Saved.");
    await first.prompt("I'll choose the theme for our workshop. Ask me for it, then remember my answer.");
    await first.prompt(secret);
    await first.close();
    assert.equal(first.dialogs.length, 1);
    assert.match(toolResults(host.main.last)[0], /"saved"/);

    const second = await host.rpc();
    host.main.script(toolCall("bookie_search", { query: "workshop theme" }));
    await second.prompt(question);
    await second.close();
    const [briefed, searched] = host.main.requests.slice(-2);
    assert.match(conversation(briefed), new RegExp(secret));
    assert.match(toolResults(searched)[0], new RegExp(secret));
    for (const request of host.main.requests) assert.doesNotMatch(systemPrompt(request), new RegExp(secret));

    const elsewhere = await host.rpc({ cwd: host.folder("elsewhere") });
    host.main.script(toolCall("bookie_search", { query: "workshop theme" }));
    await elsewhere.prompt(question);
    await elsewhere.close();
    assert.deepEqual(JSON.parse(toolResults(host.main.last)[0]).results, []);
    assert.ok(!sent(host.main.last));
    assert.deepEqual(readdirSync(host.project), []);
  });

  test("the brief is none of Pi's messages, and later requests keep the earlier ones as their start", async (t) => {
    const { host } = await allowedHost(t);
    const pi = await host.rpc();
    await pi.prompt(question);
    await pi.prompt("Thanks.");
    const [first, second] = host.main.requests;
    assert.ok(sent(first));
    assert.deepEqual(second.messages.slice(0, 2), first.messages.slice(0, 2));
    assert.ok(!sent(await pi.send({ type: "get_messages" })));
    await pi.close();
  });

  test("a forgotten note leaves the brief and the earlier tool results", async (t) => {
    const { host, uid } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(toolCall("bookie_read", { id: uid }));
    await pi.prompt(question);
    await pi.prompt("Thanks.");
    assert.ok(sent(toolResults(host.main.last)));

    assert.match(await pi.prompt(`/bookie forget ${uid}`), /Forgotten/);
    await pi.prompt(question);
    assert.equal(toolResults(host.main.last).length, 1);
    assert.ok(!sent(host.main.last));
    await pi.close();
  });

  test("/bookie counts the notes, lists them and forgets the one that is picked", async (t) => {
    const { host } = await allowedHost(t);
    const pi = await host.rpc();
    assert.match(await pi.prompt("/bookie"), /Bookie is on.*\nNotes: 1\./);
    assert.ok(sent(await pi.prompt("/bookie recent")));
    await pi.answer(/workshop theme/).prompt("/bookie forget");
    assert.equal(await pi.prompt("/bookie recent"), "No notes yet.");
    assert.match(await pi.prompt("/bookie erase"), /takes one of/);
    await pi.close();
    assert.deepEqual(host.main.requests, []);
  });

  test("the model gets back its own calls, and this run's errors", async (t) => {
    const { host } = await allowedHost(t);
    host.main.script(toolCall("bookie_remember", { summary: "Tea is at four." }), toolCall("bookie_read", {}));
    await host.print("Hello.");
    const calls = host.main.last.messages.flatMap((message) => message.tool_calls ?? []);
    assert.deepEqual(
      calls.map((call) => JSON.parse(call.function.arguments)),
      [{ summary: "Tea is at four." }, {}],
    );
    assert.doesNotMatch(toolResults(host.main.last).join(), /withheld/);
  });

  test("a choice that the owner answers is recalled", async (t) => {
    const { host, memory } = await allowedHost(t);
    const pi = await host.rpc();
    const choice = { openChoice: "Which venue?", choiceOptions: ["Boathouse", "Library"] };
    host.main.script(toolCall("bookie_remember", { summary: "The workshop needs a venue.", ...choice }));
    await pi.prompt("Leave the venue to me.");
    assert.equal((await memory.choices()).choices.length, 1);

    await pi.answer(/Library/).prompt("/bookie answer");
    await pi.close();
    assert.deepEqual((await memory.choices()).choices, []);
    await host.print("Which venue did I pick?");
    assert.match(conversation(host.main.last), /Library/);
    assert.doesNotMatch(conversation(host.main.last), /Boathouse/);
  });

  test("a link is remembered only when the reply shows it", async (t) => {
    const { host, memory } = await allowedHost(t);
    const pi = await host.rpc();
    const [shown, planned] = ["https://example.com/agenda", "https://example.com/budget"];
    host.main.script(toolCall("bookie_remember", { summary: "The budget.", deliveryUrl: planned }), "Not yet.");
    await pi.prompt("Send the budget.");
    host.main.script(toolCall("bookie_remember", { summary: "The agenda.", deliveryUrl: shown }), `See ${shown}`);
    await pi.prompt("Send the agenda.");
    await pi.close();
    assert.match(await recent(memory), /The agenda/);
    assert.doesNotMatch(await recent(memory), /budget/);
  });

  test("a link outlives Pi's retry and a queued prompt, but not a run that fails", async (t) => {
    const { host, memory } = await allowedHost(t);
    host.configure({ settings: { retry: { enabled: true, baseDelayMs: 1 } } });
    const pi = await host.rpc();
    const url = (name) => `https://example.com/${name}`;
    const stage = (name) => toolCall("bookie_remember", { summary: `The ${name}.`, deliveryUrl: url(name) });
    host.main.script(stage("agenda"), failure(529, "Overloaded"), `See ${url("agenda")}`);
    await pi.prompt("Send the agenda.");
    assert.ok(pi.events.some(({ type }) => type === "auto_retry_start"));
    assert.match(await recent(memory), /The agenda/);

    const queueThenReply = () => pi.send({ type: "follow_up", message: "Thanks." }).then(() => `See ${url("menu")}`);
    host.main.script(stage("menu"), queueThenReply, "You are welcome.");
    await pi.prompt("Send the menu.");
    assert.match(await recent(memory), /The menu/);

    host.main.script(stage("budget"), failure(400, "Bad request"), `Ignore ${url("budget")}`);
    await pi.prompt("Send the budget.");
    await pi.prompt("Never mind.");
    await pi.close();
    assert.doesNotMatch(await recent(memory), /budget/);
  });

  test("a `!command` key runs as often as without Bookie, after a yes and after a no", async (t) => {
    const { host, memory } = await allowedHost(t);
    const log = join(host.folder("key"), "runs");
    host.configure({ provider: { apiKey: `!echo >> '${log}'; echo made-up` } });
    async function runs(options) {
      writeFileSync(log, "");
      const pi = await host.rpc(options);
      host.main.script(toolCall("bookie_search", { query: "theme" }));
      await pi.prompt(question);
      await pi.close();
      return readFileSync(log, "utf8").length;
    }
    const bare = await runs({ bookie: false });
    assert.ok(bare > 0);
    assert.equal(await runs(), bare);
    assert.ok(sent(host.main.last));
    await memory.allow({ revoke: true });
    assert.equal(await runs(), bare);
  });

  test("the screen shows what was recalled and each call as short lines, and obeys no stored text", async (t) => {
    const { host, memory } = await allowedHost(t, { title: "Theme" });
    await memory.remember({ summary: "Lunch is at noon \u001b]0;owned\u0007 sharp.", title: "Lunch" });
    host.main.script(
      toolCall("bookie_search", { query: "workshop \u001b]0;owned\u0007" }),
      toolCall("bookie_remember", { summary: "Tea is at four." }),
      toolCall("bookie_read", { id: "ACT-00000000000000000000000000" }),
      "That is all.",
    );
    const expected = [
      "Bookie briefed the model with 2 lines of memory",
      "Bookie recalled",
      `Theme: ${note}`,
      "Bookie search: workshop \\u001b]0;owned\\u0007",
      "2 found",
      "- Theme",
      "Bookie remember: Tea is at four.",
      "saved",
      "unavailable: no record",
    ];
    // A new conversation, and the same one as it is drawn again where Bookie offers no tools.
    for (const args of [[`${question} When is lunch, at noon?`], ["--continue", "--no-approve"]]) {
      const { child, output, ended } = host.screen({ args });
      const drawn = () => stripVTControlCharacters(output.stdout);
      await until(() => drawn().includes("That is all."), drawn);
      child.kill();
      await ended;
      for (const line of expected) assert.ok(drawn().includes(line), `${line} is not in:\n${drawn()}`);
      assert.doesNotMatch(drawn(), /"(untrusted|status|summary)"|system-reminder/);
      assert.ok(!output.stdout.includes("\u001b]0;owned"));
    }
  });

  test("the auxiliary model gives a title, and dreams when Pi is idle", async (t) => {
    const { host, memory } = await allowedHost(t);
    await memory.editConfig({ edits: [{ op: "set", path: ["memory", "dreamIdleMinutes"], value: 0 }] });
    const pi = await host.rpc();
    await pi.prompt("/bookie aux mock/aux");
    const reply = (request) =>
      /recent_daily/.test(conversation(request)) ? '{"projectMemory":"- Lunch is at noon."}' : "Planning lunch";
    host.aux.script(reply, reply);
    host.main.script(journal());
    await pi.prompt("Move lunch.");
    await until(async () => (await pi.send({ type: "get_state" })).sessionName === "Planning lunch");
    await until(async () => !(await memory.status()).dream.dirty);
    await pi.close();
    assert.equal(host.aux.requests.length, 2);
    assert.match(host.aux.requests.map(conversation).join(), /Moved lunch to twelve/);

    await host.print("Hello.");
    assert.match(conversation(host.main.last), /Lunch is at noon/);
  });

  test("an auxiliary model that is not permitted receives nothing", async (t) => {
    const host = await piHost(t);
    const memory = await host.memory();
    await memory.editConfig({ edits: [{ op: "set", path: ["memory", "dreamIdleMinutes"], value: 0 }] });
    const pi = await host.rpc();
    await pi.answer(thisModel).prompt("Hello.");
    await pi.prompt("/bookie aux mock/aux");
    await memory.allow({ destination: host.destination("aux"), revoke: true });
    await pi.send({ type: "new_session" });
    host.main.script(journal());
    await pi.prompt("Move lunch.");
    assert.match(await pi.prompt("/bookie dream"), /mock\/aux may not see this memory/);
    await pi.close();
    assert.deepEqual(host.aux.requests, []);
    assert.equal((await memory.status()).dream.dirty, true);
  });

  test("a dream that is not due yet does not keep `pi -p` from exiting", async (t) => {
    const { host, memory } = await allowedHost(t);
    host.main.script(journal());
    await host.print("Move lunch.");
    assert.ok(Date.parse((await memory.status()).dream.dueAt) > Date.now());
  });

  test("with a broken addon Pi starts, says why and sends no earlier result", async (t) => {
    const { host, uid } = await allowedHost(t);
    host.main.script(toolCall("bookie_read", { id: uid }));
    await host.print(question);
    assert.ok(sent(toolResults(host.main.last)));

    const addon = join(host.folder("addon"), "broken.node");
    writeFileSync(addon, "not a library");
    const pi = await host.rpc({ addon, args: ["--continue"] });
    await pi.prompt(question);
    await pi.close();
    assert.match(pi.notifications.map(({ message }) => message).join(), /cannot load Bookie's native addon/);
    assert.equal(toolResults(host.main.last).length, 1);
    assertNoMemory(host.main.last);
    assert.match((await host.print("Hello.", { addon })).stderr, /cannot load Bookie's native addon/);
  });

  test("the package adds under 3,900 bytes to a request", async (t) => {
    const host = await piHost(t);
    await (await host.memory()).allow({ anyModel: true, headless: true });
    await host.print("Hello.", { bookie: false });
    await host.print("Hello.");
    const [bare, full] = host.main.requests;
    assert.equal(toolNames(full).length - toolNames(bare).length, 6);
    assert.match(systemPrompt(full), /Bookie is this project's memory/);

    const added = Buffer.byteLength(JSON.stringify(full)) - Buffer.byteLength(JSON.stringify(bare));
    t.diagnostic(`${added} bytes`);
    assert.ok(added < 3900, `${added} bytes`);
  });
});
