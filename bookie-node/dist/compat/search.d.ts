import type { CallOptions } from "../call.js";
import type * as types from "../types.js";
import type { Root } from "./handles.js";
import { type Common, type Signals } from "./signals.js";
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
export type SearchHit = Signals & Pick<types.Hit, "title" | "titleTruncated" | "matchedField" | "excerpt" | "excerptTruncated">;
export interface SearchResult extends Common {
    results: SearchHit[];
    matchedCount: number;
    resultsTruncated: boolean;
    outputTruncated: boolean;
}
/** Finds a case-sensitive substring of a title or a body. Up to 50 hits, in path order. */
export declare function searchVault(root: Root, request: SearchRequest, options?: SearchOptions): Promise<SearchResult>;
/** Finds the records that have every word of the query, or all records. Newest first. */
export declare function recallVault(root: Root, request?: RecallRequest, options?: SearchOptions): Promise<SearchResult>;
/** Finds the records that have any word of the query. Best first. */
export declare function suggestVault(root: Root, request: SearchRequest, options?: SearchOptions): Promise<SearchResult>;
