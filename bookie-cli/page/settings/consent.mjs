// Which models may see the memories of this home.
/** @import { AllowRequest } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { button, confirm, field, notice, select, toggle } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { modelName } from "./roles.mjs";

/** @type {Record<string, AllowRequest[]>} Taking the local mark away allows nothing by itself. */
const LEVELS = { none: [{ revoke: true }], internal: [{}, { local: false }], local: [{ local: true }] };

/**
 * @param {Settings} settings
 * @param {() => unknown} [done]
 * @returns {HTMLElement}
 */
export function withdrawal(settings, done) {
  const withdraw = async () => {
    const text = h("div", { class: "stack tight" }, h("p", {}, t.withdrawText), h("p", {}, t.withdrawLimits));
    if (!(await confirm(t.withdrawAll, text, t.withdraw))) return;
    await settings.save(async () => {
      const consent = await ask(settings.memory, "allow", { revoke: true });
      settings.config = { ...settings.config, consent };
    });
    done?.();
  };
  return button(t.withdrawAll, withdraw, { class: "danger" });
}

/**
 * @param {Settings} settings
 * @returns {Promise<HTMLElement>}
 */
export async function consent(settings) {
  const { memory } = settings;
  const { destinations, availableModels, roles } = settings.config;
  const summary = h("div", { class: "stack tight" });
  const allow = async (/** @type {AllowRequest[]} */ requests) => {
    await settings.save(async () => {
      for (const request of requests) settings.config.consent = await ask(memory, "allow", request);
      await readLevels();
    });
    update();
  };
  const switches = /** @type {const} */ (["anyModel", "headless"]).map((name) => {
    const change = (/** @type {{ target: HTMLInputElement }} */ { target }) => allow([{ [name]: target.checked }]);
    return { name, label: toggle(t[name], { change }, t[`${name}Hint`]) };
  });
  const menus = Object.entries(destinations).map(([id, destination]) => {
    /** @type {AllowRequest} By its role, so that this is not taken for the answer to an agent's first question. */
    const model = availableModels[roles.auxiliary ?? ""]?.model === id ? { role: "auxiliary" } : { destination };
    const change = () => allow(LEVELS[menu.value].map((request) => ({ ...request, ...model })));
    const menu = select(
      Object.keys(LEVELS).map((level) => [level, t.levels[level]]),
      undefined,
      { change },
    );
    return { destination, menu, level: "none", label: field(modelName(settings.config, id), menu) };
  });
  const readLevels = async () => {
    for (const it of menus)
      it.level = (await ask(memory, "consent", { destination: it.destination })).classes.at(-1) ?? "none";
  };
  const update = () => {
    const stored = settings.config.consent;
    for (const { name, label } of switches) Object.assign(label.control ?? {}, { checked: Boolean(stored[name]) });
    for (const { level, menu } of menus) {
      menu.value = level;
      // Every model is allowed then, so this choice would have no effect.
      menu.options[0].disabled = Boolean(stored.anyModel);
    }
    const named = h("p", { class: "muted" }, t.namedModels(stored.destinations?.length ?? 0));
    fill(summary, stored.declined ? notice("info", t.declined) : named);
  };
  await readLevels();
  update();
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "lead" }, t.consentHint),
    switches.map(({ label }) => label),
    menus.map(({ label }) => label),
    summary,
    h(
      "div",
      { class: "actions" },
      withdrawal(settings, () => allow([])),
    ),
  );
}
