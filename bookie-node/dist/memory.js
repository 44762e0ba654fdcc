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
    /** Lists a home's memories without reading their notes. */
    static async list(request = {}) {
        return JSON.parse(await (0, call_js_1.send)(request, (json) => (0, native_js_1.addon)().NativeMemory.list(json)));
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
    /** Takes a note out of recall. With `erase`, removes its text for good. */
    forget(request, options) {
        return (0, call_js_1.call)(this.#native, "forget", request, options);
    }
    /** Brings a forgotten note back. */
    restore(request, options) {
        return (0, call_js_1.call)(this.#native, "restore", request, options);
    }
    /** The questions that wait for the owner. */
    choices(options) {
        return (0, call_js_1.call)(this.#native, "choices", {}, options);
    }
    /** Records the owner's answer. Call it only for what a person chose. */
    answer(request, options) {
        return (0, call_js_1.call)(this.#native, "answer", request, options);
    }
    /** Adds a line to today's journal. */
    journal(request, options) {
        return (0, call_js_1.call)(this.#native, "journal", request, options);
    }
    /** Replaces the text of `MEMORY.md`. */
    rewrite(request, options) {
        return (0, call_js_1.call)(this.#native, "rewrite", request, options);
    }
    /** How the memory is doing, and when a dream is due. */
    status(options) {
        return (0, call_js_1.call)(this.#native, "status", {}, options);
    }
    /** What an undo would take back. For the owner: it may hold `local` text. */
    lastDream(options) {
        return (0, call_js_1.call)(this.#native, "lastDream", {}, options);
    }
    /** Puts the memory back as it was before the last dream. */
    undoDream(options) {
        return (0, call_js_1.call)(this.#native, "undoDream", {}, options);
    }
    /** Gives a session the owner's title. No model replaces it. */
    renameSession(request, options) {
        return (0, call_js_1.call)(this.#native, "renameSession", request, options);
    }
    /** The sessions that have a title or another event. */
    sessions(options) {
        return (0, call_js_1.call)(this.#native, "sessions", {}, options);
    }
    /** Reads the configuration. */
    config(options) {
        return (0, call_js_1.call)(this.#native, "config", {}, options);
    }
    /** This memory's settings, even when a provider or a model is configured wrongly. */
    settings(options) {
        return (0, call_js_1.call)(this.#native, "settings", {}, options);
    }
    /** Changes `config.toml`, and keeps its comments. */
    editConfig(request, options) {
        return (0, call_js_1.call)(this.#native, "editConfig", request, options);
    }
    /** A configured model, with its key. */
    resolveModel(request, options) {
        return (0, call_js_1.call)(this.#native, "resolveModel", request, options);
    }
    /** The auxiliary model, if it has a key and the owner has allowed it. */
    auxiliaryModel(options) {
        return (0, call_js_1.call)(this.#native, "auxiliaryModel", {}, options);
    }
    /** Stores the owner's consent, for every memory of the home. */
    allow(request, options) {
        return (0, call_js_1.call)(this.#native, "allow", request, options);
    }
    /** What the stored consent says about a model. */
    consent(request, options) {
        return (0, call_js_1.call)(this.#native, "consent", request, options);
    }
    /** Makes this folder and another use one memory. Sessions of the memory that moved must be opened again. */
    link(request, options) {
        return (0, call_js_1.call)(this.#native, "link", request, options);
    }
    /** The nearest other memory that this folder could share. */
    related(options) {
        return (0, call_js_1.call)(this.#native, "related", {}, options);
    }
    /** Stores the owner's answer about that memory, and links on a yes. */
    shareRelated(request, options) {
        return (0, call_js_1.call)(this.#native, "shareRelated", request, options);
    }
    /** Brings notes in from a path. Importing twice adds nothing. */
    import(request, options) {
        return (0, call_js_1.call)(this.#native, "import", request, options);
    }
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "doctor", request, options);
    }
    /** Deletes all files of a memory that was opened by key. */
    async destroy(options) {
        await (0, call_js_1.call)(this.#native, "destroy", {}, options);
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
