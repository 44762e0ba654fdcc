import type { Diagnostic, ErrorCode, ErrorInfo } from "./types.js";

/** A failed call. Its `name` is `AbortError` when the code is `cancelled`. */
export class BookieError extends Error {
  /** The kind of failure. Stable, so programs may match on it. */
  readonly code: ErrorCode;
  /** A finer cause, where the call's documentation lists them. */
  readonly reason: string | undefined;
  /** The findings behind the failure, when it is about the content of a vault. */
  readonly diagnostics: Diagnostic[];
  /** Files that may have been written before the failure. */
  readonly changedPaths: string[];

  constructor(info: ErrorInfo, options?: { cause?: unknown }) {
    super(info.message, options);
    this.name = info.code === "cancelled" ? "AbortError" : "BookieError";
    this.code = info.code;
    this.reason = info.reason ?? undefined;
    this.diagnostics = info.diagnostics ?? [];
    this.changedPaths = info.changedPaths ?? [];
  }
}

/** For the waits that happen outside the addon. The signal's own reason is not repeated. */
export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new BookieError({ code: "cancelled", message: "the call was cancelled" });
}

/** Whether the request itself was refused, for its form or its size. */
export function isUnreadable(error: unknown): boolean {
  return error instanceof BookieError && ["invalid-input", "too-large"].includes(error.code);
}

/** The addon reports a failure as a `GenericFailure` whose message is JSON. Anything else passes through. */
export function fromNative(thrown: unknown): unknown {
  const { code, message } = thrown as { code?: string; message: string };
  return code === "GenericFailure" && message.startsWith("{") ? new BookieError(JSON.parse(message)) : thrown;
}
