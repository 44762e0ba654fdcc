import type { CallOptions } from "../call.js";
import type * as types from "../types.js";
import { attempt, throwIfMalformed } from "./failure.js";
import type { Root } from "./handles.js";
import { count } from "./options.js";
import { type Common, commonOf, type Signals, signalsOf, unreadable } from "./signals.js";

export interface SearchRequest {
  query: string;
  filters?: types.Filters;
}

export interface RecallRequest extends Partial<SearchRequest> {
  /** Default: `terms` when there is a query, else `recent`. */
  mode?: "terms" | "recent";
}

export interface SearchOptions extends CallOptions {
  maxResults?: number;
  maxExcerptBytes?: number;
  maxTotalTextBytes?: number;
}

export type SearchHit = Signals &
  Pick<types.Hit, "title" | "titleTruncated" | "matchedField" | "excerpt" | "excerptTruncated">;

export interface SearchResult extends Common {
  results: SearchHit[];
  matchedCount: number;
  resultsTruncated: boolean;
  outputTruncated: boolean;
}

function hitOf(hit: types.Hit): SearchHit {
  const { title, titleTruncated, matchedField, excerpt, excerptTruncated } = hit;
  return { ...signalsOf(hit), title, titleTruncated, matchedField, excerpt, excerptTruncated };
}

function search(root: Root, request: types.SearchRequest, options: SearchOptions): Promise<SearchResult> {
  return attempt<SearchResult>(
    root,
    options,
    async (vault) => {
      const sizes = {
        limit: count(options, "maxResults") ?? request.limit,
        maxExcerptBytes: count(options, "maxExcerptBytes"),
        maxTotalTextBytes: count(options, "maxTotalTextBytes"),
      };
      const found = await vault.search({ ...request, ...sizes }, options);
      const { matchedCount, resultsTruncated, outputTruncated } = found;
      const results = found.results.map(hitOf);
      return { ...commonOf(vault.root, found), results, matchedCount, resultsTruncated, outputTruncated };
    },
    (error, root) => {
      throwIfMalformed(error);
      return {
        ...unreadable(error, root),
        results: [],
        matchedCount: 0,
        resultsTruncated: false,
        outputTruncated: false,
      };
    },
  );
}

/** Finds a case-sensitive substring of a title or a body. Up to 50 hits, in path order. */
export function searchVault(root: Root, request: SearchRequest, options: SearchOptions = {}): Promise<SearchResult> {
  return search(root, { ...request, mode: "exact", limit: 50, standings: ["current", "corrected"] }, options);
}

/** Finds the records that have every word of the query, or all records. Newest first. */
export async function recallVault(
  root: Root,
  request: RecallRequest = {},
  options: SearchOptions = {},
): Promise<SearchResult> {
  const mode = request.mode ?? (request.query === undefined ? "recent" : "terms");
  if (mode !== "terms" && mode !== "recent") throw new TypeError("mode must be terms or recent");
  return search(root, { ...request, mode }, options);
}

/** Finds the records that have any word of the query. Best first. */
export function suggestVault(root: Root, request: SearchRequest, options: SearchOptions = {}): Promise<SearchResult> {
  return search(root, { ...request, mode: "ranked" }, options);
}
