"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.inspectConcept = inspectConcept;
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
const signals_js_1 = require("./signals.js");
const MAX_CONTENT_BYTES = 1 << 20;
const REASONS = {
    "invalid-input": "invalid-selector",
    "too-large": "invalid-selector",
    "not-found": "not-found",
    ambiguous: "ambiguous",
    "invalid-vault": "invalid-concept",
};
/** The selector as an id. A malformed one gives the empty id, which the core refuses. */
function idOf(selector) {
    const [[key, id] = [], ...others] = Object.entries(selector ?? {}).filter(([, value]) => value !== undefined);
    if (others.length > 0 || typeof id !== "string")
        return "";
    return (key === "path" && id.startsWith("/")) || (key === "uid" && !id.endsWith(".md")) ? id : "";
}
function inspected(record, maxBytes) {
    const sourceByteLength = Buffer.byteLength(record.sourceText);
    const room = new Uint8Array(Math.min(maxBytes, sourceByteLength));
    const { read, written } = new TextEncoder().encodeInto(record.sourceText, room);
    return {
        ok: true,
        ...(0, signals_js_1.signalsOf)(record),
        sourceText: record.sourceText.slice(0, read),
        sourceByteLength,
        returnedByteLength: written,
        sourceTruncated: written < sourceByteLength,
        handling: record.sensitivity.classification === "excluded" ? "excluded" : "ordinary",
    };
}
/** Reads one record, whatever its class. */
async function inspectConcept(root, selector, options = {}) {
    const maxBytes = (0, options_js_1.count)(options, "maxContentBytes") ?? MAX_CONTENT_BYTES;
    if (maxBytes > MAX_CONTENT_BYTES)
        throw new TypeError(`maxContentBytes must be from 1 to ${MAX_CONTENT_BYTES}`);
    const id = idOf(selector);
    return (0, failure_js_1.attempt)(root, options, async (vault) => {
        // Only a search reports on the vault's other files.
        const common = (0, signals_js_1.commonOf)(vault.root, await vault.search({ mode: "recent", limit: 1 }, options));
        try {
            return { ...common, ...inspected(await vault.read({ id }, options), maxBytes) };
        }
        catch (thrown) {
            const error = (0, failure_js_1.refusal)(thrown);
            const reason = error.code === "not-found" && !common.complete ? undefined : REASONS[error.code];
            if (!reason)
                return { ...common, ok: false, reason: "incomplete", complete: false };
            return { ...common, ...(0, failure_js_1.findings)(error, "INSPECT-INPUT"), ok: false, reason };
        }
    }, (error, root) => ({ ...(0, signals_js_1.unreadable)(error, root), ok: false, reason: "incomplete" }));
}
