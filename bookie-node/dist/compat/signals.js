"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.signalsOf = signalsOf;
exports.commonOf = commonOf;
exports.unreadable = unreadable;
const failure_js_1 = require("./failure.js");
function signalsOf(record) {
    const { type, uid, project, status, state, sensitivity, verification, staleAfter } = record;
    const source = { ...record.source, commit: null };
    return { type, uid, project, status, state, sensitivity, verification, staleAfter, untrusted: true, source };
}
function commonOf(root, result) {
    const { rejectedConcepts, complete, diagnostics, diagnosticsTruncated } = result;
    return { mode: "filesystem", root, rejectedConcepts, complete, diagnostics, diagnosticsTruncated };
}
function unreadable(error, root) {
    return { mode: "filesystem", root, rejectedConcepts: 0, complete: false, ...(0, failure_js_1.findings)(error, "VAULT-IO") };
}
