// The questions that agents have left for the owner. A card keeps its place once it is answered, so no other comes under the pointer.
/** @import { ChoiceView, Entry } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { act } from "../actions.mjs";
import { ask } from "../api.mjs";
import { badge, button, confirm, empty, form, intro, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { Draft } from "../drafts.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";
import { redraw } from "../stage.mjs";

/** @typedef {{ choice: ChoiceView, answer?: { text: string, uid: string } }} Card */

/** @type {Set<string>} Left for later. That stores nothing, so they are back after a reload. */
const postponed = new Set();

/**
 * @param {string} memory
 * @param {Card} card
 * @param {boolean} isOpen
 * @returns {HTMLElement}
 */
function cardOf(memory, card, isOpen) {
  const { id, title, at, question, options, recommendation, revision, canReopen } = card.choice;
  const attributes = { "aria-label": question, "data-key": id, "data-revision": revision };
  const fold = (/** @type {boolean} */ isLater) => {
    postponed[isLater ? "add" : "delete"](id);
    redraw();
  };
  if (postponed.has(id)) {
    const heading = h("span", { class: "line", title: question }, question);
    return h(
      "section",
      { class: "card later", ...attributes },
      heading,
      button(t.answerNow, () => fold(false)),
    );
  }
  const draft = new Draft(`answer ${memory} ${id}`);
  const answer = (/** @type {string} */ text) =>
    act(async () => {
      if (card.answer || !(canReopen || (await confirm(question, t.settleText(text), t.answer)))) return;
      card.answer = { text, uid: (await ask(memory, "answer", { id, text, revision })).uid };
      draft.drop();
    });
  const undo = () =>
    act(async () => {
      if (!card.answer) return;
      const { uid } = await ask(memory, "edit", { id: card.answer.uid, openChoice: question });
      [card.choice, card.answer] = [{ ...card.choice, id: uid }, undefined];
    });
  const picks = options.map((option) => {
    const advice = recommendation?.option === option && [
      badge(t.recommended, "accent"),
      h("small", {}, recommendation.reason),
    ];
    const state = { disabled: !isOpen, class: card.answer?.text === option ? "option chosen" : "option" };
    return button([h("span", {}, option), ...(advice || [])], () => answer(option), state);
  });
  const own = draft.keep(
    "text",
    h("input", { required: true, maxlength: 240, placeholder: t.ownAnswer, "aria-label": t.ownAnswer }),
  );
  const later = button(t.later, () => fold(true), { class: "quiet" });
  const asking = form(
    {},
    () => answer(own.value),
    h("div", { class: "actions" }, own, h("button", {}, t.answer), later),
  );
  const verdict = h("p", { role: "status" }, card.answer ? t.youAnswered(card.answer.text) : t.closedElsewhere);
  const closed = h("div", { class: "actions answered" }, verdict, card.answer && canReopen && button(t.undo, undo));
  const source = h("a", { class: "line", title, href: href({ memory, screen: "note", id }) }, title);
  return h(
    "section",
    { class: "card stack", ...attributes },
    h(
      "div",
      {},
      h("h2", {}, question),
      h("div", { class: "heading muted" }, source, h("time", { datetime: at }, when(at))),
    ),
    picks.length > 0 && h("div", { class: "options" }, picks),
    !isOpen && closed,
    (isOpen || draft.isDirty) && asking,
  );
}

/**
 * @param {Route} route
 * @param {Entry} _entry
 * @param {{ cards?: Card[] }} visit
 * @returns {Promise<HTMLElement>}
 */
export async function choices({ memory }, _entry, visit) {
  const open = await ask(memory, "choices", {});
  const cards = visit.cards ?? [];
  for (const choice of open) {
    const card = cards.find((it) => it.choice.id === choice.id);
    if (card) card.choice = choice;
    else cards.push({ choice });
  }
  // A question that is asked again may be listed before its card has heard of it.
  visit.cards = cards.filter((card) => card === cards.find((it) => it.choice.id === card.choice.id));
  if (cards.length === 0) return empty(t.noChoices, t.noChoicesHint, "h1");
  const isOpen = (/** @type {Card} */ card) => !card.answer && open.includes(card.choice);
  const shown = visit.cards.map((card) => cardOf(memory, card, isOpen(card)));
  return h("div", { class: "stack" }, intro(t.openChoices, t.choicesHint), shown);
}
