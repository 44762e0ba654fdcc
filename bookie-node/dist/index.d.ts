export type { CallOptions } from "./call.js";
export { checkpointMetadata } from "./checkpoint.js";
export { BookieError } from "./error.js";
export type { Export } from "./export.js";
export { Memory } from "./memory.js";
export type { QueueOptions } from "./queue.js";
export type * from "./types.js";
export { Vault } from "./vault.js";
