// The settings dialog. Every change is saved as it is made.
/** @import { Config, Edit } from "../../page-types.d.ts" */
import { ask } from "../api.mjs";
import { attempt, button, modal } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { current, refresh } from "../route.mjs";
import { consent } from "./consent.mjs";
import { memory } from "./memory.mjs";
import { providers } from "./providers.mjs";
import { roles } from "./roles.mjs";

const PAGES = { providers, roles, consent, memory };

/** What a page of the settings works with. */
export class Settings {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #status = h("span", { role: "status", class: "muted" });
  #problem = h("div");
  footer = h("footer", {}, this.#problem, this.#status);

  /**
   * @param {string} memory
   * @param {Config} config
   */
  constructor(memory, config) {
    this.memory = memory;
    this.config = config;
  }

  /**
   * Runs after what was asked before it: leaving one field and pressing a button happen at once.
   * @param {() => Promise<unknown>} work
   * @returns {Promise<boolean>}
   */
  inTurn(work) {
    const done = this.#queue.then(() => attempt(this.#problem, work));
    this.#queue = done;
    return done;
  }

  /**
   * @param {() => Promise<unknown>} work
   * @returns {Promise<boolean>}
   */
  async save(work) {
    fill(this.#status);
    const isSaved = await this.inTurn(work);
    fill(this.#status, isSaved && t.saved);
    return isSaved;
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
 * @param {string} memory
 * @returns {Promise<void>}
 */
export async function openSettings(memory) {
  const [tabs, page] = [h("nav", { "aria-label": t.settings }), h("div", { class: "page" })];
  const content = h("div", { class: "content" }, page);
  const dialog = modal(t.settings, { class: "settings" }, h("div", { class: "columns" }, tabs, content));
  // These two screens show what the settings decide.
  dialog.addEventListener("close", () => ["preview", "dream"].includes(current().screen ?? "") && refresh());
  await attempt(content.appendChild(h("footer")), async () => {
    const settings = new Settings(memory, await ask(memory, "config", {}));
    const buttons = Object.entries(PAGES).map(([name, build]) => {
      const show = () =>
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
