import { type CallOptions } from "../call.js";
import type { ContextRequest, ContextSelector, ProducerRecord, RegisterStatus } from "../types.js";
import type { Root } from "./handles.js";
export type RecallFailure = "input" | "bounds" | "vault" | "scope" | "not-configured" | "invalid-state" | "conflict" | "suppressed" | "source-changed" | "io" | "unavailable" | "stale" | "policy";
export type RecallOutcome<Fields> = ({
    ok: true;
} & Fields) | {
    ok: false;
    reason: RecallFailure;
};
/** Exactly one version of a record. */
export interface RecordVersion {
    path: string;
    uid: string;
    sourceHash: string;
}
export interface ScopeRequest {
    /** A `uid` or `sourceHash` that is given must still be the Project's. */
    project: Pick<RecordVersion, "path"> & Partial<RecordVersion>;
    classes?: string[];
    /** Another name for `classes`. */
    allowedSensitivities?: string[];
}
export interface RecallScope {
    root: string;
    vaultUid: string;
    manifestHash: string;
    project: RecordVersion;
    classes: string[];
}
export interface RecallControl {
    target: {
        kind: "concept";
        uid: string;
    } | {
        kind: "producer";
        registrationId: string;
    };
    disposition: "suppressed" | "superseded";
    /** For `superseded` only. */
    replacement?: RecordVersion;
}
export interface RecallSnapshot {
    state: {
        schemaVersion: 1;
        vaultUid: string;
        sequence: number;
        previousRevision: string | null;
        controls: (RecallControl & {
            project: RecordVersion;
        })[];
        registrations: {
            id: string;
            project: RecordVersion;
            record: ProducerRecord;
            sensitivity: string;
        }[];
    };
    revision: string;
    /** Registrations leave it unchanged. */
    controlsRevision: string;
}
export interface UpdateRequest extends ScopeRequest {
    expectedRevision: string;
}
export interface PrepareContextRequest extends ScopeRequest {
    selectors: ContextSelector[];
    /** Without a commit, the working tree. */
    source?: {
        mode?: "working-tree" | "committed";
        commit?: string;
    };
    /** Any plain data that the digest must cover, such as the grant and the destination. */
    binding?: unknown;
    maxInputBytes?: number;
    maxTotalBytes?: number;
}
export interface ContextInput extends RecordVersion {
    sensitivity: string | null;
    text: string;
    textHash: string;
    fullByteLength: number;
    truncated: boolean;
}
export interface ContextBundle {
    schemaVersion: 1;
    representation: "bookie-context-excerpts/v1";
    scope: Pick<RecallScope, "vaultUid" | "project" | "classes">;
    source: {
        mode: "working-tree" | "committed";
        commit: string | null;
        representation: string;
    };
    request: ContextRequest;
    inputs: ContextInput[];
    controlRevision: string;
    binding: unknown;
    untrusted: true;
    digest: string;
}
export interface SelectedExport {
    status: "exported";
    format: "bookie-canonical-jsonl/v1";
    scope: "selected-records";
    sourceCommit: string;
    records: (RecordVersion & {
        sensitivity: string | null;
    })[];
    recordCount: number;
    byteLength: number;
    outputHash: string;
    jsonl: string;
    complete: true;
    untrusted: true;
}
/** The identities and hashes that a grant binds. */
export declare function inspectRecallScope(root: Root, request: ScopeRequest, options?: CallOptions): Promise<RecallOutcome<RecallScope>>;
/** Writes the sidecar if the vault never had one. */
export declare function initializeRecallState(root: Root, options?: CallOptions): Promise<RecallOutcome<RecallSnapshot>>;
/** The sidecar, with the revision that an update needs. */
export declare function readRecallState(root: Root, options?: CallOptions): Promise<RecallOutcome<RecallSnapshot>>;
/** Takes a record or a registered result out of recall. */
export declare function updateRecallControl(root: Root, request: UpdateRequest & RecallControl, options?: CallOptions): Promise<RecallOutcome<RecallSnapshot & {
    outcome: "updated" | "reused";
}>>;
/** Stores a pointer to a producer's result. */
export declare function registerProducerReference(root: Root, request: UpdateRequest & {
    record: ProducerRecord;
    sensitivity: string;
}, options?: CallOptions): Promise<RecallOutcome<RecallSnapshot & {
    outcome: RegisterStatus;
    registrationId: string;
}>>;
/** The id that `record` is registered under. Throws a `TypeError` for a malformed record. */
export declare function producerReferenceId(record: ProducerRecord): string;
/** Exact excerpts, pinned to their sources. */
export declare function prepareContext(root: Root, request: PrepareContextRequest, options?: CallOptions): Promise<RecallOutcome<{
    bundle: ContextBundle;
}>>;
/** Prepares `bundle` again, and fails unless it comes out the same. `binding` and `classes` default to its own. */
export declare function revalidateContext(root: Root, request: {
    bundle: ContextBundle;
    binding?: unknown;
} & Omit<ScopeRequest, "project">, options?: CallOptions): Promise<RecallOutcome<{
    bundle: ContextBundle;
}>>;
/** Whole records of a commit as canonical JSONL: all of them, or none. */
export declare function prepareCanonicalExport(root: Root, request: ScopeRequest & {
    selectors: ContextSelector[];
    commit: string;
    maxBytes?: number;
}, options?: CallOptions): Promise<RecallOutcome<SelectedExport>>;
