// The settings dialog. Every change is saved as it is made.
/** @import { Config, Edit, Entry } from "../../page-types.d.ts" */
import { ask, Failure } from "../api.mjs";
import { attempt, button, confirm, modal, notice } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { isMemory } from "../shelf.mjs";
import { redraw } from "../stage.mjs";
import { consent, withdrawal } from "./consent.mjs";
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

  /** @type {Config} Read again for each page that needs it. */
  config = /** @type {any} */ (undefined);

  /** @param {Entry} entry */
  constructor(entry) {
    this.memory = entry.id;
    this.isOfMemory = isMemory(entry);
  }

  /** @returns {void} What was said of the last save is not true of new typing. */
  clear() {
    fill(this.#status);
    fill(this.#problem);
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
   * @returns {Promise<void>}
   */
  async edit(edits) {
    this.config = await ask(this.memory, "editConfig", { edits });
  }
}

/**
 * With a mistake in `config.toml`, a page says where that is, and offers what still works.
 * @param {Settings} settings
 * @param {keyof typeof PAGES} name
 * @param {() => unknown} showAgain
 * @returns {Promise<HTMLElement>}
 */
async function pageOf(settings, name, showAgain) {
  try {
    if (name !== "memory") settings.config = await ask(settings.memory, "config", {});
    return await PAGES[name](settings);
  } catch (error) {
    if (!(error instanceof Failure && error.code === "invalid-state")) throw error;
    const startAnew = async () => {
      if (!(await confirm(t.startAnew, t.startAnewText, t.startAnew))) return;
      await settings.save(() => ask(settings.memory, "setConfigAside", {}));
      showAgain();
    };
    const actions = [button(t.checkAgain, showAgain), button(t.startAnew, startAnew, { class: "danger" })];
    return h(
      "div",
      { class: "stack" },
      notice("warn", h("strong", {}, t.brokenConfig), h("p", {}, error.message)),
      h("div", { class: "actions" }, actions, name === "consent" && withdrawal(settings)),
    );
  }
}

/**
 * @param {Entry} entry
 * @returns {void}
 */
export function openSettings(entry) {
  const settings = new Settings(entry);
  const page = h("div", { class: "page", input: () => settings.clear() });
  const buttons = /** @type {(keyof typeof PAGES)[]} */ (Object.keys(PAGES)).map((name) => {
    /** @type {() => Promise<boolean>} */
    const show = async () =>
      (await settings.mayLeave()) &&
      settings.inTurn(async () => {
        fill(page, await pageOf(settings, name, show));
        for (const other of buttons) other.ariaCurrent = other === tab ? "page" : null;
      });
    const tab = button(t.settingsPages[name], show, { class: "quiet" });
    return tab;
  });
  const [tabs, content] = [
    h("nav", { "aria-label": t.settings }, buttons),
    h("div", { class: "content" }, page, settings.footer),
  ];
  const dialog = modal(t.settings, { class: "settings" }, h("div", { class: "columns" }, tabs, content));
  dialog.addEventListener("close", async () => {
    if (await settings.mayLeave()) redraw(false);
    else document.body.appendChild(dialog).showModal();
  });
  buttons[0].focus();
  buttons[0].click();
}
