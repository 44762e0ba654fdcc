"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.count = count;
exports.limitsIn = limitsIn;
const LIMITS = [
    "maxManifestBytes",
    "maxConceptBytes",
    "maxYamlDepth",
    "maxEntries",
    "maxConcepts",
    "maxDiagnostics",
    "maxTotalConceptBytes",
    "maxResourceBytes",
    "maxTotalResourceBytes",
    "maxOutputBytes",
];
/** An option that counts something. The core knows how high it may go. */
function count(options, name) {
    const value = options[name];
    if (value === undefined || (typeof value === "number" && Number.isSafeInteger(value) && value > 0))
        return value;
    throw new TypeError(`${name} must be a positive integer`);
}
/** The limits among a call's options. */
function limitsIn(options) {
    return Object.fromEntries(LIMITS.map((name) => [name, count(options, name)]));
}
