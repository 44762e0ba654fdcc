// Which host was shown which notes and why, and what it saved.
/** @import { ActivityEvent } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { badge, empty, intro, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";
import { row } from "./rows.mjs";

/**
 * @param {string} memory
 * @param {ActivityEvent} event
 * @param {number} number
 * @returns {HTMLElement}
 */
function eventOf(memory, { at, kind, notes, retired }, number) {
  const items = notes.map(({ uid, title }) => {
    const link = h("a", { href: href({ memory, screen: "note", id: uid }) }, title || t.privateNote);
    return h("li", {}, link, retired.includes(uid) && badge(t.retired, "warn"));
  });
  const heading = h(
    "div",
    { class: "heading" },
    h("h2", {}, t.uses[kind] ?? kind),
    h("time", { datetime: at }, when(at)),
  );
  return h("li", { class: "card stack tight", "data-key": number }, heading, h("ul", { class: "links" }, items));
}

/**
 * @param {Route} route
 * @returns {Promise<HTMLElement>}
 */
export async function activity({ memory, id }) {
  const { conversations } = await ask(memory, "activity", { sessionId: id });
  if (conversations.length === 0) return empty(t.noActivity, t.activityHint, "h1");
  if (id) {
    const [{ title, host, shown, saved, events }] = conversations;
    const list = h(
      "ol",
      { class: "stack tight" },
      events.map((event, number) => eventOf(memory, event, number)),
    );
    return h(
      "div",
      { class: "stack" },
      intro(title ?? t.conversationIn(host), `${host} · ${t.tally(shown, saved)}`),
      list,
    );
  }
  const rows = conversations.map(({ sessionId, title, host, at, shown, saved }) => {
    const [target, time] = [href({ memory, screen: "activity", id: sessionId }), h("time", { datetime: at }, when(at))];
    const labels = [badge(host), sessionId.startsWith("mcp-") && badge(t.toolCalls)];
    return row(target, title ?? t.conversationIn(host), time, t.tally(shown, saved), labels);
  });
  return h("div", { class: "stack" }, intro(t.tabs.activity, t.activityHint), h("div", { class: "rows" }, rows));
}
