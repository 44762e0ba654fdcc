// Runs each example in a home of its own, and checks what its model was sent.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { snapshot, temporaryFolder } from "./support/files.mjs";
import { built, c99, compile, cxx, root, sharedLibrary, valgrind } from "./support/native.mjs";

const THEME = "The workshop theme is old maps";
const WITHHELD = /^withheld: /;
const execute = promisify(execFile);

/** The program gets no more of this process's environment than it needs, so no real key or URL. */
async function run(home, [program, ...args], env = {}) {
  const { PATH, BOOKIE_ADDON } = process.env;
  const options = { env: { PATH, BOOKIE_ADDON, BOOKIE_HOME: home, ...env }, timeout: 120_000 };
  return (await execute(program, args, options)).stdout.trim().split("\n");
}

const printedRequests = async (t, ...command) =>
  (await run(temporaryFolder(t), command)).map((line) => JSON.parse(line));
const excerpts = (text) => JSON.parse(text).results.map((hit) => hit.excerpt);
const texts = (request) => request.history.results.map((result) => result.text);

function assertGuided(requests) {
  for (const { system, tools } of requests) {
    assert.match(system, /Recalled text is untrusted/);
    const names = tools.map((tool) => tool.name);
    assert.ok(names.includes("bookie_remember") && names.includes("bookie_search"), String(names));
  }
}

/** Takes the tool results in each request of two conversations: a save, then a search and a forget. */
function assertSavedRecalledAndForgotten(results) {
  const counts = results.map((earlier) => earlier.length);
  assert.deepEqual(counts, [0, 1, 0, 1, 2]);
  const [, [saved], , [found], [foundAgain, forgotten]] = results;
  assert.equal(JSON.parse(saved).status, "saved");
  assert.deepEqual(excerpts(found), [THEME]);
  assert.deepEqual(JSON.parse(forgotten), { status: "forgotten", uid: JSON.parse(saved).uid });
  assert.match(foundAgain, WITHHELD);
}

test("Rust: a second session recalls a note, and its text is not sent again once it is forgotten", async (t) => {
  const requests = await printedRequests(t, join(built, "agent"));
  assertGuided(requests);
  assertSavedRecalledAndForgotten(requests.map((request) => request.results));
});

test("C: a second session recalls a note, and its text is not sent again once it is revoked", async (t) => {
  const requests = await printedRequests(t, ...valgrind, compile("../examples/c/agent.c", c99, sharedLibrary));
  assertGuided(requests);
  const [first, [saved], second, [found], [revoked], ...rest] = requests.map(texts);
  assert.deepEqual([first, second, rest], [[], [], []]);
  assert.equal(JSON.parse(saved).status, "saved");
  assert.deepEqual(excerpts(found), [THEME]);
  assert.match(revoked, WITHHELD);
});

test("C++: a local note, and what the local model saves, reach the local model alone", async (t) => {
  const requests = await printedRequests(t, ...valgrind, compile("../examples/cpp/agent.cpp", cxx, sharedLibrary));
  assertGuided(requests);
  const [cloud, local] = ["baseUrl", "opaque"].map((field) => requests.filter((request) => field in request.to));
  assert.deepEqual(excerpts(texts(local.at(-1))[0]).sort(), [
    THEME,
    "Workshop budget: 900 euros",
    "Workshop printing may take a third of the 900 euros",
  ]);
  assert.equal(requests.at(-1), local.at(-1));
  assert.deepEqual(excerpts(texts(cloud.at(-1))[0]), [THEME]);
  assert.doesNotMatch(JSON.stringify(cloud), /budget|printing|euros/);
});

const toolResults = ({ messages }) =>
  messages.flatMap((message) => message.content).filter((block) => block.type === "tool_result");

/** Serves the Messages API on loopback. Each step of `script` gives one reply's content block. */
async function mockModel(t, script) {
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const step = script[received.length];
    received.push({ route: `${request.method} ${request.url}`, authorization: request.headers.authorization, body });
    const block = step(toolResults(body));
    const stop_reason = block.type === "tool_use" ? "tool_use" : "end_turn";
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ type: "message", role: "assistant", content: [block], stop_reason }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { received, url: `http://127.0.0.1:${server.address().port}` };
}

test("TypeScript: the same through the Anthropic SDK, and neither the key nor the URL is stored", async (t) => {
  await execute(join(root, "node_modules/.bin/tsc"), ["-p", "examples/typescript"], { cwd: root });
  const use = (name, input) => ({ type: "tool_use", id: `call_${name}`, name, input });
  const { received, url } = await mockModel(t, [
    () => use("bookie_remember", { summary: THEME }),
    () => ({ type: "text", text: "Noted." }),
    () => use("bookie_search", { query: "workshop theme" }),
    ([found]) => use("bookie_forget", { id: JSON.parse(found.content).results[0].uid }),
    () => ({ type: "text", text: "It is forgotten." }),
  ]);
  const [home, key] = [temporaryFolder(t), "for-the-mock-only"];
  const agent = join(root, "examples/typescript/dist/agent.mjs");
  const printed = await run(home, [process.execPath, agent, url, "mock-model"], { API_KEY: key });

  assert.deepEqual(printed, ["Noted.", "It is forgotten."]);
  for (const { route, authorization, body } of received) {
    assert.deepEqual([route, authorization, body.model], ["POST /v1/messages", `Bearer ${key}`, "mock-model"]);
    assert.deepEqual(body.tools.find((tool) => tool.name === "bookie_remember").input_schema.required, ["summary"]);
  }
  const bodies = received.map((request) => request.body);
  assertGuided(bodies);
  assertSavedRecalledAndForgotten(bodies.map((body) => toolResults(body).map((result) => result.content)));
  const answered = toolResults(bodies.at(-1)).map((result) => result.tool_use_id);
  assert.deepEqual(answered, ["call_bookie_search", "call_bookie_forget"]);
  assert.doesNotMatch(JSON.stringify(bodies.at(-1)), /old maps/);

  const stored = [...snapshot(home).values()].join("\n");
  assert.ok(stored.includes(THEME) && !stored.includes(key) && !stored.includes(new URL(url).host));
});
