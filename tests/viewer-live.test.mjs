// The viewer follows what agents do, and has a place for all that they know. In Chromium.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newVault } from "./support/vault.mjs";
import {
  agree,
  button,
  eventually,
  link,
  saveInSession,
  sees,
  showsTitles,
  tab,
  undo,
  workspace,
} from "./support/viewer.mjs";

const FERRY = "The ferry leaves at dawn";

const lines = (memory) => async () =>
  (await memory.lines()).passages.filter((it) => !it.withheld).map((it) => it.text.replace(/^\d\d:\d\d /, ""));

test("new notes, folders, sessions and choices appear, and the reader stays where they are", async (t) => {
  const { memory, memoryOf, open } = await workspace(t);
  for (let day = 1; day <= 30; day++) await memory.remember({ summary: `Tide reading ${day}.` });
  const page = await open();
  const row = link(page, "Tide reading 8.");
  await row.focus();
  const before = await row.boundingBox();
  await saveInSession(memory, "one", "Boats", { summary: FERRY, openChoice: "Which pier?" });
  await (await memoryOf("orchard")).remember({ summary: "Pears ripen in autumn" });
  const started = performance.now();
  for (const name of [FERRY, "orchard", "Boats", "Choices 1"]) await link(page, name).waitFor();
  t.diagnostic(`shown after ${Math.round(performance.now() - started)} ms`);
  assert.ok(Math.abs((await row.boundingBox()).y - before.y) < 1);
  assert.ok(await row.evaluate((it) => it === document.activeElement));
});

test("a change elsewhere leaves a draft, its focus and its caret alone", async (t) => {
  const { memory, open } = await workspace(t);
  const first = await memory.remember({ summary: "The hull is bare", openChoice: "Which paint?" });
  await memory.remember({ summary: "The boat has no name", openChoice: "What is it called?" });
  const page = await open();
  await tab(page, "Choices");
  const own = page.getByRole("region", { name: "What is it called?" }).getByRole("textbox");
  await own.fill("Marold");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  const before = await own.boundingBox();
  await memory.answer({ id: first.uid, text: "Red" });
  await memory.remember({ summary: "The mast is bent", openChoice: "Which wood?" });
  await sees(page, "Which wood?");
  await sees(page, "no longer open");
  await page.keyboard.type("ig");
  assert.deepEqual([await own.inputValue(), await own.boundingBox()], ["Marigold", before]);
});

test("MEMORY.md, the root memory and a journal entry are edited, and that can be undone", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.rewrite({ text: "- The pier is oak" });
  await memory.journal({ summary: "Painted the north railing" });
  const page = await open();
  await sees(page, "0 notes");
  const save = async (scope, text) => {
    await scope.getByLabel("Text").fill(text);
    await button(scope, "Save").click();
    await scope.getByLabel("Text").waitFor({ state: "detached" });
  };
  await tab(page, "Memory");
  const [own, root] = ["This folder’s memory", "Memory for all folders"].map((name) =>
    page.getByRole("region", { name }),
  );
  await button(root, "Edit the page").click();
  await save(root, "- Answer briefly");
  await button(own, "Edit").click();
  await save(own, "The pier is steel");
  await tab(page, "Journal");
  await button(page, "Edit").click();
  await save(page, (await page.getByLabel("Text").inputValue()).replace("north", "south"));
  assert.deepEqual((await lines(memory)()).sort(), [
    "Answer briefly",
    "Summary: Painted the south railing",
    "The pier is steel",
  ]);
  await undo(page);
  await sees(page, "north railing");
  await button(page, "Forget").click();
  await eventually(async () => (await lines(memory)()).length, 2);
  await button(page, "Restore").waitFor();

  await tab(page, "Memory");
  await button(own, "Edit the page").click();
  await own.getByLabel("Text").fill("- The pier is stone");
  await memory.rewrite({ text: "- A dream wrote this" });
  await sees(own.locator(".notice"), "A dream wrote this");
  assert.equal(await own.getByLabel("Text").inputValue(), "- The pier is stone");
  await button(own, "Save").click();
  await button(page, "Undo").waitFor();
  await memory.rewrite({ text: "- A later dream" });
  await undo(page);
  await sees(page.getByRole("alert"), "has changed since");
  assert.ok((await lines(memory)()).includes("A later dream"));
});

test("the pin, a tag and the class are one click each, and each can be undone", async (t) => {
  const { memory, open } = await workspace(t);
  const { uid } = await memory.remember({ summary: FERRY, tags: ["boats"] });
  const labels = async () =>
    [await memory.read({ id: uid })].flatMap((it) => [it.pinned, it.tags, it.sensitivity.value, it.standing]);
  const page = await open();
  await link(page, FERRY).click();
  const addTag = async () => {
    await page.getByLabel("Add a tag").fill("#times");
    await page.keyboard.press("Enter");
  };
  for (const [change, expected] of [
    [() => button(page, "Pin").click(), [true, ["boats"], "internal", "current"]],
    [() => button(page, "Remove the tag boats").click(), [false, [], "internal", "current"]],
    [addTag, [false, ["boats", "times"], "internal", "current"]],
    [() => button(page, "Local only").click(), [false, ["boats"], "local", "current"]],
    [() => button(page, "Forget").dblclick({ delay: 150 }), [false, ["boats"], "internal", "forgotten"]],
  ]) {
    await change();
    await eventually(labels, expected);
    await undo(page);
    await sees(page, "Undone");
    assert.deepEqual(await labels(), [false, ["boats"], "internal", "current"]);
    await page.reload();
  }
  await button(page, "Private").click();
  await sees(page.locator(".outcome"), "No model");
  await tab(page, "Timeline");
  await showsTitles(page, []);
  await link(page, "Private").click();
  await showsTitles(page, [FERRY]);
});

test("global notes, a team's and other folders' are found, and a note is shared after asking", async (t) => {
  const [{ memory, memoryOf, open }, vault] = [await workspace(t), await newVault(t)];
  await vault.add({ type: "Decision", title: "Ferries run on batteries" });
  await memory.attach({ root: vault.root });
  await memory.remember({ summary: FERRY });
  await (await memoryOf("orchard")).remember({ summary: "Pears go by ferry" });
  const page = await open();
  await button(page, "New note").click();
  await page.getByLabel("Text").fill("I prefer the ferry");
  await page.getByLabel("For every folder").check();
  await button(page, "Save").click();
  await sees(page.locator("article"), "Global");
  await tab(page, "Timeline");
  for (const [scope, title] of [
    ["global", "I prefer the ferry"],
    ["team", "Ferries run on batteries"],
    ["folder", FERRY],
  ]) {
    await page.getByLabel("Whose notes").selectOption(scope);
    await showsTitles(page, [title]);
  }
  await link(page, FERRY).click();
  await button(page, "Share").click();
  await sees(page, "Share this note with your team?");
  assert.equal((await vault.search({ query: "dawn" })).results.length, 0);
  await agree(page, "Share");
  assert.ok(existsSync(await page.locator(".outcome code").textContent()));
  await sees(page.locator("article"), "Shared");

  await tab(page, "Timeline");
  await page.getByLabel("Whose notes").selectOption("everywhere");
  await page.getByRole("searchbox").fill("pears");
  await showsTitles(page, ["Pears go by ferry"]);
  await link(page, "Pears go by ferry").click();
  await page.getByRole("heading", { name: "Pears go by ferry" }).waitFor();
  assert.equal(await page.title(), "orchard · Bookie");
});

test("a note that the code has outgrown is listed for review, and confirmed", async (t) => {
  const { scratch, memory, open } = await workspace(t);
  writeFileSync(join(scratch, "harbour/tides.ts"), "export {};\n");
  await memory.remember({ summary: "Tides are cached", files: ["tides.ts"] });
  const page = await open();
  await tab(page, "Review");
  await sees(page, "Nothing to review");
  rmSync(join(scratch, "harbour/tides.ts"));
  await link(page, "Tides are cached").click();
  await button(page, "It still holds").click();
  await agree(page, "It still holds");
  await eventually(async () => (await memory.review()).results, []);
});

test("a subject is listed, and what is ticked is forgotten, brought back or erased", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.remember({ summary: FERRY });
  await memory.remember({ summary: "The ferry captain is unwell", sensitivity: "private" });
  await memory.journal({ summary: "Washed the ferry's deck" });
  const standings = async () => (await memory.about({ query: "ferry" })).passages.map((it) => it.standing);
  const page = await open();
  await link(page, "Forget a subject").click();
  await page.getByLabel("Subject").fill("ferry");
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox", { name: FERRY }).uncheck();
  await button(page, "Forget those ticked").click();
  await eventually(standings, ["current", "forgotten", "forgotten"]);
  await undo(page);
  await sees(page, "Undone");
  assert.deepEqual(await standings(), ["current", "current", "current"]);
  await button(page, "Erase those ticked").click();
  await eventually(() => page.getByRole("dialog").getByRole("listitem").count(), 2);
  await agree(page, "Erase");
  await eventually(standings, ["current"]);
});

test("Status shows the agents, the teams, meaning and sync", async (t) => {
  const [{ scratch, memory, bookie, open }, vault] = [await workspace(t), await newVault(t)];
  mkdirSync(join(scratch, "user/.claude"), { recursive: true });
  await memory.remember({ summary: FERRY });
  const page = await open();
  await tab(page, "Status");
  const card = (name) => page.getByRole("region", { name });
  await sees(card("Recall by meaning"), "bookie meaning on");
  await sees(card("Sync"), "stays on this machine");
  bookie(["setup", "claude"]);
  await memory.attach({ root: vault.root });
  await memory.enrol({ folder: join(scratch, "shared") });
  await sees(card("Agents"), "Has not run yet");
  await sees(card("Teams"), vault.root);
  await sees(card("Sync"), join(scratch, "shared"));
});
