// Runs what changes data, says what came of it, and offers the way back.
/** @import { Child } from "./dom.mjs" */
/** @import { Draft } from "./drafts.mjs" */
import { button, confirm, iconButton, notice } from "./controls.mjs";
import { fill, h } from "./dom.mjs";
import { t } from "./labels/index.mjs";
import { redraw } from "./stage.mjs";

/** @typedef {{ text: Child | Child[], undo?: () => Promise<unknown> }} Outcome */

export const outcome = h("div", { class: "outcome", role: "status" });
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

// The first click may have put another button under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
addEventListener("hashchange", () => fill(outcome));
addEventListener("input", () => outcome.querySelector(".danger") && fill(outcome));

/**
 * @param {Outcome} said
 * @param {"info" | "danger"} [tone]
 * @returns {void}
 */
export function say({ text, undo }, tone = "info") {
  const back = undo && button(t.undo, () => act(() => undo().then(() => ({ text: t.undone }))));
  const close = iconButton("close", t.close, () => fill(outcome));
  fill(outcome, notice(tone, h("div", {}, text), back, close));
}

/**
 * @param {() => Promise<Outcome | undefined>} work
 * @returns {Promise<unknown>}
 */
export function act(work) {
  queue = queue.then(async () => {
    try {
      const said = await work();
      if (said) say(said);
    } catch (error) {
      say({ text: error instanceof Error ? error.message : String(error) }, "danger");
    }
    await redraw();
  });
  return queue;
}

/**
 * @param {Draft} draft
 * @param {() => unknown} leave
 * @returns {HTMLButtonElement}
 */
export function cancelButton(draft, leave) {
  return button(t.cancel, async () => {
    if (draft.isDirty && !(await confirm(t.discardTitle, t.discardText, t.discard))) return;
    draft.drop();
    leave();
  });
}
