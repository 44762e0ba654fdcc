// The small parts that every screen is made of.
/** @import { Attributes, Child } from "./dom.mjs" */
import { fill, h, icon } from "./dom.mjs";
import { language, t } from "./labels/index.mjs";

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} click
 * @param {Attributes} [attributes]
 * @returns {HTMLButtonElement}
 */
export function button(label, click, attributes = {}) {
  return h("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {Parameters<typeof icon>[0]} name
 * @param {string} label
 * @param {() => unknown} click
 * @returns {HTMLButtonElement}
 */
export function iconButton(name, label, click) {
  return button(icon(name), click, { class: "icon", "aria-label": label, title: label });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @returns {HTMLLabelElement}
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {Attributes} attributes Those of the checkbox.
 * @param {string} [hint]
 * @returns {HTMLLabelElement}
 */
export function toggle(label, attributes, hint) {
  const input = h("input", { type: "checkbox", "aria-label": label, "aria-description": hint, ...attributes });
  return h("label", { class: "toggle" }, input, h("span", {}, label, hint && h("small", {}, hint)));
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string | undefined} chosen
 * @param {Attributes} [attributes]
 * @returns {HTMLSelectElement}
 */
export function select(options, chosen, attributes = {}) {
  const items = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, items);
}

/**
 * @param {string} text
 * @param {"accent" | "warn" | "danger" | ""} [tone]
 * @returns {HTMLElement}
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {"info" | "warn" | "danger"} tone
 * @param {...(Child | Child[])} content
 * @returns {HTMLElement}
 */
export function notice(tone, ...content) {
  return h("div", { class: `notice ${tone}`, role: tone === "danger" ? "alert" : "note" }, ...content);
}

/**
 * @param {string} heading
 * @param {string} text
 * @param {"h1" | "h2"} [level]
 * @returns {HTMLElement}
 */
export function empty(heading, text, level = "h2") {
  return h("div", { class: "empty" }, h(level, {}, heading), h("p", {}, text));
}

/**
 * @param {string} name
 * @param {Child} value
 * @returns {HTMLElement}
 */
export function fact(name, value) {
  return h("div", {}, h("dt", {}, name), h("dd", {}, value));
}

/**
 * @param {string} title
 * @param {string} [lead]
 * @returns {HTMLElement}
 */
export function intro(title, lead) {
  return h("div", {}, h("h1", {}, title), lead && h("p", { class: "lead" }, lead));
}

/**
 * Runs `work`, and shows in `place` why it failed.
 * @param {Element} place
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} Whether it worked.
 */
export async function attempt(place, work) {
  try {
    await work();
    fill(place);
    return true;
  } catch (error) {
    fill(place, notice("danger", error instanceof Error ? error.message : String(error)));
    return false;
  }
}

/**
 * A form that the page sends itself, once at a time.
 * @param {Attributes} attributes
 * @param {() => Promise<unknown>} send
 * @param {...(Child | Child[])} content
 * @returns {HTMLFormElement}
 */
export function form(attributes, send, ...content) {
  const problem = h("div");
  let isSending = false;
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await attempt(problem, send);
    isSending = false;
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) element.requestSubmit();
  };
  const element = h("form", { ...attributes, submit, keydown, input: () => fill(problem) }, ...content, problem);
  return element;
}

/**
 * Shows a modal dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} content
 * @returns {HTMLDialogElement}
 */
export function modal(title, attributes, ...content) {
  /** @type {HTMLElement} Like Escape, so that a dialog can ask first. */
  const close = iconButton(
    "close",
    t.close,
    () => dialog.dispatchEvent(new Event("cancel", { cancelable: true })) && dialog.close(),
  );
  const dialog = h(
    "dialog",
    { "aria-label": title, ...attributes },
    h("header", {}, h("h2", {}, title), close),
    ...content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone. The safe answer has the focus.
 * @param {string} title
 * @param {string | HTMLElement} text
 * @param {string} action
 * @returns {Promise<boolean>}
 */
export function confirm(title, text, action) {
  const cancel = button(t.cancel, () => dialog.close(), { autofocus: true });
  const agree = button(action, () => dialog.close("yes"), { class: "danger solid" });
  const body = typeof text === "string" ? h("p", {}, text) : text;
  const dialog = modal(title, { class: "small" }, body, h("div", { class: "actions end" }, cancel, agree));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/**
 * @param {string} at
 * @param {Intl.DateTimeFormatOptions} [options]
 * @returns {string}
 */
export function when(at, options = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(at).toLocaleString(language, options);
}
