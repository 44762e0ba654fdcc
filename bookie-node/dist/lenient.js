"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.destinationFields = destinationFields;
exports.toolCall = toolCall;
// The inputs that a model has a hand in. What is malformed becomes a value that the guard refuses, not an error.
const encode_js_1 = require("./encode.js");
const DESTINATION_FIELDS = ["provider", "model", "api", "baseUrl", "opaque"];
/** With the `u` flag a whole pair is one character, so this finds halves only. */
const HALF_A_PAIR = /\p{Surrogate}/u;
/** JSON that no tool takes. */
const UNFIT = "false";
/** Only the fields that name a model. A key or headers beside them never reach the addon. */
function destinationFields(destination) {
    try {
        const fields = DESTINATION_FIELDS.map((name) => [name, destination[name]]);
        return Object.fromEntries(fields.filter(([, value]) => typeof value === "string"));
    }
    catch {
        return {};
    }
}
function argumentsText(given) {
    if (typeof given === "string")
        return HALF_A_PAIR.test(given) ? UNFIT : given;
    try {
        return (0, encode_js_1.encode)(given ?? {});
    }
    catch {
        return UNFIT;
    }
}
/** A call as the addon takes it. */
function toolCall(name, given) {
    return { name: typeof name === "string" && !HALF_A_PAIR.test(name) ? name : "", arguments: argumentsText(given) };
}
