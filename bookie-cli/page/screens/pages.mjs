// `MEMORY.md`, the root memory and the journal, line by line.
/** @import { Entry, Passage } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { act, cancelButton, say } from "../actions.mjs";
import { ask, Failure } from "../api.mjs";
import { badge, button, empty, form, intro, notice, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { Draft } from "../drafts.mjs";
import { t } from "../labels/index.mjs";
import { place } from "../route.mjs";
import { main, redraw } from "../stage.mjs";
import { erase, forget, restore } from "./removal.mjs";
import { classBadge, moreButton } from "./rows.mjs";

const ENTRIES_AT_ONCE = 60;

/** @typedef {{ editing?: string, lines?: Passage[] }} Visit */

/**
 * @param {Visit} visit
 * @param {string | undefined} id
 * @returns {Promise<void>}
 */
async function openEditor(visit, id) {
  visit.editing = id;
  await redraw();
  if (id) /** @type {HTMLElement | null} */ (main.querySelector("textarea[data-opened]"))?.focus();
}

/**
 * @param {string} memory
 * @param {{ id: string, text: string, revision?: string, rows: number }} target A line or a whole page.
 * @param {Visit} visit
 * @returns {HTMLElement | false} Missing unless it was opened, or has typing in it.
 */
function editor(memory, { id, text, revision, rows }, visit) {
  const draft = new Draft(`page ${memory} ${id}`, revision);
  if (visit.editing !== id && !draft.isDirty) return false;
  const area = draft.keep(
    "text",
    h("textarea", { rows, "aria-label": t.text, "data-opened": visit.editing === id }, text),
  );
  const save = async () => {
    const { uid, status } = await ask(memory, "edit", { id, text: area.value, revision });
    // An undo must not write over what came after the edit.
    const page = id.endsWith(".md") ? await ask(memory, "read", { id }) : undefined;
    const back = { id: page ? id : uid, text, revision: page?.source.sourceHash };
    draft.drop();
    await openEditor(visit, undefined);
    say(status === "saved" ? { text: t.saved, undo: () => ask(memory, "edit", back) } : { text: t.nothingNew });
  };
  return form(
    { class: "stack tight", "data-revision": revision },
    save,
    draft.isOutdated && notice("warn", h("strong", {}, t.changedSince), h("p", { class: "raw" }, text)),
    area,
    h(
      "div",
      { class: "actions" },
      h("button", { class: "solid" }, t.save),
      cancelButton(draft, () => openEditor(visit, undefined)),
    ),
  );
}

/**
 * @param {string} memory
 * @param {Passage} line
 * @param {Visit} visit
 * @returns {HTMLElement}
 */
function lineOf(memory, line, visit) {
  const { id, text, standing, withheld, sensitivity } = line;
  const isForgotten = standing === "forgotten";
  const heading = /^#+ (.*)/.exec(text)?.[1];
  const marks = [classBadge(sensitivity), withheld && badge(isForgotten ? t.standings.forgotten : t.withheld, "warn")];
  const quiet = { class: "quiet" };
  const actions = isForgotten
    ? [button(t.restore, () => act(() => restore(memory, id)), quiet)]
    : [
        button(t.edit, () => openEditor(visit, id), quiet),
        button(t.forget, () => act(() => forget(memory, [id])), quiet),
      ];
  actions.push(button(t.erase, () => erase(memory, [], [line]), { class: "quiet danger" }));
  const shown = [
    h("p", {}, heading ? h("strong", {}, heading) : text, " ", marks),
    h("div", { class: "actions" }, actions),
  ];
  return h("li", { "data-key": id }, editor(memory, { id, text, rows: 3 }, visit) || shown);
}

/**
 * A line that is being edited stays listed, even if a dream has just taken it away.
 * @param {string} memory
 * @param {Visit} visit
 * @returns {Promise<Passage[]>}
 */
async function linesOf(memory, visit) {
  const { passages } = await ask(memory, "lines", {});
  const ids = new Set(passages.map(({ id }) => id));
  const typedIn = visit.lines?.filter(({ id }) => !ids.has(id) && new Draft(`page ${memory} ${id}`).isDirty);
  visit.lines = [...passages, ...(typedIn ?? [])];
  return visit.lines;
}

/**
 * @param {Route} route
 * @param {Entry} entry
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function memory({ memory }, entry, visit) {
  const lines = await linesOf(memory, visit);
  /** @type {(id: string, kind: string, heading: string) => Promise<HTMLElement>} */
  const section = async (id, kind, heading) => {
    const file = await ask(memory, "read", { id }).catch((error) => {
      if (!(error instanceof Failure && error.code === "not-found")) throw error;
    });
    const page = file && file.standing === "current" ? file : undefined;
    const whole = editor(
      memory,
      { id, text: page?.bodyText.trim() ?? "", revision: page?.source.sourceHash, rows: 14 },
      visit,
    );
    const items = lines.filter((line) => line.kind === kind).map((line) => lineOf(memory, line, visit));
    const list = items.length > 0 ? h("ul", { class: "lines" }, items) : h("p", { class: "muted" }, t.emptyPage);
    const edit = !whole && button(t.editPage, () => openEditor(visit, id));
    return h(
      "section",
      { class: "card stack tight", "aria-label": heading, "data-key": id },
      h("div", { class: "heading" }, h("h2", {}, heading), edit),
      whole || list,
    );
  };
  return h(
    "div",
    { class: "stack" },
    intro(t.tabs.memory, t.memoryHint),
    await section("MEMORY.md", "memory-line", t.projectMemory),
    entry.kind !== "key" && (await section("global/MEMORY.md", "root-line", t.rootMemory)),
  );
}

/**
 * @param {Route} route
 * @param {Entry} _entry
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function journal({ memory }, _entry, visit) {
  const entries = (await linesOf(memory, visit)).filter(({ kind }) => kind === "entry").reverse();
  if (entries.length === 0) return empty(t.noJournal, t.journalHint, "h1");
  entries.sort((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));
  const shown = entries.slice(0, ENTRIES_AT_ONCE * place().pages);
  const days = [...new Set(shown.map(({ date }) => date))].map((day) => {
    const items = shown.filter(({ date }) => date === day).map((line) => lineOf(memory, line, visit));
    const heading = h("h2", {}, when(`${day}T12:00`, { dateStyle: "full" }));
    return h("section", { class: "rows" }, heading, h("ul", { class: "lines" }, items));
  });
  return h(
    "div",
    { class: "stack" },
    intro(t.tabs.journal, t.journalHint),
    days,
    moreButton(entries.length > shown.length),
  );
}
