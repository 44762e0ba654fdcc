// One model's fields. Only those that were changed are saved, since a stored limit is sent to the provider.
/** @import { Edit } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { attempt, button, confirm, field, form, modal, toggle } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { refuseTwin, removalOf, rolesMoved } from "./selection.mjs";

const NUMBERS = /** @type {const} */ (["contextWindow", "maxTokens"]);
const FLAGS = /** @type {const} */ ([
  ["reasoning", true],
  ["supportsDeveloperRole", false],
  ["supportsImageInput", false],
]);

/**
 * @param {Settings} settings
 * @param {string} id
 * @param {() => void} changed
 * @returns {void}
 */
export function configureModel(settings, id, changed) {
  const model = settings.config.providerModels[id];
  const isCustom = settings.config.providers[model.provider].type === "custom";
  const numbers = NUMBERS.map((name) =>
    field(
      t.modelFields[name],
      h("input", { name, type: "number", min: 1, value: model[name], placeholder: t.byDefault }),
    ),
  );
  const flags = FLAGS.map(([name, usual]) => toggle(t.modelFields[name], { name, checked: model[name] ?? usual }));
  const apply = async (/** @type {Edit[]} */ edits) => {
    await settings.edit(edits);
    dialog.close();
    changed();
  };
  /** @type {(input: HTMLInputElement) => Edit} */
  const editOf = ({ name, type, checked, value, valueAsNumber }) => {
    const path = ["provider_models", id, name];
    if (type === "checkbox") return { op: "set", path, value: checked };
    return value.trim()
      ? { op: "set", path, value: type === "number" ? valueAsNumber : value.trim() }
      : { op: "remove", path };
  };
  const problem = h("div");
  const removeAsked = async () => {
    const text = `${t.removeModelText} ${rolesMoved(settings.config, [id])}`;
    if (await confirm(t.removeModel, text, t.remove)) attempt(problem, () => apply(removalOf(settings.config, id)));
  };
  const remove = button(t.removeModel, removeAsked, { class: "quiet danger" });
  /** @type {(input: HTMLInputElement) => boolean} */
  const isEdited = (it) => (it.type === "checkbox" ? it.checked !== it.defaultChecked : it.value !== it.defaultValue);
  const cancel = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const hasTyping = [...fields.querySelectorAll("input")].some(isEdited);
    if (!hasTyping || (await confirm(t.discardTitle, t.discardText, t.discard))) dialog.close();
  };
  const save = async () => {
    const edited = [...fields.querySelectorAll("input")].filter(isEdited);
    for (const { name, value } of edited) if (name === "id") refuseTwin(settings.config, model.provider, value.trim());
    await apply(edited.map(editOf));
  };
  /** @type {HTMLFormElement} */
  const fields = form(
    { class: "stack" },
    save,
    h(
      "div",
      { class: "pair" },
      field(t.name, h("input", { name: "displayName", value: model.displayName, autofocus: true })),
      field(t.modelId, h("input", { name: "id", value: model.id, required: true, spellcheck: "false" })),
      isCustom && numbers,
    ),
    isCustom && h("div", { class: "stack tight" }, flags),
    h("div", { class: "actions end" }, remove, button(t.cancel, cancel), h("button", { class: "solid" }, t.save)),
    problem,
  );
  const dialog = modal(t.configureModel, { class: "small", cancel }, fields);
}
