"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.refusal = refusal;
exports.throwIfMalformed = throwIfMalformed;
exports.finding = finding;
exports.findings = findings;
exports.attempt = attempt;
const error_js_1 = require("../error.js");
const native_js_1 = require("../native.js");
const handles_js_1 = require("./handles.js");
/** Returns an error that is to become a result, and throws any other. */
function refusal(error) {
    if (!(error instanceof error_js_1.BookieError) || error.code === "cancelled" || error.code === "internal")
        throw error;
    if (error.reason === "option")
        throw new TypeError(error.message, { cause: error });
    return error;
}
/** For calls whose result has no place for a malformed request. */
function throwIfMalformed(error) {
    if (!(error instanceof error_js_1.BookieError) || error.diagnostics.length > 0)
        return;
    if (error.code === "invalid-input" || error.code === "too-large")
        throw new TypeError(error.message, { cause: error });
}
/** A finding for a failure that arose outside the vault's rules. */
function finding(code, detail) {
    const texts = { message: "The call could not be completed.", remediation: "Correct the cause and try again." };
    return { code, severity: "error", file: "/", ...texts, ...(detail === undefined ? {} : { detail }) };
}
/** The error's findings, and one with `code` if it has none. */
function findings(error, code) {
    const diagnostics = error.diagnostics.length > 0 ? error.diagnostics : [finding(code, error.message)];
    return { diagnostics, diagnosticsTruncated: diagnostics.at(-1)?.code === "DIAGNOSTICS-TRUNCATED" };
}
/** Runs `work` on the vault at `root`, and has `failed` turn a refusal into a result. */
async function attempt(root, options, work, failed) {
    // An addon that cannot load is no finding about the vault.
    (0, native_js_1.addon)();
    (0, error_js_1.throwIfAborted)(options.signal);
    const path = await (0, handles_js_1.locate)(root);
    return (0, handles_js_1.withVault)(path, work).catch((error) => failed(refusal(error), path));
}
