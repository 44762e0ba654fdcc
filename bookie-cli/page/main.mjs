// Puts the page together, and shows the screen that the address names.
/** @import { Entry } from "../page-types.d.ts" */
/** @import { Route, Screen } from "./route.mjs" */
import { outcome } from "./actions.mjs";
import { button, empty } from "./controls.mjs";
import { fill, h } from "./dom.mjs";
import { language, t } from "./labels/index.mjs";
import { current } from "./route.mjs";
import { activity } from "./screens/activity.mjs";
import { choices } from "./screens/choices.mjs";
import { compose } from "./screens/compose.mjs";
import { dream } from "./screens/dream.mjs";
import { handoffs } from "./screens/handoffs.mjs";
import { note } from "./screens/note.mjs";
import { overview } from "./screens/overview.mjs";
import { journal, memory } from "./screens/pages.mjs";
import { preview } from "./screens/preview.mjs";
import { review } from "./screens/review.mjs";
import { subject } from "./screens/subject.mjs";
import { timeline } from "./screens/timeline.mjs";
import { openSettings } from "./settings/index.mjs";
import { entries, listEntries } from "./shelf.mjs";
import { Sidebar } from "./sidebar.mjs";
import { connection, follow, main, show } from "./stage.mjs";
import { TopBar } from "./top-bar.mjs";

/** @type {Record<Screen, (route: Route, entry: Entry, visit: any) => Promise<HTMLElement>>} `visit` is for a screen to keep things in until it is left. */
const SCREENS = {
  timeline,
  note,
  compose,
  subject,
  choices,
  review,
  memory,
  journal,
  activity,
  dream,
  handoffs,
  preview,
  overview,
};

/** @returns {Entry | undefined} */
function shown() {
  const { memory } = current();
  return memory ? entries.find((entry) => entry.id === memory) : entries[0];
}

const settings = () => openSettings(shown() ?? entries[0]);
const sidebar = new Sidebar(settings);
const topBar = new TopBar(sidebar.expander);

/** @returns {Promise<void>} */
function navigate() {
  const [visit, address] = [{}, location.hash];
  let isFirst = true;
  return show(async () => {
    if (!isFirst || !shown()) await listEntries();
    if (address !== location.hash) return h("div");
    const entry = shown();
    const route = { memory: entry?.id ?? "", ...current() };
    document.title = entry ? `${entry.name} · Bookie` : "Bookie";
    sidebar.show(entries, route);
    topBar.show(entry, route, isFirst);
    isFirst = false;
    if (!entry) return empty(t.memoryGone, t.memoryGoneHint(route.memory), "h1");
    return (SCREENS[route.screen ?? "timeline"] ?? timeline)(route, entry, visit);
  });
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
fill(
  document.body,
  skip,
  ...sidebar.elements,
  h("div", { class: "pane" }, topBar.element, main, h("footer", {}, connection, outcome)),
);
addEventListener("hashchange", navigate);
addEventListener("keydown", shortcut);
await navigate();
follow();
