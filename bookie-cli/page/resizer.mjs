// The sidebar's edge, which a pointer drags and the arrow keys move.
import { h } from "./dom.mjs";
import { t } from "./labels/index.mjs";

const [NARROWEST, USUAL, WIDEST] = [220, 278, 420];
const KEY_STEP = 16;

/**
 * @param {HTMLElement} panel
 * @returns {HTMLElement}
 */
export function resizer(panel) {
  let width = USUAL;
  const resize = (/** @type {number} */ wanted) => {
    width = Math.round(Math.min(WIDEST, Math.max(NARROWEST, wanted)));
    panel.style.width = `${width}px`;
    edge.ariaValueNow = String(width);
  };
  const pointerdown = (/** @type {PointerEvent} */ event) => {
    event.preventDefault();
    edge.setPointerCapture(event.pointerId);
    const drag = new AbortController();
    edge.addEventListener("pointermove", ({ clientX }) => resize(clientX), { signal: drag.signal });
    edge.addEventListener("lostpointercapture", () => drag.abort(), { signal: drag.signal });
  };
  const keydown = (/** @type {KeyboardEvent} */ { key }) =>
    resize({ ArrowLeft: width - KEY_STEP, ArrowRight: width + KEY_STEP, Home: NARROWEST, End: WIDEST }[key] ?? width);
  const edge = h("div", {
    class: "resizer",
    role: "separator",
    tabindex: 0,
    "aria-label": t.resize,
    "aria-orientation": "vertical",
    "aria-valuemin": NARROWEST,
    "aria-valuemax": WIDEST,
    pointerdown,
    keydown,
  });
  resize(USUAL);
  return edge;
}
