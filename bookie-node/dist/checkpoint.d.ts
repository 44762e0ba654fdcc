import type { CheckpointMetadata, CheckpointMetadataRequest } from "./types.js";
/** Makes a checkpoint's UID and times. Keep the result, and use it again if the write is retried. */
export declare function checkpointMetadata(request: CheckpointMetadataRequest): CheckpointMetadata;
