// What was typed and not saved. It is kept apart from the fields, so that a screen can be left or drawn again.
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @type {Map<string, { values: Map<string, string>, revision: string }>} Only the fields that were changed. */
const drafts = new Map();

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement}
 */
function isCheckbox(control) {
  return control.type === "checkbox";
}

/** One form's unsaved changes. */
export class Draft {
  #key;
  #revision;

  /**
   * @param {string} key
   * @param {string} [revision] Of what the form changes, as it is now.
   */
  constructor(key, revision = "") {
    this.#key = key;
    this.#revision = revision;
  }

  /**
   * Makes `control` one of its fields. A checkbox's value is `on` or empty.
   * @template {Control} Field
   * @param {string} name
   * @param {Field} control
   * @returns {Field}
   */
  keep(name, control) {
    const read = () => (isCheckbox(control) ? (control.checked ? "on" : "") : control.value);
    const stored = read();
    Object.assign(control.dataset, { draft: this.#key, name });
    control.addEventListener("input", () => {
      const draft = drafts.get(this.#key) ?? { values: new Map(), revision: this.#revision };
      if (read() === stored) draft.values.delete(name);
      else draft.values.set(name, read());
      if (draft.values.size > 0) drafts.set(this.#key, draft);
      else this.drop();
    });
    restore(control);
    return control;
  }

  /**
   * @param {string} name
   * @returns {string | undefined} Missing unless it was changed.
   */
  get(name) {
    return drafts.get(this.#key)?.values.get(name);
  }

  /** @returns {boolean} */
  get isDirty() {
    return drafts.has(this.#key);
  }

  /** @returns {boolean} Whether someone else has changed the same thing since the typing began. */
  get isOutdated() {
    return (drafts.get(this.#key)?.revision ?? this.#revision) !== this.#revision;
  }

  /** @returns {void} */
  drop() {
    drafts.delete(this.#key);
  }
}

/**
 * @param {Control} control
 * @returns {void}
 */
export function restore(control) {
  const value = drafts.get(control.dataset.draft ?? "")?.values.get(control.dataset.name ?? "");
  if (value === undefined) return;
  if (isCheckbox(control)) control.checked = value === "on";
  else control.value = value;
}
