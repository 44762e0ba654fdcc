"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.inspectRecallScope = inspectRecallScope;
exports.initializeRecallState = initializeRecallState;
exports.readRecallState = readRecallState;
exports.updateRecallControl = updateRecallControl;
exports.registerProducerReference = registerProducerReference;
exports.producerReferenceId = producerReferenceId;
exports.prepareContext = prepareContext;
exports.revalidateContext = revalidateContext;
exports.prepareCanonicalExport = prepareCanonicalExport;
const call_js_1 = require("../call.js");
const encode_js_1 = require("../encode.js");
const native_js_1 = require("../native.js");
const vault_js_1 = require("../vault.js");
const failure_js_1 = require("./failure.js");
function run(name, root, request, options = {}) {
    return (0, failure_js_1.attempt)(root, options, async (vault) => {
        const fields = await (0, call_js_1.call)(vault_js_1.natives.get(vault), `compat.${name}`, request, options);
        return { ok: true, ...fields };
    }, ({ code, reason }) => {
        const early = code === "invalid-input" ? "input" : "vault";
        return { ok: false, reason: reason ?? early };
    });
}
/** The identities and hashes that a grant binds. */
function inspectRecallScope(root, request, options) {
    return run("inspectRecallScope", root, request, options);
}
/** Writes the sidecar if the vault never had one. */
function initializeRecallState(root, options) {
    return run("initializeRecallState", root, {}, options);
}
/** The sidecar, with the revision that an update needs. */
function readRecallState(root, options) {
    return run("readRecallState", root, {}, options);
}
/** Takes a record or a registered result out of recall. */
function updateRecallControl(root, request, options) {
    return run("updateRecallControl", root, request, options);
}
/** Stores a pointer to a producer's result. */
function registerProducerReference(root, request, options) {
    return run("registerProducerReference", root, request, options);
}
/** The id that `record` is registered under. Throws a `TypeError` for a malformed record. */
function producerReferenceId(record) {
    try {
        return (0, call_js_1.callNow)(() => (0, native_js_1.addon)().producerReferenceId((0, encode_js_1.encode)(record)));
    }
    catch (error) {
        (0, failure_js_1.throwIfMalformed)(error);
        throw error;
    }
}
/** Exact excerpts, pinned to their sources. */
function prepareContext(root, request, options) {
    return run("prepareContext", root, request, options);
}
/** Prepares `bundle` again, and fails unless it comes out the same. `binding` and `classes` default to its own. */
function revalidateContext(root, request, options) {
    return run("revalidateContext", root, request, options);
}
/** Whole records of a commit as canonical JSONL: all of them, or none. */
function prepareCanonicalExport(root, request, options) {
    return run("prepareCanonicalExport", root, request, options);
}
