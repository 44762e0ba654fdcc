// The notes by day, or by rank while there is a query.
/** @import { Entry, SearchRequest, SearchResult, Standing } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { badge, empty, notice, select, when } from "../controls.mjs";
import { h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { go, href, place } from "../route.mjs";
import { isMemory } from "../shelf.mjs";
import { classBadge, hitRow, moreButton, row } from "./rows.mjs";

const PAGE = 40;
/** @type {Record<string, Standing[]>} */
const STANDINGS = { current: ["current"], corrected: ["corrected", "superseded"], forgotten: ["forgotten"] };

/** @typedef {{ count: number, rows: HTMLElement[], hasMore: boolean, notices: (HTMLElement | false)[] }} Listing */

/**
 * @param {SearchResult} found
 * @returns {HTMLElement | false}
 */
function brokenFiles({ rejectedConcepts, diagnostics }) {
  const lines = diagnostics.slice(0, 3).map(({ file, range, message }) => {
    return h("p", {}, h("code", {}, range ? `${file}:${range.start.line}` : file), ` ${message}`);
  });
  return rejectedConcepts > 0 && notice("warn", h("strong", {}, t.brokenFiles(rejectedConcepts)), lines);
}

/**
 * @param {Route} route
 * @param {string} query
 * @returns {Promise<Listing>}
 */
async function searched({ memory, session, scope, standing = "current" }, query) {
  /** @type {SearchRequest} */
  const search = {
    ...(query ? { query, partial: true } : { mode: "recent" }),
    limit: PAGE,
    maxExcerptBytes: 400,
    standings: STANDINGS[standing],
    filters: { sessionId: session },
  };
  const where = scope === "everywhere" ? { everywhere: true } : { scope };
  const offsets = Array.from({ length: place().pages }, (_, page) => page * PAGE);
  const pages = await Promise.all(
    offsets.map((offset) => ask(memory, "search", { search: { ...search, offset }, ...where })),
  );
  // A note saved between two pages moves the others down a place.
  const hits = new Map(
    pages.flatMap((page) => page.results).map((hit) => [`${hit.folder}${hit.scope}${hit.source.path}`, hit]),
  );
  let day = "";
  const rows = [...hits.values()].flatMap((hit) => {
    const [before, element] = [day, hitRow(memory, hit, Boolean(query))];
    day = when(hit.at, { dateStyle: "full" });
    return query || day === before ? [element] : [h("h2", {}, day), element];
  });
  const last = pages[pages.length - 1];
  const notices = [brokenFiles(last), ...(last.warnings ?? []).map((text) => notice("warn", text))];
  return { count: last.matchedCount, rows, hasMore: last.resultsTruncated, notices };
}

/**
 * @param {Route} route
 * @param {string} query
 * @returns {Promise<Listing>}
 */
async function privateNotes({ memory }, query) {
  const { passages } = await ask(memory, "privateNotes", {});
  const found = passages.filter(({ text }) => text.toLowerCase().includes(query.trim().toLowerCase()));
  const rows = found.slice(0, PAGE * place().pages).map(({ id, kind, text, date }) => {
    const [title, ...rest] = text.split("\n");
    const labels = [kind === "global-note" && badge(t.scopes.global), classBadge("private")];
    return row(href({ memory, screen: "note", id }), title, h("time", {}, date), rest.join(" "), labels);
  });
  return { count: found.length, rows, hasMore: found.length > rows.length, notices: [] };
}

/**
 * @param {Route} route
 * @param {Entry} entry
 * @returns {Promise<HTMLElement>}
 */
export async function timeline(route, entry) {
  const { memory, session, scope, standing = "current" } = route;
  const query = route.query?.trim() ? route.query : "";
  const { count, rows, hasMore, notices } = await (standing === "private" ? privateNotes : searched)(route, query);
  const sessions = session ? (await ask(memory, "sessions", {})).sessions : [];
  const title = sessions.find(({ sessionId }) => sessionId === session)?.title;
  const filters = [...Object.keys(STANDINGS), ...(isMemory(entry) ? ["private"] : [])].map((name) =>
    h(
      "a",
      { href: href({ ...route, standing: name }), "aria-current": name === standing && "true" },
      t.standings[name],
    ),
  );
  /** @type {HTMLSelectElement} */
  const sources = select(Object.entries(t.sources), scope ?? "", {
    "aria-label": t.whoseNotes,
    change: () => go({ ...route, scope: sources.value }),
  });
  const isFiltered = query || session || scope || standing !== "current";
  return h(
    "div",
    {},
    h("h1", { class: title ? "line" : "unseen", title }, title ?? t.tabs.timeline),
    h(
      "div",
      { class: "toolbar" },
      h("span", { role: "status" }, query ? t.matches(count) : t.notes(count)),
      isMemory(entry) && h("a", { href: href({ memory, screen: "subject", query }) }, t.forgetSubject),
      isMemory(entry) && entry.kind !== "key" && standing !== "private" && sources,
      h("nav", { class: "segments", "aria-label": t.show }, filters),
    ),
    h("div", { class: "stack tight" }, entry.kind === "orphan" && notice("warn", t.folderGone(entry.place)), notices),
    count === 0 && (isFiltered ? empty(t.noMatches, query ? t.noMatchesHint : "") : empty(t.noNotes, t.noNotesHint)),
    h("div", { class: "rows" }, rows),
    moreButton(hasMore),
  );
}
