"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Vault = exports.natives = void 0;
const call_js_1 = require("./call.js");
const export_js_1 = require("./export.js");
const native_js_1 = require("./native.js");
const operations_js_1 = require("./operations.js");
const queue_js_1 = require("./queue.js");
const session_js_1 = require("./session.js");
/** For `compat`, which has operations that `Vault` does not offer. */
exports.natives = new WeakMap();
/** The owner's full access to a vault. */
class Vault extends operations_js_1.VaultOperations {
    #native;
    constructor(native) {
        super(native);
        this.#native = native;
        exports.natives.set(this, native);
    }
    /** Opens the vault in the folder `root`. */
    static async open(options) {
        return new Vault(await (0, call_js_1.send)(options, (json) => (0, native_js_1.addon)().NativeVault.open(json)));
    }
    /** Writes a manifest, an index and one Project into `root`, and opens the vault. No file is ever replaced. */
    static async init(options) {
        return new Vault(await (0, call_js_1.send)(options, (json) => (0, native_js_1.addon)().NativeVault.init(json)));
    }
    /** The vault's folder. */
    get root() {
        return JSON.parse((0, call_js_1.callNow)(() => this.#native.root()));
    }
    /** Writes a new record. */
    create(request, options) {
        return (0, queue_js_1.writeOne)(this.#native, "create", request, options);
    }
    /** Changes a record, and keeps the bytes that the edits do not name. */
    amend(request, options) {
        return (0, queue_js_1.writeOne)(this.#native, "amend", request, options);
    }
    /** Copies a file into the vault and writes its record. */
    captureEvidence(request, options) {
        return (0, queue_js_1.writeOne)(this.#native, "captureEvidence", request, options);
    }
    /** Prepares a checkpoint and writes it. */
    async checkpoint(request, options) {
        return this.create((await this.prepareCheckpoint(request, options)).publication, options);
    }
    /** Writes a record from a type and a title. */
    add(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "add", request, options);
    }
    /** Adds a relation and any inverse. */
    relate(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "relate", request, options);
    }
    /** Replaces one Decision with another. */
    supersede(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "supersede", request, options);
    }
    /** Exports the working tree or a commit as canonical JSONL. Every check has passed once this resolves. */
    async export(request = {}, options) {
        const cursor = await (0, call_js_1.sendCancellable)(request, options, (json, token) => this.#native.export(json, token));
        return new export_js_1.Export(cursor, options?.signal);
    }
    /** Grants one model one Project. The callbacks serve every call that does not bring its own. */
    session(options, callbacks) {
        return (0, session_js_1.openSession)(this.#native, options, callbacks);
    }
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close() {
        (0, call_js_1.callNow)(() => this.#native.close());
    }
}
exports.Vault = Vault;
