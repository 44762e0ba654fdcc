import type { BookieError } from "../error.js";
import type { Diagnostic, Hit, SearchResult, Source } from "../types.js";
type Shared = "type" | "uid" | "project" | "status" | "state" | "sensitivity" | "verification" | "staleAfter";
/** What a hit and an inspected record both say. */
export interface Signals extends Pick<Hit, Shared> {
    untrusted: true;
    source: Source & {
        commit: null;
    };
}
/** What a search and an inspection both say about the vault. */
export interface Common {
    mode: "filesystem";
    root: string;
    rejectedConcepts: number;
    complete: boolean;
    diagnostics: Diagnostic[];
    diagnosticsTruncated: boolean;
}
export declare function signalsOf(record: Pick<Hit, Shared | "source">): Signals;
export declare function commonOf(root: string, result: SearchResult): Common;
export declare function unreadable(error: BookieError, root: string): Common;
export {};
