import type { CallOptions } from "../call.js";
import type { ErrorCode, WholeRecord } from "../types.js";
import { attempt, findings, refusal } from "./failure.js";
import type { Root } from "./handles.js";
import { count } from "./options.js";
import { type Common, commonOf, type Signals, signalsOf, unreadable } from "./signals.js";

export type Selector = { path: string } | { uid: string };

export interface InspectOptions extends CallOptions {
  /** How much of the file to return. Default and ceiling: 1 MiB. */
  maxContentBytes?: number;
}

export interface Inspected extends Signals {
  ok: true;
  sourceText: string;
  sourceByteLength: number;
  returnedByteLength: number;
  sourceTruncated: boolean;
  handling: "ordinary" | "excluded";
}

export type InspectFailure = "invalid-selector" | "not-found" | "ambiguous" | "invalid-concept" | "incomplete";

export type InspectResult = Common & (Inspected | { ok: false; reason: InspectFailure });

const MAX_CONTENT_BYTES = 1 << 20;

const REASONS: { [code in ErrorCode]?: InspectFailure } = {
  "invalid-input": "invalid-selector",
  "too-large": "invalid-selector",
  "not-found": "not-found",
  ambiguous: "ambiguous",
  "invalid-vault": "invalid-concept",
};

/** The selector as an id. A malformed one gives the empty id, which the core refuses. */
function idOf(selector: Selector): string {
  const [[key, id] = [], ...others] = Object.entries(selector ?? {}).filter(([, value]) => value !== undefined);
  if (others.length > 0 || typeof id !== "string") return "";
  return (key === "path" && id.startsWith("/")) || (key === "uid" && !id.endsWith(".md")) ? id : "";
}

function inspected(record: WholeRecord, maxBytes: number): Inspected {
  const sourceByteLength = Buffer.byteLength(record.sourceText);
  const room = new Uint8Array(Math.min(maxBytes, sourceByteLength));
  const { read, written } = new TextEncoder().encodeInto(record.sourceText, room);
  return {
    ok: true,
    ...signalsOf(record),
    sourceText: record.sourceText.slice(0, read),
    sourceByteLength,
    returnedByteLength: written,
    sourceTruncated: written < sourceByteLength,
    handling: record.sensitivity.classification === "excluded" ? "excluded" : "ordinary",
  };
}

/** Reads one record, whatever its class. */
export async function inspectConcept(
  root: Root,
  selector: Selector,
  options: InspectOptions = {},
): Promise<InspectResult> {
  const maxBytes = count(options, "maxContentBytes") ?? MAX_CONTENT_BYTES;
  if (maxBytes > MAX_CONTENT_BYTES) throw new TypeError(`maxContentBytes must be from 1 to ${MAX_CONTENT_BYTES}`);
  const id = idOf(selector);
  return attempt<InspectResult>(
    root,
    options,
    async (vault) => {
      // Only a search reports on the vault's other files.
      const common = commonOf(vault.root, await vault.search({ mode: "recent", limit: 1 }, options));
      try {
        return { ...common, ...inspected(await vault.read({ id }, options), maxBytes) };
      } catch (thrown) {
        const error = refusal(thrown);
        const reason = error.code === "not-found" && !common.complete ? undefined : REASONS[error.code];
        if (!reason) return { ...common, ok: false, reason: "incomplete", complete: false };
        return { ...common, ...findings(error, "INSPECT-INPUT"), ok: false, reason };
      }
    },
    (error, root) => ({ ...unreadable(error, root), ok: false, reason: "incomplete" }),
  );
}
