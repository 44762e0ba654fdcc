import type { QueueOptions } from "../queue.js";
import type * as types from "../types.js";
import type { Vault } from "../vault.js";
import type { Root } from "./handles.js";
export type Creation = Omit<types.CreateRequest, "options">;
export type Amendment = Omit<types.AmendRequest, "options">;
export type EvidenceCapture = Omit<types.CaptureEvidenceRequest, "options">;
export interface MutationOptions extends QueueOptions, types.Limits {
}
export interface MutationFailure {
    ok: false;
    operation: types.WriteOperation;
    conflict: boolean;
    changedPaths: string[];
    diagnostics: types.Diagnostic[];
}
export type MutationSuccess = types.Receipt & {
    ok: true;
    diagnostics: [];
};
export type RedactedSuccess = types.RedactedReceipt & {
    ok: true;
    diagnostics: [];
};
export type MutationResult = MutationSuccess | MutationFailure;
export type PolicyResult = MutationResult | RedactedSuccess;
/** Runs a write on a copy of `request` as it is now, and gives its outcome the shape of a result. */
export declare function mutate<Request>(operation: types.WriteOperation, unchecked: boolean, root: Root, request: Request, options: MutationOptions, write: (vault: Vault, request: Request, checks: types.WriteOptions) => Promise<types.Written>): Promise<PolicyResult>;
type Write<Request, Result> = (root: Root, request: Request, options?: MutationOptions) => Promise<Result>;
/** Writes a new record, with no secret scan. */
export declare const createConcept: Write<Creation, MutationResult>;
/** Changes a record, with no secret scan. */
export declare const amendConcept: Write<Amendment, MutationResult>;
/** Copies a file into the vault and writes its record, with no secret scan. */
export declare const captureEvidence: Write<EvidenceCapture, MutationResult>;
/** As `createConcept`, but scanned for secrets, and redacted for an excluded record. */
export declare const createConceptWithPolicy: Write<Creation, PolicyResult>;
/** As `amendConcept`, but scanned for secrets, and redacted for an excluded record. */
export declare const amendConceptWithPolicy: Write<Amendment, PolicyResult>;
/** As `captureEvidence`, but scanned for secrets, and redacted for an excluded record. */
export declare const captureEvidenceWithPolicy: Write<EvidenceCapture, PolicyResult>;
export {};
