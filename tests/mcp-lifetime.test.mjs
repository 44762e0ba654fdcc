// What the owner may change while `bookie mcp` runs, and what the server leaves for `status`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { auxiliaryModel, call, sandbox } from "./support/mcp.mjs";
import { until } from "./support/pi.mjs";

const hits = async (client, query) => (await call(client, "bookie_search", { query })).results.length;

test("the server goes on after a link and after a restored backup", async (t) => {
  const { connect, bookie, options } = sandbox(t);
  const [home, studio] = [options.env.BOOKIE_HOME, join(options.cwd, "../studio")];
  mkdirSync(studio);
  bookie("-C", studio, "remember", "The kiln is in the studio");
  const client = await connect();
  await call(client, "bookie_remember", { summary: "The kiln cools overnight" });
  bookie("link", studio);
  assert.equal(await hits(client, "kiln"), 2);

  execFileSync("cp", ["-a", home, `${home}.bak`]);
  await call(client, "bookie_remember", { summary: "The kiln has a new shelf" });
  rmSync(home, { recursive: true });
  execFileSync("cp", ["-a", `${home}.bak`, home]);
  assert.equal(await hits(client, "kiln"), 2);
  await call(client, "bookie_remember", { summary: "The wheel squeaks" });
  assert.equal(bookie("status").notes, 3);
});

test("the client is told, unasked, when memory is turned on or off", async (t) => {
  const { connect, configure } = sandbox(t);
  configure("[memory]\nenabled = false\n");
  const client = await connect();
  assert.equal(client.getServerCapabilities().tools.listChanged, true);
  let changes = 0;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => changes++);
  for (const [enabled, tools] of [
    [true, 6],
    [false, 0],
  ]) {
    const before = changes;
    configure(`[memory]\nenabled = ${enabled}\n`);
    await until(() => changes > before);
    assert.equal((await client.listTools()).tools.length, tools);
  }
});

test("a host that cannot dream leaves the cause, and its next dream clears it", async (t) => {
  const box = sandbox(t, { client: "codex-mcp-client" });
  const { env } = box.options;
  const file = join(env.BOOKIE_HOME, "hosts/codex.last-dream.json");
  const failure = () => existsSync(file) && JSON.parse(readFileSync(file, "utf8")).failure;
  env.MOCK_KEY = "x";
  const requests = await auxiliaryModel(t, box, 0, 'apiKeyEnv = "MOCK_KEY"');
  box.bookie("journal", "Walked through the venue");
  delete env.MOCK_KEY;
  const withheld = await box.connect();
  assert.match(await until(failure), /key/);
  await withheld.close();

  env.MOCK_KEY = "x";
  await box.connect();
  (await until(() => requests[0])).answer("The venue has a loading ramp");
  await until(() => failure() === null);
});

test("with no model nothing is left, and no home is made", async (t) => {
  const { connect, bookie, options } = sandbox(t, { client: "claude-code" });
  const home = options.env.BOOKIE_HOME;
  rmSync(home, { recursive: true });
  for (const made of [home, join(home, "hosts")]) {
    const client = await connect();
    await hits(client, "venue");
    await client.close();
    assert.equal(existsSync(made), false);
    bookie("journal", "Walked through the venue");
  }
});
