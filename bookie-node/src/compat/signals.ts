import type { BookieError } from "../error.js";
import type { Diagnostic, Hit, SearchResult, Source } from "../types.js";
import { findings } from "./failure.js";

type Shared = "type" | "uid" | "project" | "status" | "state" | "sensitivity" | "verification" | "staleAfter";

/** What a hit and an inspected record both say. */
export interface Signals extends Pick<Hit, Shared> {
  untrusted: true;
  source: Source & { commit: null };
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

export function signalsOf(record: Pick<Hit, Shared | "source">): Signals {
  const { type, uid, project, status, state, sensitivity, verification, staleAfter } = record;
  const source = { ...record.source, commit: null };
  return { type, uid, project, status, state, sensitivity, verification, staleAfter, untrusted: true, source };
}

export function commonOf(root: string, result: SearchResult): Common {
  const { rejectedConcepts, complete, diagnostics, diagnosticsTruncated } = result;
  return { mode: "filesystem", root, rejectedConcepts, complete, diagnostics, diagnosticsTruncated };
}

export function unreadable(error: BookieError, root: string): Common {
  return { mode: "filesystem", root, rejectedConcepts: 0, complete: false, ...findings(error, "VAULT-IO") };
}
