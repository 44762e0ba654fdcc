"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Vault = void 0;
const call_js_1 = require("./call.js");
const native_js_1 = require("./native.js");
/** The owner's full access to a vault. */
class Vault {
    #native;
    constructor(native) {
        this.#native = native;
    }
    /** Opens the vault in the folder `root`. */
    static async open(options) {
        return new Vault(await (0, call_js_1.send)(options, (json) => (0, native_js_1.addon)().NativeVault.open(json)));
    }
    /** The vault's folder. */
    get root() {
        return JSON.parse((0, call_js_1.callNow)(() => this.#native.root()));
    }
    /** Finds records: by rank, by exact text, or the most recent. */
    search(request, options) {
        return (0, call_js_1.call)(this.#native, "search", request, options);
    }
    /** Reads one record in full, by UID or path. */
    read(request, options) {
        return (0, call_js_1.call)(this.#native, "read", request, options);
    }
    /** Takes a record out of recall and keeps its file. */
    forget(request, options) {
        return (0, call_js_1.call)(this.#native, "forget", request, options);
    }
    /** Brings a forgotten record back. */
    restore(request, options) {
        return (0, call_js_1.call)(this.#native, "restore", request, options);
    }
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close() {
        (0, call_js_1.callNow)(() => this.#native.close());
    }
}
exports.Vault = Vault;
