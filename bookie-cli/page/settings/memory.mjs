// How a memory keeps itself.
/** @import { Settings } from "./index.mjs" */
import { ask } from "../api.mjs";
import { field, select, toggle } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { cannotDream, dreamStatus } from "../screens/dream.mjs";

const DELAYS = [0, 15, 60, 360];
const SWITCHES = /** @type {const} */ (["enabled", "daily", "autoDream", "promoteRoot"]);

/**
 * @param {Settings} settings
 * @returns {Promise<HTMLElement>}
 */
export async function memory(settings) {
  /** @type {[string, string][]} */
  const scopes = [
    ["all", t.allFolders],
    ["own", t.thisFolder],
  ];
  const scope = select(scopes, "all");
  const status = h("div", { class: "stack tight" });
  const set = async (
    /** @type {typeof SWITCHES[number] | "dreamIdleMinutes"} */ name,
    /** @type {boolean | number} */ value,
  ) => {
    const path = ["memory", name];
    await settings.save(async () => {
      await settings.edit([{ op: "set", path, value }], scope.value === "own");
      // This folder has a value of its own, which would hide the change.
      if (settings.isOfMemory && settings.config.memory[name] !== value)
        await settings.edit([{ op: "remove", path }], true);
    });
    await update();
  };
  const switches = SWITCHES.map((name) => {
    const change = (/** @type {{ target: HTMLInputElement }} */ { target }) => set(name, target.checked);
    return toggle(t.switches[name], { change }, t.switchHints[name]);
  });
  const minutes = [...new Set([...DELAYS, settings.config.memory.dreamIdleMinutes])].sort((a, b) => a - b);
  const delay = select(
    minutes.map((count) => [String(count), t.delay(count)]),
    undefined,
    {
      change: () => set("dreamIdleMinutes", Number(delay.value)),
    },
  );
  const update = async () => {
    const now = settings.config.memory;
    const dreams = now.enabled && now.autoDream;
    const isUsable = { enabled: true, daily: now.enabled, autoDream: now.enabled, promoteRoot: dreams };
    for (const [index, name] of SWITCHES.entries()) {
      Object.assign(switches[index].control ?? {}, { checked: now[name], disabled: !isUsable[name] });
    }
    Object.assign(delay, { value: String(now.dreamIdleMinutes), disabled: !dreams });
    const { dream, noDreamReason } = await ask(settings.memory, "status", {});
    const problem = dreams && noDreamReason && cannotDream(noDreamReason);
    fill(status, settings.isOfMemory && dreamStatus(dream, noDreamReason), problem);
  };
  await update();
  return h(
    "div",
    { class: "stack" },
    switches,
    h("div", { class: "pair" }, field(t.dreamDelay, delay), settings.isOfMemory && field(t.applyTo, scope)),
    status,
  );
}
