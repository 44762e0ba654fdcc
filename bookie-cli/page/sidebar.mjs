// The folders and their sessions.
/** @import { Entry } from "../page-types.d.ts" */
/** @import { Route } from "./route.mjs" */
import { ask } from "./api.mjs";
import { attempt, button, iconButton } from "./controls.mjs";
import { fill, h, icon } from "./dom.mjs";
import { t } from "./labels/index.mjs";
import { resizer } from "./resizer.mjs";
import { go, href } from "./route.mjs";

/** At this width the sidebar lies over the page. */
const NARROW = matchMedia("(max-width: 760px)");
const SESSIONS_AT_ONCE = 12;

/**
 * @param {Entry} entry
 * @returns {boolean} Whether it is a memory, and so has more than records.
 */
export function isMemory({ kind }) {
  return kind === "folder" || kind === "key";
}

export class Sidebar {
  #list = h("ul");
  /** @type {Map<string, () => void>} Opens a folder's list of sessions. */
  #openers = new Map();
  /** @type {Route} */
  #route = { memory: "" };
  #newNote = button([icon("plus"), t.newNote], () =>
    this.#leave(() => go({ memory: this.#route.memory, screen: "compose" })),
  );
  #collapser = iconButton("sidebar", t.collapse, () => this.#collapse(true, true));
  expander = iconButton("sidebar", t.expand, () => this.#collapse(false, true));

  /** @param {() => void} openSettings */
  constructor(openSettings) {
    const brand = h("img", { src: new URL("icon.svg", import.meta.url).href, alt: "" });
    const shortcut = h("kbd", { "aria-hidden": "true" }, navigator.platform.startsWith("Mac") ? "⌘ ," : "Ctrl ,");
    const aside = h(
      "aside",
      {},
      h("header", {}, brand, h("strong", {}, "Bookie"), this.#collapser),
      this.#newNote,
      h("nav", { "aria-label": t.folders }, h("h2", {}, t.folders), this.#list),
      button([icon("settings"), t.settings, shortcut], () => this.#leave(openSettings), { class: "quiet" }),
    );
    this.elements = [aside, resizer(aside), h("div", { class: "scrim", click: () => this.#collapse(true, false) })];
    this.#collapse(NARROW.matches, false);
    NARROW.addEventListener("change", () => this.#collapse(NARROW.matches, false));
  }

  /**
   * @param {Entry[]} entries
   * @param {Route} route
   * @returns {void}
   */
  show(entries, route) {
    const hasMoved = route.memory !== this.#route.memory;
    this.#route = route;
    for (const entry of entries) if (!this.#openers.has(entry.id)) this.#list.append(this.#folder(entry));
    if (hasMoved) this.#openers.get(route.memory)?.();
    this.#newNote.disabled = !entries.some((entry) => entry.id === route.memory && isMemory(entry));
    this.#markCurrent();
  }

  /** @returns {void} */
  #markCurrent() {
    const here = href({ memory: this.#route.memory, session: this.#route.session });
    for (const link of this.#list.querySelectorAll("a"))
      link.ariaCurrent = link.getAttribute("href") === here ? "true" : null;
  }

  /**
   * @param {Entry} entry
   * @returns {HTMLElement}
   */
  #folder(entry) {
    const sessions = h("ul", { class: "sessions", hidden: true });
    const open = (/** @type {boolean} */ isOpen) => {
      sessions.hidden = !isOpen;
      disclosure.ariaExpanded = String(isOpen);
      const problem = h("li");
      if (isOpen)
        attempt(problem, () => this.#listSessions(entry.id, sessions)).then((ok) => ok || fill(sessions, problem));
    };
    const disclosure = iconButton("chevron", t.sessionsOf(entry.name), () => open(Boolean(sessions.hidden)));
    disclosure.ariaExpanded = "false";
    this.#openers.set(entry.id, () => isMemory(entry) && open(true));
    const tooltip = entry.kind === "orphan" ? t.folderGone(entry.place) : entry.place;
    const link = this.#link({ memory: entry.id }, entry.name, tooltip);
    link.prepend(icon(entry.kind));
    return h("li", {}, h("div", { class: "folder" }, link, isMemory(entry) && disclosure), sessions);
  }

  /**
   * @param {string} memory
   * @param {HTMLElement} list
   * @returns {Promise<void>}
   */
  async #listSessions(memory, list) {
    const { sessions } = await ask(memory, "sessions", {});
    const items = sessions.map(({ sessionId, title }) =>
      h("li", {}, this.#link({ memory, session: sessionId }, title, title)),
    );
    const showAll = () => {
      fill(list, items);
      items[SESSIONS_AT_ONCE].querySelector("a")?.focus();
    };
    const more = items.length > SESSIONS_AT_ONCE && h("li", {}, button(t.showMore, showAll, { class: "quiet" }));
    fill(list, items.slice(0, SESSIONS_AT_ONCE), more, items.length === 0 && h("li", { class: "none" }, t.noSessions));
    this.#markCurrent();
  }

  /**
   * @param {Route} route
   * @param {string} label
   * @param {string} title
   * @returns {HTMLAnchorElement}
   */
  #link(route, label, title) {
    return h(
      "a",
      { href: href(route), title, click: () => this.#leave(() => {}) },
      h("span", { class: "line" }, label),
    );
  }

  /**
   * @param {() => void} then
   * @returns {void}
   */
  #leave(then) {
    if (NARROW.matches) this.#collapse(true, true);
    then();
  }

  /**
   * @param {boolean} isCollapsed
   * @param {boolean} movesFocus
   * @returns {void}
   */
  #collapse(isCollapsed, movesFocus) {
    document.body.classList.toggle("collapsed", isCollapsed);
    this.expander.hidden = !isCollapsed;
    if (movesFocus) (isCollapsed ? this.expander : this.#collapser).focus();
  }
}
