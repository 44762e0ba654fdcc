import { BookieError, fromNative } from "./error.js";
import { addon, type NativeHandle } from "./native.js";

/** The second argument of every operation. */
export interface CallOptions {
  /** Stops the call with the code `cancelled`. A write that has begun to publish still finishes and resolves. */
  signal?: AbortSignal | undefined;
}

function encode(request: unknown): string {
  try {
    return JSON.stringify(request) ?? "{}";
  } catch (cause) {
    const message = "the request cannot be written as JSON; pass plain data with no cycles or bigints";
    throw new BookieError({ code: "invalid-input", message }, { cause });
  }
}

/** Sends a request to the addon as JSON. */
export async function send<Reply>(request: unknown, start: (json: string) => Promise<Reply>): Promise<Reply> {
  return start(encode(request)).catch((thrown: unknown) => {
    throw fromNative(thrown);
  });
}

/** Runs one operation off the event loop. */
export async function call<Reply>(
  handle: NativeHandle,
  operation: string,
  request: unknown,
  options: CallOptions | undefined,
): Promise<Reply> {
  const signal = options?.signal;
  const token = new (addon().NativeCancelToken)();
  const cancel = (): void => token.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return JSON.parse(await send(request, (json) => handle.call(operation, json, token)));
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** Runs a native method that answers at once. */
export function callNow<Reply>(method: () => Reply): Reply {
  try {
    return method();
  } catch (thrown) {
    throw fromNative(thrown);
  }
}
