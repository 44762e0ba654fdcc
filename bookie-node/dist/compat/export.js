"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.exportCanonicalJsonl = exportCanonicalJsonl;
const error_js_1 = require("../error.js");
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
const FULLY_CHECKED = ["invalid-vault", "sensitivity-policy", "secret-policy"];
function* linesOf(chunk) {
    for (const line of chunk.split("\n").slice(0, -1))
        yield Buffer.from(`${line}\n`);
}
/** The sink's own error is left out: it may quote the line. */
function sinkFailed() {
    const diagnostics = [(0, failure_js_1.finding)("EXPORT-OUTPUT", "The write function failed.")];
    return new error_js_1.BookieError({ code: "io", message: "the write function failed", reason: "output-error", diagnostics });
}
/** Exports one commit as canonical JSONL. Every check has passed before the first line is written. */
async function exportCanonicalJsonl(root, { sourceRef, write }, options = {}) {
    if (typeof write !== "function")
        throw new TypeError("write must be a function");
    const secretPolicy = options.secretPolicy ?? "reject-detected";
    // With no ref the core would export the working tree.
    const request = { sourceRef: sourceRef ?? "", secretPolicy, limits: (0, options_js_1.limitsIn)(options) };
    const written = { possiblyWrittenRecords: 0, possiblyWrittenBytes: 0 };
    let resolved;
    return (0, failure_js_1.attempt)(root, options, async (vault) => {
        const cursor = await vault.export(request, options);
        resolved = { sourceCommit: cursor.summary.sourceCommit };
        for await (const chunk of cursor) {
            for (const line of linesOf(chunk)) {
                (0, error_js_1.throwIfAborted)(options.signal);
                written.possiblyWrittenRecords += 1;
                written.possiblyWrittenBytes += line.length;
                try {
                    await write(line);
                }
                catch {
                    (0, error_js_1.throwIfAborted)(options.signal);
                    throw sinkFailed();
                }
            }
        }
        const clean = { complete: true, diagnostics: [], diagnosticsTruncated: false };
        return { ok: true, ...cursor.summary, ...resolved, root: vault.root, ...clean };
    }, (error, root) => {
        (0, failure_js_1.throwIfMalformed)(error);
        const early = error.diagnostics[0]?.code === "VAULT-ROOT" ? "invalid-source" : "incomplete";
        const reason = error.reason ?? early;
        return {
            ok: false,
            format: "bookie-canonical-jsonl",
            schemaVersion: "1.0",
            root,
            ...resolved,
            secretPolicy,
            complete: FULLY_CHECKED.includes(reason),
            ...(0, failure_js_1.findings)(error, "VAULT-IO"),
            reason,
            ...written,
        };
    });
}
