/** @import { Operations } from "../page-types.d.ts" */
import { t } from "./labels/index.mjs";

/** A failure, in the page's words. `code` is the library's, or `gone` when the server is. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * The library speaks to programmers, of ids, request fields and the keys of a file.
 * @param {string} message
 * @returns {string}
 */
function inPlainWords(message) {
  if (/^no (record|line) has the id/.test(message)) return t.noteGone;
  /** @type {Record<string, string>} */
  const fields = { baseUrl: t.baseUrl, provider: t.name, id: t.modelId, ...t.modelFields };
  return message
    .replace(/^the change was not saved: .*?\.toml: (?:[\w-]+\.)*(\w+):/s, (_, key) => `${fields[key] ?? key}:`)
    .replace(/\b[A-Z]{3}-[0-9A-Z]{26}\b/g, "this note")
    .replace(/`?\bsummary\b`?/g, "text")
    .replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

/**
 * Runs one operation of the server.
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
    throw new Failure("gone", t.serverGone);
  });
  if (response.ok) return response.json();
  if (response.status !== 422) throw new Failure("gone", await response.text());
  const { code, message } = await response.json();
  throw new Failure(code, inPlainWords(message));
}
