"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Memory = void 0;
const call_js_1 = require("./call.js");
const native_js_1 = require("./native.js");
const session_js_1 = require("./session.js");
/** The private memory of one folder or key. */
class Memory {
    #native;
    constructor(native) {
        this.#native = native;
    }
    /** Opens a memory. Nothing is created until the first save. */
    static async open(options) {
        return new Memory(await (0, call_js_1.send)(options, (json) => (0, native_js_1.addon)().NativeMemory.open(json)));
    }
    /** The folder that holds the notes, or `null` until the first save. */
    get vaultPath() {
        return JSON.parse((0, call_js_1.callNow)(() => this.#native.vaultPath()));
    }
    /** Saves a note. Saving the same note again changes nothing. */
    remember(request, options) {
        return (0, call_js_1.call)(this.#native, "remember", request, options);
    }
    /** Finds notes: by rank, by exact text, or the most recent. */
    search(request, options) {
        return (0, call_js_1.call)(this.#native, "search", request, options);
    }
    /** Reads one note in full, by UID or path. */
    read(request, options) {
        return (0, call_js_1.call)(this.#native, "read", request, options);
    }
    /** Takes a note out of recall and keeps its file. */
    forget(request, options) {
        return (0, call_js_1.call)(this.#native, "forget", request, options);
    }
    /** Brings a forgotten note back. */
    restore(request, options) {
        return (0, call_js_1.call)(this.#native, "restore", request, options);
    }
    /** Grants one model this memory. The callbacks serve every call that does not bring its own. */
    session(options, callbacks) {
        return (0, session_js_1.openSession)(this.#native, options, callbacks);
    }
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close() {
        (0, call_js_1.callNow)(() => this.#native.close());
    }
}
exports.Memory = Memory;
