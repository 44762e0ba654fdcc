import { callNow } from "../call.js";
import { encode } from "../encode.js";
import { addon } from "../native.js";
import type { Diagnostic, Limits } from "../types.js";
import { findings, refusal, throwIfMalformed } from "./failure.js";
import { limitsIn } from "./options.js";

export interface LoadOptions extends Pick<Limits, "maxConceptBytes" | "maxYamlDepth"> {
  /** Names the bytes in a finding. */
  file?: string;
}

export type Concept = Readonly<{
  file: string;
  frontmatter: Record<string, unknown>;
  frontmatterText: string;
  bodyText: string;
  rawText: string;
}>;

export type LoadResult = { ok: true; concept: Concept; diagnostics: [] } | { ok: false; diagnostics: Diagnostic[] };

function bytesOf(source: Uint8Array | string): Uint8Array {
  if (typeof source === "string") return Buffer.from(source);
  if (!ArrayBuffer.isView(source)) throw new TypeError("the source must be bytes or a string");
  return Buffer.from(source.buffer, source.byteOffset, source.byteLength);
}

/** Parses a Markdown file by the strict profile. */
export function loadConcept(source: Uint8Array | string, options: LoadOptions = {}): LoadResult {
  const [native, file] = [addon(), options.file ?? "<input>"];
  try {
    const json = callNow(() => native.loadConcept(bytesOf(source), encode({ file, limits: limitsIn(options) })));
    return { ok: true, concept: { file, ...JSON.parse(json) }, diagnostics: [] };
  } catch (error) {
    throwIfMalformed(error);
    return { ok: false, diagnostics: findings(refusal(error), "YAML-SYNTAX").diagnostics };
  }
}

/** The bytes that the concept was loaded from. */
export function serializeConcept(concept: Concept): Uint8Array {
  return Buffer.from(concept.rawText);
}

/** `sha256:` and the hash of the bytes. */
export function computeConceptSourceHash(source: Uint8Array | string): string {
  return callNow(() => addon().sourceHash(bytesOf(source)));
}

/** Whether any key or text in `value` looks like a credential. Throws a `TypeError` for what it cannot scan. */
export function containsDetectedSecret(value: unknown): boolean {
  try {
    // Text that was cut inside a surrogate pair is still worth scanning.
    const request = encode({ value: typeof value === "string" ? Buffer.from(value).toString() : value });
    return callNow(() => addon().containsSecret(request));
  } catch (error) {
    throwIfMalformed(error);
    throw error;
  }
}
