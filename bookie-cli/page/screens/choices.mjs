// The questions that agents have left for the owner.
/** @import { Choice } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { attempt, badge, button, empty, form, intro, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href, refresh } from "../route.mjs";

/** @type {Set<string>} Left for later. That stores nothing, so they are back after a reload. */
const postponed = new Set();
/** @type {Map<string, string>} Unsent answers, which outlast the answering of another card. */
const typed = new Map();

/**
 * @param {string} memory
 * @param {Choice} choice
 * @returns {HTMLElement}
 */
function card(memory, { id, title, at, question, options, recommendation, revision }) {
  const fold = (/** @type {boolean} */ isLater) => {
    postponed[isLater ? "add" : "delete"](id);
    refresh();
  };
  if (postponed.has(id)) {
    const heading = h("span", { class: "line", title: question }, question);
    return h(
      "section",
      { class: "card later", "aria-label": question },
      heading,
      button(t.answerNow, () => fold(false)),
    );
  }
  const answer = (/** @type {string} */ text) => ask(memory, "answer", { id, text, revision }).then(refresh);
  const problem = h("div");
  const picks = options.map((option) => {
    const advice = recommendation?.option === option && [
      badge(t.recommended, "accent"),
      h("small", {}, recommendation.reason),
    ];
    return button([h("span", {}, option), ...(advice || [])], () => attempt(problem, () => answer(option)), {
      class: "option",
    });
  });
  const input = () => typed.set(id, own.value);
  /** @type {HTMLInputElement} */
  const own = h("input", {
    value: typed.get(id),
    input,
    required: true,
    maxlength: 240,
    placeholder: t.ownAnswer,
    "aria-label": t.ownAnswer,
  });
  const later = button(t.later, () => fold(true), { class: "quiet" });
  const source = h("a", { class: "line", title, href: href({ memory, screen: "note", id }) }, title);
  return h(
    "section",
    { class: "card stack", "aria-label": question },
    h(
      "div",
      {},
      h("h2", {}, question),
      h("div", { class: "heading muted" }, source, h("time", { datetime: at }, when(at))),
    ),
    picks.length > 0 && h("div", { class: "options" }, picks),
    form({}, () => answer(own.value), h("div", { class: "actions" }, own, h("button", {}, t.answer), later)),
    problem,
  );
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function choices({ memory }) {
  const { choices } = await ask(memory, "choices", {});
  if (choices.length === 0) return empty(t.noChoices, t.noChoicesHint);
  const heading = intro(t.openChoices, t.choicesHint);
  return h(
    "div",
    { class: "stack" },
    heading,
    choices.map((choice) => card(memory, choice)),
  );
}
