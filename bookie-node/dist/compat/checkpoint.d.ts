import type { CallOptions } from "../call.js";
import type { CheckpointMetadata, CheckpointRequest, CreateRequest, PreparedCheckpoint } from "../types.js";
import type { Root } from "./handles.js";
import { type MutationOptions, type PolicyResult } from "./write.js";
export type CheckpointFailure = "input" | "bounds" | "vault" | "manifest" | "sensitivity-policy" | "secret-policy";
export type PrepareResult = ({
    ok: true;
} & PreparedCheckpoint) | {
    ok: false;
    reason: CheckpointFailure;
};
export interface MetadataRequest {
    /** The agent session, without whitespace. */
    sessionId: string;
    /** A date, milliseconds since 1970 or an ISO 8601 time. Default: now. */
    now?: Date | number | string;
    /** The UID's ten random bytes. Default: fresh ones. */
    entropy?: Uint8Array | number[];
}
/** Checks a checkpoint and builds its body. Writes nothing. */
export declare function prepareCheckpoint(root: Root, request: CheckpointRequest, options?: CallOptions): Promise<PrepareResult>;
/** Writes a prepared checkpoint's `publication`, or prepares a request and writes it. */
export declare function createCheckpointWithPolicy(root: Root, request: CreateRequest | CheckpointRequest, options?: MutationOptions): Promise<PolicyResult>;
/** Makes a checkpoint's UID and times. Throws a `TypeError` for a bad request. */
export declare function createCheckpointMetadata({ sessionId, now, entropy }: MetadataRequest): CheckpointMetadata;
