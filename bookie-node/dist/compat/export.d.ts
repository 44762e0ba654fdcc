import type { CallOptions } from "../call.js";
import type { Diagnostic, ExportSummary, Limits, SecretPolicy } from "../types.js";
import type { Root } from "./handles.js";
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
export type ExportFailure = "incomplete" | "invalid-source" | "invalid-vault" | "sensitivity-policy" | "secret-policy" | "output-error";
export type ExportResult = {
    format: string;
    schemaVersion: string;
    root: string;
    secretPolicy: SecretPolicy;
    complete: boolean;
    diagnostics: Diagnostic[];
    diagnosticsTruncated: boolean;
} & (({
    ok: true;
    sourceCommit: string;
} & ExportSummary) | {
    ok: false;
    reason: ExportFailure;
    sourceCommit?: string;
    possiblyWrittenRecords: number;
    possiblyWrittenBytes: number;
});
/** Exports one commit as canonical JSONL. Every check has passed before the first line is written. */
export declare function exportCanonicalJsonl(root: Root, { sourceRef, write }: ExportRequest, options?: ExportOptions): Promise<ExportResult>;
