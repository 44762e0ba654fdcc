// A provider's model cards.
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { attempt, button, confirm, form, toggle } from "../controls.mjs";
import { fill, h, icon } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { configureModel } from "./model-dialog.mjs";
import { freeId, modelsOf, refuseTwin, rolesMoved, selection, unselection } from "./selection.mjs";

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
    fill(problem);
  };
  const change = async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const isWanted = target.checked;
    const moved = !isWanted && rolesMoved(settings.config, [id]);
    if (!moved || (await confirm(t.unselectTitle, moved, t.unselect))) {
      await settings.save(() =>
        settings.edit(isWanted ? [selection(settings.config, id)] : unselection(settings.config, id)),
      );
    }
    target.checked = isSelected();
  };
  const test = async () => {
    const waiting = h("span", {}, "…");
    fill(verdict, waiting);
    // A key that was typed just now is being saved.
    await settings.idle();
    const failure = h("div");
    const hasPassed = await attempt(failure, async () => {
      if (settings.config.providers[model().provider].credentialStatus === "missing") throw new Error(t.keyIsMissing);
      const result = await ask(settings.memory, "testModel", { model: id });
      if (result.problem) throw new Error(result.problem);
    });
    // Its inputs have changed meanwhile.
    if (!waiting.isConnected) return;
    fill(problem, [...failure.childNodes]);
    const label = hasPassed ? t.testPassed : t.testFailed;
    const mark = { class: hasPassed ? "passed" : "failed", role: "img", "aria-label": label, title: label };
    fill(verdict, h("span", mark, icon(hasPassed ? "check" : "close")));
  };
  const changed = () => (model() ? update() : element.remove());
  const element = h(
    "li",
    { class: "model" },
    names,
    verdict,
    toggle(t.selected, { checked: isSelected(), change }),
    button(t.test, test),
    button(t.configure, () => configureModel(settings, id, changed)),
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
  const problem = h("div", { class: "test-problem" });
  const list = h(
    "ul",
    { class: "models" },
    modelsOf(settings.config, provider).map((id) => card(settings, id, problem)),
  );
  const name = h("input", { required: true, placeholder: t.modelId, "aria-label": t.modelId, spellcheck: "false" });
  const add = async () => {
    await settings.idle();
    refuseTwin(settings.config, provider, name.value.trim());
    await settings.save(async () => {
      const id = freeId(name.value.trim(), settings.config.providerModels);
      const value = { provider, id: name.value.trim() };
      await settings.edit([{ op: "set", path: ["provider_models", id], value }, selection(settings.config, id)]);
      list.append(card(settings, id, problem));
      name.value = "";
    });
  };
  const adder = form({}, add, h("div", { class: "actions" }, name, h("button", {}, t.addModel)));
  return h("div", { class: "stack tight" }, h("h4", {}, t.models), problem, list, adder);
}
