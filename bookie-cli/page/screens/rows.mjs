// A note as one row of a list.
/** @import { Hit, RecordInfo } from "../../page-types.d.ts" */
/** @import { Child } from "../dom.mjs" */
import { badge, button, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href, idOf, place } from "../route.mjs";
import { entries } from "../shelf.mjs";
import { redraw } from "../stage.mjs";

/** @type {Record<string, "accent" | "warn" | "danger">} */
const STATE_TONES = {
  accepted: "accent",
  done: "accent",
  proposed: "warn",
  superseded: "warn",
  blocked: "warn",
  rejected: "danger",
  cancelled: "danger",
};

/**
 * @param {string | null | undefined} state
 * @returns {HTMLElement | false}
 */
export function stateBadge(state) {
  return !!state && badge(t.states[state] ?? state, STATE_TONES[state]);
}

/**
 * @param {string} tag
 * @returns {string}
 */
export function hashTag(tag) {
  return tag.startsWith("#") ? tag : `#${tag}`;
}

/**
 * @param {RecordInfo} info
 * @returns {(HTMLElement | false)[]} What is said of it besides its pin, class and tags.
 */
export function marksOf({ type, state, scope, shared, status, expired, doubt }) {
  return [
    type !== "Activity" && badge(t.types[type]),
    stateBadge(state),
    !!scope && scope !== "folder" && badge(t.scopes[scope]),
    shared === true && badge(t.shared),
    status === "deprecated" && badge(t.deprecated, "warn"),
    expired === true && badge(t.expired, "warn"),
    typeof doubt === "string" && badge(doubt, "warn"),
  ];
}

/**
 * @param {string | null | undefined} level
 * @returns {HTMLElement | false}
 */
export function classBadge(level) {
  return !!level && level !== "internal" && badge(t.classes[level] ?? level, "warn");
}

/**
 * @param {RecordInfo} info
 * @returns {(HTMLElement | false)[]}
 */
export function labelsOf(info) {
  const tags = info.tags.map((tag) => h("span", { class: "tag" }, hashTag(tag)));
  return [...marksOf(info), info.pinned && badge(t.pinned, "accent"), classBadge(info.sensitivity.value), ...tags];
}

/**
 * @param {string} target
 * @param {string} title
 * @param {Child} time
 * @param {string} text
 * @param {Child[]} labels
 * @returns {HTMLElement}
 */
export function row(target, title, time, text, labels) {
  return h(
    "a",
    { class: "row", href: target, "data-key": target },
    h("div", { class: "heading" }, h("strong", { class: "line", title }, title), time),
    text && h("p", {}, text),
    labels.some(Boolean) && h("div", { class: "labels" }, labels),
  );
}

/**
 * @param {string} memory
 * @param {Hit} hit
 * @param {boolean} isDated
 * @returns {HTMLElement}
 */
export function hitRow(memory, hit, isDated) {
  const time = h(
    "time",
    { datetime: hit.at },
    when(hit.at, isDated ? { dateStyle: "medium" } : { timeStyle: "short" }),
  );
  const holder = hit.folder
    ? entries.find(({ summary }) => [summary?.folder, summary?.vaultPath].includes(hit.folder))
    : undefined;
  const target = href({ memory: holder?.id ?? memory, screen: "note", id: idOf(hit) });
  return row(target, hit.title, time, hit.excerpt, [holder && badge(holder.name, "accent"), ...labelsOf(hit)]);
}

/**
 * @param {boolean} hasMore
 * @returns {HTMLElement | false}
 */
export function moreButton(hasMore) {
  const more = () => {
    place({ pages: place().pages + 1 });
    redraw();
  };
  return hasMore && h("div", { class: "actions centre" }, button(t.showMore, more));
}
