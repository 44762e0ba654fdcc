// The inputs that a model has a hand in. What is malformed becomes a value that the guard refuses, not an error.
import { encode } from "./encode.js";

const DESTINATION_FIELDS = ["provider", "model", "api", "baseUrl", "opaque"] as const;
/** With the `u` flag a whole pair is one character, so this finds halves only. */
const HALF_A_PAIR = /\p{Surrogate}/u;
/** Beyond what any tool takes, and small enough that the escaped call is still a valid request. */
const MAX_NAME_LENGTH = 256;
const MAX_ARGUMENTS_BYTES = 6 << 20;
/** JSON that no tool takes. */
const UNFIT = "false";

/** Only the fields that name a model. A key or headers beside them never reach the addon. */
export function destinationFields(destination: unknown): Record<string, string> {
  try {
    const fields = DESTINATION_FIELDS.map((name) => [name, (destination as Record<string, unknown>)[name]]);
    return Object.fromEntries(fields.filter(([, value]) => typeof value === "string"));
  } catch {
    return {};
  }
}

function argumentsText(given: unknown): string {
  try {
    const text = typeof given === "string" ? given : encode(given ?? {});
    return HALF_A_PAIR.test(text) || Buffer.byteLength(JSON.stringify(text)) > MAX_ARGUMENTS_BYTES ? UNFIT : text;
  } catch {
    return UNFIT;
  }
}

/** A call as the addon takes it. */
export function toolCall(name: unknown, given: unknown): { name: string; arguments: string } {
  const isName = typeof name === "string" && name.length <= MAX_NAME_LENGTH && !HALF_A_PAIR.test(name);
  return { name: isName ? name : "", arguments: argumentsText(given) };
}
