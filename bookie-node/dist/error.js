"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.BookieError = void 0;
exports.throwIfAborted = throwIfAborted;
exports.isUnreadable = isUnreadable;
exports.fromNative = fromNative;
/** A failed call. Its `name` is `AbortError` when the code is `cancelled`. */
class BookieError extends Error {
    /** The kind of failure. Stable, so programs may match on it. */
    code;
    /** A finer cause, where the call's documentation lists them. */
    reason;
    /** The findings behind the failure, when it is about the content of a vault. */
    diagnostics;
    /** Files that may have been written before the failure. */
    changedPaths;
    constructor(info, options) {
        super(info.message, options);
        this.name = info.code === "cancelled" ? "AbortError" : "BookieError";
        this.code = info.code;
        this.reason = info.reason ?? undefined;
        this.diagnostics = info.diagnostics ?? [];
        this.changedPaths = info.changedPaths ?? [];
    }
}
exports.BookieError = BookieError;
/** For the waits that happen outside the addon. The signal's own reason is not repeated. */
function throwIfAborted(signal) {
    if (signal?.aborted)
        throw new BookieError({ code: "cancelled", message: "the call was cancelled" });
}
/** Whether the request itself was refused, for its form or its size. */
function isUnreadable(error) {
    return error instanceof BookieError && ["invalid-input", "too-large"].includes(error.code);
}
/** The addon reports a failure as a `GenericFailure` whose message is JSON. Anything else passes through. */
function fromNative(thrown) {
    const { code, message } = thrown;
    return code === "GenericFailure" && message.startsWith("{") ? new BookieError(JSON.parse(message)) : thrown;
}
