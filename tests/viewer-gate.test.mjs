// Who gets an answer from `bookie ui`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { browser, workspace } from "./support/viewer.mjs";

async function started(t) {
  const place = await workspace(t);
  await place.memory.remember({ summary: "The ferry leaves at dawn" });
  const { url, pid } = await place.serve();
  const { origin, port, searchParams } = new URL(url);
  const send = async (path, { headers, body } = {}) => {
    const [response] = await once(
      request(origin + path, { method: body ? "POST" : "GET", headers }).end(body),
      "response",
    );
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const search = (memory = join(place.scratch, "harbour")) =>
    JSON.stringify({ memory, request: { search: { query: "ferry" } } });
  return { ...place, origin, port, pid, send, search, token: searchParams.get("token") };
}

test("nothing is served without this launch's token", async (t) => {
  const { origin, send, search, token, serve } = await started(t);
  assert.match((await send(`/${token}/api/search`, { body: search() })).body, /at dawn/);
  const otherLaunch = new URL((await serve()).url).searchParams.get("token");
  for (const wrong of ["", otherLaunch, token.slice(1), `${token}0`]) {
    assert.equal((await send(`/?token=${wrong}`)).status, 403);
    assert.equal((await send(`/${wrong}/page/main.mjs`)).status, 403);
    assert.equal((await send(`/${wrong}/api/search`, { body: search() })).status, 403);
  }
  const page = await (await browser()).newPage();
  assert.equal((await page.goto(origin)).status(), 403);
  assert.match(await page.textContent("body"), /token is missing/);
  await page.close();
});

test("another host name or origin is refused, even with the token", async (t) => {
  const { origin, port, send, search, token } = await started(t);
  const status = async (headers) => (await send(`/${token}/api/search`, { headers, body: search() })).status;
  assert.equal(await status({ origin }), 200);
  assert.equal(await status({ host: `localhost:${port}`, origin: `http://localhost:${port}` }), 200);
  for (const host of [`example.com:${port}`, `localhost.example.com:${port}`, "127.0.0.1"]) {
    assert.equal(await status({ host }), 403, host);
  }
  for (const other of ["https://example.com", "null", "http://127.0.0.1:1"]) {
    assert.equal(await status({ origin: other }), 403, other);
  }
});

test("it listens on loopback alone, sets a strict policy, and opens only the home's memories", async (t) => {
  const { port, pid, send, search, token, scratch } = await started(t);
  const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync(`/proc/${pid}/net/tcp`, "utf8").match(
    new RegExp(`\\w+(?=:${hexPort} 0+:0000 0A)`, "g"),
  );
  assert.deepEqual(listening, ["0100007F"]);

  const policy = (await send(`/?token=${token}`)).headers["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*|https?:|data:/);
  assert.match((await send(`/${token}/api/search`, { body: search(scratch) })).body, /no such memory/);
  assert.equal((await send(`/${token}/page/%2e%2e/Cargo.toml`)).status, 404);
  assert.equal(JSON.parse((await send(`/${token}/api/search`, { body: "{" })).body).code, "invalid-input");
});

test("the page cannot name a program for a provider", async (t) => {
  const { send, token, scratch } = await started(t);
  const edit = async (request) => {
    const body = JSON.stringify({ memory: join(scratch, "harbour"), request });
    return (await send(`/${token}/api/editConfig`, { body })).body;
  };
  const set = (path, value) => edit({ edits: [{ op: "set", path, value }] });
  const provider = { type: "builtin", provider: "command" };
  assert.match(await set(["providers", "own"], provider), /"own"/);
  for (const [path, value] of [
    [["providers", "own", "command"], ["true"]],
    [["providers", "own"], { ...provider, command: ["true"] }],
    [["providers"], { own: { ...provider, command: ["true"] } }],
  ]) {
    assert.match(await set(path, value), /only be changed in config.toml/);
  }
  // The decoder also takes an object's fields as a list.
  assert.match(await edit({ edits: [["set", ["providers", "own", "command"], ["true"]]] }), /only be changed/);
});
