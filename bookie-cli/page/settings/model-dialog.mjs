// One model's fields. What it saves is exactly what it shows.
/** @import { Config, Edit } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { attempt, button, field, form, modal, toggle } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";

const NUMBERS = /** @type {const} */ ([
  ["contextWindow", 200000],
  ["maxTokens", 64000],
]);
const FLAGS = /** @type {const} */ ([
  ["reasoning", true],
  ["supportsDeveloperRole", false],
  ["supportsImageInput", false],
]);

/**
 * @param {Settings} settings
 * @param {string} id
 * @param {(config: Config, model: string) => Edit[]} removalOf
 * @param {() => void} changed
 * @returns {void}
 */
export function configureModel(settings, id, removalOf, changed) {
  const model = settings.config.providerModels[id];
  const isCustom = settings.config.providers[model.provider].type === "custom";
  const numbers = NUMBERS.map(([name, usual]) =>
    field(t.modelFields[name], h("input", { name, type: "number", min: 1, value: model[name] ?? usual })),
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
  const remove = button(t.removeModel, () => attempt(problem, () => apply(removalOf(settings.config, id))), {
    class: "quiet danger",
  });
  const fields = form(
    { class: "stack" },
    () => apply([...fields.querySelectorAll("input")].map(editOf)),
    h(
      "div",
      { class: "pair" },
      field(t.name, h("input", { name: "displayName", value: model.displayName, autofocus: true })),
      field(t.modelId, h("input", { name: "id", value: model.id, required: true, spellcheck: "false" })),
      isCustom && numbers,
    ),
    isCustom && h("div", { class: "stack tight" }, flags),
    h(
      "div",
      { class: "actions end" },
      remove,
      button(t.cancel, () => dialog.close()),
      h("button", { class: "solid" }, t.save),
    ),
    problem,
  );
  const dialog = modal(t.configureModel, { class: "small" }, fields);
}
