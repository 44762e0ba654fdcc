"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.prepareCheckpoint = prepareCheckpoint;
exports.createCheckpointWithPolicy = createCheckpointWithPolicy;
exports.createCheckpointMetadata = createCheckpointMetadata;
const checkpoint_js_1 = require("../checkpoint.js");
const failure_js_1 = require("./failure.js");
const write_js_1 = require("./write.js");
/** Checks a checkpoint and builds its body. Writes nothing. */
function prepareCheckpoint(root, request, options = {}) {
    return (0, failure_js_1.attempt)(root, options, async (vault) => ({ ok: true, ...(await vault.prepareCheckpoint(request, options)) }), ({ code, reason }) => {
        const early = code === "invalid-input" ? "input" : code === "too-large" ? "bounds" : "vault";
        return { ok: false, reason: reason ?? early };
    });
}
/** Writes a prepared checkpoint's `publication`, or prepares a request and writes it. */
function createCheckpointWithPolicy(root, request, options = {}) {
    return (0, write_js_1.mutate)("create", false, root, request, options, async (vault, request, checks) => {
        const prepared = request?.options?.basis
            ? request
            : (await vault.prepareCheckpoint(request, options)).publication;
        return vault.create({ ...prepared, options: { ...checks, basis: prepared.options?.basis } }, options);
    });
}
/** Makes a checkpoint's UID and times. Throws a `TypeError` for a bad request. */
function createCheckpointMetadata({ sessionId, now, entropy }) {
    try {
        return (0, checkpoint_js_1.checkpointMetadata)({
            sessionId,
            // An invalid date has no JSON form; the empty text is refused in its place.
            now: now === undefined || typeof now === "string" ? now : (new Date(now).toJSON() ?? ""),
            entropy: entropy && [...entropy],
        });
    }
    catch (error) {
        (0, failure_js_1.throwIfMalformed)(error);
        throw error;
    }
}
