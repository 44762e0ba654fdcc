"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.disclose = disclose;
const call_js_1 = require("./call.js");
const lenient_js_1 = require("./lenient.js");
/** Runs an operation whose result is for the model at `destination`. */
async function disclose(session, operation, request, destination, options) {
    const to = JSON.stringify((0, lenient_js_1.destinationFields)(destination));
    return JSON.parse(await (0, call_js_1.sendCancellable)(request, options, (json, token) => session.disclose(operation, json, to, token)));
}
