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
        // The system's own words mislead: for another processor's addon, Linux says that there is no such file.
        const reason = cause.code === "MODULE_NOT_FOUND"
            ? "it has not been built"
            : `it was built for another system than this one (${process.platform}-${process.arch}), or is damaged`;
        const remedy = "Install bookie-node from its Git URL, or run `npm run build` in a clone; both need Rust";
        const message = `cannot load Bookie's native addon: ${reason}. ${remedy}`;
        throw new error_js_1.BookieError({ code: "io", message }, { cause });
    }
}
