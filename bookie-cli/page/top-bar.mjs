// The memory's name, the search box and the tabs.
/** @import { Entry } from "../page-types.d.ts" */
/** @import { Route, Screen } from "./route.mjs" */
import { ask } from "./api.mjs";
import { badge } from "./controls.mjs";
import { fill, h, icon } from "./dom.mjs";
import { t } from "./labels/index.mjs";
import { go, href } from "./route.mjs";
import { isMemory } from "./shelf.mjs";

const TYPING_PAUSE_MS = 80;
/** @type {Screen[]} */
const TABS = [
  "timeline",
  "choices",
  "review",
  "memory",
  "journal",
  "activity",
  "dream",
  "handoffs",
  "preview",
  "overview",
];

export class TopBar {
  #name = h("div", { class: "name" });
  #count = h("span");
  #tabs = TABS.map((screen) => h("a", {}, t.tabs[screen], screen === "choices" && this.#count));
  /** @type {Route} */
  #route = { memory: "" };
  #timer = 0;
  search = h("input", {
    type: "search",
    placeholder: t.search,
    "aria-label": t.search,
    maxlength: 1000,
    input: () => this.#typed(),
  });

  /** @param {HTMLElement} expander */
  constructor(expander) {
    const box = h("label", { class: "search" }, icon("search"), this.search, h("kbd", { "aria-hidden": "true" }, "/"));
    const tabs = h("nav", { class: "tabs", "aria-label": t.screens }, this.#tabs);
    this.element = h("header", { class: "top" }, h("div", { class: "bar" }, expander, this.#name, box), tabs);
  }

  /**
   * @param {Entry | undefined} entry
   * @param {Route} route
   * @param {boolean} hasMoved
   * @returns {void}
   */
  show(entry, route, hasMoved) {
    this.#route = route;
    if (entry && isMemory(entry) && !(hasMoved && route.query)) this.#countChoices(entry.id);
    if (!hasMoved && entry && this.#name.firstChild?.textContent === entry.name) return;
    const place = h("span", { class: "line", title: entry?.place }, entry?.place);
    fill(this.#name, h("strong", { class: "line" }, entry?.name), place);
    this.search.disabled = !entry;
    if (!this.#timer) this.search.value = route.query ?? "";
    const active = TABS.find((screen) => screen === route.screen) ?? "timeline";
    for (const [index, screen] of TABS.entries()) {
      const tab = this.#tabs[index];
      tab.href = href({ memory: route.memory, screen });
      tab.ariaCurrent = screen === active ? "page" : null;
      tab.hidden = !entry || (!isMemory(entry) && screen !== "timeline" && screen !== "handoffs");
    }
  }

  /**
   * @param {string} memory
   * @returns {Promise<void>}
   */
  async #countChoices(memory) {
    // The screen says what went wrong, if something did.
    const count = String((await ask(memory, "choices", {}).catch(() => [])).length || "");
    if (memory === this.#route.memory && count !== this.#count.textContent)
      fill(this.#count, count && badge(count, "accent"));
  }

  /** @returns {void} */
  #typed() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      const { memory, screen, session, standing, scope, query } = this.#route;
      go(
        { memory, session, standing, scope, query: this.search.value },
        query && screen !== "subject" ? "replace" : "push",
      );
    }, TYPING_PAUSE_MS);
  }
}
