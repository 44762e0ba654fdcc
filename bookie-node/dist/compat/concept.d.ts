import type { Diagnostic, Limits } from "../types.js";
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
export type LoadResult = {
    ok: true;
    concept: Concept;
    diagnostics: [];
} | {
    ok: false;
    diagnostics: Diagnostic[];
};
/** Parses a Markdown file by the strict profile. */
export declare function loadConcept(source: Uint8Array | string, options?: LoadOptions): LoadResult;
/** The bytes that the concept was loaded from. */
export declare function serializeConcept(concept: Concept): Uint8Array;
/** `sha256:` and the hash of the bytes. */
export declare function computeConceptSourceHash(source: Uint8Array | string): string;
/** Whether any key or text in `value` looks like a credential. Throws a `TypeError` for what it cannot scan. */
export declare function containsDetectedSecret(value: unknown): boolean;
