import { type CallOptions } from "./call.js";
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
/** Runs a write whose request names its record. */
export declare function writeOne(vault: NativeVault, operation: string, given: {
    path: string;
    options?: WriteOptions;
}, options?: QueueOptions): Promise<Written>;
/** Runs a write that works out for itself which files it changes. */
export declare function writePlanned<Reply extends RelationsChanged>(vault: NativeVault, operation: string, given: {
    dryRun?: boolean;
}, options?: QueueOptions): Promise<Reply>;
