import { type CallOptions } from "./call.js";
import type { NativeSession } from "./native.js";
import type { Destination } from "./types.js";
/** Runs an operation whose result is for the model at `destination`. */
export declare function disclose<Reply>(session: NativeSession, operation: string, request: unknown, destination: Destination, options: CallOptions | undefined): Promise<Reply>;
