import { callNow } from "./call.js";
import { encode } from "./encode.js";
import { addon } from "./native.js";
import type { CheckpointMetadata, CheckpointMetadataRequest } from "./types.js";

/** Makes a checkpoint's UID and times. Keep the result, and use it again if the write is retried. */
export function checkpointMetadata(request: CheckpointMetadataRequest): CheckpointMetadata {
  return JSON.parse(callNow(() => addon().checkpointMetadata(encode(request))));
}
