"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.addon = addon;
const error_js_1 = require("./error.js");
let loaded;
/** Loaded on first use, so that importing the package never stops a host. */
function addon() {
    try {
        loaded ??= require(process.env.BOOKIE_ADDON || "../bookie.node");
        return loaded;
    }
    catch (cause) {
        const message = "cannot load Bookie's native addon; build it with `npm run build` in the bookie-node package";
        throw new error_js_1.BookieError({ code: "io", message }, { cause });
    }
}
