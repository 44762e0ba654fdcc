/** @import { Operations } from "../page-types.d.ts" */
import { t } from "./labels/index.mjs";

/**
 * Runs one operation of the server. It throws an error whose message is for the owner.
 * @template {keyof Operations} Name
 * @param {string} memory
 * @param {Name} name
 * @param {Operations[Name][0]} request
 * @returns {Promise<Operations[Name][1]>}
 */
export async function ask(memory, name, request) {
  // This file's own address has the token.
  const url = new URL(`../api/${name}`, import.meta.url);
  const response = await fetch(url, { method: "POST", body: JSON.stringify({ memory, request }) }).catch(() => {
    throw new Error(t.serverGone);
  });
  if (response.ok) return response.json();
  throw new Error(response.status === 422 ? (await response.json()).message : await response.text());
}
