// The inputs that a model has a hand in. What is malformed becomes a value that the guard refuses, not an error.
import { encode } from "./encode.js";

const DESTINATION_FIELDS = ["provider", "model", "api", "baseUrl", "opaque"] as const;
/** With the `u` flag a whole pair is one character, so this finds halves only. */
const HALF_A_PAIR = /\p{Surrogate}/u;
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
  if (typeof given === "string") return HALF_A_PAIR.test(given) ? UNFIT : given;
  try {
    return encode(given ?? {});
  } catch {
    return UNFIT;
  }
}

/** A call as the addon takes it. */
export function toolCall(name: unknown, given: unknown): { name: string; arguments: string } {
  return { name: typeof name === "string" && !HALF_A_PAIR.test(name) ? name : "", arguments: argumentsText(given) };
}
