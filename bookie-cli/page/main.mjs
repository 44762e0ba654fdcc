// Puts the page together, and shows the screen that the address names.
/** @import { Entry } from "../page-types.d.ts" */
/** @import { Route, Screen } from "./route.mjs" */
import { ask } from "./api.mjs";
import { attempt, button } from "./controls.mjs";
import { fill, h } from "./dom.mjs";
import { language, t } from "./labels/index.mjs";
import { current } from "./route.mjs";
import { choices } from "./screens/choices.mjs";
import { compose } from "./screens/compose.mjs";
import { dream } from "./screens/dream.mjs";
import { handoffs } from "./screens/handoffs.mjs";
import { note } from "./screens/note.mjs";
import { preview } from "./screens/preview.mjs";
import { timeline } from "./screens/timeline.mjs";
import { openSettings } from "./settings/index.mjs";
import { Sidebar } from "./sidebar.mjs";
import { TopBar } from "./top-bar.mjs";

/** @type {Record<Screen, (route: Route, entry: Entry) => Promise<HTMLElement>>} */
const SCREENS = { timeline, note, compose, choices, dream, handoffs, preview };

/** @type {Entry[]} */
let entries = [];
let latest = 0;

/** @returns {Entry} */
function shown() {
  return entries.find((entry) => entry.id === current().memory) ?? entries[0];
}

const settings = () => openSettings(shown());
const sidebar = new Sidebar(settings);
const topBar = new TopBar(sidebar.expander);
const main = h("main", { tabindex: -1 });

/** @returns {Promise<void>} */
async function show() {
  const turn = ++latest;
  const [content, problem] = [h("div", { class: "screen" }), h("div")];
  main.setAttribute("aria-busy", "true");
  await attempt(problem, async () => {
    if (!entries.some((entry) => entry.id === current().memory)) entries = await ask("", "memories", {});
    if (turn !== latest) return;
    const entry = shown();
    const route = { ...current(), memory: entry.id };
    document.title = `${entry.name} · Bookie`;
    sidebar.show(entries, route);
    topBar.show(entry, route);
    content.append(await (SCREENS[route.screen ?? "timeline"] ?? timeline)(route, entry));
  });
  // A slow answer must not cover a later one.
  if (turn !== latest) return;
  content.append(problem);
  fill(main, content);
  main.removeAttribute("aria-busy");
  main.scrollTop = 0;
  const wanted = /** @type {HTMLElement | null} */ (content.querySelector("[data-focus]"));
  if (wanted || (document.activeElement === document.body && turn > 1)) (wanted ?? main).focus();
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function shortcut(event) {
  if (entries.length === 0 || document.querySelector("dialog")) return;
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "," && (event.metaKey || event.ctrlKey)) settings();
  else if (event.key === "/" && !isTyping) topBar.search.select();
  else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const stops = [topBar.search, .../** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll("a.row"))];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    if (at < 0 || event.isComposing) return;
    stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else return;
  event.preventDefault();
}

document.documentElement.lang = language;
const skip = button(t.skip, () => main.focus(), { class: "skip" });
fill(document.body, skip, ...sidebar.elements, h("div", { class: "pane" }, topBar.element, main));
addEventListener("hashchange", show);
addEventListener("keydown", shortcut);
await show();
