// Which files the model has just read or changed.
import type { ConversationEvent } from "./bookie.ts";
import { typedPath } from "./commands/typed-path.ts";
import { type Message, resultKey } from "./messages.ts";

const FILE_TOOLS = ["read", "edit", "write"];

/** `step` is a message of the model and the results of its calls. Nothing may come between those, so notes follow the last. */
export function filesUsed(step: Message[], cwd: string): { event: ConversationEvent; lastResult: string } | undefined {
  const results = step.filter((message) => message.role === "toolResult");
  const parts = step.flatMap((message) => (message.role === "assistant" ? message.content : []));
  const calls = parts
    .filter((part) => part.type === "toolCall")
    .filter(({ id, name }) => FILE_TOOLS.includes(name) && results.some((it) => it.toolCallId === id && !it.isError));
  // Pi takes a path with `@` before it, as a user would type it.
  const files = calls.flatMap(({ arguments: { path } }) =>
    typeof path === "string" ? typedPath(cwd, path.replace(/^@/, "")) : [],
  );
  const last = results.at(-1);
  if (!last || files.length === 0) return undefined;
  const kind = calls.every(({ name }) => name === "read") ? "read" : "edit";
  return { event: { kind, files }, lastResult: resultKey(last) };
}
