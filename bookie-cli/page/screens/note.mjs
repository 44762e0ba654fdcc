// One note: its text, its versions, and what the owner can do about it.
/** @import { Controlled, Entry, MarkdownNode, NoteView } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { attempt, badge, button, confirm, notice, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { go, href } from "../route.mjs";
import { isMemory } from "../sidebar.mjs";
import { dropDraft } from "./compose.mjs";
import { labelsOf } from "./timeline.mjs";

/** @type {Controlled | undefined} The last forget or erase, whose result the next look at that note shows. */
let lastChange;

/**
 * @param {MarkdownNode} node
 * @returns {Node | string}
 */
function build(node) {
  if (typeof node === "string") return node;
  const { tag, children, ...attributes } = node;
  const link = tag === "a" ? { target: "_blank", rel: "noopener noreferrer" } : {};
  const scrolls = tag === "pre" || tag === "table";
  const mark = node.class === "image" && `${t.imageNotLoaded} `;
  return h(tag, { ...attributes, ...link, tabindex: scrolls && 0 }, mark, children.map(build));
}

/**
 * @param {string} memory
 * @param {NoteView} view
 * @returns {HTMLElement | false}
 */
function versionsOf(memory, { record, versions }) {
  const items = versions.map(({ uid, title, at, standing, source }) => {
    const link = { class: "line", title, href: href({ memory, screen: "note", id: source.path }) };
    return h(
      "li",
      { "aria-current": uid === record.uid && "true" },
      h("a", link, title),
      badge(t.standings[standing], standing === "current" ? "accent" : ""),
      h("time", { datetime: at }, when(at)),
    );
  });
  return items.length > 1 && h("section", {}, h("h2", {}, t.corrections), h("ol", { class: "versions" }, items));
}

/**
 * @param {Entry} entry
 * @param {NoteView} view
 * @param {HTMLElement} problem
 * @returns {(HTMLElement | false)[]}
 */
function actionsOn(entry, { record, isErased, versions }, problem) {
  const [memory, id] = [entry.id, record.source.path];
  const change = (/** @type {() => Promise<Controlled>} */ work) =>
    attempt(problem, async () => {
      lastChange = await work();
      dropDraft(memory, id);
      go({ memory, screen: "note", id: lastChange.path }, "replace");
    });
  const erase = async () => {
    const warning = versions.length > 1 ? `${t.eraseText} ${t.versionsStay}` : t.eraseText;
    if (await confirm(t.eraseTitle, warning, t.erase)) await change(() => ask(memory, "forget", { id, erase: true }));
  };
  const isNote = isMemory(entry) && record.type === "Activity" && !isErased;
  const isForgotten = record.standing === "forgotten";
  return [
    isNote && record.standing === "current" && button(t.correct, () => go({ memory, screen: "compose", id })),
    !isForgotten && record.type !== "Project" && button(t.forget, () => change(() => ask(memory, "forget", { id }))),
    isForgotten && !isErased && button(t.restore, () => change(() => ask(memory, "restore", { id }))),
    isNote && button(t.erase, erase, { class: "danger" }),
  ];
}

/**
 * @param {Route} route
 * @param {Entry} entry
 * @returns {Promise<HTMLElement>}
 */
export async function note({ memory, id = "" }, entry) {
  const view = await ask(memory, "note", { id });
  const { record, isErased } = view;
  const quotes =
    lastChange?.uid === record.uid ? lastChange.quotedIn.map((file) => h("p", {}, h("code", {}, file))) : [];
  const standing = isErased ? "erased" : record.standing;
  const problem = h("div");
  // A short note is its own title, and so is a first heading.
  const [first, ...rest] = view.body.map(build);
  const body = first instanceof Node && first.textContent === record.title ? rest : [first, ...rest];
  return h(
    "article",
    {},
    standing !== "current" && notice("warn", t.standingNotices[standing]),
    quotes.length > 0 && notice("warn", h("strong", {}, t.stillQuoted), quotes),
    lastChange?.uid === record.uid && !!lastChange.syncNotice && notice("warn", lastChange.syncNotice),
    h("h1", { tabindex: -1, "data-focus": true }, isErased ? t.erasedNote : record.title),
    h("div", { class: "labels" }, h("time", { datetime: record.at }, when(record.at)), labelsOf(record)),
    h("div", { class: "prose" }, body),
    h("div", { class: "actions" }, actionsOn(entry, view, problem)),
    problem,
    versionsOf(memory, view),
    h("section", {}, h("h2", {}, t.source), h("code", { class: "path" }, view.file)),
  );
}
