// The folders and their sessions.
/** @import { Entry } from "../page-types.d.ts" */
/** @import { Route } from "./route.mjs" */
import { ask } from "./api.mjs";
import { button, iconButton } from "./controls.mjs";
import { fill, h, icon } from "./dom.mjs";
import { t } from "./labels/index.mjs";
import { resizer } from "./resizer.mjs";
import { go, href } from "./route.mjs";
import { isMemory } from "./shelf.mjs";

/** At this width the sidebar lies over the page. */
const NARROW = matchMedia("(max-width: 760px)");
const SESSIONS_AT_ONCE = 12;

export class Sidebar {
  #list = h("ul");
  /** @type {Map<string, { element: HTMLElement, update: (opens: boolean) => unknown }>} By all that a folder's line shows. */
  #folders = new Map();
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
    aside.append(resizer(aside));
    this.elements = [aside, h("div", { class: "scrim", click: () => this.#collapse(true, false) })];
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
    const folders = new Map();
    for (const entry of entries) {
      const key = JSON.stringify([entry.id, entry.kind, entry.name]);
      folders.set(key, this.#folders.get(key) ?? this.#folder(entry));
      folders.get(key).update(hasMoved && entry.id === route.memory);
    }
    for (const [key, { element }] of this.#folders) if (!folders.has(key)) element.remove();
    this.#folders = folders;
    // The others are not moved, which would take the focus from them.
    for (const [at, { element }] of [...folders.values()].entries())
      if (this.#list.children[at] !== element) this.#list.insertBefore(element, this.#list.children[at] ?? null);
    const takesNotes = (/** @type {Entry} */ { id, kind }) => id === route.memory && ["folder", "key"].includes(kind);
    this.#newNote.disabled = !entries.some(takesNotes);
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
   * @returns {{ element: HTMLElement, update: (opens: boolean) => unknown }}
   */
  #folder(entry) {
    const list = h("ul", { class: "sessions", hidden: true });
    let [listed, most] = ["", SESSIONS_AT_ONCE];
    const showAll = async () => {
      most = Infinity;
      await listSessions();
      list.querySelectorAll("a")[SESSIONS_AT_ONCE]?.focus();
    };
    const listSessions = async () => {
      // The screen says what went wrong, if something did.
      const { sessions } = await ask(entry.id, "sessions", {}).catch(() => ({ sessions: undefined }));
      if (!sessions || listed === JSON.stringify([sessions, most])) return;
      listed = JSON.stringify([sessions, most]);
      const items = sessions
        .slice(0, most)
        .map(({ sessionId, title }) => h("li", {}, this.#link({ memory: entry.id, session: sessionId }, title, title)));
      const more = sessions.length > most && h("li", {}, button(t.showMore, showAll, { class: "quiet" }));
      fill(list, items, more, items.length === 0 && h("li", { class: "none" }, t.noSessions));
      this.#markCurrent();
    };
    const open = (/** @type {boolean} */ isOpen) => {
      list.hidden = !isOpen;
      disclosure.ariaExpanded = String(isOpen);
      if (isOpen) listSessions();
    };
    const disclosure = iconButton("chevron", t.sessionsOf(entry.name), () => open(Boolean(list.hidden)));
    const tooltip = entry.kind === "orphan" ? t.folderGone(entry.place) : entry.place;
    const link = this.#link({ memory: entry.id }, entry.name, tooltip);
    link.prepend(icon(entry.kind));
    return {
      element: h("li", {}, h("div", { class: "folder" }, link, isMemory(entry) && disclosure), list),
      update: (opens) => open(isMemory(entry) && (opens || !list.hidden)),
    };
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
