// Providers, each with its models. A field is saved when it is left.
/** @import { Edit, ProviderForm } from "../../page-types.d.ts" */
/** @import { Attributes } from "../dom.mjs" */
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { button, confirm, field, select } from "../controls.mjs";
import { fill, h, icon } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { modelCards } from "./models.mjs";
import { modelsOf, removalOf, rolesMoved } from "./selection.mjs";

/**
 * @param {Settings} settings
 * @param {string | undefined} id Missing until a new provider has a name and an address.
 * @returns {HTMLElement}
 */
function providerForm(settings, id) {
  const stored = () => (id ? settings.config.providers[id] : undefined);
  const problem = h("div");
  const storedSource = () =>
    stored()?.keyFrom ?? (stored()?.credentialSource === "env" && stored()?.apiKeyEnv ? "env" : "typed");
  /** @type {(changed: ProviderForm) => Promise<void>} */
  const save = async (changed) => {
    if (!id && !(name.value.trim() && url.value.trim())) return update();
    if (
      changed.apiKey &&
      stored()?.credentialSource === "direct" &&
      !(await confirm(t.replaceKey, t.replaceKeyText, t.replace))
    ) {
      key.value = "";
      return;
    }
    const isSaved = await settings.save(async () => {
      const credential = source.value === "env" ? { apiKeyEnv: variable.value } : { apiKey: key.value };
      const isNew = !id;
      const fields = isNew ? { name: name.value, baseUrl: url.value, ...credential } : { id, ...changed };
      const isAboutKey = ["apiKey", "apiKeyEnv"].some((field) => field in fields);
      const request = isAboutKey ? { ...fields, keySource: source.value } : fields;
      const saved = await ask(settings.memory, "saveProvider", request);
      [id, settings.config] = [saved.id, saved.config];
      if (key.value === request.apiKey) key.value = "";
      if (isNew) fill(models, modelCards(settings, id));
    }, problem);
    if (!isSaved && changed.keySource) source.value = storedSource();
    update();
  };
  /** @type {(name: keyof ProviderForm, attributes: Attributes) => HTMLInputElement} */
  const input = (name, attributes) =>
    h("input", { ...attributes, change: ({ target }) => save({ [name]: target.value }) });
  // A built-in provider is known by its name.
  const name = input("name", { value: stored()?.provider, readonly: stored()?.type === "builtin" });
  const url = input("baseUrl", { value: stored()?.baseUrl, inputmode: "url", spellcheck: "false" });
  const key = input("apiKey", { type: "password", autocomplete: "off" });
  const variable = input("apiKeyEnv", { value: stored()?.apiKeyEnv, spellcheck: "false" });
  /** @type {[string, string][]} */
  const sources = [
    ["typed", t.typedKey],
    ["env", t.environmentVariable],
    ["none", t.noKey],
  ];
  /** @type {HTMLSelectElement} */
  const source = select(sources, storedSource(), { change: () => save({ keySource: source.value }) });
  const [keyField, variableField] = [field(t.apiKey, key), field(t.variableName, variable)];
  const [heading, keyState] = [h("h3", { class: "line" }), h("small", { class: "muted" })];
  const models = h("div", {}, id && modelCards(settings, id));

  const update = () => {
    const provider = stored();
    keyField.hidden = source.value !== "typed";
    variableField.hidden = source.value !== "env";
    key.placeholder = provider?.credentialSource === "direct" ? t.keyIsStored : t.keyMayBeBlank;
    fill(heading, provider?.provider ?? t.newProvider);
    fill(keyState, provider?.credentialStatus === "missing" && t.keyIsMissing);
    for (const label of models.querySelectorAll(".provider-name")) fill(label, provider?.provider);
  };
  const remove = async () => {
    const text = `${t.removeProviderText} ${rolesMoved(settings.config, modelsOf(settings.config, id ?? ""))}`;
    if (id && !(await confirm(t.removeProvider, text, t.remove))) return;
    const isRemoved = await settings.save(async () => {
      if (!id) return;
      /** @type {Edit[]} */
      const edits = modelsOf(settings.config, id).flatMap((model) => removalOf(settings.config, model));
      await settings.edit([...edits, { op: "remove", path: ["providers", id] }]);
    });
    if (!isRemoved) return;
    /** @type {HTMLElement | null | undefined} */ (section.closest(".page")?.querySelector(".add"))?.focus();
    section.remove();
  };
  // A test and an error were about the old values.
  const clearResults = () => {
    for (const result of [problem, ...models.querySelectorAll(".verdict, .test-problem")]) fill(result);
  };
  const section = h(
    "section",
    { class: "card stack provider" },
    h("div", { class: "heading" }, heading, button(t.removeProvider, remove, { class: "quiet danger" })),
    h(
      "div",
      { class: "pair", input: clearResults },
      field(t.name, name),
      field(t.baseUrl, url),
      field(t.keySource, source),
      keyField,
      variableField,
    ),
    problem,
    keyState,
    models,
  );
  update();
  return section;
}

/**
 * @param {Settings} settings
 * @returns {Promise<HTMLElement>}
 */
export async function providers(settings) {
  const list = h(
    "div",
    { class: "stack" },
    Object.keys(settings.config.providers).map((id) => providerForm(settings, id)),
  );
  const add = () => list.appendChild(providerForm(settings, undefined)).querySelector("input")?.focus();
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "lead" }, t.providersHint),
    list,
    h("div", { class: "actions" }, button([icon("plus"), t.addProvider], add, { class: "add" })),
  );
}
