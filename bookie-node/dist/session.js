"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Session = void 0;
exports.openSession = openSession;
const call_js_1 = require("./call.js");
const error_js_1 = require("./error.js");
const lenient_js_1 = require("./lenient.js");
const steps_js_1 = require("./steps.js");
async function openSession(store, given, options = {}) {
    const { approve, runExclusive, producer } = options;
    const fileQueue = given?.fileQueue ?? Boolean(runExclusive);
    const request = { ...given, destination: (0, lenient_js_1.destinationFields)(given?.destination), fileQueue };
    const native = await (0, call_js_1.sendCancellable)(request, options, (json, token) => store.session(json, token));
    return new Session(native, { approve, runExclusive, producer });
}
/** One model's guarded access: the only way to text that is meant for a model. */
class Session {
    #native;
    #callbacks;
    constructor(native, callbacks) {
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
    /** Ends one permission or both, for good. A call that is under way gives no text. */
    revoke(only) {
        (0, call_js_1.callNow)(() => this.#native.revoke(only === undefined ? undefined : String(only)));
    }
    /** Runs a tool for the model at `destination`. `args` is an object or its JSON. A failure is an output. */
    async call(name, args, destination, options) {
        return this.#settle(await this.#disclose("call", (0, lenient_js_1.toolCall)(name, args), destination, options), destination, options);
    }
    /** Answers a pending step, once, and gives the call's real output. Every permission is checked again. */
    async resume(answer, destination, options) {
        try {
            return await this.#disclose("resume", answer, destination, options);
        }
        catch (error) {
            const isUnreadable = error instanceof error_js_1.BookieError && ["invalid-input", "too-large"].includes(error.code);
            if (!isUnreadable || answer?.result === undefined)
                throw error;
            // Another model wrote the result. One that cannot be read counts as none.
            return this.#disclose("resume", { id: answer.id }, destination, options);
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
        const output = await this.#disclose("stagedCheckpoint", {}, destination, options);
        return output && this.#settle(output, destination, options);
    }
    /** Stores a pointer to a result that its producer has verified. None of the result's text is stored. */
    registerReference(record, options) {
        return (0, call_js_1.call)(this.#native, "registerReference", record, options);
    }
    /** Lets the model read the text of one producer's results for one owner, until the grant ends. */
    async allowProducer(authority, options) {
        await (0, call_js_1.call)(this.#native, "allowProducer", authority, options);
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
    async #disclose(operation, request, destination, options) {
        const to = JSON.stringify((0, lenient_js_1.destinationFields)(destination));
        return JSON.parse(await (0, call_js_1.sendCancellable)(request, options, (json, token) => this.#native.disclose(operation, json, to, token)));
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
