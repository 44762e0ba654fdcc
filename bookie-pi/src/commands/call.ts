import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Memory } from "../bookie.ts";
import { isTrusted } from "../consent.ts";
import type { Extension } from "../extension.ts";

export const UNTRUSTED = "Pi does not trust this folder";

/** What a subcommand of `/bookie` is given. */
export interface Call {
  extension: Extension;
  ctx: ExtensionContext;
  memory: Memory;
  argument: string;
}

/** Gives what to tell the user, or nothing if they backed out. */
export type Action = (call: Call) => Promise<string | undefined>;

/** For an action that gives models or other people more to see. */
export function trusted(action: Action): Action {
  return (call) => (isTrusted(call.ctx) ? action(call) : Promise.reject(new Error(UNTRUSTED)));
}

export function firstWord(text: string): [word: string, rest: string] {
  const [word = "", rest = ""] = text.split(/\s+(.*)/s);
  return [word, rest];
}

/** Splits `TEXT --name VALUE`. Both may have spaces, since no shell has seen them. */
export function withOption(argument: string, name: string): [text: string, value: string | undefined] {
  const [text = "", value] = argument.split(new RegExp(`(?:^|\\s+)--${name}\\s+`));
  return [text, value];
}
