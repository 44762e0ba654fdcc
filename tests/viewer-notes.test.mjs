// The viewer's screens, in Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { snapshot } from "./support/files.mjs";
import { newVault, token } from "./support/vault.mjs";
import {
  addHandoff,
  agree,
  button,
  dream,
  eventually,
  link,
  saveInSession,
  sees,
  showsTitles,
  workspace,
} from "./support/viewer.mjs";

const FERRY = "The ferry leaves at dawn";
const HTML = `<img src="/x.png" onerror="document.title='ran'"><script>document.title='ran'</script><b>bold</b>`;
const LONG_TITLE = "W".repeat(300);

const hasSidewaysScroll = (page) =>
  page.locator("html, aside nav, main").evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth));

test("a new note is stored only when it is saved", async (t) => {
  const { home, memory, open } = await workspace(t);
  const page = await open();
  await sees(page, "Nothing is remembered here yet");
  await button(page, "New note").click();
  await page.getByLabel("Text").fill(`The key is ${token}`);
  await button(page, "Save").click();
  await sees(page, "looks like a GitHub token");
  await page.getByLabel("Text").fill(FERRY);
  await link(page, "Choices").click();
  await button(page, "New note").click();
  assert.equal(await page.getByLabel("Text").inputValue(), FERRY);
  assert.equal(existsSync(home), false);

  await page.getByLabel("Tags").fill("boats, times");
  await page.getByLabel("Who may see it").selectOption("local");
  await page.getByLabel("Pin", { exact: true }).check();
  await button(page, "Save").click();
  await page.getByRole("heading", { name: FERRY }).waitFor();
  const [{ tags, pinned, sensitivity, source }] = (await memory.search({ query: "ferry" })).results;
  assert.deepEqual([tags, pinned, sensitivity.value], [["boats", "times"], true, "local"]);
  await sees(page, memory.vaultPath + source.path);
});

test("the sidebar lists folders and sessions on one line each, and can be resized and collapsed", async (t) => {
  const { memory, memoryOf, open } = await workspace(t);
  await saveInSession(memory, "one", LONG_TITLE, { summary: FERRY });
  await memory.remember({ summary: "Tickets are sold on board" });
  await (await memoryOf("orchard")).remember({ summary: "Pears ripen in autumn" });
  const page = await open();
  const [aside, session] = [page.locator("aside"), link(page.locator("aside"), LONG_TITLE)];
  await session.click();
  await showsTitles(page, [FERRY]);
  assert.equal(await session.getAttribute("title"), LONG_TITLE);
  const fit = await session.locator("span").evaluate((it) => [getComputedStyle(it).textOverflow, it.offsetHeight < 30]);
  assert.deepEqual(fit, ["ellipsis", true]);
  await link(aside, "orchard").click();
  await showsTitles(page, ["Pears ripen in autumn"]);

  const width = async () => (await aside.boundingBox()).width;
  assert.equal(await width(), 278);
  for (const [x, expected] of [
    [350, 350],
    [900, 420],
    [10, 220],
  ]) {
    await page.getByRole("separator").hover();
    await page.mouse.down();
    await page.mouse.move(x, 300);
    await page.mouse.up();
    await page.mouse.move(300, 300);
    assert.deepEqual([await width(), await hasSidewaysScroll(page)], [expected, false]);
  }
  await button(page, "Collapse the sidebar").click();
  assert.equal(await aside.isVisible(), false);
  await button(page, "Expand the sidebar").click();
  await page.reload();
  assert.equal(await width(), 278);
});

test("search follows the typing, and the timeline has pages", async (t) => {
  const { memory, open } = await workspace(t);
  for (let day = 1; day <= 45; day++) {
    await memory.remember({ summary: `Tide reading ${day}`, at: new Date(Date.UTC(2031, 0, day)).toISOString() });
  }
  const { path } = await memory.remember({ summary: "The lighthouse deployment is paused", at: "2030-05-01" });
  writeFileSync(join(dirname(memory.vaultPath + path), "torn.md"), "---\ntitle: a: b\n---\n");
  const page = await open();
  await sees(page, "torn.md:2");
  assert.match(await page.locator(".rows > h2").first().textContent(), /14 February 2031/);
  assert.equal(await page.locator(".row").count(), 40);
  await button(page, "Show more").click();
  await eventually(() => page.locator(".row").count(), 46);
  for (const typed of ["lighth", "deploymen"]) {
    await page.getByRole("searchbox").fill("zzz");
    await sees(page, "Nothing found");
    await page.getByRole("searchbox").fill(typed);
    await showsTitles(page, ["The lighthouse deployment is paused"]);
  }
});

test("a note is corrected, forgotten, restored and erased", async (t) => {
  const { home, memory, open } = await workspace(t);
  await memory.remember({ summary: FERRY, tags: ["boats"] });
  const current = async () => (await memory.search({ query: "boats" })).results.map((hit) => hit.excerpt);
  const page = await open();
  await link(page, FERRY).click();
  await button(page, "Correct").click();
  await page.getByLabel("Text").fill("The ferry leaves at teatime");
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "at teatime" }).waitFor();
  assert.deepEqual(await page.locator(".versions a").allTextContents(), ["The ferry leaves at teatime", FERRY]);
  await link(page, FERRY).click();
  await sees(page, "A newer note replaces this one");
  await link(page, "at teatime").click();
  await page.getByRole("heading", { name: "at teatime" }).waitFor();

  await button(page, "Forget").click();
  await sees(page, "This is forgotten");
  assert.deepEqual(await current(), []);
  await link(page, "Timeline").click();
  await link(page, "Forgotten").click();
  await link(page, "at teatime").click();
  await button(page, "Restore").click();
  await eventually(current, ["The ferry leaves at teatime"]);

  await button(page, "Forget").waitFor();
  await button(page, "Erase").click();
  await agree(page, "Cancel");
  assert.equal((await current()).length, 1);
  await button(page, "Erase").click();
  await button(page.getByRole("dialog"), "Erase").click();
  await sees(page, "This note was erased");
  assert.doesNotMatch([...snapshot(home)].join(), /teatime/);
});

test("stored HTML stays text on every screen, and a long title scrolls nothing sideways", async (t) => {
  const { memory, open } = await workspace(t);
  const markdown = `**Strong** ${HTML}\n\n${HTML}\n\n![chart](http://127.0.0.1:9/a.png) [run](javascript:document.title='ran')`;
  await memory.remember({
    title: LONG_TITLE,
    summary: `${markdown}\n\n\`\`\`html\n${HTML}\n\`\`\``,
    tags: ["<i>"],
    pinned: true,
  });
  await saveInSession(memory, "one", HTML, { title: HTML, summary: "Paint", openChoice: HTML, choiceOptions: [HTML] });
  await memory.journal({ summary: "Painted the north railing" });
  await dream(memory, HTML);
  for (const width of [1280, 360]) {
    const page = await open({ viewport: { width, height: 700 } });
    const check = async () => {
      await sees(page.locator("main"), "onerror");
      assert.equal(
        await page.locator("body :is(script, b, i, iframe, [onerror], [href^=javascript]), main img").count(),
        0,
      );
      assert.deepEqual([await page.title(), await hasSidewaysScroll(page)], ["harbour · Bookie", false]);
    };
    await check();
    await link(page, LONG_TITLE).click();
    await sees(page, "Image not loaded: chart");
    assert.equal(await page.locator(".prose strong").textContent(), "Strong");
    await check();
    for (const [tab, heading] of [
      ["Choices", "Open choices"],
      ["Dream", "The last dream"],
      ["Model view", "What would"],
    ]) {
      await link(page.locator(".tabs"), tab).click();
      await page.getByRole("heading", { name: heading }).waitFor();
      if (tab === "Model view") await button(page, "Show").click();
      await check();
    }
  }
});

test("fenced code has colours for each scheme", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.remember({ title: "Snippet", summary: 'Use `berth`:\n\n```ts\nconst berth = "north"; // moored\n```' });
  const page = await open();
  await link(page, "Snippet").click();
  assert.equal(await page.locator("pre").textContent(), 'const berth = "north"; // moored\n');
  const colours = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const part of ["pre", "pre .keyword", "pre .string", "pre .comment"]) {
      colours.push(
        await page
          .locator(part)
          .first()
          .evaluate((it) => getComputedStyle(it).color),
      );
    }
  }
  assert.equal(new Set(colours).size, 8);
});

test("a choice is picked, answered in words, or left for later", async (t) => {
  const { memory, open } = await workspace(t);
  await memory.remember({
    summary: "Linen lasted longest in the rain",
    openChoice: "Which sail cloth?",
    choiceOptions: ["Cotton", "Linen"],
    choiceRecommendation: { option: "Linen", reason: "It is the most durable", evidence: "lasted longest" },
  });
  await memory.remember({ summary: "The boat has no name", openChoice: "What is it called?" });
  await memory.remember({ summary: "The hull is bare", openChoice: "Which paint?" });
  const page = await open();
  await link(page, "Choices 3").click();
  const card = (name) => page.getByRole("region", { name });
  await button(card("Which paint?"), "Later").click();
  await button(card("Which paint?"), "Answer now").waitFor();
  await page.getByRole("button", { name: "Linen Recommended It is the most durable" }).click();
  await sees(card("Which sail cloth?"), "You answered: Linen");
  await card("What is it called?").getByRole("textbox").fill("Marigold");
  await page.keyboard.press("Enter");
  await link(page, "Choices 1").waitFor();

  assert.deepEqual(
    (await memory.choices()).choices.map((it) => it.question),
    ["Which paint?"],
  );
  const answers = (await memory.search({ query: "Answer:", mode: "exact" })).results;
  assert.deepEqual(answers.map((it) => it.excerpt.split("Answer: ")[1].trim()).sort(), ["Linen", "Marigold"]);
});

test("the last dream shows as a diff, and can be undone", async (t) => {
  const { memory, open } = await workspace(t);
  const { file } = await memory.rewrite({ text: "- The pier is oak\n- Boats moor north" });
  await memory.journal({ summary: "Moved the moorings to the south side" });
  await dream(memory, "- The pier is oak\n- Boats moor south");
  const page = await open();
  await link(page, "Dream").click();
  assert.equal(await page.locator(".diff del").textContent(), "- Boats moor north");
  assert.equal(await page.locator(".diff ins").textContent(), "- Boats moor south");
  await button(page, "Undo this dream").click();
  await agree(page, "Undo");
  await sees(page, "1 journal entry waits");
  assert.match(readFileSync(file, "utf8"), /moor north\n$/);
});

test("a vault's handoffs are listed, and lead to their tasks", async (t) => {
  const vault = await newVault(t);
  await addHandoff(vault, "Survey the seabed");
  const page = await (await workspace(t)).open({ args: ["--vault", vault.root] });
  assert.deepEqual(await page.locator(".tabs a:visible").allTextContents(), ["Timeline", "Handoffs"]);
  await link(page, "Handoffs").click();
  await sees(page, "Ready for review");
  await link(page, "Survey the seabed").click();
  await page.getByRole("heading", { name: "Survey the seabed", level: 1 }).waitFor();
});

test("the model view shows the very bytes that a session gives", async (t) => {
  const { memory, open } = await workspace(t);
  const own = { provider: "Shed", model: "small", api: "openai-completions", baseUrl: "http://127.0.0.1:9/v1" };
  await memory.remember({ summary: FERRY, pinned: true });
  await memory.remember({ summary: "The ferry captain is unwell", sensitivity: "local" });
  await memory.allow({ destination: own, local: true });
  const page = await open();
  await link(page, "Model view").click();
  const prompt = "Is the ferry captain there?";
  await page.getByLabel("Prompt").fill(prompt);

  for (const destination of [{ opaque: "any other model" }, own]) {
    if (destination === own) {
      await page.getByRole("combobox").selectOption({ label: "A model by its address…" });
      for (const [at, value] of Object.values(own).entries()) await page.locator("fieldset input").nth(at).fill(value);
    }
    await button(page, "Show").click();
    await sees(page, destination === own ? "marked as local" : "You have not allowed this model");
    const session = await memory.session({ destination });
    const { standing, recalled } = await session.brief({ prompt }, destination);
    const { text } = await session.call("bookie_search", { query: prompt }, destination);
    assert.deepEqual(await page.locator("main pre").allTextContents(), [standing, recalled, text].filter(Boolean));
    assert.equal((await page.locator("main").textContent()).includes("unwell"), destination === own);
  }
});

test("the keyboard alone writes, finds, forgets and configures", async (t) => {
  const { memory, open } = await workspace(t);
  const page = await open();
  const { keyboard } = page;
  const focusOn = (locator) => eventually(() => locator.evaluate((it) => it === document.activeElement), true);
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (let stops = 0; !(await locator.evaluate((it) => it === document.activeElement)); stops++) {
      assert.ok(stops < 60, `Tab does not reach ${locator}`);
      await keyboard.press("Tab");
    }
  };
  await tabTo(button(page, "New note"));
  await keyboard.press("Enter");
  await focusOn(page.getByLabel("Text"));
  await keyboard.type(FERRY);
  await keyboard.press("Control+Enter");
  await focusOn(page.getByRole("heading", { name: FERRY }));
  await keyboard.type("/ferr");
  await sees(page, "1 match");
  await eventually(() => page.url().includes("query=ferr") && page.locator("main[aria-busy]").count(), 0);
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await tabTo(button(page, "Forget"));
  await keyboard.press("Enter");
  await sees(page, "This is forgotten");

  await tabTo(page.getByRole("separator"));
  await keyboard.press("ArrowRight");
  assert.equal((await page.locator("aside").boundingBox()).width, 294);
  await keyboard.press("Control+,");
  await tabTo(button(page, "Memory"));
  await keyboard.press("Enter");
  await tabTo(page.getByLabel("Journal", { exact: true }));
  await keyboard.press("Space");
  await eventually(async () => (await memory.config()).memory.daily, false);
  await keyboard.press("Escape");
  await focusOn(page.getByRole("separator"));
});

test("a browser that prefers Chinese gets Chinese labels", async (t) => {
  const page = await (await workspace(t)).open({ locale: "zh-CN" });
  await button(page, "新建笔记").waitFor();
  await page.keyboard.press("Meta+,");
  await button(page.getByRole("dialog", { name: "设置" }), "添加服务商").waitFor();
  assert.equal(await page.getAttribute("html", "lang"), "zh-CN");
});

test("the first page of an indexed memory reads few of its notes", async (t) => {
  const { memory, memoryOf, open } = await workspace(t);
  const count = Number(process.env.VIEWER_NOTES ?? 2000);
  const { uid, path } = await memory.remember({ summary: FERRY });
  const source = readFileSync(memory.vaultPath + path, "utf8");
  for (let copy = 1; copy < count; copy++) {
    const file = join(dirname(memory.vaultPath + path), `${copy}.md`);
    writeFileSync(file, source.replace(uid, `ACT-${String(copy).padStart(26, "0")}`));
  }
  // A file that changed in the last two seconds is read again whatever the cache says.
  await new Promise((resolve) => setTimeout(resolve, 2100));
  await (await memoryOf("harbour")).search({ query: "ferry" });

  const page = await open();
  await sees(page, `${count.toLocaleString("en")} notes`);
  const reads = Number(/syscr: (\d+)/.exec(readFileSync(`/proc/${page.serverPid}/io`, "utf8"))[1]);
  t.diagnostic(`${reads} read calls for ${count} notes`);
  assert.ok(reads > 40 && reads < 500, `${reads} read calls`);
});

test("a correction starts from all of a note that asks in its own words", async (t) => {
  const { memory, open } = await workspace(t);
  const summary = "We need a venue.\n\nOpen choice: Which venue?\nThe library is free.";
  await memory.remember({ title: "Venue", summary });
  const page = await open();
  await link(page.locator("main"), "Venue").click();
  await button(page, "Correct").click();
  assert.equal(await page.getByLabel("Text").inputValue(), summary);
});

test("a correction keeps the note's question, options, title and tags", async (t) => {
  const { memory, open } = await workspace(t);
  const asked = { openChoice: "Which sail cloth?", choiceOptions: ["Cotton", "Linen"] };
  await memory.remember({ title: "Linen", summary: "Linen lastd longest", tags: ["a, b"], ...asked });
  const page = await open();
  await link(page.locator("main"), "Linen").click();
  await button(page, "Correct").click();
  assert.equal(await page.getByLabel("Text").inputValue(), "Linen lastd longest");
  await page.getByLabel("Text").fill("Linen lasted longest");
  await button(page, "Save").click();
  await sees(page.locator(".prose"), "lasted");
  const [{ id, title, question, options }, ...others] = (await memory.choices()).choices;
  assert.deepEqual([title, question, options, others], ["Linen", asked.openChoice, asked.choiceOptions, []]);
  assert.deepEqual((await memory.read({ id })).tags, ["a, b", "open-choice"]);
});
