// Consent in the real Pi, judged by the requests that each model received.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { root } from "./support/native.mjs";
import { conversation, toolCall, toolResults } from "./support/pi.mjs";
import {
  allowedHost,
  assertNoMemory,
  configureAuxiliary,
  hostWithNote,
  note,
  question,
  sent,
  thisModel,
} from "./support/pi-notes.mjs";

const neighbour = fileURLToPath(new URL("support/pi-neighbour.mjs", import.meta.url));
const search = () => toolCall("bookie_search", { query: "workshop theme" });

describe("consent in Pi", { concurrency: 2 }, () => {
  test("after a no there are no tools, no text and no second question", async (t) => {
    const { host } = await hostWithNote(t);
    const first = await host.rpc();
    host.main.script(search());
    await first.answer("No").prompt(question);
    await first.close();
    const second = await host.rpc();
    await second.prompt(question);
    await second.close();
    assert.deepEqual([first.dialogs.length, second.dialogs.length, host.main.requests.length], [1, 0, 3]);
    host.main.requests.forEach(assertNoMemory);
  });

  test("a dismissed question grants and stores nothing", async (t) => {
    const { host, memory } = await hostWithNote(t);
    const before = (await memory.config()).consent;
    const pi = await host.rpc();
    await pi.answer(undefined).prompt(question);
    await pi.prompt(question);
    await pi.close();
    host.main.requests.forEach(assertNoMemory);
    assert.deepEqual((await memory.config()).consent, before);
  });

  test("with no UI, memory needs headless consent", async (t) => {
    const { host, memory } = await hostWithNote(t);
    await memory.allow({ anyModel: true });
    await host.print(question);
    assertNoMemory(host.main.last);
    await memory.allow({ headless: true });
    await host.print(question);
    assert.ok(sent(conversation(host.main.last)));
  });

  test("a project that Pi does not trust gets no memory", async (t) => {
    const { host } = await allowedHost(t);
    await host.print(question, { args: ["--no-approve"] });
    assertNoMemory(host.main.last);
  });

  test("off takes away the tools, the brief and earlier results, and on brings memory back", async (t) => {
    const { host } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(search());
    await pi.prompt(question);
    assert.ok(sent(toolResults(host.main.last)));

    await pi.prompt("/bookie off");
    await pi.prompt(question);
    assertNoMemory(host.main.last);
    await host.print(question);
    assertNoMemory(host.main.last);

    await pi.prompt("/bookie on");
    host.main.script(search());
    await pi.prompt(question);
    assert.ok(sent(toolResults(host.main.last).at(-1)));
    await pi.close();
  });

  test("off holds for a Pi that is already running in the folder", async (t) => {
    const { host, memory } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(search());
    await pi.prompt(question);
    await memory.editConfig({ thisMemory: true, edits: [{ op: "set", path: ["memory", "enabled"], value: false }] });
    await pi.prompt(question);
    await pi.close();
    assertNoMemory(host.main.last);
  });

  test("settings that cannot be read end the grant, and the turn goes on", async (t) => {
    const { host, memory } = await allowedHost(t);
    const pi = await host.rpc();
    host.main.script(search());
    await pi.prompt(question);
    writeFileSync((await memory.config()).path, "[consent");
    assert.match(await pi.prompt(question), /config\.toml/);
    await pi.close();
    assert.equal(host.main.requests.length, 3);
    assertNoMemory(host.main.last);
  });

  test("a mistake under a model leaves the memory on", async (t) => {
    const { host, memory } = await allowedHost(t);
    appendFileSync((await memory.config()).path, '\n[provider_models.x]\nprovider = "nope"\nid = "a"\n');
    const pi = await host.rpc();
    host.main.script(search());
    await pi.prompt(question);
    await pi.close();
    assert.ok(sent(toolResults(host.main.last).at(-1)));
  });

  test("the auxiliary model that Pi chose is withdrawn by its role", async (t) => {
    const { host, memory } = await hostWithNote(t);
    await memory.allow({ destination: host.destination("main") });
    const pi = await host.rpc();
    await pi.prompt("/bookie aux mock/aux");
    assert.match(await pi.prompt("/bookie dream --undo"), /takes nothing, or undo/);
    await pi.close();
    assert.equal((await memory.config()).consent.destinations.length, 2);
    assert.equal((await memory.allow({ role: "auxiliary", revoke: true })).destinations.length, 1);
  });

  test("choosing an auxiliary model does not answer the first question, even if it is the selected one", async (t) => {
    const { host, memory } = await hostWithNote(t);
    const first = await host.rpc();
    assert.match(await first.prompt("/bookie aux mock/main"), /The auxiliary model is mock\/main/);
    assert.equal((await memory.consent({})).isUnanswered, true);
    await first.answer(undefined).prompt(question);
    await first.close();
    assert.equal(first.dialogs.length, 1);
    assertNoMemory(host.main.last);

    const second = await host.rpc();
    await second.answer(thisModel).prompt(question);
    await second.close();
    assert.ok(host.main.requests.some(sent));
  });

  test("a yes for the selected model holds when config.toml has that model for dreams", async (t) => {
    const { host, memory } = await hostWithNote(t);
    const { api, baseUrl } = host.destination("main");
    await configureAuxiliary(memory, { type: "custom", provider: "mock", api, baseUrl }, "main");
    const pi = await host.rpc();
    await pi.answer(thisModel).prompt(question);
    await pi.close();
    assert.ok(host.main.requests.some(sent));
    assert.equal((await memory.consent({})).isUnanswered, false);
    assert.equal((await memory.config()).consent.destinations.length, 1);
  });

  test("neither `local off` nor `aux` takes back a no", async (t) => {
    const { host, memory } = await hostWithNote(t);
    const declined = await memory.allow({ revoke: true });
    const pi = await host.rpc();
    await pi.prompt("/bookie local off");
    await pi.prompt("/bookie aux mock/aux");
    await pi.prompt(question);
    await pi.close();
    assertNoMemory(host.main.last);
    assert.deepEqual((await memory.config()).consent, declined);
  });

  test("a virtual model is covered only by consent for any model", async (t) => {
    const { host, memory } = await hostWithNote(t);
    await memory.allow({ destination: host.destination("main"), headless: true });
    const options = { extensions: [neighbour], model: "routed" };
    await host.print(question, options);
    assertNoMemory(host.main.last);
    await memory.allow({ anyModel: true });
    await host.print(question, options);
    assert.ok(sent(host.main.last));
  });

  test("a request that is under way does not get the grant of the model selected next", async (t) => {
    const { host, memory } = await hostWithNote(t);
    await memory.allow({ destination: host.destination("main") });
    // Before the package, so that its handler runs first.
    const pi = await host.rpc({ model: "other", bookie: false, extensions: [neighbour, root] });
    await pi.prompt("/switch-late main");
    await pi.prompt(question);
    assertNoMemory(host.other.last);
    await pi.prompt(question);
    assert.ok(sent(host.main.last));
    await pi.close();
  });

  test("a branch summary and a call with no result give no note text to a model that is not permitted", async (t) => {
    const { host } = await hostWithNote(t);
    const first = await host.rpc();
    host.main.script(search(), toolCall("bookie_remember", { summary: `${note} It is final.` }));
    await first.answer(thisModel).prompt(question);
    const { sessionFile } = await first.send({ type: "get_state" });
    await first.close();
    // As if Pi had died during the save.
    const lines = readFileSync(sessionFile, "utf8").split("\n");
    const end = lines.findIndex((line) => line.includes("It is final."));
    writeFileSync(sessionFile, `${lines.slice(0, end + 1).join("\n")}\n`);

    const pi = await host.rpc({ model: "other", extensions: [neighbour], args: ["--session", sessionFile] });
    await pi.prompt("Go on.");
    await pi.prompt("/leave-branch");
    await pi.close();
    assert.equal(host.other.requests.length, 2);
    for (const request of host.other.requests) {
      assert.match(JSON.stringify(request), /bookie_remember/);
      assertNoMemory(request);
    }
  });

  test("a model that is not permitted gets no earlier note text, in a request or to compact", async (t) => {
    const { host } = await hostWithNote(t);
    const pi = await host.rpc();
    host.main.script(search(), toolCall("bookie_remember", { summary: `${note} It is final.` }));
    await pi.answer(thisModel).prompt(question);
    assert.ok(sent(toolResults(host.main.last)));

    await pi.setModel("other");
    await pi.prompt(question);
    assert.match(pi.notifications.find(({ notifyType }) => notifyType === "warning").message, /earlier replies/i);
    assert.equal(toolResults(host.other.last).length, 2);
    await pi.send({ type: "compact" });
    assert.match(conversation(host.other.requests[1]), /bookie_search/);
    await pi.prompt(question);
    host.other.requests.forEach(assertNoMemory);

    await pi.setModel("main");
    await pi.prompt(question);
    assert.ok(sent(host.main.last));
    await pi.close();
  });

  test("a fork keeps memory for a permitted model, and withholds copied results from another", async (t) => {
    const { host } = await hostWithNote(t);
    const pi = await host.rpc();
    host.main.script(search());
    await pi.answer(thisModel).prompt(question);
    await pi.prompt("Thanks.");
    const { messages } = await pi.send({ type: "get_fork_messages" });
    await pi.send({ type: "fork", entryId: messages.at(-1).entryId });

    host.main.script(search());
    await pi.prompt(question);
    assert.equal(toolResults(host.main.last).length, 2);
    assert.ok(sent(toolResults(host.main.last)[1]));
    const { sessionFile } = await pi.send({ type: "get_state" });
    await pi.close();

    const forked = await host.rpc({ model: "other", args: ["--fork", sessionFile] });
    await forked.prompt(question);
    await forked.close();
    assert.ok(forked.notifications.some(({ message }) => /earlier replies/i.test(message)));
    assert.equal(toolResults(host.other.last).length, 2);
    assertNoMemory(host.other.last);
  });

  test("a local note goes only to the model that is marked as local", async (t) => {
    const { host } = await allowedHost(t, { sensitivity: "local" });
    const pi = await host.rpc();
    host.main.script(search());
    await pi.prompt(question);
    assert.ok(!sent(host.main.requests));

    await pi.answer(true).prompt("/bookie local");
    host.main.script(search(), toolCall("bookie_journal", { summary: note }));
    await pi.prompt(question);
    assert.ok(sent(toolResults(host.main.last)[1]));

    await pi.setModel("other");
    host.other.script(search());
    await pi.prompt(question);
    await pi.close();
    assert.ok(!sent(host.other.requests));
    assert.match(pi.notifications.find(({ notifyType }) => notifyType === "warning").message, /earlier replies/i);
  });
});
