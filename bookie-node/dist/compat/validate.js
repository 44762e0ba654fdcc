"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.validateVault = validateVault;
const failure_js_1 = require("./failure.js");
const options_js_1 = require("./options.js");
/** Checks every file. An invalid base fails the check. */
function validateVault(root, options = {}) {
    return (0, failure_js_1.attempt)(root, options, async (vault) => {
        const request = { baseRef: options.baseRef, strictBase: true, limits: (0, options_js_1.limitsIn)(options) };
        const { recordCount: _, ...result } = await vault.validate(request, options);
        return result;
    }, (error, root) => {
        (0, failure_js_1.throwIfMalformed)(error);
        return { valid: false, root, complete: false, ...(0, failure_js_1.findings)(error, "VAULT-IO") };
    });
}
