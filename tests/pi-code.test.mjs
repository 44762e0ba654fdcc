// Notes and the code, in the real Pi.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { commitAll, git } from "./support/git.mjs";
import { conversation, textOf, toolCall } from "./support/pi.mjs";
import { allowedHost } from "./support/pi-notes.mjs";

const RULE = "`appendRow` never overwrites a row";
const count = (request, text) => conversation(request).split(text).length - 1;

async function withLedger(t) {
  const { host, memory } = await allowedHost(t);
  writeFileSync(join(host.project, "ledger.js"), "function appendRow() {}\nconst rows = [];\nconst limit = 100000;\n");
  commitAll(host.project);
  const { uid } = await memory.remember({ title: "Rows", summary: RULE, files: ["ledger.js"] });
  return { host, memory, uid };
}

describe("Pi and the code", { concurrency: 2 }, () => {
  test("reading a file brings its note once, behind the result, until it is forgotten", async (t) => {
    const { host, memory, uid } = await withLedger(t);
    await memory.remember({ summary: "UNSENT", files: ["ledger.js"], sensitivity: "local" });
    const pi = await host.rpc();
    host.main.script(toolCall("read", { path: "ledger.js" }), toolCall("read", { path: "@./ledger.js" }));
    await pi.prompt("Have a look around.");
    await pi.prompt("Thanks.");
    const { requests } = host.main;
    assert.deepEqual(
      requests.map((request) => count(request, RULE)),
      [0, 1, 1, 1],
    );
    const [result, briefing] = requests[1].messages.slice(-2);
    assert.ok(result.role === "tool" && textOf(briefing).includes(RULE));
    assert.deepEqual(requests[3].messages.slice(0, requests[1].messages.length), requests[1].messages);

    await memory.forget({ id: uid });
    await pi.prompt("Go on.");
    await pi.close();
    assert.equal(count(host.main.last, RULE), 0);
    assert.ok(requests.every((request) => count(request, "UNSENT") === 0));
  });

  test("an edit that outdates a note says so, and the model can confirm it", async (t) => {
    const { host, memory, uid } = await withLedger(t);
    const edit = { path: "ledger.js", edits: [{ oldText: "appendRow", newText: "addRow" }] };
    host.main.script(
      toolCall("read", { path: "ledger.js" }),
      toolCall("edit", edit),
      toolCall("bookie_confirm", { id: uid }),
    );
    await host.print("Rename the function.");
    assert.match(readFileSync(join(host.project, "ledger.js"), "utf8"), /addRow/);
    assert.match(textOf(host.main.requests[2].messages.at(-1)), /\[changed: ledger.js has lost `appendRow`\]/);
    assert.deepEqual((await memory.review()).results, []);
  });

  test("/bookie review goes through the notes that are in doubt", async (t) => {
    const { host } = await withLedger(t);
    git(host.project, "mv", "ledger.js", "book.js");
    const pi = await host.rpc();
    assert.match(await pi.answer(/Skip/).prompt("/bookie review"), /Rows \[moved: ledger.js is now book.js\]/);
    assert.match(await pi.answer(/Confirm/).prompt("/bookie review"), /No notes need a review/);
    await pi.close();
  });
});
