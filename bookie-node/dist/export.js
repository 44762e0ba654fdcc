"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Export = void 0;
const call_js_1 = require("./call.js");
const error_js_1 = require("./error.js");
/** An export that has passed every check. Later edits to the vault do not reach it. */
class Export {
    /** What it holds. Known before the first line is read. */
    summary;
    #native;
    #signal;
    constructor(native, signal) {
        this.summary = JSON.parse((0, call_js_1.callNow)(() => native.summary()));
        this.#native = native;
        this.#signal = signal;
    }
    /** Yields chunks of whole lines, once. However the loop ends, the export is closed. */
    async *[Symbol.asyncIterator]() {
        try {
            for (let chunk = await this.#next(); chunk !== null; chunk = await this.#next())
                yield chunk;
        }
        finally {
            this.close();
        }
    }
    #next() {
        (0, error_js_1.throwIfAborted)(this.#signal);
        return this.#native.next().catch((thrown) => {
            throw (0, error_js_1.fromNative)(thrown);
        });
    }
    /** Releases its temporary files. Later reads reject with the code `closed`. */
    close() {
        this.#native.close();
    }
}
exports.Export = Export;
