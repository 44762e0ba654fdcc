"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.send = send;
exports.sendCancellable = sendCancellable;
exports.call = call;
exports.callNow = callNow;
const encode_js_1 = require("./encode.js");
const error_js_1 = require("./error.js");
const native_js_1 = require("./native.js");
/** Sends a request to the addon as JSON. */
async function send(request, start) {
    return start((0, encode_js_1.encode)(request)).catch((thrown) => {
        throw (0, error_js_1.fromNative)(thrown);
    });
}
/** As `send`, with a token that follows the signal. */
async function sendCancellable(request, options, start) {
    const signal = options?.signal;
    const token = new ((0, native_js_1.addon)().NativeCancelToken)();
    const cancel = () => token.cancel();
    if (signal?.aborted)
        cancel();
    signal?.addEventListener("abort", cancel);
    try {
        return await send(request, (json) => start(json, token));
    }
    finally {
        signal?.removeEventListener("abort", cancel);
    }
}
/** Runs one operation off the event loop. */
async function call(handle, operation, request, options) {
    return JSON.parse(await sendCancellable(request, options, (json, token) => handle.call(operation, json, token)));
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
