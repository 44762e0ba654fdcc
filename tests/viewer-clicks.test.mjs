// Ordinary clicks in the viewer that must not damage or hide anything, in Chromium.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "./support/files.mjs";
import { newVault } from "./support/vault.mjs";
import {
  addHandoff,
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
const CLOTH = { summary: "Two cloths were tried", openChoice: "Which sail cloth?", choiceOptions: ["Cotton", "Linen"] };

const questions = (memory) => async () => (await memory.choices()).choices.map((it) => it.question);
const openNote = (page, title) => link(page.locator("main"), title).first().click();

async function correct(page, change) {
  await button(page, "Correct").click();
  await page.getByLabel("Text").waitFor();
  await change();
  await button(page, "Save").click();
  await page.locator("article").waitFor();
}

test("a double click gives one answer, which is shown and can be undone", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.remember(CLOTH);
  await memory.remember({ summary: "The hull is bare", openChoice: "Which paint?", choiceOptions: ["Red", "Blue"] });
  const page = await open();
  await tab(page, "Choices");
  const second = await button(page, "Red").boundingBox();
  await button(page, "Cotton").dblclick({ delay: 150 });
  await sees(page, "You answered: Cotton");
  assert.deepEqual([await questions(memory)(), await button(page, "Red").boundingBox()], [["Which paint?"], second]);

  await button(page, "Undo").click();
  await eventually(async () => (await questions(memory)()).sort(), ["Which paint?", "Which sail cloth?"]);
  await button(page, "Linen").click();
  await sees(page, "You answered: Linen");
  const { results } = await memory.search({ query: "cloth" });
  assert.deepEqual(
    results.map((hit) => [hit.excerpt.split("Answer: ")[1], hit.tags]),
    [["Linen", ["choice-answer"]]],
  );
  assert.equal(await page.locator("main .card").count(), 2);
});

test("an answer stays when its note is pinned or reworded, and an erase lists all that goes", async (t) => {
  const { home, memory, open } = await workspace(t);
  const asked = await memory.remember(CLOTH);
  await memory.answer({ id: asked.uid, text: "Linen" });
  const page = await open();
  await openNote(page, CLOTH.summary);
  await correct(page, () => page.getByLabel("Pin", { exact: true }).check());
  const model = { opaque: "scripted" };
  const standing = async () => (await (await memory.session({ destination: model })).brief({}, model)).standing;
  assert.match(await standing(), /Answer: Linen/);
  await correct(page, () => page.getByLabel("Text").fill("Three cloths were tried"));
  assert.match(await standing(), /Three cloths.*Answer: Linen/s);

  await page.locator(".versions a").nth(1).click();
  await sees(page, "A newer note replaces this one");
  await button(page, "Erase").click();
  const listed = (name) => page.getByRole("list", { name }).getByRole("listitem");
  await eventually(() => listed("These will be erased").count(), 2);
  assert.match((await listed("These keep their text").allTextContents()).join("|"), /^Three cloths[^|]*$/);
  await agree(page, "Erase");
  await sees(page, "This note was erased");
  assert.doesNotMatch([...snapshot(home)].join(), /Two cloths/);
  assert.match(await standing(), /Three cloths/);
});

test("a correction of only the pin, or of nothing, keeps the note's id, date and conversation", async (t) => {
  const { memory, memoryOf, open } = await workspace(t);
  await saveInSession(await memoryOf("harbour", { now: "2020-05-01T10:00:00Z" }), "one", "Boats", { summary: FERRY });
  const look = async () =>
    (await memory.search({ mode: "recent", filters: { sessionId: "one" } })).results.map((it) => [
      it.uid,
      it.at,
      it.pinned,
    ]);
  const [[uid, at]] = await look();
  const page = await open();
  await openNote(page, FERRY);
  await correct(page, () => {});
  await sees(page, "Nothing had to change");
  await correct(page, () => page.getByLabel("Pin", { exact: true }).check());
  assert.deepEqual([await look(), await page.locator(".versions").count()], [[[uid, at, true]], 0]);
  await undo(page);
  await eventually(look, [[uid, at, false]]);
});

test("the form shows the question in a text, and can drop it", async (t) => {
  const { memory, open } = await workspace(t);
  const hours = "Library hours. Open: Monday to Friday, 9 to 5.";
  const page = await open();
  const asks = page.getByLabel("Leave this question open");
  for (const [text, isAsked] of [
    [hours, false],
    ["Quotes are in. Open choice: Which cover?", true],
  ]) {
    await button(page, "New note").click();
    await page.getByLabel("Text").fill(text);
    assert.equal(await asks.isChecked(), isAsked);
    await button(page, "Save").click();
    await page.locator("article").waitFor();
  }
  assert.deepEqual(await questions(memory)(), ["Which cover?"]);
  await correct(page, () => asks.uncheck());
  assert.deepEqual(await questions(memory)(), []);
  await correct(page, () => page.getByLabel("Text").fill("All quotes are in. Open choice: Which cover?"));
  assert.deepEqual(await questions(memory)(), []);
});

test("a derived title follows the text, without a fence or markup", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.remember({ summary: "```sh\nmake oldtarget\n```" });
  const page = await open();
  await showsTitles(page, ["make oldtarget"]);
  await openNote(page, "make oldtarget");
  await correct(page, () => page.getByLabel("Text").fill("- **Build** with `make all`"));
  assert.equal(await page.locator("main h1").textContent(), "Build with make all");
  assert.deepEqual((await memory.search({ query: "oldtarget" })).results, []);
});

test("no character of a note is lost from view, and its raw text can be shown", async (t) => {
  const { memory, open } = await workspace(t);
  const typed = String.raw`Run rm build/*.o src/*.o, then edit __init__.py in C:\Users\me\.cache for **/*.rs and 2**8`;
  const summary = `${typed}\n\n**结论：**选用它`;
  await memory.remember({ title: "Cleaning", summary, tags: ["#release"] });
  const page = await open();
  assert.equal(await page.locator(".row p").textContent(), `${typed} · 结论：选用它`);
  assert.equal(await page.locator(".tag").textContent(), "#release");
  await openNote(page, "Cleaning");
  await page.locator(".prose").waitFor();
  assert.deepEqual(await page.locator(".prose :is(p, strong)").allTextContents(), [typed, "结论：选用它", "结论："]);
  await button(page, "Raw text").click();
  assert.equal(await page.locator("pre").textContent(), `${summary}\n`);
});

test("inside a vault the page opens it, and shows states, relations, links and a work map", async (t) => {
  const vault = await newVault(t);
  const add = async (title, more) => (await vault.add({ type: "Decision", title, ...more })).path;
  const [oak, steel] = [await add("Oak piles", { state: "accepted" }), await add("Steel piles", { state: "accepted" })];
  await vault.supersede({ id: oak, by: steel });
  await add("Cork piles", { state: "rejected", bodyText: `See [the choice](${steel}).\n` });
  await addHandoff(vault, "Survey the seabed");
  const page = await (await workspace(t)).open({ args: ["-C", join(vault.root, "projects")] });
  await sees(link(page, "Cork piles"), "Rejected");
  await sees(link(page, "Steel piles"), "Accepted");
  await openNote(page, "Cork piles");
  await link(page, "the choice").click();
  await sees(page.locator(".links"), "Supersedes");
  await link(page, "Oak piles").click();
  await sees(page.locator(".links"), "Superseded by");
  await link(page, "Steel piles").waitFor();
  await tab(page, "Timeline");
  await openNote(page, "Spring release");
  assert.match(await page.locator("pre").textContent(), /^{\n {2}"/);
});

test("folders are told apart, a renamed one's address says so, and a deleted one's notes can be erased", async (t) => {
  const { scratch, home, memoryOf, open } = await workspace(t);
  await (await memoryOf("shop/api")).remember({ summary: "Carts expire hourly" });
  await (await memoryOf("blog/api")).remember({ summary: "Drafts are unlisted" });
  const page = await open();
  await link(page, "shop/api").click();
  await button(page, "New note").click();
  await page.getByLabel("Text").waitFor();
  renameSync(join(scratch, "shop/api"), join(scratch, "shop/backend"));
  await (await memoryOf("shop/backend")).search({ query: "carts" });
  await sees(page, "may have been renamed");
  await page.reload();
  await sees(page, "may have been renamed");
  assert.equal(await page.getByLabel("Text").count(), 0);

  rmSync(join(scratch, "blog"), { recursive: true });
  await page.locator("aside a[title*='is gone']").click();
  await openNote(page, "Drafts are unlisted");
  await button(page, "Erase").click();
  await agree(page, "Erase");
  await sees(page, "This note was erased");
  assert.doesNotMatch([...snapshot(home)].join(), /unlisted/);
});

test("Back returns to the place in the list", async (t) => {
  const { memory, open } = await workspace(t);
  for (let day = 1; day <= 45; day++) await memory.remember({ summary: `Tide reading ${day}.` });
  const page = await open();
  await button(page, "Show more").click();
  const row = link(page, "Tide reading 3.");
  await row.scrollIntoViewIfNeeded();
  const before = await row.boundingBox();
  await row.click();
  await page.locator("article").waitFor();
  await page.goBack();
  await eventually(() => row.boundingBox(), before);
});

test("typing is not dropped unasked, an error is in the page's words, and a form follows its note", async (t) => {
  const { memory, open } = await workspace(t);
  const { uid } = await memory.remember({ summary: FERRY });
  const page = await open();
  await openNote(page, FERRY);
  await button(page, "Correct").click();
  await page.getByLabel("Tags").fill("boats");
  await button(page, "Cancel").click();
  await agree(page, "Cancel");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();

  await tab(page, "Timeline");
  const newer = await memory.edit({ id: uid, text: "The ferry leaves at noon" });
  await openNote(page, "at noon");
  await button(page, "Correct").click();
  await sees(page, "This has changed since you began");
  const values = () => Promise.all(["Text", "Tags"].map((label) => page.getByLabel(label).inputValue()));
  assert.deepEqual(await values(), ["The ferry leaves at noon", "boats"]);
  await page.getByLabel("Text").fill("   ");
  await button(page, "Save").click();
  await sees(page.getByRole("alert"), /^The text is empty/);
  await page.getByLabel("Text").fill("The ferry is late");
  assert.equal(await page.getByRole("alert").count(), 0);
  await memory.forget({ id: newer.uid });
  await button(page, "Save").click();
  await sees(page.getByRole("alert"), /^This note is forgotten/);
  await button(page, "Cancel").click();
  await agree(page, "Discard");
  await sees(page, "This is forgotten");
});
