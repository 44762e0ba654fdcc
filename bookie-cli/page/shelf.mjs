// The memories that the page can show.
/** @import { Entry } from "../page-types.d.ts" */
import { ask } from "./api.mjs";

/** @type {Entry[]} */
export let entries = [];

/** @returns {Promise<void>} */
export async function listEntries() {
  entries = await ask("", "memories", {});
}

/**
 * @param {Entry} entry
 * @returns {boolean} Whether it is a memory, and so has more than records.
 */
export function isMemory({ kind }) {
  return kind !== "vault";
}
