// axe-core's rules on every screen and dialog of the viewer. With VIEWER_SHOTS=FOLDER, it also saves a picture of each.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { chinese } from "../bookie-cli/page/labels/chinese.mjs";
import { english } from "../bookie-cli/page/labels/english.mjs";
import { twoModels } from "./support/provider.mjs";
import { newVault } from "./support/vault.mjs";
import { addHandoff, button, dream, workspace } from "./support/viewer.mjs";

const shots = process.env.VIEWER_SHOTS;
const looks = ["light", "dark"].flatMap((colorScheme) =>
  ["en-GB", "zh-CN"].flatMap((locale) => [1200, 380].map((width) => ({ colorScheme, locale, width }))),
);

async function furnished(t) {
  const [place, vault] = [await workspace(t), await newVault(t)];
  const { memory, memoryOf, scratch } = place;
  place.configure(twoModels({ baseUrl: "http://127.0.0.1:9/v1" }));
  mkdirSync(join(scratch, "user/.claude"), { recursive: true });
  await vault.add({ type: "Decision", title: "Tickets are sold on board", state: "rejected" });
  await addHandoff(vault, "Survey the seabed");
  await memory.attach({ root: vault.root });
  await memory.rewrite({ text: "## Harbour\n- Boats moor north" });
  await memory.journal({ summary: "Moved the moorings to the south side" });
  await dream(memory, "## Harbour\n- Boats moor south\n- The pier is oak");
  await memory.journal({ summary: "Painted the north railing", followUps: ["Paint the south one"] });
  await (await memoryOf("orchard")).remember({ summary: "Pears ripen in autumn" });
  await memory.remember({ summary: "The ferry runs a winter timetable", expires: "2020-03-01", at: "2020-01-10" });
  await memory.remember({ summary: "**结论：**渡轮改用电池供电", sensitivity: "local" });
  await memory.remember({ summary: "Answer in plain words", global: true });
  await memory.remember({
    summary: "Linen lasted longest in the rain",
    openChoice: "Which sail cloth?",
    choiceOptions: ["Cotton", "Linen"],
    choiceRecommendation: { option: "Linen", reason: "It is the most durable", evidence: "lasted longest" },
  });
  const model = { opaque: "scripted" };
  const session = await memory.session({
    destination: model,
    sessionId: "one",
    host: { name: "pi" },
    capture: { summaries: true },
  });
  await session.brief({ prompt: "ferry", titles: true }, model);
  const saved = await session.call(
    "bookie_remember",
    { summary: "Tide readings are cached for an hour", tags: ["tides", "cache"] },
    model,
  );
  await memory.renameSession({ sessionId: "one", title: "Speed up the tide table" });
  const text =
    'Tide readings are cached for ten minutes\n\nAn hour was too long at spring tides. Read them only through `readings()`:\n\n```ts\nconst LIFETIME = 10 * 60_000; // milliseconds\nexport const readings = cached("tides", LIFETIME, fetchReadings);\n```';
  const { uid } = await memory.edit({ id: JSON.parse(saved.text).uid, text, pinned: true });
  return { place, vault, uid };
}

// The first and the last have each scheme, language and width between them.
for (const { colorScheme, locale, width } of shots ? looks : [looks[0], looks.at(-1)]) {
  test(`every screen passes in ${colorScheme}, ${locale}, ${width} px`, async (t) => {
    const { place, vault, uid } = await furnished(t);
    const words = locale === "zh-CN" ? chinese : english;
    const page = await place.open({
      args: ["--vault", vault.root],
      colorScheme,
      locale,
      viewport: { width, height: 760 },
      bypassCSP: true,
    });
    await page.evaluate(axe.source);
    const faults = [];
    const check = async (name) => {
      await page.locator("main:not([aria-busy])").waitFor();
      const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
      faults.push(...violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html}`));
      if (
        await page.locator("html, main, .page").evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth))
      )
        faults.push(`${name}: it scrolls sideways`);
      if (shots) await page.screenshot({ path: join(shots, `${colorScheme}-${locale}-${width}-${name}.png`) });
    };
    const visit = async (name, route) => {
      const hash = String(new URLSearchParams({ memory: join(place.scratch, "harbour"), ...route }));
      const move = (hash) =>
        new Promise((moved) => {
          addEventListener("hashchange", () => moved(), { once: true });
          location.hash = hash;
        });
      await page.evaluate(move, hash);
      await check(name);
    };
    await visit("handoffs", { memory: `vault:${vault.root}`, screen: "handoffs" });
    for (const screen of [
      "timeline",
      "choices",
      "review",
      "memory",
      "journal",
      "activity",
      "dream",
      "overview",
      "compose",
    ])
      await visit(screen, { screen });
    await visit("conversation", { screen: "activity", id: "one" });
    await visit("subject", { screen: "subject", query: "ferry" });
    await visit("gone", { memory: "/nowhere" });
    await visit("preview", { screen: "preview" });
    await button(page, words.showIt).click();
    await page.locator("main pre").first().waitFor();
    await check("preview");
    await visit("note", { screen: "note", id: uid });
    await button(page, words.pin).click();
    await button(page, words.undo).waitFor();
    await button(page, words.erase).click();
    await page.getByRole("dialog").waitFor();
    await check("erase");
    await button(page, words.cancel).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await check("outcome");

    await page.keyboard.press("Control+,");
    for (const [name, label] of Object.entries(words.settingsPages).reverse()) {
      await button(page.getByRole("dialog"), label).click();
      await page.locator("dialog [aria-current]", { hasText: label }).waitFor();
      await check(`settings-${name}`);
    }
    await button(page, words.configure).first().click();
    await check("settings-model");
    assert.deepEqual(faults, []);
  });
}
