import type { Diagnostic, ErrorCode, ErrorInfo } from "./types.js";
/** A failed call. Its `name` is `AbortError` when the code is `cancelled`. */
export declare class BookieError extends Error {
    /** The kind of failure. Stable, so programs may match on it. */
    readonly code: ErrorCode;
    /** A finer cause, where the call's documentation lists them. */
    readonly reason: string | undefined;
    /** The findings behind the failure, when it is about the content of a vault. */
    readonly diagnostics: Diagnostic[];
    /** Files that may have been written before the failure. */
    readonly changedPaths: string[];
    constructor(info: ErrorInfo, options?: {
        cause?: unknown;
    });
}
/** For the waits that happen outside the addon. The signal's own reason is not repeated. */
export declare function throwIfAborted(signal: AbortSignal | undefined): void;
/** Whether the request itself was refused, for its form or its size. */
export declare function isUnreadable(error: unknown): boolean;
/** The addon reports a failure as a `GenericFailure` whose message is JSON. Anything else passes through. */
export declare function fromNative(thrown: unknown): unknown;
