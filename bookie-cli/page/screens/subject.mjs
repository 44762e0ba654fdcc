// Everything on one subject, to be forgotten or erased together.
/** @import { Entry, Passage, Passages } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { act } from "../actions.mjs";
import { ask } from "../api.mjs";
import { badge, button, empty, form, intro } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { go } from "../route.mjs";
import { erase, forget } from "./removal.mjs";
import { classBadge } from "./rows.mjs";

/** More than this cannot be looked through, and so is not offered. */
const MOST = 500;

/**
 * @param {Route} route
 * @param {Entry} _entry
 * @param {{ found?: Promise<Passages>, spared?: Set<string> }} visit The list stays as it was shown, so that nothing unseen is taken.
 * @returns {Promise<HTMLElement>}
 */
export async function subject({ memory, query = "" }, _entry, visit) {
  visit.found ??= query.trim() ? ask(memory, "about", { query }) : Promise.resolve({ passages: [] });
  visit.spared ??= new Set();
  const [{ passages }, spared] = [await visit.found, visit.spared];
  const words = h("input", {
    value: query,
    required: true,
    "aria-label": t.subject,
    placeholder: t.subject,
    "data-focus": !query,
  });
  const find = async () => go({ memory, screen: "subject", query: words.value });
  const listAgain = () => {
    visit.found = undefined;
  };
  const chosen = () => passages.filter(({ id }) => !spared.has(id));
  const forgetChosen = () =>
    act(async () => {
      const { text, undo } = await forget(
        memory,
        chosen().map(({ id }) => id),
      ).finally(listAgain);
      return { text, undo: async () => undo?.().finally(listAgain) };
    });
  const eraseChosen = () => {
    const notes = chosen().filter(({ kind }) => kind.endsWith("note"));
    const lines = chosen().filter(({ id }) => id.startsWith("LIN-"));
    if (notes.length + lines.length > 0)
      erase(
        memory,
        notes.map(({ id }) => id),
        lines,
        listAgain,
      );
  };
  const item = (/** @type {Passage} */ { id, kind, text, date, standing, sensitivity }) => {
    /** @type {HTMLInputElement} */
    const box = h("input", { type: "checkbox", change: () => spared[box.checked ? "delete" : "add"](id) });
    box.checked = !spared.has(id);
    const marks = [
      badge(t.passages[kind]),
      standing !== "current" && badge(t.standings[standing], "warn"),
      classBadge(sensitivity),
    ];
    const about = h(
      "span",
      {},
      h("span", { class: "passage" }, text),
      h("span", { class: "labels" }, h("time", {}, date), marks),
    );
    return h("label", { class: "toggle", "data-key": id }, box, about);
  };
  const list = () => [
    ...passages.map(item),
    passages.some(({ kind }) => kind === "team-record") && h("p", { class: "muted" }, t.teamNotErased),
    h(
      "div",
      { class: "actions" },
      button(t.forgetChosen, forgetChosen, { class: "solid" }),
      button(t.eraseChosen, eraseChosen, { class: "danger" }),
    ),
  ];
  return h(
    "div",
    { class: "stack" },
    intro(t.forgetSubject, t.subjectHint),
    form({}, find, h("div", { class: "actions" }, words, h("button", {}, t.find))),
    query && passages.length === 0 && empty(t.noMatches, ""),
    passages.length > MOST ? empty(t.matches(passages.length), t.tooMany) : passages.length > 0 && list(),
  );
}
