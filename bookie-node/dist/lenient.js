"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.destinationFields = destinationFields;
exports.toolCall = toolCall;
// The inputs that a model has a hand in. What is malformed becomes a value that the guard refuses, not an error.
const encode_js_1 = require("./encode.js");
const DESTINATION_FIELDS = ["provider", "model", "api", "baseUrl", "opaque"];
/** With the `u` flag a whole pair is one character, so this finds halves only. */
const HALF_A_PAIR = /\p{Surrogate}/u;
/** Beyond what any tool takes, and small enough that the escaped call is still a valid request. */
const MAX_NAME_LENGTH = 256;
const MAX_ARGUMENTS_BYTES = 6 << 20;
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
    try {
        const text = typeof given === "string" ? given : (0, encode_js_1.encode)(given ?? {});
        return HALF_A_PAIR.test(text) || Buffer.byteLength(JSON.stringify(text)) > MAX_ARGUMENTS_BYTES ? UNFIT : text;
    }
    catch {
        return UNFIT;
    }
}
/** A call as the addon takes it. */
function toolCall(name, given) {
    const isName = typeof name === "string" && name.length <= MAX_NAME_LENGTH && !HALF_A_PAIR.test(name);
    return { name: isName ? name : "", arguments: argumentsText(given) };
}
