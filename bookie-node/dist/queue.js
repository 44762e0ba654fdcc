"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.writeOne = writeOne;
exports.writePlanned = writePlanned;
const call_js_1 = require("./call.js");
const encode_js_1 = require("./encode.js");
const error_js_1 = require("./error.js");
/** No folder has this basis, so a write that carries it cannot publish. */
const NO_BASIS = "none";
/** What the caller does to its request while it waits must not change what is written. */
function snapshot(request) {
    return JSON.parse((0, encode_js_1.encode)(request));
}
/** Enters the queues in one order, so that two writes never wait for each other. */
async function inQueues(queue, paths, work) {
    const [first, ...rest] = [...new Set(paths)].sort();
    if (first === undefined)
        return work();
    let running;
    await queue(first, () => {
        running ??= inQueues(queue, rest, work);
        return running;
    });
    if (running)
        return running;
    throw new error_js_1.BookieError({ code: "invalid-input", message: "runExclusive ended without running the work it was given" });
}
async function authorised(vault, operation, request, options) {
    (0, error_js_1.throwIfAborted)(options.signal);
    await options.assertAuthority?.();
    return (0, call_js_1.call)(vault, operation, request, options);
}
/** Runs a write whose request names its record. */
async function writeOne(vault, operation, given, options = {}) {
    const request = snapshot(given);
    const write = () => authorised(vault, operation, request, options);
    if (!options.runExclusive)
        return write();
    let target;
    try {
        target = await (0, call_js_1.call)(vault, "writeTarget", { path: request?.path }, options);
    }
    catch {
        // Only the write knows whether its error may name the path.
        return (0, call_js_1.call)(vault, operation, { ...request, options: { ...request?.options, basis: NO_BASIS } }, options);
    }
    return inQueues(options.runExclusive, [target], write);
}
/** Runs a write that works out for itself which files it changes. */
async function writePlanned(vault, operation, given, options = {}) {
    const request = snapshot(given);
    if (request?.dryRun)
        return (0, call_js_1.call)(vault, operation, request, options);
    const write = () => authorised(vault, operation, request, options);
    if (!options.runExclusive)
        return write();
    const plan = async () => {
        const { changedPaths } = await (0, call_js_1.call)(vault, operation, { ...request, dryRun: true }, options);
        return Promise.all(changedPaths.map((path) => (0, call_js_1.call)(vault, "writeTarget", { path: path.slice(1) }, options)));
    };
    // A write ahead in the queue can change the plan. Then leave, and queue for the new files.
    for (let targets = await plan();;) {
        const held = targets;
        const reply = await inQueues(options.runExclusive, held, async () => {
            targets = await plan();
            return targets.every((target) => held.includes(target)) ? write() : undefined;
        });
        if (reply)
            return reply;
    }
}
