import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { match } from "./support/match.mjs";
import { conversation, piHost, toolNames, until } from "./support/pi.mjs";
import { thisModel } from "./support/pi-notes.mjs";
import { callTool, grant, vaultHost } from "./support/pi-vault.mjs";
import { draft } from "./support/vault.mjs";

const standIn = fileURLToPath(new URL("support/pi-daddy.mjs", import.meta.url));
const report = "The piles are sound.";

async function withDaddy(host) {
  const pi = await host.rpc({ extensions: [standIn] });
  const daddy = async (...action) =>
    JSON.parse(/^daddy (.*)$/m.exec(await pi.prompt(`/daddy ${JSON.stringify(action)}`))[1]);
  const told = async (pattern) => pattern.exec((await pi.waitFor((event) => pattern.test(event.message))).message);
  return { pi, daddy, told };
}

test("the Auto lease gives memory with no question, and withdrawing it takes the memory away", async (t) => {
  const host = await piHost(t);
  const { pi, daddy } = await withDaddy(host);
  await daddy("auto", true);
  assert.match(await callTool(host, pi, "bookie_remember", { summary: "The theme is owls" }), /saved/);
  assert.match(await callTool(host, pi, "bookie_search", { query: "theme" }), /owls/);

  await pi.prompt("/bookie-capture off");
  await pi.setModel("other");
  await pi.prompt("and now?");
  assert.ok(toolNames(host.other.last).includes("bookie_search"));
  assert.ok(!toolNames(host.other.last).includes("bookie_remember"));
  await pi.prompt("/bookie-capture");
  await pi.prompt("what is the theme?");
  assert.ok(toolNames(host.other.last).includes("bookie_remember"));
  assert.match(conversation(host.other.last), /owls/);
  assert.deepEqual(pi.dialogs, []);

  await daddy("auto", false);
  await pi.answer(undefined).prompt("what is the theme?");
  assert.ok(!toolNames(host.other.last).includes("bookie_search"));
  assert.doesNotMatch(JSON.stringify(host.other.last), /owls/);
  await pi.close();
});

test("the Auto lease does not widen consent for one model", async (t) => {
  const host = await piHost(t);
  const { pi, daddy } = await withDaddy(host);
  await (await host.memory()).remember({ summary: "The theme is owls" });
  await pi.answer(thisModel).prompt("what is the theme?");
  assert.match(conversation(host.main.last), /owls/);
  await daddy("auto", true);
  await pi.setModel("other");
  await pi.prompt("what is the theme?");
  assert.doesNotMatch(JSON.stringify(host.other.last), /owls/);
  await pi.close();
});

test("the dashboard lists a choice, and saves one answer to the revision that it showed", async (t) => {
  const host = await piHost(t);
  const { pi, daddy } = await withDaddy(host);
  await daddy("auto", true);
  const note = { summary: "Two themes remain", openChoice: "Which theme?", choiceOptions: ["Owls", "Maps"] };
  await callTool(host, pi, "bookie_remember", note);
  await daddy("renew");
  const [{ id, label }] = await daddy("items");
  const { revision, options } = await daddy("inspect", id);
  assert.deepEqual([label, options], [note.openChoice, note.choiceOptions]);

  assert.equal(await daddy("answer", id, revision, { option: "Owls" }, true), "refused");
  assert.equal(await daddy("answer", id, `sha256:${"0".repeat(64)}`, { option: "Owls" }), "refused");
  await daddy("auto", false);
  assert.equal(await daddy("answer", id, revision, { option: "Owls" }), "refused");
  assert.deepEqual(await daddy("items"), []);
  await daddy("auto", true);
  assert.equal(await daddy("answer", id, revision, { custom: "Lanterns" }), "saved");
  assert.equal(await daddy("answer", id, revision, { option: "Maps" }), "refused");
  assert.deepEqual(await daddy("items"), []);
  assert.match(await callTool(host, pi, "bookie_search", { query: "theme" }), /Lanterns/);
  await pi.close();
});

test("results are registered, and their text is shown only when it is allowed and unaltered", async (t) => {
  const { host, vault } = await vaultHost(t);
  const { pi, daddy, told } = await withDaddy(host);
  await grant(pi, vault);
  await pi.answer(/References/, /internal/, true).prompt("/bookie-capture");
  await daddy("finish", "a", report);
  await daddy("finish", "b", "The deck is not.");
  await daddy("announce", "a");
  const [registrationId] = await told(/sha256:\w+/);
  assert.match(await pi.prompt("/bookie-capture sync"), /^Registered: 1\. Known already: 1\..*Unavailable: 0\.$/);

  const read = () => callTool(host, pi, "bookie_reference_read", { registrationId, part: "final" });
  const reference = { kind: "producer", registrationId, part: "final" };
  assert.match(await read(), /^denied/);
  match(await daddy("resolve", { reference }), { ok: false, status: "denied" }, "reply");
  match(await daddy("resolve", { reference }, "internal"), { ok: true, result: { excerpt: report } }, "reply");
  assert.match(await read(), /^denied/);

  await pi.answer("", /internal/, true).prompt("/bookie-context producer");
  match(JSON.parse(await read()), { excerpt: report, state: "completed", approval: false }, "result");
  await daddy("alter", "a", "The piles are rotten.");
  assert.match(await read(), /^stale/);
  await daddy("set", { isSilent: true });
  assert.match(await read(), /^unavailable/);
  assert.match(await pi.prompt("/bookie-capture sync"), /no usable answer.*not read to its end/s);
  await pi.close();
});

test("a prepared context resolves for this session, until its source changes or the grant ends", async (t) => {
  const { host, vault } = await vaultHost(t);
  const { pi, daddy } = await withDaddy(host);
  await grant(pi, vault);
  async function resolveTides() {
    const prepared = await callTool(host, pi, "bookie_context_prepare", { selectors: [{ path: "/tides.md" }] });
    const reference = { kind: "context", bundleId: JSON.parse(prepared).bundleId };
    const expected = { requestId: "r1", ok: true, result: { excerpt: { $regex: "High water" } } };
    match(await daddy("resolve", { reference, sessionId: "another" }), { ok: false, status: "denied" }, "reply");
    match(await daddy("resolve", { reference }), expected, "reply");
    assert.equal(await daddy("isCurrent"), true);
    return reference;
  }

  const reference = await resolveTides();
  appendFileSync(join(vault.root, "tides.md"), "Low water is at six.\n");
  assert.equal(await daddy("isCurrent"), false);
  match(await daddy("resolve", { reference }), { ok: false, status: "stale" }, "reply");
  match(await daddy("resolve", { reference: 7 }), { ok: false, status: "incomplete" }, "reply");

  await resolveTides();
  await pi.prompt("/bookie-context off");
  assert.equal(await daddy("isCurrent"), false);
  await pi.close();
});

test("a settled task's result is linked, and reviewing it checks its hash and changes nothing", async (t) => {
  const { host, vault } = await vaultHost(t);
  const graph = {
    schemaVersion: 1,
    plans: [{ document: "/plan.md", taskIds: ["/piles.md"] }],
    tasks: [{ concept: "/piles.md", requiredOutputs: [{ id: "handoff" }] }],
  };
  const bodyText = `\`\`\`bookie-work-map-v1\n${JSON.stringify(graph)}\n\`\`\`\n`;
  await vault.create(await draft(vault, "map.md", { title: "Work map", bodyText }));
  const map = () => readFileSync(join(vault.root, "map.md"), "utf8");
  const { pi, daddy, told } = await withDaddy(host);
  assert.match(await pi.answer(vault.root, /Work map/, /plan\.md/, true).prompt("/bookie-work"), /review: 0/);

  await daddy("finish", "a", "Another result.");
  await daddy("finish", "b", `${"pile\n".repeat(20)}\u001b[2J${report}`);
  await daddy("settle", "b", "/piles.md");
  await told(/^Ready for review/);
  match(await daddy("items"), [{ kind: "handoff", label: "Ready for review: /piles.md" }], "items");

  const linked = map();
  assert.match(await pi.answer(/piles/, "Next", "Close").prompt("/bookie-work review"), /approves nothing/);
  assert.ok(pi.dialogs.at(-1).title.endsWith(`(page 2 of 2)\n\n\\u001b[2J${report}`));
  await daddy("alter", "b", "The piles are rotten.");
  assert.match(await pi.answer(/piles/).prompt("/bookie-work review"), /not the one that was linked/);
  assert.equal(map(), linked);

  await pi.setModel("other");
  assert.match(await pi.prompt("/bookie-work review"), /select a plan/);
  await until(async () => (await daddy("items")).length === 0);
  await pi.close();
});
