import type { CallOptions } from "../call.js";
import { BookieError, throwIfAborted } from "../error.js";
import { addon } from "../native.js";
import type { Diagnostic, DiagnosticCode } from "../types.js";
import type { Vault } from "../vault.js";
import { locate, type Root, withVault } from "./handles.js";

/** Returns an error that is to become a result, and throws any other. */
export function refusal(error: unknown): BookieError {
  if (!(error instanceof BookieError) || error.code === "cancelled" || error.code === "internal") throw error;
  if (error.reason === "option") throw new TypeError(error.message, { cause: error });
  return error;
}

/** For calls whose result has no place for a malformed request. */
export function throwIfMalformed(error: unknown): void {
  if (!(error instanceof BookieError) || error.diagnostics.length > 0) return;
  if (error.code === "invalid-input" || error.code === "too-large")
    throw new TypeError(error.message, { cause: error });
}

/** A finding for a failure that arose outside the vault's rules. */
export function finding(code: DiagnosticCode, detail?: string): Diagnostic {
  const texts = { message: "The call could not be completed.", remediation: "Correct the cause and try again." };
  return { code, severity: "error", file: "/", ...texts, ...(detail === undefined ? {} : { detail }) };
}

/** The error's findings, and one with `code` if it has none. */
export function findings(
  error: BookieError,
  code: DiagnosticCode,
): { diagnostics: Diagnostic[]; diagnosticsTruncated: boolean } {
  const diagnostics = error.diagnostics.length > 0 ? error.diagnostics : [finding(code, error.message)];
  return { diagnostics, diagnosticsTruncated: diagnostics.at(-1)?.code === "DIAGNOSTICS-TRUNCATED" };
}

/** Runs `work` on the vault at `root`, and has `failed` turn a refusal into a result. */
export async function attempt<Result>(
  root: Root,
  options: CallOptions,
  work: (vault: Vault) => Promise<Result>,
  failed: (error: BookieError, root: string) => Result,
): Promise<Result> {
  // An addon that cannot load is no finding about the vault.
  addon();
  throwIfAborted(options.signal);
  const path = await locate(root);
  return withVault(path, work).catch((error: unknown) => failed(refusal(error), path));
}
