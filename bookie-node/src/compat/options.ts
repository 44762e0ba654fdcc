import type { Limits } from "../types.js";

const LIMITS = [
  "maxManifestBytes",
  "maxConceptBytes",
  "maxYamlDepth",
  "maxEntries",
  "maxConcepts",
  "maxDiagnostics",
  "maxTotalConceptBytes",
  "maxResourceBytes",
  "maxTotalResourceBytes",
  "maxOutputBytes",
] as const satisfies (keyof Limits)[];

/** An option that counts something. The core knows how high it may go. */
export function count<Name extends string>(options: { [name in Name]?: unknown }, name: Name): number | undefined {
  const value: unknown = options[name];
  if (value === undefined || (typeof value === "number" && Number.isSafeInteger(value) && value > 0)) return value;
  throw new TypeError(`${name} must be a positive integer`);
}

/** The limits among a call's options. */
export function limitsIn(options: Limits): Limits {
  return Object.fromEntries(LIMITS.map((name) => [name, count(options, name)]));
}
