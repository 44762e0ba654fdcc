// How a memory keeps itself: in all folders, or otherwise in this one.
/** @import { Edit } from "../../page-types.d.ts" */
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { badge, button, field, select, toggle } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { dreamStatus } from "../screens/dream.mjs";

const DELAYS = [0, 15, 60, 360];
const SWITCHES = /** @type {const} */ (["enabled", "daily", "autoDream", "promoteRoot"]);

/**
 * @param {Settings} settings
 * @returns {Promise<HTMLElement>}
 */
export async function memory(settings) {
  let stored = await ask(settings.memory, "settings", {});
  const scope = select(
    [
      ["home", t.allFolders],
      ["own", t.thisFolder],
    ],
    "home",
    { change: () => update() },
  );
  const status = h("div");
  const showStatus = async () =>
    fill(status, settings.isOfMemory && dreamStatus(await ask(settings.memory, "dream", {})));
  /** @type {(edit: Edit, thisMemory: boolean) => Promise<void>} */
  const save = async (edit, thisMemory) => {
    await settings.save(async () => {
      stored = await ask(settings.memory, "editSettings", { edits: [edit], thisMemory });
      await showStatus();
    });
    update();
  };
  /** @type {(name: string, value: boolean | number) => Promise<void>} */
  const set = (name, value) => save({ op: "set", path: ["memory", name], value }, scope.value === "own");
  const switches = SWITCHES.map((name) => {
    const change = (/** @type {{ target: HTMLInputElement }} */ { target }) => set(name, target.checked);
    return toggle(t.switches[name], { change }, t.switchHints[name]);
  });
  const minutes = [...new Set([...DELAYS, stored.home.dreamIdleMinutes, stored.own.dreamIdleMinutes])].sort(
    (a, b) => a - b,
  );
  /** @type {HTMLSelectElement} */
  const delay = select(
    minutes.map((count) => [String(count), t.delay(count)]),
    undefined,
    {
      change: () => set("dreamIdleMinutes", Number(delay.value)),
    },
  );
  const rows = [...SWITCHES, "dreamIdleMinutes"].map((name, index) => {
    const clear = button(t.clearOverride, () => save({ op: "remove", path: ["memory", name] }, true), {
      class: "quiet",
    });
    const override = h("div", { class: "actions" }, badge(t.overridden, "warn"), clear);
    const label = t.switches[name] ?? t.dreamDelay;
    const attributes = { class: "setting", role: "group", "aria-label": t.settingOf(label) };
    return { name, override, element: h("div", attributes, switches[index] ?? field(label, delay), override) };
  });
  const update = () => {
    const now = scope.value === "own" ? stored.own : stored.home;
    const dreams = now.enabled && now.autoDream;
    const isUsable = { enabled: true, daily: now.enabled, autoDream: now.enabled, promoteRoot: now.enabled };
    for (const [index, name] of SWITCHES.entries()) {
      Object.assign(switches[index].firstChild ?? {}, { checked: now[name], disabled: !isUsable[name] });
    }
    Object.assign(delay, { value: String(now.dreamIdleMinutes), disabled: !dreams });
    for (const { name, override } of rows) override.hidden = !settings.isOfMemory || !stored.overridden.includes(name);
  };
  update();
  await showStatus();
  return h(
    "div",
    { class: "stack" },
    settings.isOfMemory && field(t.applyTo, scope),
    rows.map((row) => row.element),
    status,
  );
}
