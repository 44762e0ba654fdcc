"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.settle = settle;
/** The callback's answer, or `undefined` if it throws or the signal comes first. */
async function ask(callback, signal) {
    if (signal?.aborted)
        return undefined;
    let stop = () => { };
    const aborted = new Promise((resolve) => {
        stop = () => resolve(undefined);
    });
    signal?.addEventListener("abort", stop);
    try {
        return await Promise.race([callback(), aborted]);
    }
    catch {
        return undefined;
    }
    finally {
        signal?.removeEventListener("abort", stop);
    }
}
async function write({ id, target }, options, resume) {
    const { runExclusive, signal } = options;
    if (!runExclusive)
        return resume({ id, approved: true });
    // Answered once: a queue that fails after the write cannot hide it, and one that starts late cannot make it.
    let output;
    const answer = (approved) => {
        output ??= resume({ id, approved });
        return output;
    };
    await ask(() => runExclusive(target, () => answer(true)), signal);
    return answer(false);
}
/** Answers the output's pending step with the callback for it, if there is one. */
async function settle(output, options, resume) {
    const { pending } = output;
    const { approve, runExclusive, producer, signal } = options;
    if (pending?.kind === "approval" && approve) {
        // A copy, so that the callback cannot change which step is answered or which file is queued for.
        const isApproved = (await ask(() => approve({ ...pending }), signal)) === true;
        return isApproved ? write(pending, options, resume) : resume({ id: pending.id });
    }
    if (pending?.kind === "queue" && runExclusive)
        return write(pending, options, resume);
    if (pending?.kind === "producer" && producer) {
        return resume({ id: pending.id, result: await ask(() => producer(pending), signal) });
    }
    return output;
}
