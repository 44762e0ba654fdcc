// `bookie mcp`, sent lines that the official client would not write.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { command, sandbox } from "./support/mcp.mjs";
import { until } from "./support/pi.mjs";

// As the official client writes it, with the id last.
const request = (id, method, params) => JSON.stringify({ method, params, jsonrpc: "2.0", id });
const tool = (id, name, args) => request(id, "tools/call", { name: `bookie_${name}`, arguments: args });
const cancel = (requestId) => request(undefined, "notifications/cancelled", { requestId });
const clientInfo = { name: "test", version: "1" };
const opening = [
  request("hello", "initialize", { protocolVersion: "2025-03-26", capabilities: {}, clientInfo }),
  request(undefined, "notifications/initialized"),
];
const resultOf = (reply) => JSON.parse(reply.result.content[0].text);

/** Sends the lines, closes the input, and gives every reply after the handshake's. */
function exchange({ options }, lines) {
  const parts = [...opening, ...lines].flatMap((line) => [Buffer.from(line), Buffer.from("\n")]);
  const input = Buffer.concat(parts.slice(0, -1));
  const { status, stdout } = spawnSync(command, ["mcp"], { ...options, input, encoding: "utf8", maxBuffer: 1 << 26 });
  assert.equal(status, 0);
  return stdout.trimEnd().split("\n").map(JSON.parse).slice(1);
}

function running(t, { options }, lines = opening) {
  const server = spawn(command, ["mcp"], options);
  t.after(() => server.kill());
  const replies = [];
  createInterface(server.stdout).on("line", (line) => replies.push(JSON.parse(line)));
  const send = (...lines) => server.stdin.write(lines.map((line) => `${line}\n`).join(""));
  send(...lines);
  return { server, replies, send, reply: (id) => until(() => replies.find((reply) => reply.id === id)) };
}

test("a cut emoji, bytes that are not UTF-8 and a byte order mark are taken", (t) => {
  const box = sandbox(t);
  const replies = exchange(box, [
    tool(1, "remember", { summary: "Kiln \ud83d" }),
    tool(2, "remember", { summary: "Wheel \udd25\ud83d\ud83d\udd25 \\ud83d" }),
    Buffer.from(tool(3, "remember", { summary: "Caf\xe9" }), "latin1"),
    `\ufeff${tool(4, "remember", { summary: "Glaze" })}\r`,
    tool(5, "remember", { summary: "Slip" }).replace("Slip", "\\ud83d\\udd25"),
  ]);
  assert.deepEqual(
    replies.map((reply) => box.bookie("read", resultOf(reply).uid).bodyText.trim()),
    ["Kiln \ufffd", "Wheel \ufffd\ufffd\u{1f525} \\ud83d", "Caf\ufffd", "Glaze", "\u{1f525}"],
  );
});

test("what cannot be taken gets an error with its id", (t) => {
  const search = (id, limit) => tool(id, "search", { query: 'a "}" b', id: 0, limit: "@" }).replace('"@"', limit);
  const cases = [
    [search(1, "1e999"), 1, -32700],
    [search("two", `${"[".repeat(200)}${"]".repeat(200)}`), "two", -32700],
    [search(3, "NaN"), 3, -32700],
    [search(4, `"${"x".repeat(17 << 20)}"`), 4, -32600],
    ['{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":', 5, -32700],
    [request(6, "tools/call", 7), 6, -32602],
    [request(7, "tools/call", { arguments: {} }), 7, -32602],
    [request(8, "resources/read", {}), 8, -32602],
    [request(9, "no/such"), 9, -32601],
    [request(10, 7), 10, -32600],
    ['{"id":11,"method":"ping"}', 11, -32600],
    [request(1.5, "ping"), 1.5, -32600],
  ];
  const unanswered = ["", '{"jsonrpc":"2.0","id":12,"result":{}}', request(undefined, "notifications/cancelled", 7)];
  const nameless = ["hello", "[]", "7", request(null, "ping")];
  const replies = exchange(sandbox(t), [
    ...cases.map(([line]) => line),
    ...unanswered,
    ...nameless,
    request(0, "ping"),
  ]);
  const codes = (id) => replies.filter((reply) => reply.id === id).map((reply) => reply.error?.code);
  for (const [, id, code] of cases) assert.deepEqual(codes(id), [code], `id ${id}`);
  assert.deepEqual(codes(null), [-32700, -32600, -32600, -32600]);
  assert.deepEqual([codes(0), replies.length], [[undefined], cases.length + nameless.length + 1]);
});

test("a batch gets one array of replies", (t) => {
  const replies = exchange(sandbox(t), [
    `[${request(1, "ping")},${cancel(99)},${tool(2, "remember", { summary: "Kiln" })},7]`,
    `[${cancel(99)}]`,
    `[${request(3, "ping")},${request(4, "ping", { a: "@" }).replace('"@"', "1e999")}]`,
  ]);
  const ids = replies.map((batch) => batch.map(({ id }) => String(id)).sort());
  assert.deepEqual(ids.sort(), [
    ["1", "2", "null"],
    ["3", "4"],
  ]);
});

test("1,000 saves sent at once are all made, in order, though the input has closed", (t) => {
  const box = sandbox(t);
  const ids = Array.from({ length: 1000 }, (_, id) => id);
  const saves = ids.map((id) => tool(id, "remember", { summary: `w${id}` }));
  // A save starts as soon as the one before has ended, so its reply may overtake that one's.
  const replies = exchange(box, saves).sort((a, b) => a.id - b.id);
  assert.deepEqual(
    replies.map((reply) => [reply.id, resultOf(reply).status]),
    ids.map((id) => [id, "saved"]),
  );
  const vault = box.bookie("status").vaultPath;
  const files = readdirSync(vault, { recursive: true }).filter((file) => /-w\d+-\w+\.md$/.test(file));
  const notes = files.map((file) => readFileSync(join(vault, file), "utf8").match(/\bat: "?([^"\s]+).*\nw(\d+)\n$/s));
  notes.sort((a, b) => Date.parse(a[1]) - Date.parse(b[1]));
  assert.deepEqual(
    notes.map((note) => Number(note[2])),
    ids,
  );
});

test("saves that wait for a lock take no thread each, hold up no search, and can be cancelled", async (t) => {
  const box = sandbox(t);
  box.bookie("remember", "The kiln cools overnight");
  const lock = join(box.bookie("status").vaultPath, ".bookie-write.lock");
  writeFileSync(lock, "{}");
  const { server, replies, send, reply } = running(t, box);
  const ids = Array.from({ length: 200 }, (_, id) => id);
  send(...ids.map((id) => tool(id, "remember", { summary: `w${id}` })), tool("look", "search", { query: "kiln" }));
  assert.equal(resultOf(await reply("look")).results.length, 1);
  assert.equal(replies.length, 2);
  if (process.platform === "linux") assert.ok(readdirSync(`/proc/${server.pid}/task`).length < 16);

  send(...ids.slice(0, -1).map(cancel), request("after", "ping"));
  await reply("after");
  rmSync(lock);
  assert.equal(resultOf(await reply(199)).status, "saved");
  assert.deepEqual([box.bookie("status").notes, replies.length], [2, 4]);
});

test("a client with no handshake hears of a change through its subscription", async (t) => {
  const box = sandbox(t);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const listen = request(1, "subscriptions/listen", { _meta, notifications: { toolsListChanged: true } });
  const { server, replies } = running(t, box, [listen]);
  await until(() => replies[0]);
  box.configure("[memory]\nenabled = false\n");
  await until(() => replies.some(({ method }) => method === "notifications/tools/list_changed"));
  server.stdin.end();
  assert.deepEqual(await once(server, "close"), [0, null]);
});
