"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.addon = addon;
const node_fs_1 = require("node:fs");
const node_path_1 = require("node:path");
const error_js_1 = require("./error.js");
let loaded;
/** A release has an addon for each system. A package that was built from source has one, for its own. */
function addonFile() {
    const prebuilt = (0, node_path_1.join)(__dirname, `../prebuilt/${process.platform}-${process.arch}.node`);
    return (0, node_fs_1.existsSync)(prebuilt) ? prebuilt : "../bookie.node";
}
/** Loaded on first use, so that importing the package never stops a host. */
function addon() {
    try {
        loaded ??= require(process.env.BOOKIE_ADDON || addonFile());
        return loaded;
    }
    catch (cause) {
        // The system's own words mislead: for another processor's addon, Linux says that there is no such file.
        const reason = cause.code === "MODULE_NOT_FOUND"
            ? `it has not been built for this system (${process.platform}-${process.arch})`
            : `it was built for another system than this one (${process.platform}-${process.arch}), or is damaged`;
        const remedy = "Install bookie-node from its Git URL, or run `npm run build` in a clone; both need Rust";
        const message = `cannot load Bookie's native addon: ${reason}. ${remedy}`;
        throw new error_js_1.BookieError({ code: "io", message }, { cause });
    }
}
