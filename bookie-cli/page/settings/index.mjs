// The settings dialog. Every change is saved as it is made.
/** @import { Config, Edit, Entry } from "../../page-types.d.ts" */
import { ask } from "../api.mjs";
import { attempt, button, modal } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { current, refresh } from "../route.mjs";
import { isMemory } from "../sidebar.mjs";
import { consent } from "./consent.mjs";
import { memory } from "./memory.mjs";
import { providers } from "./providers.mjs";
import { roles } from "./roles.mjs";

const SAME_GESTURE_MS = 500;
const PAGES = { providers, roles, consent, memory };

/** What a page of the settings works with. */
export class Settings {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #latestSave = { startedAt: -Infinity, saving: Promise.resolve(true) };
  #status = h("span", { role: "status", class: "muted" });
  #problem = h("div");
  footer = h("footer", {}, this.#problem, this.#status);

  /**
   * @param {Entry} entry
   * @param {Config} config
   */
  constructor(entry, config) {
    this.memory = entry.id;
    this.isOfMemory = isMemory(entry);
    this.config = config;
  }

  /**
   * Runs after what was asked before it: leaving one field and pressing a button happen at once.
   * @param {() => Promise<unknown>} work
   * @param {Element} [place] Where a failure is shown.
   * @returns {Promise<boolean>}
   */
  inTurn(work, place = this.#problem) {
    const done = this.#queue.then(() => attempt(place, work));
    this.#queue = done;
    return done;
  }

  /**
   * @param {() => Promise<unknown>} work
   * @param {Element} [place]
   * @returns {Promise<boolean>}
   */
  async save(work, place) {
    fill(this.#status);
    const saving = this.inTurn(work, place);
    this.#latestSave = { startedAt: performance.now(), saving };
    const isSaved = await saving;
    fill(this.#status, isSaved && t.saved);
    return isSaved;
  }

  /**
   * Leaving a page also leaves its field. If that save fails, the owner must get to see why.
   * @returns {Promise<boolean>}
   */
  async mayLeave() {
    const { startedAt, saving } = this.#latestSave;
    this.#latestSave = { startedAt: -Infinity, saving };
    return performance.now() - startedAt > SAME_GESTURE_MS || saving;
  }

  /** @returns {Promise<unknown>} */
  idle() {
    return this.#queue;
  }

  /**
   * @param {Edit[]} edits
   * @param {boolean} [thisMemory]
   * @returns {Promise<void>}
   */
  async edit(edits, thisMemory = false) {
    this.config = await ask(this.memory, "editConfig", { edits, thisMemory });
  }
}

/**
 * @param {Entry} entry
 * @returns {Promise<void>}
 */
export async function openSettings(entry) {
  const memory = entry.id;
  const [tabs, page] = [h("nav", { "aria-label": t.settings }), h("div", { class: "page" })];
  const content = h("div", { class: "content" }, page);
  const dialog = modal(t.settings, { class: "settings" }, h("div", { class: "columns" }, tabs, content));
  // These two screens show what the settings decide.
  dialog.addEventListener("close", () => ["preview", "dream"].includes(current().screen ?? "") && refresh());
  await attempt(content.appendChild(h("footer")), async () => {
    const settings = new Settings(entry, await ask(memory, "config", {}));
    dialog.addEventListener(
      "close",
      async () => (await settings.mayLeave()) || document.body.appendChild(dialog).showModal(),
    );
    const buttons = Object.entries(PAGES).map(([name, build]) => {
      const show = async () =>
        (await settings.mayLeave()) &&
        settings.inTurn(async () => {
          settings.config = await ask(memory, "config", {});
          fill(page, await build(settings));
          for (const other of buttons) other.ariaCurrent = other === tab ? "page" : null;
        });
      const tab = button(t.settingsPages[name], show, { class: "quiet" });
      return tab;
    });
    fill(tabs, buttons);
    fill(content, page, settings.footer);
    buttons[0].focus();
    buttons[0].click();
  });
}
