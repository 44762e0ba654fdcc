"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.checkpointMetadata = checkpointMetadata;
const call_js_1 = require("./call.js");
const encode_js_1 = require("./encode.js");
const native_js_1 = require("./native.js");
/** Makes a checkpoint's UID and times. Keep the result, and use it again if the write is retried. */
function checkpointMetadata(request) {
    return JSON.parse((0, call_js_1.callNow)(() => (0, native_js_1.addon)().checkpointMetadata((0, encode_js_1.encode)(request))));
}
