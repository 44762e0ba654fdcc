// A `bookie mcp` server in a folder of its own, and a model for its dreams.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { built, root } from "./native.mjs";

export const command = join(built, "bookie");
if (!existsSync(command)) execFileSync("cargo", ["build", "--locked", "-p", "bookie-cli"], { cwd: root });

/** A folder and a home, by default new ones. Its servers end with `t`. */
export function sandbox(t, given = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bookie-mcp-")));
  const { cwd = join(scratch, "project"), home = join(scratch, "home") } = given;
  for (const folder of [cwd, home]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const options = { cwd, env: { BOOKIE_HOME: home } };
  const clients = [];
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    rmSync(scratch, { recursive: true });
  });
  return {
    options,
    configure: (toml) => writeFileSync(join(home, "config.toml"), toml),
    bookie: (...args) => JSON.parse(execFileSync(command, ["--json", ...args], options)),
    async connect(...args) {
      const client = new Client({ name: given.client ?? "test", version: "1" });
      clients.push(client);
      await client.connect(new StdioClientTransport({ command, args: ["mcp", ...args], ...options, stderr: "ignore" }));
      return client;
    },
  };
}

export async function call(client, name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.equal(isError, false, content[0].text);
  return JSON.parse(content[0].text);
}

export async function refusal(client, name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.equal(isError, true, content[0].text);
  return content[0].text;
}

/** An allowed auxiliary model on loopback. Each request waits until the test answers it. */
export async function auxiliaryModel(t, { configure, bookie }, idleMinutes, key = 'apiKey = "x"') {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const answer = (projectMemory) => {
      const message = { role: "assistant", content: JSON.stringify({ projectMemory }) };
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
    };
    requests.push({ body: JSON.stringify(await json(incoming)), answer });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  configure(`
    [memory]
    dreamIdleMinutes = ${idleMinutes}
    [providers.mock]
    type = "custom"
    provider = "Mock"
    api = "openai-completions"
    baseUrl = "http://127.0.0.1:${server.address().port}/v1"
    ${key}
    [provider_models.small]
    provider = "mock"
    id = "small"
    [available_models.small]
    model = "small"
    [model_profile.roles]
    auxiliary = "small"
  `);
  bookie("allow");
  return requests;
}
