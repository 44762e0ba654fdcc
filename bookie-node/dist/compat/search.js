"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.searchVault = searchVault;
exports.recallVault = recallVault;
exports.suggestVault = suggestVault;
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
const signals_js_1 = require("./signals.js");
function hitOf(hit) {
    const { title, titleTruncated, matchedField, excerpt, excerptTruncated } = hit;
    return { ...(0, signals_js_1.signalsOf)(hit), title, titleTruncated, matchedField, excerpt, excerptTruncated };
}
function search(root, request, options) {
    return (0, failure_js_1.attempt)(root, options, async (vault) => {
        const sizes = {
            limit: (0, options_js_1.count)(options, "maxResults") ?? request.limit,
            maxExcerptBytes: (0, options_js_1.count)(options, "maxExcerptBytes"),
            maxTotalTextBytes: (0, options_js_1.count)(options, "maxTotalTextBytes"),
        };
        const found = await vault.search({ ...request, ...sizes }, options);
        const { matchedCount, resultsTruncated, outputTruncated } = found;
        const results = found.results.map(hitOf);
        return { ...(0, signals_js_1.commonOf)(vault.root, found), results, matchedCount, resultsTruncated, outputTruncated };
    }, (error, root) => {
        (0, failure_js_1.throwIfMalformed)(error);
        return {
            ...(0, signals_js_1.unreadable)(error, root),
            results: [],
            matchedCount: 0,
            resultsTruncated: false,
            outputTruncated: false,
        };
    });
}
/** Finds a case-sensitive substring of a title or a body. Up to 50 hits, in path order. */
function searchVault(root, request, options = {}) {
    return search(root, { ...request, mode: "exact", limit: 50, standings: ["current", "corrected"] }, options);
}
/** Finds the records that have every word of the query, or all records. Newest first. */
async function recallVault(root, request = {}, options = {}) {
    const mode = request.mode ?? (request.query === undefined ? "recent" : "terms");
    if (mode !== "terms" && mode !== "recent")
        throw new TypeError("mode must be terms or recent");
    return search(root, { ...request, mode }, options);
}
/** Finds the records that have any word of the query. Best first. */
function suggestVault(root, request, options = {}) {
    return search(root, { ...request, mode: "ranked" }, options);
}
