import { encode } from "./encode.js";
import { fromNative } from "./error.js";
import { addon, type NativeCancelToken, type NativeHandle } from "./native.js";

/** The second argument of every operation. */
export interface CallOptions {
  /** Stops the call with the code `cancelled`. A write that has begun to publish still finishes and resolves. */
  signal?: AbortSignal | undefined;
}

/** Sends a request to the addon as JSON. */
export async function send<Reply>(request: unknown, start: (json: string) => Promise<Reply>): Promise<Reply> {
  return start(encode(request)).catch((thrown: unknown) => {
    throw fromNative(thrown);
  });
}

/** As `send`, with a token that follows the signal. */
export async function sendCancellable<Reply>(
  request: unknown,
  options: CallOptions | undefined,
  start: (json: string, token: NativeCancelToken) => Promise<Reply>,
): Promise<Reply> {
  const signal = options?.signal;
  const token = new (addon().NativeCancelToken)();
  const cancel = (): void => token.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await send(request, (json) => start(json, token));
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** Runs one operation off the event loop. */
export async function call<Reply>(
  handle: NativeHandle,
  operation: string,
  request: unknown,
  options: CallOptions | undefined,
): Promise<Reply> {
  return JSON.parse(await sendCancellable(request, options, (json, token) => handle.call(operation, json, token)));
}

/** Runs a native method that answers at once. */
export function callNow<Reply>(method: () => Reply): Reply {
  try {
    return method();
  } catch (thrown) {
    throw fromNative(thrown);
  }
}
