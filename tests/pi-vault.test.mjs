import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { conversation, piHost, toolCall, toolNames, toolResults, until } from "./support/pi.mjs";
import { callTool, grant, vaultHost } from "./support/pi-vault.mjs";
import { checkpointRequest, draft } from "./support/vault.mjs";

const readTides = (host, pi) => callTool(host, pi, "bookie_read", { id: "/tides.md" });

async function granted(t) {
  const { host, vault } = await vaultHost(t);
  const pi = await host.rpc();
  await grant(pi, vault);
  const has = (path) => existsSync(join(vault.root, path));
  const checkpoint = async (path, timing) =>
    callTool(host, pi, "bookie_checkpoint", { request: await checkpointRequest(vault, path), timing });
  return { host, vault, pi, has, checkpoint };
}

test("a write shows the exact file, and is made only if the user approves", async (t) => {
  const { host, vault, pi, has } = await granted(t);
  assert.match(pi.dialogs.at(-1).message, /^Model: mock\/main at http:\/\/127\.0\.0\.1.*\nClasses: .*internal/s);
  const args = { action: "create", request: await draft(vault, "piles.md", { bodyText: "Twelve piles.\n" }) };

  assert.match(await callTool(host, pi.answer(false), "bookie_write", args), /^denied: this write needs/);
  assert.ok(!has("piles.md"));

  assert.equal(JSON.parse(await callTool(host, pi.answer(true), "bookie_write", args)).ok, true);
  const [target, { message }] = [join(vault.root, "piles.md"), pi.dialogs.at(-1)];
  assert.ok(message.includes(`File: ${target}\n`));
  assert.equal(message.slice(message.indexOf("\n\n") + 2), readFileSync(target, "utf8"));
  await pi.close();
});

test("a request's free parts may be objects or JSON text, and what it leaves out may be null", async (t) => {
  const { host, vault, pi, has } = await granted(t);
  const { frontmatter, ...rest } = await draft(vault, "piles.md");
  const request = { ...rest, frontmatter: JSON.stringify(frontmatter), edits: null, expectedSourceHash: null };
  await callTool(host, pi.answer(true), "bookie_write", { action: "Create", request, requestPath: null });
  assert.ok(has("piles.md"));

  const found = await callTool(host, pi, "bookie_search", { query: "noon", limit: "100", mode: "EXACT" });
  const edits = [{ op: "set", path: ["title"], value: "Neap tides" }];
  const amend = { path: "tides.md", expectedSourceHash: JSON.parse(found).results[0].source.sourceHash, edits };
  await callTool(host, pi.answer(true), "bookie_write", { action: "amend", request: JSON.stringify(amend) });
  assert.match(readFileSync(join(vault.root, "tides.md"), "utf8"), /Neap tides/);
  await pi.close();
});

test("with no UI, a vault is neither granted nor written", async (t) => {
  const { host, vault } = await vaultHost(t);
  assert.match((await host.print("/bookie-context", { cwd: vault.root })).stderr, /needs an interactive session/);
  host.main.script(toolCall("bookie_write", { action: "create", request: await draft(vault, "piles.md") }));
  await host.print("write it", { cwd: vault.root });
  assert.ok(!toolNames(host.main.last).includes("bookie_write"));
  assert.match(toolResults(host.main.last)[0], /^withheld/);
  assert.ok(!existsSync(join(vault.root, "piles.md")));
});

test("a declined grant, an unknown class and a folder with no vault grant nothing", async (t) => {
  const { host, vault } = await vaultHost(t);
  const pi = await host.rpc();
  await pi.prompt("/bookie off");
  assert.match(await pi.answer("").prompt("/bookie-context"), /bookie\.yaml/);
  assert.match(await pi.answer(vault.root, /Pier/, "odd").prompt("/bookie-context"), /classes must be one or more of/);
  await pi.answer(vault.root, /Pier/, "internal", false).prompt("/bookie-context");
  await pi.prompt("hello");
  assert.ok(!toolNames(host.main.last).includes("bookie_read"));
  await pi.close();
});

test("capture saves a checkpoint without asking, until it is turned off", async (t) => {
  const { host, pi, has, checkpoint } = await granted(t);
  assert.match(await pi.answer(/Checkpoints/, true).prompt("/bookie-capture"), /Capture is on/);
  assert.equal(JSON.parse(await checkpoint("first.md", "now")).ok, true);
  assert.ok(has("first.md"));

  await pi.answer(false).prompt("/bookie-capture off");
  assert.match(await checkpoint("second.md", "now"), /^denied/);
  assert.ok(!has("second.md"));
  assert.match(await readTides(host, pi), /High water/);

  await pi.prompt("/bookie-context off");
  await pi.prompt("and now?");
  assert.doesNotMatch(conversation(host.main.last), /High water/);
  await pi.close();
});

test("capture stays off once restricted text was shown, even under a later grant", async (t) => {
  const { host, vault } = await vaultHost(t);
  const edit = (path, from, to) =>
    writeFileSync(join(vault.root, path), readFileSync(join(vault.root, path), "utf8").replace(from, to));
  edit("bookie.yaml", /( +- )?internal(\n)?/, (all, item) => (item ? `${all}${item}crew\n` : `crew, ${all}`));
  edit("tides.md", "internal", "crew");
  const pi = await host.rpc();
  await grant(pi, vault, "internal, crew");
  assert.match(await readTides(host, pi), /High water/);
  await grant(pi, vault);
  assert.match(await pi.prompt("/bookie-capture"), /has been shown restricted text/);
  await pi.close();
});

test("compaction finishes whether a staged checkpoint is declined, approved or unanswered", async (t) => {
  const { pi, has, checkpoint } = await granted(t);
  // The answer comes only after compaction has ended, so its dialog must have outlived it.
  async function compactWith(path) {
    await checkpoint(path, "before-compaction");
    const opened = new Promise((isOpen) => pi.answer(() => new Promise(isOpen)));
    assert.ok((await pi.send({ type: "compact" })).summary);
    const answer = await opened;
    assert.ok(pi.dialogs.at(-1).message.includes(path));
    assert.ok(!has(path));
    return answer;
  }
  (await compactWith("declined.md"))(false);
  (await compactWith("approved.md"))(true);
  await until(() => has("approved.md"));
  await compactWith("unanswered.md");
  await pi.close();
  assert.deepEqual(["declined.md", "unanswered.md"].filter(has), []);
});

test("a model switch and a fork end the grant, and a new grant can prepare an earlier context again", async (t) => {
  const { host, vault, pi } = await granted(t);
  const selectors = [{ path: "/tides.md" }];
  const { bundleId } = JSON.parse(await callTool(host, pi, "bookie_context_prepare", { selectors }));
  assert.match(await callTool(host, pi, "bookie_context_read", { bundleId }), /High water/);
  async function assertEnded(model) {
    await pi.prompt("and now?");
    assert.ok(!toolNames(model.last).includes("bookie_read"));
    assert.match(toolResults(model.last).at(-1), /^withheld/);
    assert.doesNotMatch(conversation(model.last), /High water/);
  }

  await pi.setModel("other");
  await assertEnded(host.other);
  await pi.setModel("main");
  await assertEnded(host.main);

  await grant(pi, vault);
  assert.match(await readTides(host, pi), /High water/);
  await pi.prompt("the fork starts here");
  const { messages } = await pi.send({ type: "get_fork_messages" });
  await pi.send({ type: "fork", entryId: messages.at(-1).entryId });
  pi.answer("No");
  await assertEnded(host.main);

  await grant(pi, vault);
  const again = JSON.parse(await callTool(host, pi, "bookie_context_prepare", { fromBundleId: bundleId }));
  assert.match(await callTool(host, pi, "bookie_context_read", { bundleId: again.bundleId }), /High water/);
  await pi.close();
});

test("a new session and a reload end the grant, and a virtual model gets none", async (t) => {
  const { host, vault } = await vaultHost(t);
  const reloader = join(host.folder("extension"), "reload.mjs");
  writeFileSync(reloader, 'export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });');
  const neighbour = fileURLToPath(new URL("support/pi-neighbour.mjs", import.meta.url));
  const pi = await host.rpc({ extensions: [reloader, neighbour] });
  await pi.prompt("/bookie off");
  for (const replace of [() => pi.prompt("/again"), () => pi.send({ type: "new_session" })]) {
    await grant(pi, vault);
    assert.match(await readTides(host, pi), /High water/);
    await replace();
    await pi.prompt("and now?");
    assert.ok(!toolNames(host.main.last).includes("bookie_read"));
    assert.doesNotMatch(conversation(host.main.last), /High water/);
  }
  await pi.setModel("routed");
  assert.match(await pi.prompt("/bookie-context"), /cannot tell where/);
  await pi.close();
});

test("the skill reaches the model only when the user calls it", async (t) => {
  const host = await piHost(t);
  const pi = await host.rpc();
  await pi.prompt("/bookie off");
  await pi.prompt("hello");
  assert.doesNotMatch(JSON.stringify(host.main.last), /bookie-continuity/);
  await pi.prompt("/skill:bookie-continuity");
  assert.match(conversation(host.main.last), /Keep one short checkpoint/);
  await pi.close();
});
