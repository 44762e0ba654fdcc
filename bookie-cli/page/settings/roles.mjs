// Which of the selected models has which role.
/** @import { Config } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { empty, field, select } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";

/**
 * @param {Config} config
 * @param {string} model An id of `providerModels`.
 * @param {string | null} [alias]
 * @returns {string}
 */
export function modelName({ providerModels, providers }, model, alias) {
  const { displayName, id, provider } = providerModels[model];
  return [alias ?? displayName, id, providers[provider].provider].filter(Boolean).join(" · ");
}

/**
 * @param {Settings} settings
 * @returns {Promise<HTMLElement>}
 */
export async function roles(settings) {
  const { config } = settings;
  /** @type {[string, string][]} */
  const options = Object.entries(config.availableModels).map(([id, it]) => [
    id,
    modelName(config, it.model, it.displayName),
  ]);
  if (options.length === 0) return empty(t.noModels, t.noModelsHint);
  const fields = ["primary", "standard", "auxiliary"].map((role) => {
    const change = async () => {
      await settings.save(() =>
        settings.edit([{ op: "set", path: ["model_profile", "roles", role], value: menu.value }]),
      );
      menu.value = settings.config.roles[role];
    };
    const menu = select(options, config.roles[role], { change });
    return h("div", {}, field(t.roles[role], menu), h("small", { class: "muted" }, t.roleHints[role]));
  });
  return h("div", { class: "stack" }, h("p", { class: "lead" }, t.rolesHint), fields);
}
