// Holds the screen, and keeps it current: the screen is built again and again, and takes the old one's place when it differs.
/** @import { Control } from "./drafts.mjs" */
import { Failure } from "./api.mjs";
import { notice } from "./controls.mjs";
import { fill, h } from "./dom.mjs";
import { restore } from "./drafts.mjs";
import { place } from "./route.mjs";

const PAUSE_MS = 1000;
/** A screen that is slow to build waits this many times as long, so that an open page stays cheap. */
const RESTS = 3;
const FOCUSABLE = "a, button, input, select, textarea, [tabindex]";

export const main = h("main", { tabindex: -1 });
export const connection = h("div", { class: "connection" });

/** @type {() => Promise<HTMLElement>} */
let build = async () => h("div");
/** @type {Node | undefined} The screen as it was built, before anyone used it. */
let built;
let [latest, isArriving, isOwed, isPressing, isComposing] = [0, false, false, false, false];

for (const name of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(name, () => {
    isPressing = name === "pointerdown";
  });
}
for (const name of ["compositionstart", "compositionend"]) {
  addEventListener(name, () => {
    isComposing = name === "compositionstart";
  });
}
for (const name of ["scrollend", "click"]) {
  main.addEventListener(name, () => isArriving || place({ top: main.scrollTop }), { capture: true });
}

/** @returns {boolean} Whether a new screen would spoil what the reader is in the middle of. */
function isInUse() {
  const selection = getSelection();
  const isSelecting = !!selection && !selection.isCollapsed && main.contains(selection.anchorNode);
  return isPressing || isComposing || isSelecting;
}

/**
 * @param {string | undefined} key
 * @returns {HTMLElement | undefined}
 */
function keyed(key) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll("[data-key]"))].find(
    (element) => element.dataset.key === key,
  );
}

/** @returns {() => void} Puts the same item at the same height again. */
function holdScroll() {
  const [top, edge] = [main.scrollTop, main.getBoundingClientRect().top];
  const items = [.../** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll("[data-key]"))];
  const heights = items.map((item) => ({ key: item.dataset.key, y: item.getBoundingClientRect().top }));
  const anchors = top > 0 ? heights.filter(({ y }) => y >= edge).slice(0, 10) : [];
  return () => {
    main.scrollTop = top;
    const anchor = anchors.find(({ key }) => keyed(key));
    main.scrollTop += (keyed(anchor?.key)?.getBoundingClientRect().top ?? 0) - (anchor?.y ?? 0);
  };
}

/** @returns {() => void} Gives the focus, and the caret, to the same control again. */
function holdFocus() {
  const old = /** @type {HTMLInputElement} */ (document.activeElement);
  if (old === main || !main.contains(old)) return () => {};
  const item = /** @type {HTMLElement | null} */ (old.closest("[data-key]"));
  const stops = (/** @type {Element} */ scope) => [scope, ...scope.querySelectorAll(FOCUSABLE)];
  const [at, { selectionStart, selectionEnd }] = [stops(item ?? main).indexOf(old), old];
  return () => {
    const all = /** @type {HTMLInputElement[]} */ (stops((item && keyed(item.dataset.key)) ?? main));
    const { draft, name } = old.dataset;
    const twin = all.find(({ dataset }) => draft && dataset.draft === draft && dataset.name === name) ?? all[at];
    twin?.focus({ preventScroll: true });
    if (document.activeElement !== twin) main.focus({ preventScroll: true });
    else if (selectionStart != null && twin.selectionStart != null)
      twin.setSelectionRange(selectionStart, selectionEnd);
  };
}

/**
 * Builds the screen again. After the reader's own doing it is replaced even if it looks the same.
 * @param {boolean} [isAsked]
 * @returns {Promise<void>}
 */
export async function redraw(isAsked = true) {
  const turn = ++latest;
  isOwed ||= isAsked;
  const content = h("div", { class: "screen" });
  try {
    content.append(await build());
    fill(connection);
  } catch (error) {
    const problem = notice("danger", error instanceof Error ? error.message : String(error));
    if (error instanceof Failure && error.code === "gone" && !isArriving) {
      if (!connection.firstChild) fill(connection, problem);
      return;
    }
    content.append(problem);
  }
  // A slow answer must not cover a later one.
  if (turn !== latest || (!isOwed && (isInUse() || content.isEqualNode(built ?? null)))) return;
  isOwed = false;
  const afterwards = isArriving ? [arrive] : [holdScroll(), holdFocus()];
  built = content.cloneNode(true);
  for (const control of content.querySelectorAll("[data-draft]")) restore(/** @type {Control} */ (control));
  fill(main, content);
  for (const step of afterwards) step();
}

/** @returns {void} */
function arrive() {
  isArriving = false;
  main.removeAttribute("aria-busy");
  main.scrollTop = place().top;
  const wanted = /** @type {HTMLElement | null} */ (main.querySelector("[data-focus]"));
  if (wanted || (document.activeElement === document.body && latest > 1))
    (wanted ?? main).focus({ preventScroll: true });
}

/**
 * @param {() => Promise<HTMLElement>} screen It must change nothing, since it is called every second.
 * @returns {Promise<void>}
 */
export function show(screen) {
  [build, isArriving] = [screen, true];
  main.setAttribute("aria-busy", "true");
  return redraw();
}

/** @returns {Promise<never>} */
export async function follow() {
  for (let took = 0; ; ) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(PAUSE_MS, RESTS * took)));
    const started = performance.now();
    const isDue = !isArriving && !document.hidden && !document.querySelector("dialog");
    if (isDue) await redraw(false);
    took = performance.now() - started;
  }
}
