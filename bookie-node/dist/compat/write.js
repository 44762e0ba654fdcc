"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.captureEvidenceWithPolicy = exports.amendConceptWithPolicy = exports.createConceptWithPolicy = exports.captureEvidence = exports.amendConcept = exports.createConcept = void 0;
exports.mutate = mutate;
const encode_js_1 = require("../encode.js");
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
const METHODS = { create: "create", amend: "amend", "capture-evidence": "captureEvidence" };
/** For errors that come without a finding. */
const RULES = {
    "invalid-input": "MUTATION-INPUT",
    denied: "MUTATION-INPUT",
    "too-large": "MUTATION-BOUNDS",
    "secret-detected": "WRITE-SECRET",
};
function failure(operation, error, unchecked) {
    // The message may quote the request, which a policy write must not do.
    const own = unchecked
        ? (0, failure_js_1.finding)(RULES[error.code] ?? "MUTATION-IO", error.message)
        : { ...(0, failure_js_1.finding)(RULES[error.code] ?? "MUTATION-IO"), file: "<redacted>" };
    const diagnostics = error.diagnostics.length > 0 ? error.diagnostics : [own];
    const conflict = diagnostics.some(({ code }) => code === "MUTATION-CONFLICT");
    return { ok: false, operation, conflict, changedPaths: error.changedPaths, diagnostics };
}
/** Runs a write on a copy of `request` as it is now, and gives its outcome the shape of a result. */
async function mutate(operation, unchecked, root, request, options, write) {
    const checks = { unchecked, limits: (0, options_js_1.limitsIn)(options) };
    let copy;
    try {
        copy = JSON.parse((0, encode_js_1.encode)(request));
    }
    catch (error) {
        return failure(operation, error, unchecked);
    }
    return (0, failure_js_1.attempt)(root, options, async (vault) => ({ ok: true, ...(await write(vault, copy, checks)), diagnostics: [] }), (error) => failure(operation, error, unchecked));
}
function writer(operation, unchecked) {
    return (root, request, options = {}) => 
    // `checks` comes last, so that no request can turn the policy off.
    mutate(operation, unchecked, root, request, options, (vault, request, checks) => vault[METHODS[operation]]({ ...request, options: checks }, options));
}
/** Writes a new record, with no secret scan. */
exports.createConcept = writer("create", true);
/** Changes a record, with no secret scan. */
exports.amendConcept = writer("amend", true);
/** Copies a file into the vault and writes its record, with no secret scan. */
exports.captureEvidence = writer("capture-evidence", true);
/** As `createConcept`, but scanned for secrets, and redacted for an excluded record. */
exports.createConceptWithPolicy = writer("create", false);
/** As `amendConcept`, but scanned for secrets, and redacted for an excluded record. */
exports.amendConceptWithPolicy = writer("amend", false);
/** As `captureEvidence`, but scanned for secrets, and redacted for an excluded record. */
exports.captureEvidenceWithPolicy = writer("capture-evidence", false);
