import type { CallOptions } from "../call.js";
import { BookieError, throwIfAborted } from "../error.js";
import type { Diagnostic, ExportSummary, Limits, SecretPolicy } from "../types.js";
import { attempt, finding, findings, throwIfMalformed } from "./failure.js";
import type { Root } from "./handles.js";
import { limitsIn } from "./options.js";

export interface ExportRequest {
  /** A full commit ID or a ref name. */
  sourceRef: string;
  /** Gets one whole line a call, as a `Buffer`, and is awaited. */
  write: (line: Uint8Array) => unknown;
}

export interface ExportOptions extends CallOptions, Limits {
  /** Default: `reject-detected`. */
  secretPolicy?: SecretPolicy;
}

export type ExportFailure =
  "incomplete" | "invalid-source" | "invalid-vault" | "sensitivity-policy" | "secret-policy" | "output-error";

export type ExportResult = {
  format: string;
  schemaVersion: string;
  root: string;
  secretPolicy: SecretPolicy;
  complete: boolean;
  diagnostics: Diagnostic[];
  diagnosticsTruncated: boolean;
} & (
  | ({ ok: true; sourceCommit: string } & ExportSummary)
  | {
      ok: false;
      reason: ExportFailure;
      sourceCommit?: string;
      possiblyWrittenRecords: number;
      possiblyWrittenBytes: number;
    }
);

const FULLY_CHECKED: ExportFailure[] = ["invalid-vault", "sensitivity-policy", "secret-policy"];

function* linesOf(chunk: string): Generator<Uint8Array> {
  for (const line of chunk.split("\n").slice(0, -1)) yield Buffer.from(`${line}\n`);
}

/** The sink's own error is left out: it may quote the line. */
function sinkFailed(): BookieError {
  const diagnostics = [finding("EXPORT-OUTPUT", "The write function failed.")];
  return new BookieError({ code: "io", message: "the write function failed", reason: "output-error", diagnostics });
}

/** Exports one commit as canonical JSONL. Every check has passed before the first line is written. */
export async function exportCanonicalJsonl(
  root: Root,
  { sourceRef, write }: ExportRequest,
  options: ExportOptions = {},
): Promise<ExportResult> {
  if (typeof write !== "function") throw new TypeError("write must be a function");
  const secretPolicy = options.secretPolicy ?? "reject-detected";
  // With no ref the core would export the working tree.
  const request = { sourceRef: sourceRef ?? "", secretPolicy, limits: limitsIn(options) };
  const written = { possiblyWrittenRecords: 0, possiblyWrittenBytes: 0 };
  let resolved: { sourceCommit: string } | undefined;
  return attempt<ExportResult>(
    root,
    options,
    async (vault) => {
      const cursor = await vault.export(request, options);
      resolved = { sourceCommit: cursor.summary.sourceCommit as string };
      for await (const chunk of cursor) {
        for (const line of linesOf(chunk)) {
          throwIfAborted(options.signal);
          written.possiblyWrittenRecords += 1;
          written.possiblyWrittenBytes += line.length;
          try {
            await write(line);
          } catch {
            throwIfAborted(options.signal);
            throw sinkFailed();
          }
        }
      }
      const clean = { complete: true, diagnostics: [], diagnosticsTruncated: false };
      return { ok: true, ...cursor.summary, ...resolved, root: vault.root, ...clean };
    },
    (error, root) => {
      throwIfMalformed(error);
      const early = error.diagnostics[0]?.code === "VAULT-ROOT" ? "invalid-source" : "incomplete";
      const reason = (error.reason as ExportFailure | undefined) ?? early;
      return {
        ok: false,
        format: "bookie-canonical-jsonl",
        schemaVersion: "1.0",
        root,
        ...resolved,
        secretPolicy,
        complete: FULLY_CHECKED.includes(reason),
        ...findings(error, "VAULT-IO"),
        reason,
        ...written,
      };
    },
  );
}
