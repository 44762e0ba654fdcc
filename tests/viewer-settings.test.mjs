// The viewer's settings, in Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { provider, twoModels } from "./support/provider.mjs";
import { token } from "./support/vault.mjs";
import { agree, button, eventually, openSettings, sees, tab, workspace } from "./support/viewer.mjs";

const BROKEN = '[providers.shed]\ntype = "custom"\nprovider = "Shed"\n';

test("a provider is saved as it is typed, and its key never comes back", async (t) => {
  const [place, { baseUrl }] = [await workspace(t), await provider(t)];
  const { page, dialog, card, enter, replies } = await openSettings(place);
  const stored = async () => Object.values((await place.memory.config()).providers)[0];
  await button(dialog, "Add a provider").click();
  assert.deepEqual(await dialog.locator("input").evaluateAll((all) => all.map((it) => it.value)), ["", "", "", ""]);
  await enter("Name", "Shed");
  await enter("Base URL", "shed");
  await sees(dialog, /^Base URL: it must be an http\(s\) URL/);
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
  await agree(page, "Replace");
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
  await eventually(async () => (await stored()).apiKeyEnv, "VIEWER_KEY");
  assert.match(await replies(), /Boat shed/);
  assert.ok(!(await replies()).includes(token) && !(await replies()).includes("from-the-environment"));

  await button(dialog, "Remove provider").click();
  await button(page, "Remove").click();
  await eventually(stored, undefined);
});

test("switching to a variable and back keeps the stored key", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t, ["from-the-environment"])));
  const { dialog, card, enter } = await openSettings(place);
  await dialog.getByLabel("Key from").selectOption("env");
  await enter("Variable name", "VIEWER_KEY");
  await button(card("small"), "Test").click();
  await card("small").getByRole("img", { name: "lists this model" }).waitFor();
  await dialog.getByLabel("Key from").selectOption("typed");
  await dialog.getByPlaceholder("Stored").waitFor();
  assert.equal((await place.memory.resolveModel({ model: "a" })).apiKey, token);
});

for (const api of ["openai-completions", "openai-responses", "anthropic-messages", "google-generative-ai"]) {
  test(`a provider of ${api} is tested, allowed and dreamed with`, async (t) => {
    const [place, mock] = [await workspace(t), await provider(t)];
    place.configure(twoModels(mock, api));
    await place.memory.journal({ summary: "Painted the north railing" });
    const { page, dialog, card } = await openSettings(place);
    await button(card("small"), "Test").click();
    await card("small").getByRole("img", { name: "lists this model" }).waitFor();
    await button(card("large"), "Test").click();
    await card("large").getByRole("img", { name: "failed" }).waitFor();
    await sees(dialog.getByRole("alert"), "Shed does not list large");
    await allowAndDream(page, dialog);
    assert.match(mock.dreams[0], /north railing/);
  });
}

async function allowAndDream(page, dialog) {
  await button(dialog, "Consent").click();
  await dialog.getByLabel("small · Shed").selectOption("internal");
  await sees(dialog, "1 model is allowed");
  await page.keyboard.press("Escape");
  await tab(page, "Dream");
  await button(page, "Dream now").click();
  await agree(page, "Dream now");
  await sees(page.locator(".diff"), "The railing is painted");
}

test("a server with no key is added, tested, allowed and dreamed with, and no message names the file", async (t) => {
  const [place, mock] = [await workspace(t), await provider(t, [""])];
  await place.memory.journal({ summary: "Painted the north railing" });
  const { page, dialog, card, enter } = await openSettings(place, "Memory");
  await sees(dialog, "Add one in Settings, under Providers");
  assert.doesNotMatch(await dialog.textContent(), /toml|\[/);
  await button(dialog, "Providers").click();
  await button(dialog, "Add a provider").click();
  await enter("Name", "Shed");
  await enter("Base URL", mock.baseUrl);
  await dialog.getByLabel("Model ID").fill("small");
  await button(dialog, "Add model").click();
  await card("small").getByText("In use").waitFor();
  await button(card("small"), "Configure").click();
  await page.getByRole("dialog").last().getByLabel("Name").fill("small");
  await agree(page, "Save");
  await button(card("small"), "Test").click();
  await card("small").getByRole("img", { name: "lists this model" }).waitFor();
  await allowAndDream(page, dialog);
  assert.doesNotMatch(mock.dreams[0], /max_(completion_)?tokens/);
});

test("a model stores only what was changed, is added once, and no role moves unasked", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog, card } = await openSettings(place);
  await button(card("small"), "Configure").click();
  const modal = page.getByRole("dialog", { name: "Configure the model" });
  await modal.getByLabel("Name").fill("Dinghy");
  await modal.getByLabel("Takes images").check();
  await button(modal, "Cancel").click();
  await agree(page, "Cancel");
  await button(modal, "Save").click();
  await card("Dinghy").waitFor();
  const stored = Object.entries((await place.memory.config()).providerModels.a).filter(([, value]) => value !== null);
  assert.deepEqual(Object.fromEntries(stored), {
    provider: "shed",
    id: "small",
    displayName: "Dinghy",
    supportsImageInput: true,
  });

  const roles = async () => (await place.memory.config()).roles;
  for (const id of ["0-first", "large"]) {
    await dialog.getByLabel("Model ID").fill(id);
    await button(dialog, "Add model").click();
    await card(id).waitFor();
  }
  await sees(dialog, "This provider has large already");
  assert.deepEqual([await card("large").count(), await roles()], [1, { primary: "a", standard: "a", auxiliary: "a" }]);
  await button(dialog, "Roles").click();
  await dialog.getByLabel("Auxiliary").selectOption({ label: "large · Shed" });
  await eventually(roles, { primary: "a", standard: "a", auxiliary: "b" });
  await button(dialog, "Providers").click();
  for (const [answer, auxiliary] of [
    ["Cancel", "b"],
    ["Stop using it", "0-first"],
  ]) {
    await card("large").getByLabel("In use").click();
    await sees(page, "These roles go to 0-first: Auxiliary");
    await agree(page, answer);
    await eventually(() => card("large").getByLabel("In use").isChecked(), auxiliary === "b");
    await eventually(roles, { primary: "a", standard: "a", auxiliary });
  }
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
  await sees(page, "This does not cover the hooks and the MCP server");
  await button(page, "Withdraw").click();
  await sees(dialog, "You have said no");
  assert.deepEqual([await classes(b)(), await dialog.getByLabel("Any model I select").isChecked()], [[], false]);
});

test("each scope shows its own switches, and a folder's own value is marked and can be cleared", async (t) => {
  const place = await workspace(t);
  const other = await place.memoryOf("orchard");
  const { dialog } = await openSettings(place, "Memory");
  const both = (key) => () => Promise.all([place.memory, other].map(async (it) => (await it.config()).memory[key]));
  const [scope, isOn] = [dialog.getByLabel("Settings for"), dialog.getByLabel("Memory", { exact: true })];
  const marks = () => dialog.locator(".setting .badge:visible").count();
  assert.ok((await scope.boundingBox()).y < (await isOn.boundingBox()).y);
  await scope.selectOption("own");
  await isOn.click();
  await eventually(both("enabled"), [false, true]);
  await eventually(() => dialog.locator(":is(input, select):disabled").count(), 4);
  await scope.selectOption("home");
  assert.deepEqual([await isOn.isChecked(), await marks()], [true, 1]);
  await dialog.locator(".setting select").selectOption("360");
  await eventually(both("dreamIdleMinutes"), [360, 360]);
  await button(dialog.getByRole("group", { name: "Setting: Memory" }), "Clear").click();
  await eventually(both("enabled"), [true, true]);
  await eventually(marks, 0);
});

test("Dream and Model view say why nothing happens, and a removed provider takes its consent along", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  await place.memory.journal({ summary: "Painted the north railing" });
  await place.memory.allow({ role: "auxiliary" });
  const page = await place.open();
  const turn = (value) => place.memory.editConfig({ edits: [{ op: "set", path: ["memory", "enabled"], value }] });
  await tab(page, "Dream");
  await sees(page, "Scheduled");
  await place.memory.allow({ revoke: true });
  await sees(page, "does not have your consent");
  await turn(false);
  await sees(page, "Memory is turned off");
  assert.equal(await page.getByText("Scheduled").count(), 0);
  await tab(page, "Model view");
  await button(page, "Show").click();
  await sees(page, "Memory is turned off");
  await turn(true);
  await sees(page, "You have withdrawn consent");
  await place.memory.allow({ role: "auxiliary", local: true });
  await sees(page, "marked as local");
  await page.getByRole("textbox", { name: "Prompt" }).fill("railing");
  assert.equal(await page.locator("main .notice, main pre").count(), 0);

  await page.keyboard.press("Control+,");
  await button(page, "Remove provider").click();
  await agree(page, "Remove");
  const digests = async () => [(await place.memory.config()).consent].flatMap((it) => [it.destinations, it.local]);
  await eventually(digests, [[], []]);
});

test("a test's result and an error go when their inputs change, and a switch goes back when its save fails", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog, card } = await openSettings(place);
  for (const name of ["small", "large"]) {
    await button(card(name), "Test").click();
    await card(name).getByRole("img").waitFor();
  }
  await dialog.getByRole("alert").waitFor();
  await dialog.getByLabel("API key").fill("another");
  assert.equal(await dialog.locator("[role=img], [role=alert]").count(), 0);
  await page.keyboard.press("Tab");
  await agree(page, "Cancel");

  await button(dialog, "Consent").click();
  await dialog.getByLabel("small · Shed").waitFor();
  process.kill(page.serverPid);
  await dialog.getByLabel("small · Shed").selectOption("local");
  await dialog.getByLabel("Any model I select").click();
  await sees(dialog, "The viewer has stopped");
  await eventually(
    async () => [
      await dialog.getByLabel("small · Shed").inputValue(),
      await dialog.getByLabel("Any model I select").isChecked(),
    ],
    ["none", false],
  );
});

test("a broken config.toml is named, leaves the switches working, and can be set aside", async (t) => {
  const place = await workspace(t);
  place.configure(BROKEN);
  const { page, dialog } = await openSettings(place);
  await sees(dialog, "providers.shed.api");
  await button(dialog, "Memory").click();
  await dialog.getByLabel("Journal", { exact: true }).click();
  await eventually(async () => (await place.memory.settings()).daily, false);

  place.configure("[memory\n");
  await dialog.getByLabel("Journal", { exact: true }).click();
  await sees(dialog.getByRole("alert"), "line 1");
  await eventually(() => dialog.getByLabel("Journal", { exact: true }).isChecked(), false);
  await eventually(async () => {
    await button(dialog, "Providers").click();
    return button(dialog, "Start a new file").isVisible();
  }, true);
  await button(dialog, "Start a new file").click();
  await agree(page, "Start a new file");
  await button(dialog, "Add a provider").waitFor();
  assert.equal(readFileSync(`${place.home}/config.toml.broken1`, "utf8"), "[memory\n");
});

test("a field saves only itself, and a failed save is not closed over", async (t) => {
  const place = await workspace(t);
  place.configure(twoModels(await provider(t)));
  const { page, dialog } = await openSettings(place);
  await dialog.getByLabel("Name", { exact: true }).waitFor();
  place.configure(twoModels({ baseUrl: "https://llm.example/v1" }));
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
