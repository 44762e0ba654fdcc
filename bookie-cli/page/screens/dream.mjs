// What the last dream changed.
/** @import { DreamView, FileDiff } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { act, say } from "../actions.mjs";
import { ask } from "../api.mjs";
import { badge, button, confirm, empty, fact, intro, notice, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";

const TONES = /** @type {const} */ ({
  dreaming: "accent",
  failed: "danger",
  scheduled: "warn",
  ready: "accent",
  idle: "",
});
const TAGS = /** @type {const} */ ({ same: "div", added: "ins", removed: "del" });

/**
 * @param {DreamView} view
 * @returns {HTMLElement}
 */
export function dreamStatus({ status: { phase, lastAppendAt, dueAt, lastSuccessAt, lastFailure }, obstacle }) {
  const state = obstacle && phase !== "dreaming" ? badge(t.willNotRun, "warn") : badge(t.phases[phase], TONES[phase]);
  const time = (/** @type {string | null | undefined} */ at) => (at ? when(at) : "–");
  return h(
    "div",
    {},
    h(
      "dl",
      { class: "facts" },
      fact(t.status, state),
      fact(t.lastAppend, time(lastAppendAt)),
      fact(t.nextDream, time(obstacle ? null : dueAt)),
      fact(t.lastUpdate, time(lastSuccessAt)),
    ),
    obstacle &&
      notice("warn", h("strong", {}, t.cannotDream), h("p", {}, obstacle.message ?? t.obstacles[obstacle.kind])),
    lastFailure &&
      notice("danger", h("strong", {}, `${t.lastError} · ${when(lastFailure.at)}`), h("p", {}, lastFailure.message)),
  );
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
  const view = await ask(memory, "dream", {});
  const { status, files, configProblems, obstacle } = view;
  const undo = () =>
    act(async () => {
      if (!(await confirm(t.undoDream, t.undoHint, t.undo))) return;
      if ((await ask(memory, "dream", {})).status.lastSuccessAt !== status.lastSuccessAt) throw new Error(t.newerDream);
      await ask(memory, "undoDream", {});
    });
  // It may take minutes, so other actions do not wait for it.
  const dreamNow = async () => {
    if (!(await confirm(t.dreamNow, t.dreamNowText, t.dreamNow))) return;
    say({ text: t.phases.dreaming });
    const dreaming = ask(memory, "dreamNow", {});
    await Promise.allSettled([dreaming]);
    act(async () => {
      const { status, reason } = await dreaming;
      if (status !== "applied") throw new Error(reason ?? t.phases.failed);
      return { text: t.dreamed };
    });
  };
  const mayDream = status.dirty && status.phase !== "dreaming" && (!obstacle || obstacle.kind === "dreamsOff");
  return h(
    "div",
    { class: "stack", "data-revision": status.lastSuccessAt },
    intro(t.lastDream, t.dreamHint),
    dreamStatus(view),
    configProblems.map((text) => notice("warn", text)),
    h(
      "div",
      { class: "actions" },
      mayDream && button(t.dreamNow, dreamNow),
      status.canUndo && button(t.undoDream, undo),
    ),
    files.map(diff),
    files.length === 0 &&
      empty(status.canUndo ? t.dreamChangedNothing : t.noDream, t.entriesWaiting(status.pendingEntries)),
  );
}
