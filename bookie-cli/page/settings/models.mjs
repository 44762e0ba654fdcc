// A provider's model cards.
/** @import { Config, Edit } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { attempt, button, form, toggle } from "../controls.mjs";
import { fill, h, icon } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { configureModel } from "./model-dialog.mjs";

/**
 * @param {Config} config
 * @param {string} provider
 * @returns {string[]}
 */
export function modelsOf({ providerModels }, provider) {
  return Object.keys(providerModels).filter((id) => providerModels[id].provider === provider);
}

/**
 * @param {Config} config
 * @param {string} model
 * @returns {Edit[]}
 */
function unselection({ availableModels }, model) {
  const ids = Object.keys(availableModels).filter((id) => availableModels[id].model === model);
  return ids.map((id) => ({ op: "remove", path: ["available_models", id] }));
}

/**
 * @param {Config} config
 * @param {string} model
 * @returns {Edit[]}
 */
export function removalOf(config, model) {
  return [...unselection(config, model), { op: "remove", path: ["provider_models", model] }];
}

/**
 * @param {string} wanted
 * @param {object} taken
 * @returns {string}
 */
function freeId(wanted, taken) {
  const id = wanted.replace(/[^A-Za-z0-9_-]+/g, "_");
  return id in taken ? freeId(`${id}_2`, taken) : id;
}

/**
 * @param {Settings} settings
 * @param {string} id
 * @param {HTMLElement} problem Above the list, so that no card changes its height.
 * @returns {HTMLElement}
 */
function card(settings, id, problem) {
  const model = () => settings.config.providerModels[id];
  const isSelected = () => unselection(settings.config, id).length > 0;
  const [names, verdict] = [h("div", { class: "names" }), h("span", { class: "verdict", role: "status" })];
  const update = () => {
    const { displayName, id: name, provider } = model();
    const owner = h("span", { class: "provider-name" }, settings.config.providers[provider].provider);
    fill(
      names,
      h("strong", { class: "line" }, displayName ?? name),
      h("small", { class: "line" }, `${name} · `, owner),
    );
    element.ariaLabel = displayName ?? name;
    fill(verdict);
  };
  const change = async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const isWanted = target.checked;
    await settings.save(() => {
      const path = ["available_models", freeId(id, settings.config.availableModels)];
      return settings.edit(isWanted ? [{ op: "set", path, value: { model: id } }] : unselection(settings.config, id));
    });
    target.checked = isSelected();
  };
  const test = async () => {
    fill(verdict, "…");
    // A key that was typed just now is being saved.
    await settings.idle();
    const hasPassed = await attempt(problem, async () => {
      const result = await ask(settings.memory, "testModel", { model: id });
      if (result.problem) throw new Error(result.problem);
    });
    const label = hasPassed ? t.testPassed : t.testFailed;
    const mark = { class: hasPassed ? "passed" : "failed", role: "img", "aria-label": label, title: label };
    fill(verdict, h("span", mark, icon(hasPassed ? "check" : "close")));
  };
  const changed = () => (model() ? update() : element.remove());
  const element = h(
    "li",
    { class: "model" },
    toggle(t.selected, { checked: isSelected(), change }),
    names,
    verdict,
    button(t.test, test),
    button(t.configure, () => configureModel(settings, id, removalOf, changed)),
  );
  update();
  return element;
}

/**
 * @param {Settings} settings
 * @param {string} provider
 * @returns {HTMLElement}
 */
export function modelCards(settings, provider) {
  const problem = h("div");
  const list = h(
    "ul",
    { class: "models" },
    modelsOf(settings.config, provider).map((id) => card(settings, id, problem)),
  );
  const name = h("input", { required: true, placeholder: t.modelId, "aria-label": t.modelId, spellcheck: "false" });
  const add = () =>
    settings.save(async () => {
      const id = freeId(name.value.trim(), settings.config.providerModels);
      await settings.edit([{ op: "set", path: ["provider_models", id], value: { provider, id: name.value.trim() } }]);
      list.append(card(settings, id, problem));
      name.value = "";
    });
  const adder = form({}, add, h("div", { class: "actions" }, name, h("button", {}, t.addModel)));
  return h("div", { class: "stack tight" }, h("h4", {}, t.models), problem, list, adder);
}
