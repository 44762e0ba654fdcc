// Finished results that nobody has judged. Their text stays with the program that produced it.
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { badge, empty, fact, intro } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function handoffs({ memory }) {
  const ready = await ask(memory, "handoffs", {});
  if (ready.length === 0) return empty(t.noHandoffs, t.noHandoffsHint, "h1");
  const link = (/** @type {string} */ id, /** @type {string | null} */ title) =>
    title ? h("a", { href: href({ memory, screen: "note", id }) }, title) : id;
  const cards = ready.map(({ task, taskTitle, map, mapTitle, outputId, producer, result }) =>
    h(
      "section",
      { class: "card stack" },
      h("div", { class: "heading" }, h("h2", {}, link(task, taskTitle)), badge(t.readyForReview, "accent")),
      h(
        "dl",
        { class: "facts plain" },
        fact(t.workMap, link(map, mapTitle)),
        fact(t.output, outputId),
        fact(t.keptBy, producer),
        fact("SHA-256", h("code", { title: result.finalSha256 }, result.finalSha256.slice(0, 12))),
      ),
    ),
  );
  return h("div", { class: "stack" }, intro(t.tabs.handoffs, t.handoffsHint), cards);
}
