"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Memory = void 0;
const call_js_1 = require("./call.js");
const native_js_1 = require("./native.js");
const operations_js_1 = require("./operations.js");
const session_js_1 = require("./session.js");
/** The private memory of one folder or key. */
class Memory extends operations_js_1.MemoryOperations {
    #native;
    constructor(native) {
        super(native);
        this.#native = native;
    }
    /** Opens a memory. Nothing is created until the first save. */
    static async open(options) {
        return new Memory(await (0, call_js_1.send)(options, (json) => (0, native_js_1.addon)().NativeMemory.open(json)));
    }
    /** Lists a home's memories without reading their notes. */
    static async list(request = {}) {
        return JSON.parse(await (0, call_js_1.send)(request, (json) => (0, native_js_1.addon)().NativeMemory.list(json)));
    }
    /** The folder that holds the notes, or `null` until the first save. */
    get vaultPath() {
        return JSON.parse((0, call_js_1.callNow)(() => this.#native.vaultPath()));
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
