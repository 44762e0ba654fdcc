// The notes that have expired, or that the code has outgrown.
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { empty, intro } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { place } from "../route.mjs";
import { hitRow, moreButton } from "./rows.mjs";

const PAGE = 40;

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function review({ memory }) {
  const { results } = await ask(memory, "review", {});
  if (results.length === 0) return empty(t.noReview, t.noReviewHint, "h1");
  const rows = results.slice(0, PAGE * place().pages).map((hit) => hitRow(memory, hit, true));
  const list = h("div", { class: "rows" }, rows);
  return h("div", { class: "stack" }, intro(t.toReview, t.reviewHint), list, moreButton(results.length > rows.length));
}
