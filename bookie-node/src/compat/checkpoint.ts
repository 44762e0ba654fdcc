import type { CallOptions } from "../call.js";
import { checkpointMetadata } from "../checkpoint.js";
import type { CheckpointMetadata, CheckpointRequest, CreateRequest, PreparedCheckpoint } from "../types.js";
import { attempt, throwIfMalformed } from "./failure.js";
import type { Root } from "./handles.js";
import { type MutationOptions, mutate, type PolicyResult } from "./write.js";

export type CheckpointFailure = "input" | "bounds" | "vault" | "manifest" | "sensitivity-policy" | "secret-policy";

export type PrepareResult = ({ ok: true } & PreparedCheckpoint) | { ok: false; reason: CheckpointFailure };

export interface MetadataRequest {
  /** The agent session, without whitespace. */
  sessionId: string;
  /** A date, milliseconds since 1970 or an ISO 8601 time. Default: now. */
  now?: Date | number | string;
  /** The UID's ten random bytes. Default: fresh ones. */
  entropy?: Uint8Array | number[];
}

/** Checks a checkpoint and builds its body. Writes nothing. */
export function prepareCheckpoint(
  root: Root,
  request: CheckpointRequest,
  options: CallOptions = {},
): Promise<PrepareResult> {
  return attempt<PrepareResult>(
    root,
    options,
    async (vault) => ({ ok: true, ...(await vault.prepareCheckpoint(request, options)) }),
    ({ code, reason }) => {
      const early = code === "invalid-input" ? "input" : code === "too-large" ? "bounds" : "vault";
      return { ok: false, reason: (reason as CheckpointFailure | undefined) ?? early };
    },
  );
}

/** Writes a prepared checkpoint's `publication`, or prepares a request and writes it. */
export function createCheckpointWithPolicy(
  root: Root,
  request: CreateRequest | CheckpointRequest,
  options: MutationOptions = {},
): Promise<PolicyResult> {
  return mutate("create", false, root, request, options, async (vault, request, checks) => {
    const prepared = (request as CreateRequest | null)?.options?.basis
      ? (request as CreateRequest)
      : (await vault.prepareCheckpoint(request as CheckpointRequest, options)).publication;
    return vault.create({ ...prepared, options: { ...checks, basis: prepared.options?.basis } }, options);
  });
}

/** Makes a checkpoint's UID and times. Throws a `TypeError` for a bad request. */
export function createCheckpointMetadata({ sessionId, now, entropy }: MetadataRequest): CheckpointMetadata {
  try {
    return checkpointMetadata({
      sessionId,
      // An invalid date has no JSON form; the empty text is refused in its place.
      now: now === undefined || typeof now === "string" ? now : (new Date(now).toJSON() ?? ""),
      entropy: entropy && ([...entropy] as Parameters<typeof checkpointMetadata>[0]["entropy"]),
    });
  } catch (error) {
    throwIfMalformed(error);
    throw error;
  }
}
