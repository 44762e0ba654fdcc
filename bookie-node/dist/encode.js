"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.encode = encode;
const error_js_1 = require("./error.js");
function isPlain(value) {
    const prototype = Object.getPrototypeOf(value);
    // Not compared with Object.prototype, so that objects from another realm pass.
    const isData = Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
    return isData && typeof value.toJSON !== "function";
}
/** Names a value that JSON would drop or turn into another. */
function lossIn(value, isItem) {
    switch (typeof value) {
        case "string":
        case "boolean":
            return undefined;
        case "undefined":
            return isItem ? "undefined in an array" : undefined;
        case "number":
            return Number.isFinite(value) ? undefined : String(value);
        case "object":
            return value === null || isPlain(value) ? undefined : `an object that is not plain (${value.constructor?.name})`;
        default:
            return `a ${typeof value}`;
    }
}
function refuseLoss(key, value) {
    // `value` has been through `toJSON` already.
    const loss = lossIn(this[key], Array.isArray(this));
    if (loss)
        throw new error_js_1.BookieError({ code: "invalid-input", message: `the request holds ${loss}; pass plain data` });
    return value;
}
/** A request as JSON. A property that is `undefined` counts as left out. */
function encode(request) {
    try {
        return JSON.stringify(request, refuseLoss) ?? "{}";
    }
    catch (cause) {
        if (cause instanceof error_js_1.BookieError)
            throw cause;
        const message = "the request cannot be written as JSON; pass plain data with no cycles";
        throw new error_js_1.BookieError({ code: "invalid-input", message }, { cause });
    }
}
