import type { CallOptions } from "./call.js";
import type { Queue } from "./queue.js";
import type { PendingRead, PendingWrite, ProducerResult, ResumeRequest, ToolOutput } from "./types.js";

/** How the host answers a pending step. A step that has no callback is returned in the output's `pending`. */
export interface SessionCallbacks {
  /** Asks the user about a write. Anything but exactly `true` declines, and so does a throw. */
  approve?: ((write: PendingWrite) => boolean | Promise<boolean>) | undefined;
  /** The host's queue for one file. An approved or queued write is made inside it. */
  runExclusive?: Queue | undefined;
  /** Fetches a registered result from its producer. A throw counts as no answer. */
  producer?: ((read: PendingRead) => ProducerResult | Promise<ProducerResult>) | undefined;
}

/** The last argument of a call that may need the host. */
export interface StepOptions extends CallOptions, SessionCallbacks {}

type Resume = (answer: ResumeRequest) => Promise<ToolOutput>;

/** The callback's answer, or `undefined` if it throws or the signal comes first. */
async function ask<Reply>(
  callback: () => Reply | Promise<Reply>,
  signal: AbortSignal | undefined,
): Promise<Reply | undefined> {
  if (signal?.aborted) return undefined;
  let stop = (): void => {};
  const aborted = new Promise<undefined>((resolve) => {
    stop = (): void => resolve(undefined);
  });
  signal?.addEventListener("abort", stop);
  try {
    return await Promise.race([callback(), aborted]);
  } catch {
    return undefined;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

async function write({ id, target }: PendingWrite, options: StepOptions, resume: Resume): Promise<ToolOutput> {
  const { runExclusive, signal } = options;
  if (!runExclusive) return resume({ id, approved: true });
  // Answered once: a queue that fails after the write cannot hide it, and one that starts late cannot make it.
  let output: Promise<ToolOutput> | undefined;
  const answer = (approved: boolean): Promise<ToolOutput> => {
    output ??= resume({ id, approved });
    return output;
  };
  await ask(() => runExclusive(target, () => answer(true)), signal);
  return answer(false);
}

/** Answers the output's pending step with the callback for it, if there is one. */
export async function settle(output: ToolOutput, options: StepOptions, resume: Resume): Promise<ToolOutput> {
  const { pending } = output;
  const { approve, runExclusive, producer, signal } = options;
  if (pending?.kind === "approval" && approve) {
    // A copy, so that the callback cannot change which step is answered or which file is queued for.
    const isApproved = (await ask(() => approve({ ...pending }), signal)) === true;
    return isApproved ? write(pending, options, resume) : resume({ id: pending.id });
  }
  if (pending?.kind === "queue" && runExclusive) return write(pending, options, resume);
  if (pending?.kind === "producer" && producer) {
    return resume({ id: pending.id, result: await ask(() => producer(pending), signal) });
  }
  return output;
}
