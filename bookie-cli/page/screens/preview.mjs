// What one model would be given, to the byte.
/** @import { Destination, Preview } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { field, form, intro, notice, select, when } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";
import { modelName } from "../settings/roles.mjs";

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
function describe(memory, { consent, brief, search }) {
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
      : notice("warn", t.notAllowed),
    verbatim(t.standingBrief, brief.standing),
    verbatim(t.recalled, brief.recalled),
    rows.length > 0 && h("section", { class: "rows" }, h("h2", {}, t.hits), rows),
    search && verbatim(t.searchResult, search.text),
  ];
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function preview({ memory }) {
  const config = await ask(memory, "config", {});
  const inputs = [t.provider, t.modelId, t.api, t.baseUrl].map((label) => field(label, h("input", { required: true })));
  const typed = h("fieldset", { class: "pair", hidden: true, disabled: true }, inputs);
  const result = h("div", { class: "stack" });
  const change = () => {
    typed.hidden = typed.disabled = model.value !== TYPED;
    // What is shown was for another model.
    fill(result);
  };
  /** @type {[string, string][]} */
  const configured = Object.keys(config.providerModels).map((id) => [id, modelName(config, id)]);
  const model = select([...configured, [ANY, t.anyOtherModel], [TYPED, t.modelByAddress]], undefined, { change });
  const prompt = h("textarea", { rows: 2, placeholder: t.promptHint });

  /** @returns {Destination} */
  const destination = () => {
    const [provider, id, api, baseUrl] = [...typed.querySelectorAll("input")].map((input) => input.value.trim());
    if (model.value === TYPED) return { provider, model: id, api, baseUrl };
    return config.destinations[model.value] ?? { opaque: "any other model" };
  };
  const show = async () => {
    fill(result, describe(memory, await ask(memory, "preview", { destination: destination(), prompt: prompt.value })));
  };
  const controls = [field(t.model, model), typed, field(t.prompt, prompt)];
  return h(
    "div",
    { class: "stack" },
    intro(t.previewTitle, t.previewHint),
    form({ class: "stack" }, show, controls, h("div", { class: "actions" }, h("button", { class: "solid" }, t.showIt))),
    result,
  );
}
