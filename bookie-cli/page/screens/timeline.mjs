// The notes by day, or by rank while there is a query.
/** @import { Hit, RecordInfo, SearchRequest, SearchResult, Standing } from "../../page-types.d.ts" */
/** @import { Route } from "../route.mjs" */
import { ask } from "../api.mjs";
import { attempt, badge, button, empty, notice, when } from "../controls.mjs";
import { fill, h } from "../dom.mjs";
import { t } from "../labels/index.mjs";
import { href } from "../route.mjs";

const PAGE = 40;
/** @type {Record<string, Standing[]>} */
const STANDINGS = { current: ["current"], corrected: ["corrected", "superseded"], forgotten: ["forgotten"] };

/**
 * @param {RecordInfo} info
 * @returns {(HTMLElement | false)[]}
 */
export function labelsOf({ type, status, expired, doubt, pinned, sensitivity, tags }) {
  const level = sensitivity.value ?? "internal";
  return [
    type !== "Activity" && badge(t.types[type]),
    status === "deprecated" && badge(t.deprecated, "warn"),
    expired === true && badge(t.expired, "warn"),
    typeof doubt === "string" && badge(doubt, "warn"),
    pinned && badge(t.pinned, "accent"),
    level !== "internal" && badge(t.classes[level] ?? level, "warn"),
    ...tags.map((tag) => h("span", { class: "tag" }, `#${tag}`)),
  ];
}

/**
 * The excerpt as one line, without what the title says already or the marks that only a renderer needs.
 * @param {Hit} hit
 * @returns {string}
 */
function glimpse({ title, excerpt }) {
  const text = excerpt
    .replace(/^ *(```|~~~).*$|^#+ |^[-|: ]+$|\*\*|`/gm, "")
    .replace(/^\s*[-*] /gm, " · ")
    .replace(/\s+/g, " ")
    .trim();
  return (text.startsWith(title) ? text.slice(title.length) : text).replace(/^[ ·]+/, "");
}

/**
 * @param {Route} route
 * @param {Hit} hit
 * @param {boolean} isRanked
 * @returns {HTMLElement}
 */
function row({ memory }, hit, isRanked) {
  const time = when(hit.at, isRanked ? { dateStyle: "medium" } : { timeStyle: "short" });
  const labels = labelsOf(hit).filter(Boolean);
  return h(
    "a",
    { class: "row", href: href({ memory, screen: "note", id: hit.source.path }) },
    h(
      "div",
      { class: "heading" },
      h("strong", { class: "line", title: hit.title }, hit.title),
      h("time", { datetime: hit.at }, time),
    ),
    glimpse(hit) && h("p", {}, glimpse(hit)),
    labels.length > 0 && h("div", { class: "labels" }, labels),
  );
}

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
 * @returns {Promise<HTMLElement>}
 */
export async function timeline(route) {
  const { memory, session, standing = "current" } = route;
  const query = route.query?.trim() ? route.query : "";
  /** @type {SearchRequest} */
  const request = {
    ...(query ? { query, partial: true } : { mode: "recent" }),
    limit: PAGE,
    maxExcerptBytes: 400,
    standings: STANDINGS[standing],
    filters: { sessionId: session },
  };
  const [list, footer, problem] = [h("div", { class: "rows" }), h("div", { class: "actions centre" }), h("div")];
  const seen = new Set();
  let [offset, day] = [0, ""];

  const addPage = async () => {
    const found = await ask(memory, "search", { ...request, offset });
    offset += found.results.length;
    // A note saved meanwhile moves the others down a place.
    const rows = found.results
      .filter((hit) => !seen.has(hit.source.path))
      .map((hit) => {
        seen.add(hit.source.path);
        const heading = when(hit.at, { dateStyle: "full" });
        if (!query && heading !== day) list.append(h("h2", {}, heading));
        day = heading;
        return list.appendChild(row(route, hit, Boolean(query)));
      });
    const more = () => attempt(problem, async () => (await addPage()).rows[0]?.focus());
    fill(footer, found.resultsTruncated && button(t.showMore, more));
    return { found, rows };
  };
  const { found } = await addPage();

  const sessions = session ? (await ask(memory, "sessions", {})).sessions : [];
  const title = sessions.find(({ sessionId }) => sessionId === session)?.title;
  const filters = Object.keys(STANDINGS).map((name) => {
    return h(
      "a",
      { href: href({ ...route, standing: name }), "aria-current": name === standing && "true" },
      t.standings[name],
    );
  });
  const isFiltered = query || session || standing !== "current";
  return h(
    "div",
    {},
    title && h("h1", { class: "line", title }, title),
    h(
      "div",
      { class: "toolbar" },
      h("span", { role: "status" }, query ? t.matches(found.matchedCount) : t.notes(found.matchedCount)),
      h("nav", { class: "segments", "aria-label": t.show }, filters),
    ),
    brokenFiles(found),
    found.matchedCount === 0 &&
      (isFiltered ? empty(t.noMatches, query ? t.noMatchesHint : "") : empty(t.noNotes, t.noNotesHint)),
    list,
    footer,
    problem,
  );
}
