export type { CallOptions } from "./call.js";
export { BookieError } from "./error.js";
export { Memory } from "./memory.js";
export type * from "./types.js";
export { Vault } from "./vault.js";
