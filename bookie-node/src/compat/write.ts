import { encode } from "../encode.js";
import type { BookieError } from "../error.js";
import type { QueueOptions } from "../queue.js";
import type * as types from "../types.js";
import type { Vault } from "../vault.js";
import { attempt, finding } from "./failure.js";
import type { Root } from "./handles.js";
import { limitsIn } from "./options.js";

export type Creation = Omit<types.CreateRequest, "options">;
export type Amendment = Omit<types.AmendRequest, "options">;
export type EvidenceCapture = Omit<types.CaptureEvidenceRequest, "options">;

export interface MutationOptions extends QueueOptions, types.Limits {}

export interface MutationFailure {
  ok: false;
  operation: types.WriteOperation;
  conflict: boolean;
  changedPaths: string[];
  diagnostics: types.Diagnostic[];
}

export type MutationSuccess = types.Receipt & { ok: true; diagnostics: [] };
export type RedactedSuccess = types.RedactedReceipt & { ok: true; diagnostics: [] };
export type MutationResult = MutationSuccess | MutationFailure;
export type PolicyResult = MutationResult | RedactedSuccess;

const METHODS = { create: "create", amend: "amend", "capture-evidence": "captureEvidence" } as const;

/** For errors that come without a finding. */
const RULES: { [code in types.ErrorCode]?: types.DiagnosticCode } = {
  "invalid-input": "MUTATION-INPUT",
  denied: "MUTATION-INPUT",
  "too-large": "MUTATION-BOUNDS",
  "secret-detected": "WRITE-SECRET",
};

function failure(operation: types.WriteOperation, error: BookieError, unchecked: boolean): MutationFailure {
  // The message may quote the request, which a policy write must not do.
  const own = unchecked
    ? finding(RULES[error.code] ?? "MUTATION-IO", error.message)
    : { ...finding(RULES[error.code] ?? "MUTATION-IO"), file: "<redacted>" };
  const diagnostics = error.diagnostics.length > 0 ? error.diagnostics : [own];
  const conflict = diagnostics.some(({ code }) => code === "MUTATION-CONFLICT");
  return { ok: false, operation, conflict, changedPaths: error.changedPaths, diagnostics };
}

/** Runs a write on a copy of `request` as it is now, and gives its outcome the shape of a result. */
export async function mutate<Request>(
  operation: types.WriteOperation,
  unchecked: boolean,
  root: Root,
  request: Request,
  options: MutationOptions,
  write: (vault: Vault, request: Request, checks: types.WriteOptions) => Promise<types.Written>,
): Promise<PolicyResult> {
  const checks = { unchecked, limits: limitsIn(options) };
  let copy: Request;
  try {
    copy = JSON.parse(encode(request));
  } catch (error) {
    return failure(operation, error as BookieError, unchecked);
  }
  return attempt<PolicyResult>(
    root,
    options,
    async (vault) => ({ ok: true, ...(await write(vault, copy, checks)), diagnostics: [] }),
    (error) => failure(operation, error, unchecked),
  );
}

type Write<Request, Result> = (root: Root, request: Request, options?: MutationOptions) => Promise<Result>;

function writer<Request>(operation: types.WriteOperation, unchecked: false): Write<Request, PolicyResult>;
function writer<Request>(operation: types.WriteOperation, unchecked: true): Write<Request, MutationResult>;
function writer(
  operation: types.WriteOperation,
  unchecked: boolean,
): Write<Creation & Amendment & EvidenceCapture, PolicyResult> {
  return (root, request, options = {}) =>
    // `checks` comes last, so that no request can turn the policy off.
    mutate(operation, unchecked, root, request, options, (vault, request, checks) =>
      vault[METHODS[operation]]({ ...request, options: checks }, options),
    );
}

/** Writes a new record, with no secret scan. */
export const createConcept: Write<Creation, MutationResult> = writer("create", true);
/** Changes a record, with no secret scan. */
export const amendConcept: Write<Amendment, MutationResult> = writer("amend", true);
/** Copies a file into the vault and writes its record, with no secret scan. */
export const captureEvidence: Write<EvidenceCapture, MutationResult> = writer("capture-evidence", true);

/** As `createConcept`, but scanned for secrets, and redacted for an excluded record. */
export const createConceptWithPolicy: Write<Creation, PolicyResult> = writer("create", false);
/** As `amendConcept`, but scanned for secrets, and redacted for an excluded record. */
export const amendConceptWithPolicy: Write<Amendment, PolicyResult> = writer("amend", false);
/** As `captureEvidence`, but scanned for secrets, and redacted for an excluded record. */
export const captureEvidenceWithPolicy: Write<EvidenceCapture, PolicyResult> = writer("capture-evidence", false);
