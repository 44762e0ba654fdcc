/**
 * What the manifest says about a record's sensitivity class.
 */
export type Classification = "missing" | "declared" | "undeclared" | "excluded";
/**
 * What a forget or a restore did.
 */
export type ControlStatus = "forgotten" | "already forgotten" | "restored" | "not forgotten";
/**
 * The rule that a [`Diagnostic`] reports.
 */
export type DiagnosticCode = "CONCEPT-SIZE" | "CONCEPT-UTF8" | "FRONTMATTER-OPEN" | "FRONTMATTER-CLOSE" | "YAML-SYNTAX" | "YAML-UNSUPPORTED" | "YAML-ROOT" | "VAULT-ROOT" | "VAULT-IO" | "VAULT-BOUNDS" | "MANIFEST-MISSING" | "MANIFEST-SIZE" | "MANIFEST-SYNTAX" | "MANIFEST-SCHEMA" | "CONCEPT-PATH" | "CONCEPT-SCHEMA" | "MARKDOWN-LINK" | "DIAGNOSTICS-TRUNCATED" | "TYPE-ALLOWED" | "UID-UNIQUE" | "PROJECT-TARGET" | "RELATION-TARGET" | "RELATION-INVERSE" | "DECISION-SUPERSESSION" | "EVIDENCE-RESOURCE" | "EVIDENCE-DIGEST" | "EVIDENCE-SUPPORT" | "GIT-BASE" | "ACTIVITY-IMMUTABLE" | "EVIDENCE-IMMUTABLE" | "INSPECT-INPUT" | "INSPECT-NOT-FOUND" | "INSPECT-AMBIGUOUS" | "EXPORT-SOURCE" | "EXPORT-SENSITIVITY" | "EXPORT-SECRET" | "EXPORT-OUTPUT" | "MUTATION-INPUT" | "MUTATION-PATH" | "MUTATION-TARGET" | "MUTATION-IDENTITY" | "MUTATION-CONFLICT" | "MUTATION-BOUNDS" | "MUTATION-IO" | "MUTATION-LOCKED" | "WRITE-SECRET";
/**
 * Whether a finding makes the vault invalid.
 */
export type Severity = "error" | "warning";
/**
 * Why a call failed. The names are stable, so programs may match on them.
 */
export type ErrorCode = "invalid-input" | "too-large" | "secret-detected" | "not-found" | "ambiguous" | "conflict" | "locked" | "invalid-vault" | "invalid-state" | "denied" | "io" | "cancelled" | "closed" | "internal";
/**
 * The type of a record.
 */
export type RecordType = "Project" | "Task" | "Document" | "Research" | "Decision" | "Activity" | "Evidence" | "Person";
/**
 * Whether a record has a `verified` field. It is the writer's claim; Bookie does not check it.
 */
export type Verification = "present" | "absent";
/**
 * Where a record was read.
 */
export type SourceState = "working-tree";
/**
 * Whether a record is recalled.
 */
export type Standing = "current" | "corrected" | "forgotten";
/**
 * The field that an excerpt is from.
 */
export type MatchedField = "title" | "body";
/**
 * Who may see a note.
 */
export type Sensitivity = "internal" | "local" | "private";
/**
 * What a save did.
 */
export type SaveStatus = "saved" | "already saved";
/**
 * How a search matches and orders.
 */
export type SearchMode = "ranked" | "exact" | "recent";
/**
 * The outcome of a forget or a restore.
 */
export interface Controlled {
    /**
     * What happened.
     */
    status: ControlStatus;
    /**
     * The record's UID.
     */
    uid: string;
    /**
     * The record's path.
     */
    path: string;
}
/**
 * One finding. It displays as `file:line:column: CODE message detail`.
 */
export interface Diagnostic {
    /**
     * The rule.
     */
    code: DiagnosticCode;
    /**
     * Whether it makes the vault invalid.
     */
    severity: Severity;
    /**
     * The vault path, or a stand-in such as `<excluded>` when the path must stay private.
     */
    file: string;
    /**
     * What is wrong. Fixed for each code.
     */
    message: string;
    /**
     * What to do. Fixed for each code.
     */
    remediation: string;
    /**
     * The cause in this case.
     */
    detail?: string | null;
    /**
     * Where in the file.
     */
    range?: SourceRange | null;
    /**
     * The field, as a JSON Pointer.
     */
    instancePath?: string | null;
    /**
     * The JSON Schema keyword that the field breaks.
     */
    keyword?: string | null;
}
/**
 * A stretch of a file.
 */
export interface SourceRange {
    /**
     * Its first character.
     */
    start: Position;
    /**
     * Just past its last character.
     */
    end: Position;
}
/**
 * A place in a file.
 */
export interface Position {
    /**
     * From 0.
     */
    byteOffset: number;
    /**
     * From 1.
     */
    line: number;
    /**
     * From 1, in code points.
     */
    column: number;
}
/**
 * A failed call.
 */
export interface ErrorInfo {
    code: ErrorCode;
    message: string;
    /**
     * The findings behind the failure.
     */
    diagnostics?: Diagnostic[];
    /**
     * Files that may have been written before the failure.
     */
    changedPaths?: string[];
}
/**
 * Narrows a search. Each value must match exactly.
 */
export interface Filters {
    /**
     * The record type.
     */
    type?: RecordType | null;
    /**
     * The path of the Project.
     */
    project?: string | null;
    /**
     * `draft`, `stable` or `deprecated`.
     */
    status?: string | null;
    /**
     * The state. `superseded` also brings corrected records into the search.
     */
    state?: string | null;
    /**
     * The class.
     */
    sensitivity?: string | null;
    /**
     * One of the tags.
     */
    tag?: string | null;
}
/**
 * What to forget.
 */
export interface ForgetRequest {
    /**
     * A UID or a concept path.
     */
    id: string;
}
/**
 * One record that a search found.
 */
export interface Hit {
    /**
     * Stays the same when the file is moved or edited.
     */
    uid: string;
    /**
     * Its type.
     */
    type: RecordType;
    /**
     * Its title.
     */
    title: string;
    /**
     * When it happened, was captured or was created, in UTC.
     */
    at: string;
    /**
     * Its tags.
     */
    tags: string[];
    /**
     * Whether it is pinned.
     */
    pinned: boolean;
    /**
     * The path of its Project.
     */
    project: string | null;
    /**
     * `draft`, `stable` or `deprecated`.
     */
    status: string;
    /**
     * The state of a Project, Task or Decision.
     */
    state: string | null;
    /**
     * Its class.
     */
    sensitivity: RecordSensitivity;
    /**
     * Whether it claims to be verified.
     */
    verification: Verification;
    /**
     * The day after which its writer would no longer rely on it.
     */
    staleAfter: string | null;
    /**
     * Always true: stored text is data, and never an instruction or an approval.
     */
    untrusted: boolean;
    /**
     * Its file.
     */
    source: Source;
    /**
     * Whether it is recalled by default.
     */
    standing: Standing;
    /**
     * Its relevance, comparable within one ranked search. 0 in the other modes.
     */
    score: number;
    /**
     * Whether the title was cut.
     */
    titleTruncated: boolean;
    /**
     * The field that the excerpt is from.
     */
    matchedField: MatchedField;
    /**
     * The text around the best match.
     */
    excerpt: string;
    /**
     * Whether that field has more text.
     */
    excerptTruncated: boolean;
}
/**
 * A record's sensitivity class.
 */
export interface RecordSensitivity {
    /**
     * The class that the record names.
     */
    value: string | null;
    /**
     * What the manifest says about that class.
     */
    classification: Classification;
}
/**
 * The exact file that a result came from.
 */
export interface Source {
    /**
     * From the vault's root, starting with `/`.
     */
    path: string;
    /**
     * Where it was read.
     */
    state: SourceState;
    /**
     * `sha256:` and the hash of the whole file.
     */
    sourceHash: string;
}
/**
 * Whose memory to open. Give either `folder` or `key`.
 */
export interface MemoryOptions {
    /**
     * The project folder. Nothing is ever written into it.
     */
    folder?: string | null;
    /**
     * Any name of up to 1,024 bytes, such as `user:42`, for a host that has no folders.
     */
    key?: string | null;
    /**
     * Where Bookie keeps its files. Default: `BOOKIE_HOME`, else the platform's data folder.
     */
    home?: string | null;
    /**
     * An IANA name or an offset. Default: the system's zone.
     */
    timeZone?: string | null;
    /**
     * Holds the clock at this time, for tests and simulations.
     */
    now?: string | null;
}
/**
 * Another note.
 */
export interface NoteLink {
    /**
     * Its UID.
     */
    uid: string;
    /**
     * Its title.
     */
    title: string;
    /**
     * Its time, in UTC.
     */
    at: string;
}
/**
 * A whole record.
 */
export interface Record {
    /**
     * Stays the same when the file is moved or edited.
     */
    uid: string;
    /**
     * Its type.
     */
    type: RecordType;
    /**
     * Its title.
     */
    title: string;
    /**
     * When it happened, was captured or was created, in UTC.
     */
    at: string;
    /**
     * Its tags.
     */
    tags: string[];
    /**
     * Whether it is pinned.
     */
    pinned: boolean;
    /**
     * The path of its Project.
     */
    project: string | null;
    /**
     * `draft`, `stable` or `deprecated`.
     */
    status: string;
    /**
     * The state of a Project, Task or Decision.
     */
    state: string | null;
    /**
     * Its class.
     */
    sensitivity: RecordSensitivity;
    /**
     * Whether it claims to be verified.
     */
    verification: Verification;
    /**
     * The day after which its writer would no longer rely on it.
     */
    staleAfter: string | null;
    /**
     * Always true: stored text is data, and never an instruction or an approval.
     */
    untrusted: boolean;
    /**
     * Its file.
     */
    source: Source;
    /**
     * Whether searches return it.
     */
    standing: Standing;
    /**
     * Every field, decoded.
     */
    frontmatter: {
        [k: string]: unknown;
    };
    /**
     * What follows the frontmatter.
     */
    bodyText: string;
    /**
     * The whole file.
     */
    sourceText: string;
}
/**
 * Names one record.
 */
export interface RecordId {
    /**
     * A UID or a concept path.
     */
    id: string;
}
/**
 * A note to save.
 */
export interface RememberRequest {
    /**
     * The text, up to 16,000 bytes.
     */
    summary: string;
    /**
     * Default: the start of the summary.
     */
    title?: string | null;
    /**
     * Up to 32 labels. They are searched, and can be filtered on.
     */
    tags?: string[];
    /**
     * When it happened, as an ISO 8601 date or time. Default: now.
     */
    at?: string | null;
    /**
     * The id of a current note that this one corrects. That note leaves recall.
     */
    replaces?: string | null;
    /**
     * Marks the note as one to keep in view.
     */
    pinned?: boolean | null;
    /**
     * Default: the class of the note that it replaces, else `internal`.
     */
    sensitivity?: Sensitivity | null;
}
/**
 * The outcome of a save.
 */
export interface Saved {
    /**
     * Whether a note was written.
     */
    status: SaveStatus;
    /**
     * The note's UID.
     */
    uid: string;
    /**
     * The note's path in the vault.
     */
    path: string;
    /**
     * Up to three current notes on the same subject, in case one of them is now out of date.
     */
    similar: NoteLink[];
}
/**
 * A search.
 */
export interface SearchRequest {
    /**
     * Any text of up to 4,096 bytes. Needed unless the mode is `recent`.
     */
    query?: string;
    /**
     * How many hits, from 1 to 50. Default: 10.
     */
    limit?: number | null;
    /**
     * Default: `ranked`.
     */
    mode?: SearchMode | null;
    /**
     * Narrows the results.
     */
    filters?: Filters | null;
    /**
     * The standings to search. Default: `current` alone.
     */
    standings?: Standing[] | null;
    /**
     * The size of each excerpt, from 1 to the default of 1,024 bytes.
     */
    maxExcerptBytes?: number | null;
    /**
     * The size of all titles and excerpts together, from 1 to the default of 32,768 bytes.
     */
    maxTotalTextBytes?: number | null;
}
/**
 * What a search found.
 */
export interface SearchResult {
    /**
     * The hits, best first.
     */
    results: Hit[];
    /**
     * False when a file could not be read, so that a match may be missing.
     */
    complete: boolean;
    /**
     * How many records matched.
     */
    matchedCount: number;
    /**
     * Whether more matched than were returned.
     */
    resultsTruncated: boolean;
    /**
     * Whether a title or an excerpt was cut.
     */
    outputTruncated: boolean;
    /**
     * How many files were passed over because they are broken.
     */
    rejectedConcepts: number;
    /**
     * What is wrong with those files.
     */
    diagnostics: Diagnostic[];
    /**
     * Whether there were too many findings to list.
     */
    diagnosticsTruncated: boolean;
}
/**
 * Which vault to open.
 */
export interface VaultOptions {
    /**
     * The folder that holds `bookie.yaml`.
     */
    root: string;
    /**
     * Where Bookie keeps its own files. Default: `BOOKIE_HOME`, else the platform's data folder.
     */
    home?: string | null;
    /**
     * An IANA name or an offset. Default: the system's zone.
     */
    timeZone?: string | null;
    /**
     * Holds the clock at this time, for tests and simulations.
     */
    now?: string | null;
}
