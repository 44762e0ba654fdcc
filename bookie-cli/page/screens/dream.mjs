// What the last dream changed.
/** @import { DreamStatus, FileDiff } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { attempt, badge, button, empty, fact, intro, notice, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { refresh } from "../route.mjs";

const TONES = /** @type {const} */ ({
  dreaming: "accent",
  failed: "danger",
  scheduled: "warn",
  ready: "accent",
  idle: "",
});
const TAGS = /** @type {const} */ ({ same: "div", added: "ins", removed: "del" });

/**
 * @param {DreamStatus} status
 * @param {string | null | undefined} obstacle Why no dream will run by itself.
 * @returns {HTMLElement}
 */
export function dreamStatus({ phase: planned, lastAppendAt, dueAt, lastSuccessAt, lastFailure }, obstacle) {
  const phase = obstacle && planned === "scheduled" ? "idle" : planned;
  const time = (/** @type {string | null | undefined} */ at) => (at ? when(at) : "–");
  return h(
    "div",
    {},
    h(
      "dl",
      { class: "facts" },
      fact(t.status, badge(t.phases[phase], TONES[phase])),
      fact(t.lastAppend, time(lastAppendAt)),
      fact(t.nextDream, time(obstacle ? null : dueAt)),
      fact(t.lastUpdate, time(lastSuccessAt)),
    ),
    lastFailure &&
      notice("danger", h("strong", {}, `${t.lastError} · ${when(lastFailure.at)}`), h("p", {}, lastFailure.message)),
  );
}

/**
 * @param {string} reason
 * @returns {HTMLElement}
 */
export function cannotDream(reason) {
  return notice("warn", h("strong", {}, t.cannotDream), h("p", {}, reason));
}

/**
 * @param {FileDiff} file
 * @returns {HTMLElement}
 */
function diff({ root, hunks }) {
  const count = (/** @type {string} */ change) => hunks.flat().filter((line) => line.change === change).length;
  const parts = hunks.map((lines) =>
    h(
      "div",
      { class: "hunk" },
      lines.map(({ change, text }) => h(TAGS[change], {}, text || " ")),
    ),
  );
  const totals = h("span", {}, badge(`+${count("added")}`, "accent"), " ", badge(`−${count("removed")}`, "danger"));
  return h(
    "section",
    { class: "diff" },
    h("header", {}, h("h2", {}, root ? t.rootMemory : t.projectMemory), totals),
    parts,
  );
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function dream({ memory }) {
  const { status, files, configProblems, noDreamReason } = await ask(memory, "dream", {});
  const problem = h("div");
  const undoShown = async () => {
    if ((await ask(memory, "dream", {})).status.lastSuccessAt !== status.lastSuccessAt) throw new Error(t.newerDream);
    await ask(memory, "undoDream", {});
    refresh();
  };
  const undo = button(t.undoDream, () => attempt(problem, undoShown));
  return h(
    "div",
    { class: "stack" },
    intro(t.lastDream, t.dreamHint),
    dreamStatus(status, noDreamReason),
    noDreamReason && cannotDream(noDreamReason),
    configProblems.map((text) => notice("warn", text)),
    files.map(diff),
    files.length === 0 &&
      empty(status.canUndo ? t.dreamChangedNothing : t.noDream, t.entriesWaiting(status.pendingEntries)),
    status.canUndo && h("div", { class: "actions" }, undo, h("span", { class: "muted" }, t.undoHint)),
    problem,
  );
}
