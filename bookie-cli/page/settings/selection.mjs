// Which models are selected, and what adding or removing one would do.
/** @import { Config, Edit } from "../../page-types.d.ts" */
import { t } from "../labels/index.mjs";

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
export function unselection({ availableModels }, model) {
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
export function freeId(wanted, taken) {
  const id = wanted.replace(/[^A-Za-z0-9_-]+/g, "_");
  return id in taken ? freeId(`${id}_2`, taken) : id;
}

/**
 * @param {Config} config
 * @param {string} model
 * @returns {Edit}
 */
export function selection({ availableModels }, model) {
  return { op: "set", path: ["available_models", freeId(model, availableModels)], value: { model } };
}

/**
 * @param {Config} config
 * @param {string[]} models
 * @returns {string} What becomes of their roles without them. Empty if they have none.
 */
export function rolesMoved({ roles, availableModels, providerModels }, models) {
  const isLeaving = (/** @type {string} */ id) => models.includes(availableModels[id].model);
  const moved = Object.keys(roles).filter((role) => isLeaving(roles[role]));
  const next = Object.keys(availableModels)
    .sort()
    .find((id) => !isLeaving(id));
  const heir = next && providerModels[availableModels[next].model];
  const names = moved.map((role) => t.roles[role]).join(", ");
  return names && (heir ? t.rolesGoTo(names, heir.displayName ?? heir.id) : t.rolesEnd(names));
}

/**
 * @param {Config} config
 * @param {string} provider
 * @param {string} name
 * @returns {void}
 */
export function refuseTwin(config, provider, name) {
  if (modelsOf(config, provider).some((id) => config.providerModels[id].id === name))
    throw new Error(t.modelTwice(name));
}
