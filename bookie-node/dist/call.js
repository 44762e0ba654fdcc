"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.send = send;
exports.call = call;
exports.callNow = callNow;
const error_js_1 = require("./error.js");
const native_js_1 = require("./native.js");
function encode(request) {
    try {
        return JSON.stringify(request) ?? "{}";
    }
    catch (cause) {
        const message = "the request cannot be written as JSON; pass plain data with no cycles or bigints";
        throw new error_js_1.BookieError({ code: "invalid-input", message }, { cause });
    }
}
/** Sends a request to the addon as JSON. */
async function send(request, start) {
    return start(encode(request)).catch((thrown) => {
        throw (0, error_js_1.fromNative)(thrown);
    });
}
/** Runs one operation off the event loop. */
async function call(handle, operation, request, options) {
    const signal = options?.signal;
    const token = new ((0, native_js_1.addon)().NativeCancelToken)();
    const cancel = () => token.cancel();
    if (signal?.aborted)
        cancel();
    signal?.addEventListener("abort", cancel);
    try {
        return JSON.parse(await send(request, (json) => handle.call(operation, json, token)));
    }
    finally {
        signal?.removeEventListener("abort", cancel);
    }
}
/** Runs a native method that answers at once. */
function callNow(method) {
    try {
        return method();
    }
    catch (thrown) {
        throw (0, error_js_1.fromNative)(thrown);
    }
}
