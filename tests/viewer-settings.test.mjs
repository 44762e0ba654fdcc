// The viewer's settings, in Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { token } from "./support/vault.mjs";
import { button, eventually, sees, workspace } from "./support/viewer.mjs";

/** A provider that lists one model, in each API's shape. It answers a wrong key by repeating it. */
async function provider(t) {
  const server = createServer(({ url, headers }, response) => {
    const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization.replace("Bearer ", "");
    const catalog = headers["x-goog-api-key"] ? { models: [{ name: "models/small" }] } : { data: [{ id: "small" }] };
    const isRight = [token, "from-the-environment"].includes(key) && /^\/v1\/models(\?|$)/.test(url);
    response.writeHead(isRight ? 200 : 401).end(isRight ? JSON.stringify(catalog) : key);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

const twoModels = (baseUrl, api = "openai-completions") => `# Mine
[providers.shed]
type = "custom"
provider = "Shed"
api = "${api}"
baseUrl = "${baseUrl}"
apiKey = "${token}"
[provider_models]
a = { provider = "shed", id = "small" }
b = { provider = "shed", id = "large" }
[available_models]
a = { model = "a" }
b = { model = "b" }
`;

async function openSettings(place, tab) {
  const page = await place.open();
  const replies = [];
  page.on("response", (response) => replies.push(response.text().catch(() => "")));
  await page.keyboard.press("Control+,");
  const dialog = page.getByRole("dialog", { name: "Settings" });
  if (tab) await button(dialog, tab).click();
  const card = (name) => dialog.getByRole("listitem", { name });
  return { page, dialog, card, replies: async () => (await Promise.all(replies)).join() };
}

test("a provider is saved as it is typed, and its key never comes back", async (t) => {
  const [place, baseUrl] = [await workspace(t), await provider(t)];
  const { page, dialog, card, replies } = await openSettings(place);
  const enter = async (label, value) => {
    await dialog.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press("Tab");
  };
  const stored = async () => Object.values((await place.memory.config()).providers)[0];
  await button(dialog, "Add a provider").click();
  assert.deepEqual(await dialog.locator("input").evaluateAll((all) => all.map((it) => it.value)), ["", "", "", ""]);
  await enter("Name", "Shed");
  await enter("Base URL", "shed");
  await sees(dialog, "must be an http(s) URL");
  assert.equal(existsSync(`${place.home}/config.toml`), false);
  await enter("Base URL", "https://api.anthropic.com");
  await eventually(async () => (await stored())?.api, "anthropic-messages");
  await enter("Base URL", baseUrl);
  await enter("API key", `${token}-wrong`);
  await dialog.getByLabel("Model ID").fill("small");
  await button(dialog, "Add model").click();
  await button(card("small"), "Test").click();
  await sees(dialog, "HTTP 401");

  await enter("API key", token);
  await enter("Name", "Boat shed");
  await button(card("small"), "Test").click();
  await card("small").getByRole("img", { name: "lists this model" }).waitFor();
  await sees(card("small"), "Boat shed");
  assert.equal(await dialog.getByLabel("API key").inputValue(), "");
  assert.ok(place.config().includes(`"${token}"`));
  assert.doesNotMatch(place.config(), /contextWindow|maxTokens|reasoning/);

  await dialog.getByLabel("Key from").selectOption("env");
  await enter("Variable name", token);
  await sees(dialog, "only capitals");
  await enter("Variable name", "VIEWER_KEY");
  await eventually(async () => (await stored()).credentialSource, "env");
  assert.ok(!place.config().includes(token));
  assert.match(await replies(), /Boat shed/);
  assert.ok(!(await replies()).includes(token) && !(await replies()).includes("from-the-environment"));

  await button(dialog, "Remove provider").click();
  await button(page, "Remove").click();
  await eventually(stored, undefined);
});

for (const api of ["openai-responses", "anthropic-messages", "google-generative-ai"]) {
  test(`a card's test reads the catalog of ${api}`, async (t) => {
    const place = await workspace(t);
    place.configure(twoModels(await provider(t), api));
    const { dialog, card } = await openSettings(place);
    await button(card("small"), "Test").click();
    await card("small").getByRole("img", { name: "lists this model" }).waitFor();
    await button(card("large"), "Test").click();
    await card("large").getByRole("img", { name: "failed" }).waitFor();
    await sees(dialog.getByRole("alert"), "Shed does not list large");
  });
}

test("a model is configured in a modal, and roles follow the selection", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog, card } = await openSettings(place);
  const { height } = await card("large").boundingBox();
  await button(card("small"), "Configure").click();
  const modal = page.getByRole("dialog", { name: "Configure the model" });
  assert.equal((await card("large").boundingBox()).height, height);
  await modal.getByLabel("Name").fill("Dinghy");
  await modal.getByLabel("Takes images").check();
  await button(modal, "Save").click();
  await card("Dinghy").waitFor();
  assert.deepEqual((await place.memory.config()).providerModels.a, {
    provider: "shed",
    id: "small",
    displayName: "Dinghy",
    contextWindow: 200000,
    maxTokens: 64000,
    reasoning: true,
    supportsDeveloperRole: false,
    supportsImageInput: true,
  });

  const roles = async () => (await place.memory.config()).roles;
  await button(dialog, "Roles").click();
  await dialog.getByLabel("Auxiliary").selectOption({ label: "large · Shed" });
  await eventually(roles, { primary: "a", standard: "a", auxiliary: "b" });
  await button(dialog, "Providers").click();
  await card("large").getByLabel("Selected").uncheck();
  await eventually(roles, { primary: "a", standard: "a", auxiliary: "a" });
  assert.match(place.config(), /^# Mine/);
});

test("consent is given for one model or for any, and withdrawn", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog } = await openSettings(place, "Consent");
  const { a, b } = (await place.memory.config()).destinations;
  const classes = (destination) => async () => (await place.memory.consent({ destination })).classes;
  for (const [level, expected] of [
    ["local", ["internal", "local"]],
    ["internal", ["internal"]],
    ["none", []],
  ]) {
    await dialog.getByLabel("small · Shed").selectOption(level);
    await eventually(classes(a), expected);
    await sees(dialog, "Saved");
  }
  assert.deepEqual(await classes(b)(), []);
  await dialog.getByLabel("Any model I select").click();
  await eventually(classes(b), ["internal"]);
  await button(dialog, "Withdraw all consent").click();
  await button(page, "Withdraw").click();
  await sees(dialog, "You have said no");
  assert.deepEqual([await classes(b)(), await dialog.getByLabel("Any model I select").isChecked()], [[], false]);
});

test("the memory's switches depend on each other, and apply to all folders or one", async (t) => {
  const place = await workspace(t);
  const other = await place.memoryOf("orchard");
  await place.memory.journal({ summary: "Painted the north railing" });
  const { dialog } = await openSettings(place, "Memory");
  const delays = () =>
    Promise.all([place.memory, other].map(async (it) => (await it.config()).memory.dreamIdleMinutes));
  const disabled = () => dialog.locator(":is(input, select):disabled").count();
  await sees(dialog, "there is no auxiliary model");
  assert.equal(await dialog.getByText("Scheduled").count(), 0);
  for (const [scope, minutes, expected] of [
    ["own", "15", [15, 60]],
    ["all", "360", [360, 360]],
  ]) {
    await dialog.getByLabel("Apply changes to").selectOption(scope);
    await dialog.getByLabel("Quiet time").selectOption(minutes);
    await eventually(delays, expected);
    await sees(dialog, "Saved");
  }
  await dialog.getByLabel("Dream when idle").click();
  await eventually(disabled, 2);
  await dialog.getByLabel("Memory", { exact: true }).click();
  await eventually(disabled, 4);
  const { enabled, autoDream } = (await other.config()).memory;
  assert.deepEqual([enabled, autoDream], [false, false]);
});

test("a field saves only itself, and a failed save is not closed over", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog } = await openSettings(place);
  await dialog.getByLabel("Name", { exact: true }).waitFor();
  place.configure(twoModels("https://llm.example/v1"));
  await dialog.getByLabel("Name", { exact: true }).fill("Boat shed");
  await dialog.getByLabel("Base URL").fill("nope");
  await sees(dialog, "Saved");
  await page.keyboard.press("Escape");
  await sees(dialog, "must be an http(s) URL");
  const { shed } = (await place.memory.config()).providers;
  assert.deepEqual(
    [shed.provider, shed.baseUrl, shed.credentialStatus],
    ["Boat shed", "https://llm.example/v1", "available"],
  );
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
});
