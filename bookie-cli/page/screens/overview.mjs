// What the memory is joined to: agents, teams, a model for meaning and other machines.
/** @import { HostState, Overview } from "../../page-types.d.ts" */
/** @import { Child } from "../dom.mjs" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { badge, fact, intro, notice, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";

/**
 * @param {string} heading
 * @param {...(Child | Child[])} content
 * @returns {HTMLElement}
 */
function card(heading, ...content) {
  return h("section", { class: "card stack tight", "aria-label": heading }, h("h2", {}, heading), ...content);
}

/**
 * @param {string} text
 * @param {string} command
 * @returns {HTMLElement}
 */
function howTo(text, command) {
  return h("p", { class: "muted" }, `${text} `, h("code", {}, command));
}

/**
 * @param {HostState} state
 * @returns {Child[]}
 */
function hostOf({ name, setUp, lastHook, problem, warning }) {
  const ran = setUp && h("span", { class: "muted" }, lastHook ? t.lastRan(when(lastHook.at)) : t.notRunYet);
  const troubles = [problem, lastHook?.failure, warning].map((text) => text && notice("warn", text));
  return [
    h("p", { class: "labels" }, h("strong", {}, name), setUp ? badge(t.setUp, "accent") : badge(t.notSetUp), ran),
    ...troubles,
  ];
}

/**
 * @param {Overview["sync"]} sync
 * @returns {Child[]}
 */
function syncOf(sync) {
  if (!sync) return [howTo(t.notSynced, "bookie sync --remote URL")];
  const facts = [
    fact(t.syncedWith, sync.remote ?? sync.folder),
    fact(t.name, sync.name),
    fact(t.lastSync, sync.lastSyncAt ? when(sync.lastSyncAt) : "–"),
  ];
  const failure = sync.lastFailure && notice("warn", `${when(sync.lastFailure.at)} · ${sync.lastFailure.message}`);
  return [h("dl", { class: "facts plain" }, facts), failure, howTo(t.syncNow, "bookie sync")];
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function overview({ memory }) {
  const { hosts, teams, meaning, sync } = await ask(memory, "overview", {});
  const present = hosts.filter(({ installed, setUp }) => installed || setUp);
  const attached = teams.attached.flatMap(({ root, records, problem }) => [
    h("p", { class: "labels" }, h("code", {}, root), badge(t.notes(records))),
    problem && notice("warn", problem),
  ]);
  const unattached = teams.unattached.map((root) =>
    h("p", { class: "labels" }, h("code", {}, root), badge(t.notAttached)),
  );
  return h(
    "div",
    { class: "stack" },
    intro(t.tabs.overview, t.overviewHint),
    card(t.hosts, present.flatMap(hostOf), howTo(present.length > 0 ? t.toSetUp : t.noHosts, "bookie setup")),
    card(t.teams, attached, unattached, howTo(t.toAttach, "bookie attach ROOT")),
    card(
      t.meaning,
      meaning.state === "off" ? howTo(t.meaningOff, "bookie meaning on") : h("p", {}, h("code", {}, meaning.model)),
      meaning.state === "on" && h("p", {}, t.meaningOn(meaning.embedded, meaning.waiting)),
      meaning.problem && notice("warn", meaning.problem),
    ),
    card(t.sync, syncOf(sync)),
  );
}
