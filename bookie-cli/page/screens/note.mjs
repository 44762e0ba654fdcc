// One note: its text, its versions, and what the owner can do about it.
/** @import { Entry, MarkdownNode, NoteView, WholeRecord } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { act } from "../actions.mjs";
import { ask } from "../api.mjs";
import { badge, button, confirm, field, notice, select, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { go, href, idOf } from "../route.mjs";
import { isMemory } from "../shelf.mjs";
import { redraw } from "../stage.mjs";
import { draftOf } from "./compose.mjs";
import { labelling } from "./labelling.mjs";
import { erase, forget, restore } from "./removal.mjs";
import { labelsOf, marksOf, stateBadge } from "./rows.mjs";

/**
 * @param {string} memory
 * @param {MarkdownNode} node
 * @returns {Node | string}
 */
function build(memory, node) {
  if (typeof node === "string") return node;
  const { tag, children, record, ...attributes } = node;
  const content = children.map((child) => build(memory, child));
  if (record) return h("a", { href: href({ memory, screen: "note", id: record }) }, content);
  const link = tag === "a" ? { target: "_blank", rel: "noopener noreferrer" } : {};
  const scrolls = tag === "pre" || tag === "table";
  const mark = node.class === "image" && `${t.imageNotLoaded} `;
  return h(tag, { ...attributes, ...link, tabindex: scrolls && 0 }, mark, content);
}

/**
 * @param {string} memory
 * @param {NoteView} view
 * @returns {HTMLElement | false}
 */
function versionsOf(memory, { record, versions }) {
  const items = versions.map((version) => {
    const { uid, title, at, standing } = version;
    return h(
      "li",
      { "aria-current": uid === record.uid && "true" },
      h("a", { class: "line", title, href: href({ memory, screen: "note", id: idOf(version) }) }, title),
      badge(t.standings[standing], standing === "current" ? "accent" : ""),
      h("time", { datetime: at }, when(at)),
    );
  });
  return items.length > 1 && h("section", {}, h("h2", {}, t.corrections), h("ol", { class: "versions" }, items));
}

/**
 * @param {string} memory
 * @param {NoteView} view
 * @returns {(HTMLElement | false)[]}
 */
function linksOf(memory, { record: { files = [] }, relations }) {
  /** @type {(heading: string, items: HTMLElement[]) => HTMLElement | false} */
  const section = (heading, items) =>
    items.length > 0 && h("section", {}, h("h2", {}, heading), h("ul", { class: "links" }, items));
  const related = relations.map(({ kind, id, title, state }) => {
    const link = h("a", { href: href({ memory, screen: "note", id }) }, title);
    return h("li", {}, h("span", { class: "muted" }, t.relations[kind] ?? kind), link, stateBadge(state));
  });
  const anchors = files.map(({ path, state, movedTo }) =>
    h(
      "li",
      {},
      h("code", {}, movedTo ? `${path} → ${movedTo}` : path),
      state !== "current" && badge(t.fileStates[state], "warn"),
    ),
  );
  return [section(t.related, related), section(t.files, anchors)];
}

/**
 * @param {string} memory
 * @param {WholeRecord} record
 * @returns {Promise<unknown>}
 */
function share(memory, { uid: id }) {
  return act(async () => {
    const { attached } = await ask(memory, "teams", {});
    if (attached.length === 0) throw new Error(t.noTeams);
    const team = select(
      attached.map(({ root }) => [root, root]),
      undefined,
    );
    const body = h("div", { class: "stack" }, h("p", {}, t.shareText), field(t.teamVault, team));
    if (!(await confirm(t.shareTitle, body, t.share))) return;
    const { file } = await ask(memory, "share", { id, to: team.value });
    return { text: [t.commitShared, h("code", { class: "file" }, file)] };
  });
}

/**
 * @param {string} memory
 * @param {NoteView} view
 * @param {boolean} isOwnNote
 * @returns {(HTMLElement | false)[]}
 */
function actionsOn(memory, view, isOwnNote) {
  const { record, isErased, question } = view;
  const [id, isForgotten] = [idOf(record), record.standing === "forgotten"];
  const isCurrent = isOwnNote && record.standing === "current";
  const role = /** @type {{ role?: string } | undefined} */ (record.frontmatter.bookie)?.role;
  const screen = record.scope && (role === "memory" || role === "journal") ? role : undefined;
  const stillHolds = () =>
    act(async () => {
      if (!(await confirm(t.stillHolds, t.stillHoldsText, t.stillHolds))) return;
      await ask(memory, "confirm", { id });
      return { text: t.confirmed };
    });
  const mayShare = isCurrent && record.sensitivity.value === "internal" && !record.shared && !question;
  const dropDraft = () => draftOf(memory, view).drop();
  return [
    isCurrent && button(t.correct, () => go({ memory, screen: "compose", id })),
    !!screen && !isForgotten && button(t.edit, () => go({ memory, screen })),
    isCurrent && Boolean(record.doubt || record.expired) && button(t.stillHolds, stillHolds),
    mayShare && button(t.share, () => share(memory, record)),
    !isForgotten && record.type !== "Project" && button(t.forget, () => act(() => forget(memory, [id]))),
    isForgotten && !isErased && button(t.restore, () => act(() => restore(memory, id))),
    isOwnNote && button(t.erase, () => erase(memory, [id], [], dropDraft), { class: "danger" }),
  ];
}

/**
 * @param {Route} route
 * @param {Entry} entry
 * @param {{ isRaw?: boolean, uid?: string }} visit
 * @returns {Promise<HTMLElement>}
 */
export async function note({ memory, id = "" }, entry, visit) {
  // An erase renames the file.
  const view = await ask(memory, "note", { id: visit.uid ?? id });
  const { record, isErased } = view;
  visit.uid = idOf(record);
  const standing = isErased ? "erased" : record.standing;
  const isOwnNote = isMemory(entry) && record.scope !== "team" && record.type === "Activity" && !isErased;
  const isLabelled = isOwnNote && standing === "current";
  // A short note is its own title, and so is a first heading.
  const [first, ...rest] = view.body.map((node) => build(memory, node));
  const isTitle =
    first instanceof Element && first.textContent === record.title && !first.querySelector("a, strong, em");
  const showRaw = () => {
    visit.isRaw = !visit.isRaw;
    redraw();
  };
  const raw = button(t.raw, showRaw, { class: "quiet", "aria-pressed": String(!!visit.isRaw) });
  return h(
    "article",
    {},
    standing !== "current" && notice("warn", t.standingNotices[standing]),
    h("h1", { tabindex: -1, "data-focus": true }, isErased ? t.erasedNote : record.title),
    h(
      "div",
      { class: "labels" },
      h("time", { datetime: record.at }, when(record.at)),
      (isLabelled ? marksOf : labelsOf)(record),
    ),
    h(
      "div",
      { class: "prose" },
      visit.isRaw ? h("pre", { class: "raw" }, record.bodyText) : isTitle ? rest : [first, ...rest],
    ),
    isLabelled && labelling(memory, record),
    h("div", { class: "actions", "data-key": "actions" }, actionsOn(memory, view, isOwnNote), !isErased && raw),
    linksOf(memory, view),
    versionsOf(memory, view),
    h("section", {}, h("h2", {}, t.source), h("code", { class: "path" }, view.file)),
  );
}
