"use strict";
// Generated from bookie-core/src/wire/operations.rs by scripts/generate. Do not edit.
Object.defineProperty(exports, "__esModule", { value: true });
exports.SessionOperations = exports.VaultOperations = exports.MemoryOperations = void 0;
const call_js_1 = require("./call.js");
const disclose_js_1 = require("./disclose.js");
class MemoryOperations {
    #native;
    constructor(native) {
        this.#native = native;
    }
    /** Saves a note. Saving the same note again changes nothing. */
    remember(request, options) {
        return (0, call_js_1.call)(this.#native, "remember", request, options);
    }
    /** Changes a note's text, title, question, pin, tags or class, or the text of a `MEMORY.md` or of one line. */
    edit(request, options) {
        return (0, call_js_1.call)(this.#native, "edit", request, options);
    }
    /** Finds the folder's notes, global notes and the teams' records: by rank, by exact text, or the most recent. */
    search(request, options) {
        return (0, call_js_1.call)(this.#native, "search", request, options);
    }
    /** Searches the memories of all folders too, and names each hit's. Never for a model. */
    searchAll(request, options) {
        return (0, call_js_1.call)(this.#native, "searchAll", request, options);
    }
    /** Reads one note in full, by UID or path. */
    read(request, options) {
        return (0, call_js_1.call)(this.#native, "read", request, options);
    }
    /** The notes that have expired, or whose files have changed, moved or gone. */
    review(options) {
        return (0, call_js_1.call)(this.#native, "review", {}, options);
    }
    /** Says that a note still holds, and anchors it to the code as it is now. */
    confirm(request, options) {
        return (0, call_js_1.call)(this.#native, "confirm", request, options);
    }
    /** Takes a note or a line out of recall. With `erase`, removes its text for good. */
    forget(request, options) {
        return (0, call_js_1.call)(this.#native, "forget", request, options);
    }
    /** Which notes an erase of this one would take, and which would keep their text. */
    erasure(request, options) {
        return (0, call_js_1.call)(this.#native, "erasure", request, options);
    }
    /** Brings a forgotten note or line back. */
    restore(request, options) {
        return (0, call_js_1.call)(this.#native, "restore", request, options);
    }
    /** Every journal entry and every line of `MEMORY.md`, each with the id by which it can be forgotten. */
    lines(options) {
        return (0, call_js_1.call)(this.#native, "lines", {}, options);
    }
    /** Every note, version, entry and memory line that has all the words of a query. Never for a model. */
    about(request, options) {
        return (0, call_js_1.call)(this.#native, "about", request, options);
    }
    /** The current `private` notes, which no search finds. Never for a model. */
    privateNotes(options) {
        return (0, call_js_1.call)(this.#native, "privateNotes", {}, options);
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
    /** Which host was shown which notes and why, and what it saved. Never for a model. */
    activity(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "activity", request, options);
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
    /** Turns recall by meaning on with the model in a folder, or off, for the whole home. */
    setMeaning(request, options) {
        return (0, call_js_1.call)(this.#native, "setMeaning", request, options);
    }
    /** Whether a model is turned on and runs, and how many notes wait for it. */
    meaningStatus(options) {
        return (0, call_js_1.call)(this.#native, "meaningStatus", {}, options);
    }
    /** Gives every note that waits its vectors, with the model that is turned on. */
    embedNotes(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "embedNotes", request, options);
    }
    /** Makes this folder and another use one memory. Sessions of the memory that moved must be opened again. */
    link(request, options) {
        return (0, call_js_1.call)(this.#native, "link", request, options);
    }
    /** Ends a link. The notes stay with the folder whose memory it is. */
    unlink(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "unlink", request, options);
    }
    /** Has a team's vault recalled with this memory. Call it only for what a person chose. */
    attach(request, options) {
        return (0, call_js_1.call)(this.#native, "attach", request, options);
    }
    /** Ends that. No file of the vault changes. */
    async detach(request, options) {
        await (0, call_js_1.call)(this.#native, "detach", request, options);
    }
    /** The attached vaults and what is wrong with them, and the project's other vaults. */
    teams(options) {
        return (0, call_js_1.call)(this.#native, "teams", {}, options);
    }
    /** Copies a note into an attached vault, for the user to commit. Call it only for what a person chose. */
    share(request, options) {
        return (0, call_js_1.call)(this.#native, "share", request, options);
    }
    /** The nearest other memory that this folder could share. */
    related(options) {
        return (0, call_js_1.call)(this.#native, "related", {}, options);
    }
    /** Stores the owner's answer about that memory, and links on a yes. */
    shareRelated(request, options) {
        return (0, call_js_1.call)(this.#native, "shareRelated", request, options);
    }
    /** Brings notes in from a path. Importing again brings what has changed there. */
    import(request, options) {
        return (0, call_js_1.call)(this.#native, "import", request, options);
    }
    /** Brings in what agents and other tools keep about this project. A dry run lists it. */
    importFound(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "importFound", request, options);
    }
    /** Has this memory and the global notes synced through a folder. Call it only for what a person chose. */
    enrol(request, options) {
        return (0, call_js_1.call)(this.#native, "enrol", request, options);
    }
    /** Stops syncing this memory. What was sent stays where it is. */
    unenrol(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "unenrol", request, options);
    }
    /** Takes in what the other machines have put in that folder, and puts this one's changes there. */
    sync(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "sync", request, options);
    }
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request = {}, options) {
        return (0, call_js_1.call)(this.#native, "doctor", request, options);
    }
    /** Deletes all files of a memory that was opened by key. In C, the handle must still be freed. */
    async destroy(options) {
        await (0, call_js_1.call)(this.#native, "destroy", {}, options);
    }
}
exports.MemoryOperations = MemoryOperations;
class VaultOperations {
    #native;
    constructor(native) {
        this.#native = native;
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
    /** Checks a checkpoint and writes nothing. */
    prepareCheckpoint(request, options) {
        return (0, call_js_1.call)(this.#native, "prepareCheckpoint", request, options);
    }
    /** The record that `add` would write. */
    draft(request, options) {
        return (0, call_js_1.call)(this.#native, "draft", request, options);
    }
    /** The absolute path that a write to `path` would change, for a host that queues writes. */
    writeTarget(request, options) {
        return (0, call_js_1.call)(this.#native, "writeTarget", request, options);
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
}
exports.VaultOperations = VaultOperations;
class SessionOperations {
    #native;
    constructor(native) {
        this.#native = native;
    }
    /** Says which texts that the model wrote, such as earlier arguments, repeat nothing that was taken back. */
    screen(request, destination, options) {
        return (0, disclose_js_1.disclose)(this.#native, "screen", request, destination, options);
    }
    /** Starts a dream with this session's model. Applying the reply ends it. */
    requestDream(request, destination, options) {
        return (0, disclose_js_1.disclose)(this.#native, "requestDream", request, destination, options);
    }
    /** The texts for the host's own embedder: some questions, and parts of the notes that have no vector from it yet. */
    requestVectors(request, destination, options) {
        return (0, disclose_js_1.disclose)(this.#native, "requestVectors", request, destination, options);
    }
    /** Takes their vectors. Searches, briefs and saves with those questions then go by meaning too. */
    async applyVectors(reply, destination, options) {
        await (0, disclose_js_1.disclose)(this.#native, "applyVectors", reply, destination, options);
    }
    /** Stores a pointer to a result that its producer has verified. None of the result's text is stored. */
    registerReference(record, options) {
        return (0, call_js_1.call)(this.#native, "registerReference", record, options);
    }
    /** Lets the model read the text of one producer's results for one owner, until the grant ends. */
    async allowProducer(authority, options) {
        await (0, call_js_1.call)(this.#native, "allowProducer", authority, options);
    }
}
exports.SessionOperations = SessionOperations;
