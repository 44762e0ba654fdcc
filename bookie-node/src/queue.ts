import { type CallOptions, call } from "./call.js";
import { encode } from "./encode.js";
import { BookieError, throwIfAborted } from "./error.js";
import type { NativeVault } from "./native.js";
import type { RelationsChanged, WriteOptions, Written } from "./types.js";

export type Queue = <Result>(absolutePath: string, work: () => Promise<Result>) => Promise<Result>;

/** The second argument of a write to a vault's records. */
export interface QueueOptions extends CallOptions {
  /** The host's queue for one file. It wraps the whole write; Bookie's own lock is taken inside it. */
  runExclusive?: Queue | undefined;
  /** Runs inside the queue, just before the write. Throw to stop the write. */
  assertAuthority?: (() => void | Promise<void>) | undefined;
}

/** No folder has this basis, so a write that carries it cannot publish. */
const NO_BASIS = "none";

/** What the caller does to its request while it waits must not change what is written. */
function snapshot<Request>(request: Request): Request {
  return JSON.parse(encode(request));
}

/** Enters the queues in one order, so that two writes never wait for each other. */
async function inQueues<Result>(queue: Queue, paths: string[], work: () => Promise<Result>): Promise<Result> {
  const [first, ...rest] = [...new Set(paths)].sort();
  if (first === undefined) return work();
  let running: Promise<Result> | undefined;
  await queue(first, () => {
    running ??= inQueues(queue, rest, work);
    return running;
  });
  if (running) return running;
  throw new BookieError({ code: "invalid-input", message: "runExclusive ended without running the work it was given" });
}

async function authorised<Reply>(
  vault: NativeVault,
  operation: string,
  request: unknown,
  options: QueueOptions,
): Promise<Reply> {
  throwIfAborted(options.signal);
  await options.assertAuthority?.();
  return call(vault, operation, request, options);
}

/** Runs a write whose request names its record. */
export async function writeOne(
  vault: NativeVault,
  operation: string,
  given: { path: string; options?: WriteOptions },
  options: QueueOptions = {},
): Promise<Written> {
  const request = snapshot(given);
  const write = (): Promise<Written> => authorised(vault, operation, request, options);
  if (!options.runExclusive) return write();
  let target: string;
  try {
    target = await call(vault, "writeTarget", { path: request?.path }, options);
  } catch {
    // Only the write knows whether its error may name the path.
    return call(vault, operation, { ...request, options: { ...request?.options, basis: NO_BASIS } }, options);
  }
  return inQueues(options.runExclusive, [target], write);
}

/** Runs a write that works out for itself which files it changes. */
export async function writePlanned<Reply extends RelationsChanged>(
  vault: NativeVault,
  operation: string,
  given: { dryRun?: boolean },
  options: QueueOptions = {},
): Promise<Reply> {
  const request = snapshot(given);
  if (request?.dryRun) return call(vault, operation, request, options);
  const write = (): Promise<Reply> => authorised(vault, operation, request, options);
  if (!options.runExclusive) return write();
  const plan = async (): Promise<string[]> => {
    const { changedPaths } = await call<RelationsChanged>(vault, operation, { ...request, dryRun: true }, options);
    return Promise.all(
      changedPaths.map((path) => call<string>(vault, "writeTarget", { path: path.slice(1) }, options)),
    );
  };
  // A write ahead in the queue can change the plan. Then leave, and queue for the new files.
  for (let targets = await plan(); ; ) {
    const held = targets;
    const reply = await inQueues(options.runExclusive, held, async () => {
      targets = await plan();
      return targets.every((target) => held.includes(target)) ? write() : undefined;
    });
    if (reply) return reply;
  }
}
