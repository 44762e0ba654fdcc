// `bookie mcp`, driven by the official TypeScript client.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { auxiliaryModel, call, command, refusal, sandbox } from "./support/mcp.mjs";
import { conversation, piHost, toolCall, toolResults, until } from "./support/pi.mjs";
import { checkpointRequest, draft, newVault } from "./support/vault.mjs";

const theme = "The theme for the community workshop is old maps";
const question = "What workshop theme did I choose?";
const briefUri = "bookie://brief";

const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const brief = async (client) => (await client.readResource({ uri: briefUri })).contents[0].text;
const prompted = async (client, args) =>
  (await client.getPrompt({ name: "brief", arguments: args })).messages[0].content.text;

test("the six tools come with guidance and annotations", async (t) => {
  const client = await sandbox(t).connect();
  const { tools } = await client.listTools();
  const hints = (readOnlyHint, destructiveHint, idempotentHint) => ({
    readOnlyHint,
    destructiveHint,
    idempotentHint,
    openWorldHint: false,
  });
  assert.deepEqual(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations])), {
    bookie_remember: hints(false, false, true),
    bookie_search: hints(true, false, true),
    bookie_read: hints(true, false, true),
    bookie_forget: hints(false, true, true),
    bookie_confirm: hints(false, false, true),
    bookie_journal: hints(false, false, false),
  });
  assert.deepEqual(tools[0].inputSchema.required, ["summary"]);
  assert.match(client.getInstructions(), /`replaces`.*journal entry.*stale/);
  assert.doesNotMatch(client.getInstructions() + JSON.stringify(tools), /deliveryUrl/);
});

for (const promoteRoot of [false, true]) {
  test(`the tools and the guidance take under 3,900 bytes, with promoteRoot = ${promoteRoot}`, async (t) => {
    const { connect, configure } = sandbox(t);
    configure(`[memory]\npromoteRoot = ${promoteRoot}\n`);
    const client = await connect();
    const { tools } = await client.listTools();
    assert.equal("global" in tools[0].inputSchema.properties, promoteRoot);
    const bytes = Buffer.byteLength(JSON.stringify(tools) + client.getInstructions());
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 3900, `${bytes} bytes`);
  });
}

test("a search finds folder, global and team notes, and follows an attach and a detach at once", async (t) => {
  const { connect, bookie } = sandbox(t);
  bookie("remember", theme);
  bookie("remember", "I like a workshop to be short", "--global");
  bookie("init", "team");
  bookie("--vault", "team", "new", "decision", "Each workshop has a host", "--state", "accepted");
  const client = await connect();
  async function found() {
    const { results } = await call(client, "bookie_search", { query: "workshop" });
    return results.map(({ scope, title }) => `${scope}: ${title}`).sort();
  }
  const own = [`folder: ${theme}`, "global: I like a workshop to be short"];
  assert.deepEqual(await found(), own);
  bookie("attach", "team");
  assert.deepEqual(await found(), [...own, "team: Each workshop has a host"]);
  bookie("detach", "team");
  assert.deepEqual(await found(), own);
});

test("a note's file records the client that saved it", async (t) => {
  const { connect, bookie } = sandbox(t, { client: "harbour-agent" });
  const { uid } = await call(await connect(), "bookie_remember", { summary: theme });
  assert.match(readFileSync(bookie("read", uid).file, "utf8"), /^bookie:\n( {2}.*\n)* {2}host: harbour-agent$/m);
});

test("a model saves a global note only with promoteRoot", async (t) => {
  const { connect, bookie, configure, options } = sandbox(t);
  const other = join(options.cwd, "other");
  mkdirSync(other);
  const note = { summary: theme, global: true };
  assert.match(await refusal(await connect(), "bookie_remember", note), /global/);
  assert.deepEqual(bookie("search", "--all", "workshop").results, []);

  configure("[memory]\npromoteRoot = true\n");
  const { uid } = await call(await connect(), "bookie_remember", note);
  const { results } = bookie("-C", other, "search", "workshop");
  assert.deepEqual([results.length, results[0].uid, results[0].scope], [1, uid, "global"]);
});

test("a new server finds what an earlier one saved, and another folder's does not", async (t) => {
  const { connect, options } = sandbox(t);
  const first = await connect();
  const { uid } = await call(first, "bookie_remember", { summary: theme });
  await first.close();

  const { results } = await call(await connect(), "bookie_search", { query: question });
  assert.deepEqual([results.length, results[0].uid], [1, uid]);
  const other = join(options.cwd, "other");
  mkdirSync(other);
  assert.deepEqual((await call(await connect("-C", other), "bookie_search", { query: question })).results, []);
});

test("the brief is a resource and a prompt, and is current at each read", async (t) => {
  const client = await sandbox(t).connect();
  assert.equal((await client.listResources()).resources[0].uri, briefUri);
  const [{ name, arguments: parameters }] = (await client.listPrompts()).prompts;
  assert.deepEqual([name, parameters[0].name, parameters[0].required], ["brief", "prompt", false]);
  assert.match(await brief(client), /no brief/);

  await call(client, "bookie_remember", { summary: theme });
  const { uid } = await call(client, "bookie_remember", { summary: "Doors open at nine", pinned: true });
  assert.match(await brief(client), /Doors open at nine/);
  assert.doesNotMatch(await prompted(client), /old maps/);
  assert.match(await prompted(client, { prompt: question }), /Doors open at nine.*old maps/s);
  await call(client, "bookie_forget", { id: uid });
  assert.doesNotMatch(await brief(client), /Doors/);

  await assert.rejects(client.readResource({ uri: "bookie://other" }), /only resource/);
  await assert.rejects(client.getPrompt({ name: "other" }), /only prompt/);
});

test("a local note is never shown", async (t) => {
  const { connect, bookie } = sandbox(t);
  const { uid } = bookie("remember", theme, "--local", "--pin");
  const client = await connect();
  assert.deepEqual((await call(client, "bookie_search", { query: question })).results, []);
  assert.doesNotMatch(await refusal(client, "bookie_read", { id: uid }), /old maps/);
  assert.doesNotMatch(await prompted(client, { prompt: question }), /old maps/);
});

test("--read-only offers and runs only what looks", async (t) => {
  const { connect, bookie } = sandbox(t);
  const { uid } = bookie("remember", theme);
  const client = await connect("--read-only");
  assert.deepEqual(await names(client), ["bookie_search", "bookie_read"]);
  assert.match(await refusal(client, "bookie_remember", { summary: "Doors open at nine" }), /^denied/);
  assert.match(await refusal(client, "bookie_forget", { id: uid }), /^denied/);
  const { results } = await call(client, "bookie_search", { query: "", mode: "recent" });
  assert.deepEqual([results.length, results[0].uid], [1, uid]);
});

test("a deliveryUrl is refused with what to do instead, and an empty one is ignored", async (t) => {
  const { connect, bookie } = sandbox(t);
  const client = await connect();
  const note = { summary: theme, deliveryUrl: "https://example.com/maps" };
  assert.match(await refusal(client, "bookie_remember", note), /link in the summary/);
  assert.equal(bookie("status").notes, 0);
  assert.equal((await call(client, "bookie_remember", { ...note, deliveryUrl: "" })).status, "saved");
});

test("a memory that is turned off has no tools, in a running server too", async (t) => {
  const { connect, bookie, configure } = sandbox(t);
  bookie("remember", theme, "--pin");
  const running = await connect();
  configure("[memory]\nenabled = false\n");
  const later = await connect();
  assert.equal(later.getInstructions(), undefined);
  for (const client of [running, later]) {
    assert.deepEqual(await names(client), []);
    assert.match(await refusal(client, "bookie_search", { query: question }), /turned off/);
    assert.doesNotMatch(await brief(client), /old maps/);
  }
});

test("a save that waits for the lock holds up no other request, and can be cancelled", async (t) => {
  const { connect, bookie } = sandbox(t);
  bookie("remember", theme);
  const lock = join(bookie("status").vaultPath, ".bookie-write.lock");
  writeFileSync(lock, "{}");
  const client = await connect();
  const controller = new AbortController();
  const request = { name: "bookie_remember", arguments: { summary: "Doors open at nine" } };
  const saving = client.callTool(request, undefined, { signal: controller.signal });
  await client.listTools();
  controller.abort();
  await assert.rejects(saving, /abort/i);
  await client.listTools();

  rmSync(lock);
  await call(client, "bookie_remember", { summary: "Lunch is at noon" });
  await client.close();
  assert.deepEqual(bookie("search", "doors").results, []);
});

test("in a vault a checkpoint is saved, and what needs approval or compaction is refused", async (t) => {
  const vault = await newVault(t);
  const { connect } = sandbox(t);
  const args = ["--vault", vault.root, "--project", "/projects/pier/project.md"];
  const client = await connect(...args);
  const path = "projects/pier/tides.md";
  const write = { action: "create", request: await draft(vault, path) };
  assert.match(await refusal(client, "bookie_write", write), /needs the user's approval/);
  assert.equal(existsSync(join(vault.root, path)), false);

  const request = await checkpointRequest(vault, "projects/pier/done.md");
  assert.match(await refusal(client, "bookie_checkpoint", { request, timing: "before-compaction" }), /over MCP/);
  const reader = await connect(...args, "--read-only");
  const readerTools = await names(reader);
  const withheld = (await names(client)).filter((name) => !readerTools.includes(name));
  assert.deepEqual(withheld, ["bookie_write", "bookie_checkpoint"]);
  assert.match(await refusal(reader, "bookie_checkpoint", { request }), /^denied/);
  assert.equal(existsSync(join(vault.root, request.path)), false);

  await call(client, "bookie_checkpoint", { request });
  assert.match(JSON.stringify(await call(reader, "bookie_read", { id: `/${request.path}` })), /Tide table/);
  await refusal(await connect(...args, "--class", "public"), "bookie_read", { id: `/${request.path}` });
});

test("wrong options are named on standard error", async (t) => {
  const vault = await newVault(t);
  const { options } = sandbox(t);
  for (const [args, cause] of [
    [["--vault", vault.root], /needs --project/],
    [["--project", "/projects/pier/project.md"], /need --vault/],
  ]) {
    const { status, stdout, stderr } = spawnSync(command, ["mcp", ...args], { ...options, encoding: "utf8" });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});

test("a journal entry is dreamed once the server is idle, and calls go on meanwhile", async (t) => {
  const box = sandbox(t);
  const requests = await auxiliaryModel(t, box, 0.005);
  const client = await box.connect();
  await call(client, "bookie_journal", { summary: "Walked through the venue", completed: ["Measured the doors"] });
  const { body, answer } = await until(() => requests[0]);
  assert.match(body, /Walked through the venue/);

  await call(client, "bookie_remember", { summary: theme });
  answer("The venue has a loading ramp");
  await until(async () => (await brief(client)).includes("loading ramp"));
  assert.equal(requests.length, 1);
});

test("--no-dream and --read-only leave a due dream to the next server", async (t) => {
  const box = sandbox(t);
  const requests = await auxiliaryModel(t, box, 0);
  box.bookie("journal", "Walked through the venue");
  for (const flag of ["--no-dream", "--read-only"]) {
    await call(await box.connect(flag), "bookie_search", { query: "venue" });
    assert.equal(box.bookie("status").dream.phase, "scheduled", flag);
  }
  await box.connect();
  await until(() => requests[0]);
});

test("closing the input ends the server cleanly, in the middle of a dream too", async (t) => {
  const box = sandbox(t);
  const unused = spawnSync(command, ["mcp"], { ...box.options, input: "", encoding: "utf8" });
  assert.deepEqual([unused.status, unused.stdout, unused.stderr], [0, "", ""]);

  const requests = await auxiliaryModel(t, box, 0);
  box.bookie("journal", "Walked through the venue");
  const server = spawn(command, ["mcp"], { ...box.options, timeout: 60_000 });
  const ending = Promise.all([once(server, "close"), text(server.stdout), text(server.stderr)]);
  await until(() => requests[0]);
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "bookie_remember", arguments: { summary: theme } } },
  ];
  server.stdin.end(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));

  const [[code], stdout, stderr] = await ending;
  const lines = stdout.trimEnd().split("\n");
  assert.deepEqual([code, lines.map((line) => JSON.parse(line).id), stderr], [0, [1, 2], ""]);
  const { notes, dream } = box.bookie("status");
  assert.deepEqual([notes, dream.pendingEntries], [1, 1]);
});

test("Pi recalls a note that the MCP client saved", async (t) => {
  const pi = await piHost(t);
  const { connect, bookie } = sandbox(t, { cwd: pi.project, home: pi.bookieHome });
  const client = await connect();
  await call(client, "bookie_remember", { summary: theme });
  await client.close();

  bookie("allow", "--any-model", "--headless");
  pi.main.script(toolCall("bookie_search", { query: question }));
  await pi.print(question);
  assert.match(conversation(pi.main.requests[0]), /old maps/);
  assert.match(toolResults(pi.main.last)[0], /old maps/);
});
