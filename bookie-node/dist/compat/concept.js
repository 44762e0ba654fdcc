"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.loadConcept = loadConcept;
exports.serializeConcept = serializeConcept;
exports.computeConceptSourceHash = computeConceptSourceHash;
exports.containsDetectedSecret = containsDetectedSecret;
const call_js_1 = require("../call.js");
const encode_js_1 = require("../encode.js");
const native_js_1 = require("../native.js");
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
function bytesOf(source) {
    if (typeof source === "string")
        return Buffer.from(source);
    if (!ArrayBuffer.isView(source))
        throw new TypeError("the source must be bytes or a string");
    return Buffer.from(source.buffer, source.byteOffset, source.byteLength);
}
/** Parses a Markdown file by the strict profile. */
function loadConcept(source, options = {}) {
    const [native, file] = [(0, native_js_1.addon)(), options.file ?? "<input>"];
    try {
        const json = (0, call_js_1.callNow)(() => native.loadConcept(bytesOf(source), (0, encode_js_1.encode)({ file, limits: (0, options_js_1.limitsIn)(options) })));
        return { ok: true, concept: { file, ...JSON.parse(json) }, diagnostics: [] };
    }
    catch (error) {
        (0, failure_js_1.throwIfMalformed)(error);
        return { ok: false, diagnostics: (0, failure_js_1.findings)((0, failure_js_1.refusal)(error), "YAML-SYNTAX").diagnostics };
    }
}
/** The bytes that the concept was loaded from. */
function serializeConcept(concept) {
    return Buffer.from(concept.rawText);
}
/** `sha256:` and the hash of the bytes. */
function computeConceptSourceHash(source) {
    return (0, call_js_1.callNow)(() => (0, native_js_1.addon)().sourceHash(bytesOf(source)));
}
/** Whether any key or text in `value` looks like a credential. Throws a `TypeError` for what it cannot scan. */
function containsDetectedSecret(value) {
    try {
        // Text that was cut inside a surrogate pair is still worth scanning.
        const request = (0, encode_js_1.encode)({ value: typeof value === "string" ? Buffer.from(value).toString() : value });
        return (0, call_js_1.callNow)(() => (0, native_js_1.addon)().containsSecret(request));
    }
    catch (error) {
        (0, failure_js_1.throwIfMalformed)(error);
        throw error;
    }
}
