import { type CallOptions, sendCancellable } from "./call.js";
import { destinationFields } from "./lenient.js";
import type { NativeSession } from "./native.js";
import type { Destination } from "./types.js";

/** Runs an operation whose result is for the model at `destination`. */
export async function disclose<Reply>(
  session: NativeSession,
  operation: string,
  request: unknown,
  destination: Destination,
  options: CallOptions | undefined,
): Promise<Reply> {
  const to = JSON.stringify(destinationFields(destination));
  return JSON.parse(
    await sendCancellable(request, options, (json, token) => session.disclose(operation, json, to, token)),
  );
}
