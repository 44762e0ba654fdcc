import type { CallOptions } from "../call.js";
import { BookieError } from "../error.js";
import type { Diagnostic, DiagnosticCode } from "../types.js";
import type { Vault } from "../vault.js";
import { type Root } from "./handles.js";
/** Returns an error that is to become a result, and throws any other. */
export declare function refusal(error: unknown): BookieError;
/** For calls whose result has no place for a malformed request. */
export declare function throwIfMalformed(error: unknown): void;
/** A finding for a failure that arose outside the vault's rules. */
export declare function finding(code: DiagnosticCode, detail?: string): Diagnostic;
/** The error's findings, and one with `code` if it has none. */
export declare function findings(error: BookieError, code: DiagnosticCode): {
    diagnostics: Diagnostic[];
    diagnosticsTruncated: boolean;
};
/** Runs `work` on the vault at `root`, and has `failed` turn a refusal into a result. */
export declare function attempt<Result>(root: Root, options: CallOptions, work: (vault: Vault) => Promise<Result>, failed: (error: BookieError, root: string) => Result): Promise<Result>;
