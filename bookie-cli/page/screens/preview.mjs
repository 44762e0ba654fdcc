// What one model would be given, to the byte.
/** @import { Destination, Entry, Preview } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { field, form, intro, notice, select, when } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";
import { modelName } from "../settings/roles.mjs";
import { redraw } from "../stage.mjs";

/** Neither can be the id of a configured model. */
const [ANY, TYPED] = [" any", " typed"];

/**
 * @param {string} heading
 * @param {string} text
 * @returns {HTMLElement}
 */
function verbatim(heading, text) {
  const size = h("span", { class: "muted" }, t.bytes(new Blob([text]).size));
  const body = text ? h("pre", {}, text) : h("p", { class: "muted" }, t.nothing);
  return h("section", { class: "verbatim", "aria-label": heading }, h("header", {}, h("h2", {}, heading), size), body);
}

/**
 * @param {string} memory
 * @param {Preview} preview
 * @returns {(HTMLElement | false | null)[]}
 */
function describe(memory, { isOff, consent, brief, search }) {
  if (isOff) return [notice("warn", t.obstacles.memoryOff)];
  /** @type {{ uid: string, title: string, at: string }[]} */
  const hits = search && !search.isError ? JSON.parse(search.text).results : [];
  const rows = hits.map(({ uid, title, at }) => {
    const heading = [
      h("strong", { class: "line", title }, title),
      h("time", { datetime: at }, when(at, { dateStyle: "medium" })),
    ];
    return h(
      "a",
      { class: "row", href: href({ memory, screen: "note", id: uid }) },
      h("div", { class: "heading" }, heading),
    );
  });
  return [
    consent.status === "allowed"
      ? notice("info", consent.classes.includes("local") ? t.seesLocal : t.seesInternal)
      : notice("warn", consent.status === "declined" ? t.consentWithdrawn : t.notAllowed),
    verbatim(t.standingBrief, brief.standing),
    verbatim(t.recalled, brief.recalled),
    rows.length > 0 && h("section", { class: "rows" }, h("h2", {}, t.hits), rows),
    search && verbatim(t.searchResult, search.text),
  ];
}

/**
 * @param {Route} route
 * @param {Entry} _entry
 * @param {{ values?: Record<string, string>, isShown?: boolean }} visit Once shown, the result follows the memory until an input changes.
 * @returns {Promise<HTMLElement>}
 */
export async function preview({ memory }, _entry, visit) {
  const config = await ask(memory, "config", {});
  /** @type {[string, string][]} */
  const models = Object.keys(config.providerModels).map((id) => [id, modelName(config, id)]);
  models.push([ANY, t.anyOtherModel], [TYPED, t.modelByAddress]);
  visit.values ??= { provider: "", id: "", api: "", baseUrl: "", prompt: "" };
  const { values } = visit;
  if (!models.some(([id]) => id === values.model)) values.model = models[0][0];

  const { provider, id, api, baseUrl, model, prompt } = values;
  /** @type {Destination} */
  const destination =
    model === TYPED
      ? { provider: provider.trim(), model: id.trim(), api: api.trim(), baseUrl: baseUrl.trim() }
      : (config.destinations[model] ?? { opaque: "any other model" });
  const show = async () => describe(memory, await ask(memory, "preview", { destination, prompt }));
  const shown = visit.isShown && (await show().catch((error) => [notice("danger", error.message)]));
  const result = h("div", { class: "stack" }, visit.isShown && shown);

  /** @type {(name: string, label: string, control: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement) => HTMLElement} */
  const bound = (name, label, control) => {
    control.value = values[name];
    control.addEventListener("input", () => {
      [values[name], visit.isShown] = [control.value, false];
      typed.hidden = typed.disabled = values.model !== TYPED;
      fill(result);
    });
    return field(label, control);
  };
  const labels = { provider: t.provider, id: t.modelId, api: t.api, baseUrl: t.baseUrl };
  const inputs = Object.entries(labels).map(([name, label]) => bound(name, label, h("input", { required: true })));
  const typed = h(
    "fieldset",
    { class: "pair", hidden: values.model !== TYPED, disabled: values.model !== TYPED },
    inputs,
  );
  const submit = () => {
    visit.isShown = true;
    return redraw();
  };
  return h(
    "div",
    { class: "stack" },
    intro(t.previewTitle, t.previewHint),
    form(
      { class: "stack" },
      submit,
      bound("model", t.model, select(models, undefined)),
      typed,
      bound("prompt", t.prompt, h("textarea", { rows: 2, placeholder: t.promptHint })),
      h("div", { class: "actions" }, h("button", { class: "solid" }, t.showIt)),
    ),
    result,
  );
}
