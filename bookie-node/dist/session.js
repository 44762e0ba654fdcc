"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Session = void 0;
exports.openSession = openSession;
const auxiliary_js_1 = require("./auxiliary.js");
const call_js_1 = require("./call.js");
const disclose_js_1 = require("./disclose.js");
const error_js_1 = require("./error.js");
const lenient_js_1 = require("./lenient.js");
const operations_js_1 = require("./operations.js");
const steps_js_1 = require("./steps.js");
async function openSession(store, given, options = {}) {
    const { approve, runExclusive, producer } = options;
    const fileQueue = given?.fileQueue ?? Boolean(runExclusive);
    const request = { ...given, destination: (0, lenient_js_1.destinationFields)(given?.destination), fileQueue };
    const native = await (0, call_js_1.sendCancellable)(request, options, (json, token) => store.session(json, token));
    return new Session(native, { approve, runExclusive, producer });
}
/** One model's guarded access: the only way to text that is meant for a model. */
class Session extends operations_js_1.SessionOperations {
    #native;
    #callbacks;
    constructor(native, callbacks) {
        super(native);
        this.#native = native;
        this.#callbacks = callbacks;
    }
    /** Guidance for the system prompt. It holds no memory. */
    instructions() {
        return this.#get("instructions");
    }
    /** The tools to offer. They are the same for the whole session. */
    tools() {
        return this.#get("tools");
    }
    /** The session as its owner sees it. Not for a model. */
    status() {
        return this.#get("status");
    }
    /** Ends both permissions, for good. A call that is under way gives no text. */
    revoke() {
        (0, call_js_1.callNow)(() => this.#native.revoke(undefined));
    }
    /** Ends one permission, for good. */
    revokeOnly(permission) {
        (0, call_js_1.callNow)(() => this.#native.revoke(String(permission)));
    }
    /** Runs a tool for the model at `destination`. `args` is an object or its JSON. A failure is an output. */
    async call(name, args, destination, options) {
        const request = (0, lenient_js_1.toolCall)(name, args);
        const output = await (0, disclose_js_1.disclose)(this.#native, "call", request, destination, options);
        return this.#settle(output, destination, options);
    }
    /** Answers a pending step, once, and gives the call's real output. Every permission is checked again. */
    async resume(answer, destination, options) {
        try {
            return await (0, disclose_js_1.disclose)(this.#native, "resume", answer, destination, options);
        }
        catch (error) {
            if (!(0, error_js_1.isUnreadable)(error) || answer?.result === undefined)
                throw error;
            // Another model wrote the result. One that cannot be read counts as none.
            return (0, disclose_js_1.disclose)(this.#native, "resume", { id: answer.id }, destination, options);
        }
    }
    /** Says which earlier tool results may be sent again. Call it before each request to the model. */
    async replay(request, destination, options) {
        if (!Array.isArray(request?.results)) {
            throw new error_js_1.BookieError({ code: "invalid-input", message: "the request must be { results: [{ text }] }" });
        }
        const texts = Array.from(request.results, (result) => (typeof result?.text === "string" ? result.text : ""));
        const to = (0, lenient_js_1.destinationFields)(destination);
        return JSON.parse(await (0, call_js_1.sendCancellable)(to, options, (json, token) => this.#native.replay(texts, json, token)));
    }
    /** Call it before compaction. Asks about the checkpoint that the model staged, or gives `null` if there is none. */
    async stagedCheckpoint(destination, options) {
        const output = await (0, disclose_js_1.disclose)(this.#native, "stagedCheckpoint", {}, destination, options);
        return output && this.#settle(output, destination, options);
    }
    /** What to tell the model before it answers a prompt. Any string will do as the prompt. */
    brief(request, destination, options) {
        return this.#discloseAbout("brief", "prompt", request, destination, options);
    }
    /** Reports an event of the conversation, and gives what the model should be told after it and has not been. */
    observe(event, destination, options) {
        return this.#discloseAbout("observe", "prompt", event, destination, options);
    }
    /** Call it when a run ends, to save the links that its reply shows. Any string will do as the text. */
    async finishReply(reply, destination, options) {
        try {
            return await this.#discloseAbout("finishReply", "text", reply, destination, options);
        }
        catch (error) {
            if (!(0, error_js_1.isUnreadable)(error) || reply?.research === undefined)
                throw error;
            // Another tool wrote the research. When it cannot be read, the staged links still count.
            const saved = await this.#discloseAbout("finishReply", "text", { ...reply, research: [] }, destination, options);
            return { ...saved, failures: [...saved.failures, `the research was left out: ${error.message}`] };
        }
    }
    /** Checks a dream's reply and writes it. */
    applyDream(reply, destination, options) {
        return this.#apply("applyDream", reply, destination, options);
    }
    /** A whole dream: the request, `complete`, and the reply. It is `skipped` when there was nothing to do. */
    async dream(wanted, complete, destination, options) {
        const { request, skipped, failed } = await this.requestDream(wanted, destination, options);
        if (!request)
            return { status: failed ? "failed" : "skipped", consolidated: 0, reason: skipped };
        return this.applyDream(await (0, auxiliary_js_1.ask)(complete, request), destination, options);
    }
    /** Asks this session's model for a title. Give the reply to `applyTitle`. Any string will do as the message. */
    requestTitle(request, destination, options) {
        return this.#discloseAbout("requestTitle", "message", request, destination, options);
    }
    /** Cleans up a title and logs it. */
    applyTitle(reply, destination, options) {
        return this.#apply("applyTitle", reply, destination, options);
    }
    /** A whole title: the request, `complete`, and the reply. */
    async title(wanted, complete, destination, options) {
        const { request, skipped } = await this.requestTitle(wanted, destination, options);
        if (!request)
            return { event: null, skipped };
        return this.applyTitle(await (0, auxiliary_js_1.ask)(complete, request), destination, options);
    }
    /**
     * One turn of the host's own embedder: the request, `embed`, and the reply. Gives how many notes waited before it,
     * so call it until that is 0 to embed them all.
     */
    async embed(wanted, embed, destination, options) {
        const { id, texts, waiting } = await this.requestVectors(wanted, destination, options);
        const vectors = texts.length > 0 ? Array.from(await embed(texts), (vector) => Array.from(vector)) : [];
        await this.applyVectors({ id, vectors }, destination, options);
        return { waiting };
    }
    /** Registers what a producer lists, up to 8 pages. Unless the result is `complete`, another call goes on. */
    async syncReferences(listPage, options) {
        for (let page;;) {
            const progress = await (0, call_js_1.call)(this.#native, "syncReferences", { page }, options);
            if (!progress.next)
                return progress;
            try {
                // No page at all would start the run over, without end.
                page = (await listPage(progress.next)) ?? { failed: true };
            }
            catch {
                page = { failed: true };
            }
        }
    }
    #get(property) {
        return JSON.parse((0, call_js_1.callNow)(() => this.#native.get(property)));
    }
    /** The message in `field` goes beside the JSON: whole, and with U+FFFD for half a surrogate pair. */
    async #discloseAbout(operation, field, request, destination, options) {
        const given = request?.[field];
        // The core judges a request that has no such string.
        const [message, rest] = typeof given === "string" ? [given, { ...request, [field]: "" }] : ["", request];
        const to = JSON.stringify((0, lenient_js_1.destinationFields)(destination));
        return JSON.parse(await (0, call_js_1.sendCancellable)(rest, options, (json, token) => this.#native.discloseAbout(operation, message, json, to, token)));
    }
    async #apply(operation, reply, destination, options) {
        try {
            return await (0, disclose_js_1.disclose)(this.#native, operation, reply, destination, options);
        }
        catch (error) {
            if (!(0, error_js_1.isUnreadable)(error))
                throw error;
            // A model wrote the text. One that cannot be read is that model's failure, and must end the run.
            const failure = { ...reply, text: undefined, error: "its reply was too large, or was not text" };
            return (0, disclose_js_1.disclose)(this.#native, operation, failure, destination, options);
        }
    }
    #settle(output, destination, options) {
        const callbacks = {
            approve: options?.approve ?? this.#callbacks.approve,
            runExclusive: options?.runExclusive ?? this.#callbacks.runExclusive,
            producer: options?.producer ?? this.#callbacks.producer,
        };
        const resume = (answer) => this.resume(answer, destination, options);
        return (0, steps_js_1.settle)(output, { ...callbacks, signal: options?.signal }, resume);
    }
}
exports.Session = Session;
