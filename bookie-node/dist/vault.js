"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Vault = exports.natives = void 0;
const call_js_1 = require("./call.js");
const export_js_1 = require("./export.js");
const native_js_1 = require("./native.js");
const queue_js_1 = require("./queue.js");
const session_js_1 = require("./session.js");
/** For `compat`, which has operations that `Vault` does not offer. */
exports.natives = new WeakMap();
/** The owner's full access to a vault. */
class Vault {
    #native;
    constructor(native) {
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
    /** Checks every file. An invalid vault is a result, not a failure. */
    validate(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "validate", request, options);
    }
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "doctor", request, options);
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
    /** Checks a checkpoint and writes nothing. */
    prepareCheckpoint(request, options) {
        return (0, call_js_1.call)(this.#native, "prepareCheckpoint", request, options);
    }
    /** Prepares a checkpoint and writes it. */
    async checkpoint(request, options) {
        return this.create((await this.prepareCheckpoint(request, options)).publication, options);
    }
    /** Writes a record from a type and a title. */
    add(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "add", request, options);
    }
    /** The record that `add` would write. */
    draft(request, options) {
        return (0, call_js_1.call)(this.#native, "draft", request, options);
    }
    /** Adds a relation and any inverse. */
    relate(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "relate", request, options);
    }
    /** Replaces one Decision with another. */
    supersede(request, options) {
        return (0, queue_js_1.writePlanned)(this.#native, "supersede", request, options);
    }
    /** The absolute path that a write to `path` would change. */
    writeTarget(request, options) {
        return (0, call_js_1.call)(this.#native, "writeTarget", request, options);
    }
    /** Exports the working tree or a commit as canonical JSONL. Every check has passed once this resolves. */
    async export(request = {}, options) {
        const cursor = await (0, call_js_1.sendCancellable)(request, options, (json, token) => this.#native.export(json, token));
        return new export_js_1.Export(cursor, options?.signal);
    }
    /** Links a finished result to a task of the selected plan. */
    linkHandoff(request, options) {
        return (0, call_js_1.call)(this.#native, "linkHandoff", request, options);
    }
    /** Lists the linked results that are ready for review. */
    handoffs(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "handoffs", request, options);
    }
    /** Gives back a result's text if it is exactly what was linked. Approves nothing. */
    reviewHandoff(request, options) {
        return (0, call_js_1.call)(this.#native, "reviewHandoff", request, options);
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
