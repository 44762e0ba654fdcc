import { type NativeCancelToken, type NativeHandle } from "./native.js";
/** The second argument of every operation. */
export interface CallOptions {
    /** Stops the call with the code `cancelled`. A write that has begun to publish still finishes and resolves. */
    signal?: AbortSignal | undefined;
}
/** Sends a request to the addon as JSON. */
export declare function send<Reply>(request: unknown, start: (json: string) => Promise<Reply>): Promise<Reply>;
/** As `send`, with a token that follows the signal. */
export declare function sendCancellable<Reply>(request: unknown, options: CallOptions | undefined, start: (json: string, token: NativeCancelToken) => Promise<Reply>): Promise<Reply>;
/** Runs one operation off the event loop. */
export declare function call<Reply>(handle: NativeHandle, operation: string, request: unknown, options: CallOptions | undefined): Promise<Reply>;
/** Runs a native method that answers at once. */
export declare function callNow<Reply>(method: () => Reply): Reply;
