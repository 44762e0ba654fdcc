// A note's pin, class and tags. Each is changed in place by one click, and can be undone.
/** @import { EditRequest, Sensitivity, WholeRecord } from "../../page-types.d.ts" */
import { act } from "../actions.mjs";
import { ask } from "../api.mjs";
import { button, form, iconButton } from "../controls.mjs";
import { h } from "../dom.mjs";
import { Draft } from "../drafts.mjs";
import { t } from "../labels/index.mjs";
import { hashTag } from "./rows.mjs";

/** @type {Sensitivity[]} */
export const CLASSES = ["internal", "local", "private"];

/**
 * @param {string} typed
 * @returns {string[]}
 */
export function tagsIn(typed) {
  return typed
    .split(/[,，]/)
    .map((tag) => tag.trim().replace(/^#+/, ""))
    .filter(Boolean);
}

/**
 * @param {string} memory
 * @param {WholeRecord} record
 * @returns {HTMLElement}
 */
export function labelling(memory, { uid: id, pinned, tags, sensitivity, shared }) {
  /** @type {(change: Omit<EditRequest, "id">, back: Omit<EditRequest, "id">, text: string) => Promise<unknown>} */
  const edit = (change, back, text) =>
    act(async () => {
      await ask(memory, "edit", { id, ...change });
      if (change.addTags) draft.drop();
      return { text, undo: () => ask(memory, "edit", { id, ...back }) };
    });
  const pin = button(t.pin, () => edit({ pinned: !pinned }, { pinned }, pinned ? t.unpinned : t.nowPinned), {
    "aria-pressed": String(pinned),
    title: t.pinHint,
  });
  // No model sees a note whose class is unknown.
  const level = CLASSES.find((name) => name === sensitivity.value) ?? "private";
  const classes = CLASSES.map((name) => {
    const text = `${t.audience}: ${t.audiences[name]}. ${shared && name !== "internal" ? t.teamKeepsCopy : ""}`;
    const choose = () => name !== sensitivity.value && edit({ sensitivity: name }, { sensitivity: level }, text);
    return button(t.classes[name], choose, { "aria-pressed": String(name === level), title: t.audiences[name] });
  });
  const chips = tags.map((tag) => {
    const remove = () => edit({ removeTags: [tag] }, { addTags: [tag] }, t.tagsChanged);
    return h("span", { class: "tag chip" }, hashTag(tag), iconButton("close", t.removeTag(tag), remove));
  });
  const draft = new Draft(`tag ${memory} ${id}`);
  const typed = draft.keep("tag", h("input", { placeholder: t.addTag, "aria-label": t.addTag, required: true }));
  const add = () => {
    const added = tagsIn(typed.value).filter((tag) => !tags.includes(tag));
    return edit({ addTags: added }, { removeTags: added }, t.tagsChanged);
  };
  const audience = h("div", { class: "segments", role: "group", "aria-label": t.audience }, classes);
  return h("div", { class: "labelling" }, h("div", { class: "segments" }, pin), audience, chips, form({}, add, typed));
}
