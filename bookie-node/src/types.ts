// Generated from include/bookie.schema.json by scripts/generate. Do not edit.

/**
 * What a conversation had to do with some notes.
 */
export type ActivityKind =
  "standing" | "titles" | "prompt" | "file" | "change" | "tool" | "saved" | "journaled" | "forgot";
/**
 * The type of a record.
 */
export type RecordType = "Project" | "Task" | "Document" | "Research" | "Decision" | "Activity" | "Evidence" | "Person";
/**
 * The model that will receive the text. Other fields, such as a key or headers, are ignored.
 */
export type Destination =
  | {
      /**
       * Who serves it.
       */
      provider: string;
      /**
       * Its id there.
       */
      model: string;
      /**
       * The API's shape, such as `anthropic-messages`.
       */
      api: string;
      /**
       * The URL that is really used: http(s), with no user name, query or fragment.
       */
      baseUrl: string;
    }
  | {
      /**
       * A name of the host's choosing.
       */
      opaque: string;
    };
/**
 * What a model is used for.
 */
export type Role = "primary" | "standard" | "auxiliary";
/**
 * One change to the frontmatter. Paths refer to the document as it was before any edit.
 */
export type Edit =
  | {
      op: "set";
      /**
       * Where.
       */
      path: PathStep[];
      /**
       * The new value.
       */
      value: unknown;
    }
  | {
      op: "remove";
      /**
       * Where.
       */
      path: PathStep[];
    };
/**
 * One step of a path into the frontmatter.
 */
export type PathStep = string | number;
/**
 * Whether a file still bears a note out.
 */
export type FileState = "current" | "changed" | "moved" | "gone";
/**
 * The shape of a provider's API.
 */
export type Api = "openai-completions" | "openai-responses" | "google-generative-ai" | "anthropic-messages";
/**
 * A part of a brief.
 */
export type BriefPart =
  | "root-memory"
  | "project-memory"
  | "pinned"
  | "journal"
  | "open-choices"
  | "recalled"
  | "titles"
  | "changes"
  | "follow-ups"
  | "global"
  | "team";
/**
 * A part of a checkpoint. All but the last need a fragment.
 */
export type CheckpointSection =
  | "outcome"
  | "changed-artifacts"
  | "decisions"
  | "evidence"
  | "validation"
  | "unresolved-work"
  | "next-action"
  | "source-session";
/**
 * What a problem is about.
 */
export type ProblemKind = "file" | "lock" | "leftover" | "controls" | "state" | "orphan" | "team";
/**
 * Who has to act on a problem.
 */
export type Repair = "manual" | "fixable" | "fixed";
/**
 * What the manifest says about a record's sensitivity class.
 */
export type Classification = "missing" | "declared" | "undeclared" | "excluded";
/**
 * Who says how a provider is reached.
 */
export type ProviderKind = "custom" | "builtin";
/**
 * Where to take a provider's key from, even if the file has an `apiKey`.
 */
export type KeyFrom = "env" | "none";
/**
 * Where a provider's key is.
 */
export type CredentialSource = "env" | "direct";
/**
 * Whether a provider's key can be had now.
 */
export type CredentialStatus = "available" | "missing";
/**
 * Which folders share a memory.
 */
export type MemoryScope = "folder" | "repository";
/**
 * What the stored answers say about one model.
 */
export type ConsentStatus = "allowed" | "unasked" | "declined";
/**
 * Who may see a note.
 */
export type Sensitivity = "internal" | "local" | "private";
/**
 * What a forget or a restore did.
 */
export type ControlStatus = "forgotten" | "already forgotten" | "erased" | "restored" | "not forgotten";
/**
 * What has happened in a conversation.
 */
export type EventKind = "start" | "compaction" | "prompt" | "read" | "edit" | "save" | "turn-end";
/**
 * What a save did.
 */
export type SaveStatus = "saved" | "already saved";
/**
 * The rule that a [`Diagnostic`] reports.
 */
export type DiagnosticCode =
  | "CONCEPT-SIZE"
  | "CONCEPT-UTF8"
  | "FRONTMATTER-OPEN"
  | "FRONTMATTER-CLOSE"
  | "YAML-SYNTAX"
  | "YAML-UNSUPPORTED"
  | "YAML-ROOT"
  | "VAULT-ROOT"
  | "VAULT-IO"
  | "VAULT-BOUNDS"
  | "MANIFEST-MISSING"
  | "MANIFEST-SIZE"
  | "MANIFEST-SYNTAX"
  | "MANIFEST-SCHEMA"
  | "CONCEPT-PATH"
  | "CONCEPT-SCHEMA"
  | "MARKDOWN-LINK"
  | "DIAGNOSTICS-TRUNCATED"
  | "TYPE-ALLOWED"
  | "UID-UNIQUE"
  | "PROJECT-TARGET"
  | "RELATION-TARGET"
  | "RELATION-INVERSE"
  | "DECISION-SUPERSESSION"
  | "EVIDENCE-RESOURCE"
  | "EVIDENCE-DIGEST"
  | "EVIDENCE-SUPPORT"
  | "GIT-BASE"
  | "ACTIVITY-IMMUTABLE"
  | "EVIDENCE-IMMUTABLE"
  | "INSPECT-INPUT"
  | "INSPECT-NOT-FOUND"
  | "INSPECT-AMBIGUOUS"
  | "EXPORT-SOURCE"
  | "EXPORT-SENSITIVITY"
  | "EXPORT-SECRET"
  | "EXPORT-OUTPUT"
  | "MUTATION-INPUT"
  | "MUTATION-PATH"
  | "MUTATION-TARGET"
  | "MUTATION-IDENTITY"
  | "MUTATION-CONFLICT"
  | "MUTATION-BOUNDS"
  | "MUTATION-IO"
  | "MUTATION-LOCKED"
  | "WRITE-SECRET";
/**
 * Whether a finding makes the vault invalid.
 */
export type Severity = "error" | "warning";
/**
 * What became of a dream's reply.
 */
export type DreamOutcome = "applied" | "failed";
/**
 * Where a memory's dreaming stands.
 */
export type DreamPhase = "dreaming" | "failed" | "scheduled" | "ready" | "idle";
/**
 * Why a call failed. The names are stable, so programs may match on them.
 */
export type ErrorCode =
  | "invalid-input"
  | "too-large"
  | "secret-detected"
  | "not-found"
  | "ambiguous"
  | "conflict"
  | "locked"
  | "invalid-vault"
  | "invalid-state"
  | "denied"
  | "io"
  | "cancelled"
  | "closed"
  | "internal";
/**
 * What an export does about credentials.
 */
export type SecretPolicy = "reject-detected" | "allow-unchecked";
/**
 * What an import found at its path.
 */
export type ImportSource = "markdown" | "export" | "memory" | "pi-bookie" | "knowledge-graph";
/**
 * Whether a record has a `verified` field. It is the writer's claim; Bookie does not check it.
 */
export type Verification = "present" | "absent";
/**
 * Whose a record is.
 */
export type Scope = "folder" | "global" | "team";
/**
 * Where a record was read.
 */
export type SourceState = "working-tree";
/**
 * Whether a record is recalled.
 */
export type Standing = "current" | "corrected" | "superseded" | "forgotten";
/**
 * The field that an excerpt is from.
 */
export type MatchedField = "title" | "body";
/**
 * What linking a result did.
 */
export type LinkHandoffStatus = "linked" | "already linked";
/**
 * Whether a model helps with recall.
 */
export type MeaningState = "off" | "on" | "unavailable";
/**
 * What a passage is.
 */
export type PassageKind = "note" | "entry" | "memory-line" | "root-line" | "global-note" | "team-record";
/**
 * Something that only the host can do. No lock is held while it waits.
 */
export type Pending =
  | (PendingWrite & {
      kind: "approval";
    })
  | (PendingWrite & {
      kind: "queue";
    })
  | (PendingRead & {
      kind: "producer";
    });
/**
 * A part of a producer's result.
 */
export type ResultPart = "manifest" | "final" | "partial";
/**
 * One of a session's two permissions.
 */
export type Permission = "disclosure" | "capture";
/**
 * Why a producer could not answer.
 */
export type ProducerFailure = "not-found" | "source-changed" | "authority" | "owner-unavailable" | "unavailable";
/**
 * Which write it was.
 */
export type WriteOperation = "create" | "amend" | "capture-evidence";
/**
 * What a write did.
 */
export type WriteOutcome = "created" | "amended" | "unchanged" | "captured";
/**
 * What a registration did.
 */
export type RegisterStatus = "registered" | "reused";
/**
 * How one record relates to another.
 */
export type RelationKind =
  | "part_of"
  | "depends_on"
  | "supports"
  | "owned_by"
  | "relates_to"
  | "blocks"
  | "blocked_by"
  | "supersedes"
  | "superseded_by";
/**
 * How a search matches and orders.
 */
export type SearchMode = "ranked" | "exact" | "terms" | "recent";
/**
 * Who gave a title.
 */
export type TitleSource = "model" | "user";
/**
 * What calling a tool can do.
 */
export type ToolEffect = "looks" | "adds" | "keeps" | "removes" | "changes";
/**
 * A finished write.
 */
export type Written = Receipt | RedactedReceipt;

/**
 * A subject.
 */
export interface AboutRequest {
  /**
   * A passage must have every word of it, in any order, case or inflection.
   */
  query: string;
}
/**
 * What agents have done with a memory in the last 30 days.
 */
export interface Activity {
  /**
   * The latest first.
   */
  conversations: ConversationActivity[];
}
/**
 * One conversation's use of a memory.
 */
export interface ConversationActivity {
  /**
   * Its id.
   */
  sessionId: string;
  /**
   * Its title, if it has one.
   */
  title: string | null;
  /**
   * The name that its host gave itself.
   */
  host: string;
  /**
   * Its last event, in UTC.
   */
  at: string;
  /**
   * How many notes and pages it was shown.
   */
  shown: number;
  /**
   * How many notes and journal entries it saved.
   */
  saved: number;
  /**
   * Oldest first. Empty unless it was asked for by its id.
   */
  events: ActivityEvent[];
}
/**
 * One thing that happened in a conversation.
 */
export interface ActivityEvent {
  /**
   * When, in UTC.
   */
  at: string;
  /**
   * What it was.
   */
  kind: ActivityKind;
  /**
   * Under their present titles. A `private` one has none, and one whose file is gone is left out.
   */
  notes: NoteLink[];
  /**
   * The UIDs of those that are no longer recalled.
   */
  retired: string[];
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
 * Says whose activity to give.
 */
export interface ActivityRequest {
  /**
   * One conversation, with its events. Default: the latest 100, without.
   */
  sessionId?: string | null;
}
/**
 * What a new record says.
 */
export interface AddRequest {
  /**
   * Its type.
   */
  type: RecordType;
  /**
   * Its title.
   */
  title: string;
  /**
   * Its body. Default: none.
   */
  bodyText?: string | null;
  /**
   * The UID or path of its Project. Default: that of the record it supersedes, else the vault's only one.
   */
  project?: string | null;
  /**
   * Default: the first state of its type.
   */
  state?: string | null;
  /**
   * Default: the class of the record it supersedes, else its Project's, else `internal`.
   */
  sensitivity?: string | null;
  /**
   * Such as `human:ID`. Default: `process:bookie`.
   */
  author?: string | null;
  /**
   * The UID or path of the Decision, Activity or Evidence that it replaces.
   */
  supersedes?: string | null;
  /**
   * Only say which files would change.
   */
  dryRun?: boolean;
}
/**
 * A record that was added.
 */
export interface Added {
  /**
   * Its UID.
   */
  uid: string;
  /**
   * Its path.
   */
  path: string;
  /**
   * The files that were written: its own, and those of the Decisions that it replaces.
   */
  changedPaths: string[];
}
/**
 * A change to the stored answers. What is left out stays as it is.
 */
export interface AllowRequest {
  /**
   * A model to allow.
   */
  destination?: Destination | null;
  /**
   * A configured model to allow, in place of `destination`.
   */
  role?: Role | null;
  /**
   * The owner works with that model, so this answers whether agents get memory, even if it is in `config.toml`.
   */
  forAgent?: boolean;
  /**
   * Whether that model may see `local` text.
   */
  local?: boolean | null;
  /**
   * Whether any model that the owner selects is allowed.
   */
  anyModel?: boolean | null;
  /**
   * Whether the answers hold when no person is there.
   */
  headless?: boolean | null;
  /**
   * Withdraws the named model's permission. With no model named, withdraws all and records a no.
   */
  revoke?: boolean;
}
/**
 * A change to a record.
 */
export interface AmendRequest {
  /**
   * Relative to the vault, with no leading `/`.
   */
  path: string;
  /**
   * The `sourceHash` from when the record was read.
   */
  expectedSourceHash: string;
  /**
   * Up to 256 changes to the frontmatter. None may contain another.
   */
  edits?: Edit[];
  /**
   * A new body.
   */
  bodyText?: string | null;
  /**
   * How the write is checked.
   */
  options?: WriteOptions;
}
/**
 * How a write is checked.
 */
export interface WriteOptions {
  /**
   * Skips the secret scan, and gives full details for an excluded record.
   */
  unchecked?: boolean;
  /**
   * Makes the missing folders of a new record or copy. A refused write removes them again. Set by a draft.
   */
  createFolders?: boolean;
  /**
   * Set by a prepared checkpoint. The write is refused if the root, the folder or the manifest has changed since.
   */
  basis?: string | null;
  /**
   * Lower limits.
   */
  limits?: Limits;
}
/**
 * Lowers the limits of one call. Each default is also the highest value allowed.
 */
export interface Limits {
  /**
   * The manifest. Default: 65,536.
   */
  maxManifestBytes?: number | null;
  /**
   * One Markdown file. Default: 1 MiB.
   */
  maxConceptBytes?: number | null;
  /**
   * YAML nesting. Default: 64.
   */
  maxYamlDepth?: number | null;
  /**
   * Files and folders. Default: 2,000,000.
   */
  maxEntries?: number | null;
  /**
   * Concepts. Default: 1,000,000.
   */
  maxConcepts?: number | null;
  /**
   * Findings listed. Default: 1,000.
   */
  maxDiagnostics?: number | null;
  /**
   * All Markdown files together. Default: 10 GiB.
   */
  maxTotalConceptBytes?: number | null;
  /**
   * One captured file; the manifest's limit applies too. Default: 2 GiB.
   */
  maxResourceBytes?: number | null;
  /**
   * All evidence files together. Default: 2 GiB.
   */
  maxTotalResourceBytes?: number | null;
  /**
   * An export. Default: 10 GiB.
   */
  maxOutputBytes?: number | null;
}
/**
 * A file or a folder that a note is about, as it is in the asker's worktree.
 */
export interface AnchoredFile {
  /**
   * Where it was when the note was saved, from the top of the project. A folder's ends in `/`.
   */
  path: string;
  /**
   * What has become of it.
   */
  state: FileState;
  /**
   * Where to look now. A file that has moved can have changed too.
   */
  movedTo?: string | null;
}
/**
 * The owner's answer to a choice.
 */
export interface AnswerRequest {
  /**
   * The choice's id.
   */
  id: string;
  /**
   * An option, or any one line of up to 240 characters.
   */
  text: string;
  /**
   * The revision that the owner was shown. The answer is refused if the note has changed since.
   */
  revision?: string | null;
}
/**
 * The vault to attach.
 */
export interface AttachRequest {
  /**
   * The folder that holds `bookie.yaml`. A relative path starts at the memory's folder.
   */
  root: string;
  /**
   * The UID or path of the Project whose records are recalled. Default: the vault's only one.
   */
  project?: string | null;
}
/**
 * A model that is selected for use.
 */
export interface AvailableModel {
  /**
   * An id of `provider_models`.
   */
  model: string;
  /**
   * Its name for people.
   */
  displayName: string | null;
}
/**
 * What a model should know before it answers. Send each text as a message, and never in the system prompt.
 */
export interface Brief {
  /**
   * The same bytes all session, short of a forget or a revoke. May be empty.
   */
  standing: string;
  /**
   * The few notes that match this prompt. May be empty.
   */
  recalled: string;
  /**
   * What did not fit. The texts say so too.
   */
  cut: Cut[];
}
/**
 * What did not fit.
 */
export interface Cut {
  /**
   * Where.
   */
  part: BriefPart;
  /**
   * How many lines or notes were left out or shortened.
   */
  count: number;
}
/**
 * Asks for a brief.
 */
export interface BriefRequest {
  /**
   * The user's latest message. Of one that is over 4,096 bytes, the start and the end are used.
   */
  prompt?: string;
  /**
   * The size of both texts together, from 1,000 to 200,000. The standing part gets three quarters.
   * Default: the host's `maxTextBytes`.
   */
  maxBytes?: number | null;
  /**
   * Lists the titles of the notes in the standing part, as many as fit, and counts the rest.
   */
  titles?: boolean;
  /**
   * Files that the work is about, absolute or from the session's `cwd`. Their notes are recalled too. The first 16 count.
   */
  files?: string[];
}
/**
 * What to add to a conversation after an event in it.
 */
export interface Briefing {
  /**
   * For the model. Often empty.
   */
  text: string;
  /**
   * How many notes it recalls for the prompt or the file, so that the host can tell the user.
   */
  recalled: number;
  /**
   * For the user, and never for the model: what had to be left out, and why. A conversation gets each once.
   */
  warnings?: string[];
}
/**
 * A prepared context without its text, safe to keep in a conversation's log.
 */
export interface BundleManifest {
  /**
   * The version of this shape: 1.
   */
  schema: number;
  /**
   * The handle that the model knows.
   */
  bundleId: string;
  /**
   * The vault's UID.
   */
  vaultUid: string;
  /**
   * The Project's UID.
   */
  projectUid: string;
  /**
   * With every hash pinned.
   */
  request: ContextRequest;
}
/**
 * What a bundle is made from.
 */
export interface ContextRequest {
  /**
   * From 1 to 16 distinct records.
   */
  selectors: ContextSelector[];
  /**
   * The full ID of the commit to take their bodies from. Without it, whole files come from the working tree.
   */
  commit?: string | null;
  /**
   * A longer text is cut to this.
   */
  maxInputBytes: number;
  /**
   * A larger total is refused.
   */
  maxTotalBytes: number;
}
/**
 * One record to take.
 */
export interface ContextSelector {
  /**
   * Starts with a slash.
   */
  path: string;
  /**
   * The hash that its file must have.
   */
  sourceHash?: string | null;
}
/**
 * What may be saved without asking the user.
 */
export interface Capture {
  /**
   * In a memory, the model's notes. In a vault, checkpoints that are `public` or `internal` throughout.
   */
  summaries?: boolean;
  /**
   * Producer references, stored under this class.
   */
  references?: string | null;
}
/**
 * A file to keep as evidence.
 */
export interface CaptureEvidenceRequest {
  /**
   * The regular file to copy. It is not changed.
   */
  source: string;
  /**
   * Where the record goes, relative to the vault.
   */
  path: string;
  /**
   * Where the copy goes, relative to the vault and below an evidence root.
   */
  resourcePath: string;
  /**
   * An Evidence record's fields, without `resource` and `bookie.sha256`.
   */
  frontmatter: {
    [k: string]: unknown;
  };
  /**
   * The record's body.
   */
  bodyText?: string;
  /**
   * How the write is checked.
   */
  options?: WriteOptions;
}
/**
 * Text for one section, with its own class.
 */
export interface CheckpointFragment {
  /**
   * Where it goes.
   */
  section: CheckpointSection;
  /**
   * A class that the manifest declares. An excluded one drops the fragment.
   */
  sensitivity: string;
  /**
   * The text.
   */
  text: string;
}
/**
 * The fields that identify a checkpoint, under their frontmatter names.
 */
export interface CheckpointMetadata {
  /**
   * For `bookie.uid`.
   */
  uid: string;
  /**
   * For `generated`.
   */
  generated: Generated;
  /**
   * For `bookie.occurred_at`.
   */
  occurred_at: string;
}
/**
 * A record's `generated` field.
 */
export interface Generated {
  /**
   * Who wrote it.
   */
  by: string;
  /**
   * When.
   */
  at: string;
}
/**
 * Asks for a checkpoint's identity.
 */
export interface CheckpointMetadataRequest {
  /**
   * The agent session, without whitespace.
   */
  sessionId: string;
  /**
   * An ISO 8601 time with an offset. Default: now.
   */
  now?: string | null;
  /**
   * The UID's ten random bytes. Default: fresh ones.
   *
   * @minItems 10
   * @maxItems 10
   */
  entropy?: [number, number, number, number, number, number, number, number, number, number] | null;
}
/**
 * What a checkpoint will say.
 */
export interface CheckpointPreview {
  /**
   * The exact body.
   */
  bodyText: string;
  /**
   * How many fragments are in it.
   */
  includedFragments: number;
}
/**
 * A checkpoint to write.
 */
export interface CheckpointRequest {
  /**
   * Relative to the vault, with no leading `/`.
   */
  path: string;
  /**
   * A complete Activity whose class is declared and not excluded.
   */
  frontmatter: {
    [k: string]: unknown;
  };
  /**
   * Up to 128, making a body of up to 24,000 bytes.
   */
  fragments: CheckpointFragment[];
}
/**
 * What a doctor found.
 */
export interface Checkup {
  /**
   * Whether no problem is left.
   */
  healthy: boolean;
  /**
   * Those that were mended too.
   */
  problems: Problem[];
}
/**
 * One thing that is wrong.
 */
export interface Problem {
  /**
   * What it is about.
   */
  kind: ProblemKind;
  /**
   * The absolute path.
   */
  file: string;
  /**
   * The line, from 1, where one is at fault.
   */
  line: number | null;
  /**
   * What is wrong.
   */
  message: string;
  /**
   * What to do.
   */
  remediation: string;
  /**
   * Who has to act.
   */
  repair: Repair;
}
/**
 * A question that waits for the owner.
 */
export interface Choice {
  /**
   * The UID of its note, which is what an answer names.
   */
  id: string;
  /**
   * The title of its note.
   */
  title: string;
  /**
   * When it was saved, in UTC.
   */
  at: string;
  /**
   * The question.
   */
  question: string;
  /**
   * In no order of preference. The answer may be any other text too.
   */
  options: string[];
  /**
   * The option that is advised.
   */
  recommendation: Recommendation | null;
  /**
   * True once its note has expired.
   */
  expired?: boolean | null;
  /**
   * The hash of its note.
   */
  revision: string;
}
/**
 * The option that is advised, and why.
 */
export interface Recommendation {
  /**
   * One of the options.
   */
  option: string;
  /**
   * Why.
   */
  reason: string;
  /**
   * A quote from the summary.
   */
  evidence: string;
}
/**
 * The questions that wait for the owner.
 */
export interface Choices {
  /**
   * Oldest first.
   */
  choices: Choice[];
}
/**
 * A page that a research tool read or cited.
 */
export interface Cited {
  /**
   * Its URL.
   */
  locator: string;
  /**
   * The hash of its content, in whatever form the tool uses.
   */
  hash: string;
}
/**
 * The configuration, without any key.
 */
export interface Config {
  /**
   * The home's `config.toml`. It may not exist.
   */
  path: string;
  /**
   * By id.
   */
  providers: {
    [k: string]: Provider;
  };
  /**
   * By id.
   */
  providerModels: {
    [k: string]: ProviderModel;
  };
  /**
   * By id.
   */
  availableModels: {
    [k: string]: AvailableModel;
  };
  /**
   * What each of `providerModels` is to a session and to consent, by id.
   */
  destinations: {
    [k: string]: Destination;
  };
  /**
   * The available model of each role. Empty when there is none.
   */
  roles: {
    [k: string]: string;
  };
  /**
   * This memory's settings: the home's, with its own on top.
   */
  memory: Settings;
  /**
   * The owner's stored answers.
   */
  consent: Consent;
  /**
   * Keys that this version does not know. They are kept.
   */
  unknownKeys: string[];
}
/**
 * A provider, without its key.
 */
export interface Provider {
  /**
   * Who says how it is reached.
   */
  type: ProviderKind;
  /**
   * Its name.
   */
  provider: string;
  /**
   * Its API's shape.
   */
  api: Api | null;
  /**
   * Its URL.
   */
  baseUrl: string | null;
  /**
   * The variable that holds its key.
   */
  apiKeyEnv: string | null;
  /**
   * Missing unless the file sets it.
   */
  keyFrom?: KeyFrom | null;
  /**
   * Where its key is.
   */
  credentialSource: CredentialSource;
  /**
   * Whether the key can be had now.
   */
  credentialStatus: CredentialStatus;
}
/**
 * A model that a provider serves.
 */
export interface ProviderModel {
  /**
   * The provider's id in the configuration.
   */
  provider: string;
  /**
   * The model's id at the provider.
   */
  id: string;
  /**
   * Its name for people.
   */
  displayName: string | null;
  /**
   * In tokens.
   */
  contextWindow: number | null;
  /**
   * The longest reply, in tokens.
   */
  maxTokens: number | null;
  /**
   * Whether it reasons before it answers.
   */
  reasoning: boolean | null;
  /**
   * Whether it takes the developer role.
   */
  supportsDeveloperRole: boolean | null;
  /**
   * Whether it takes images.
   */
  supportsImageInput: boolean | null;
}
/**
 * How a memory keeps itself.
 */
export interface Settings {
  /**
   * Whether there are briefs, a journal and dreams at all. Default: true.
   */
  enabled: boolean;
  /**
   * Whether a model keeps the journal. Default: true.
   */
  daily: boolean;
  /**
   * Whether a dream ever comes due. Default: true.
   */
  autoDream: boolean;
  /**
   * Whether a dream may write the root memory, and a model save a global note. Every folder sees both. Default: false.
   */
  promoteRoot: boolean;
  /**
   * The quiet time before a dream is due. Default: 60.
   */
  dreamIdleMinutes: number;
  /**
   * Which folders share a memory. Default: `folder`.
   */
  scope: MemoryScope;
}
/**
 * The owner's stored answers.
 */
export interface Consent {
  /**
   * Any model that the owner selects may see `internal` text.
   */
  anyModel: boolean;
  /**
   * The other answers hold when no person is there, too.
   */
  headless: boolean;
  /**
   * The owner said no, and is not to be asked again.
   */
  declined: boolean;
  /**
   * The digests of the destinations that may see `internal` text.
   */
  destinations: string[];
  /**
   * The digests of the destinations that may see `local` text too.
   */
  local: string[];
  /**
   * So far the owner has answered only for the auxiliary role.
   */
  auxiliaryOnly: boolean;
}
/**
 * The note that still holds.
 */
export interface ConfirmRequest {
  /**
   * The id of a current note.
   */
  id: string;
  /**
   * More files or folders that it is about, such as one that Bookie could not follow.
   */
  files?: string[];
  /**
   * A new last day, or an ISO 8601 time. Default: an expiry stays unless it has passed.
   */
  expires?: string | null;
}
/**
 * What one model may see.
 */
export interface ConsentAnswer {
  /**
   * What the host should do.
   */
  status: ConsentStatus;
  /**
   * The classes to open its session with. Empty unless it is allowed.
   */
  classes: Sensitivity[];
  /**
   * The owner has yet to say whether agents get memory at all. Allowing the auxiliary role does not say so.
   */
  isUnanswered: boolean;
}
/**
 * Asks what a model may see.
 */
export interface ConsentRequest {
  /**
   * Leave it out when the host cannot tell which model it is.
   */
  destination?: Destination | null;
  /**
   * Whether no person is there.
   */
  headless?: boolean;
}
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
  /**
   * After a memory's forget, the absolute paths of the files that still repeat the note. No model is shown a line that does.
   */
  quotedIn: string[];
  /**
   * The UIDs of the notes that went or came back with it: its copies, its answer, and with `everywhere` its versions.
   */
  along: string[];
  /**
   * After an erase, the UIDs of the note's other versions and copies whose files still have their text.
   */
  remaining: string[];
  /**
   * The absolute paths of the records that have the note's text and were not touched: a folder's or a global note that
   * says the same, and after an erase the copies in teams' vaults.
   */
  elsewhere?: string[];
  /**
   * After an erase in a memory that is or was synced: where the text may still be, as a sentence for the owner.
   */
  syncNotice?: string | null;
}
/**
 * Something that has happened in a conversation.
 */
export interface ConversationEvent {
  /**
   * What it was.
   */
  kind: EventKind;
  /**
   * For `prompt`: the user's message. It is not stored.
   */
  prompt?: string;
  /**
   * For `read` and `edit`: the files, absolute or from the session's `cwd`. The first 16 count.
   */
  files?: string[];
  /**
   * For `save`: what the tool answered. The [activity](crate::Memory::activity) takes the note's UID from it.
   */
  result?: string;
}
/**
 * A new record, complete. [`Vault::draft`] makes one with a UID and times.
 */
export interface CreateRequest {
  /**
   * Relative to the vault, with no leading `/`. Its folder must exist.
   */
  path: string;
  /**
   * Written in this key order.
   */
  frontmatter: {
    [k: string]: unknown;
  };
  /**
   * Written as it is.
   */
  bodyText: string;
  /**
   * How the write is checked.
   */
  options?: WriteOptions;
}
/**
 * What a finished reply delivered. Not for a model.
 */
export interface Deliveries {
  /**
   * The links that were remembered.
   */
  saved: Delivery[];
  /**
   * Why a link that was shown could not be.
   */
  failures: string[];
}
/**
 * One link that a reply showed.
 */
export interface Delivery {
  /**
   * The link.
   */
  url: string;
  /**
   * Whether a note was written.
   */
  status: SaveStatus;
  /**
   * The note's UID.
   */
  uid: string;
}
/**
 * The vault to detach.
 */
export interface DetachRequest {
  /**
   * As for attaching. It may be gone.
   */
  root: string;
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
 * Whether to mend.
 */
export interface DoctorRequest {
  /**
   * Mends the problems that are `fixable`. No note is ever changed or deleted.
   */
  fix?: boolean;
}
/**
 * One `MEMORY.md` that a dream wrote.
 */
export interface DreamChange {
  /**
   * Whether it is the root memory's.
   */
  root: boolean;
  /**
   * Its text before.
   */
  before: string;
  /**
   * The text that the dream gave it.
   */
  after: string;
}
/**
 * Why a dream did not happen.
 */
export interface DreamFailure {
  /**
   * When, in UTC.
   */
  at: string;
  /**
   * The cause, for the owner.
   */
  message: string;
}
/**
 * Asks for a dream.
 */
export interface DreamRequest {
  /**
   * Skips the dream unless it is due, as a timer should. The settings are looked at again.
   */
  onlyIfDue?: boolean;
  /**
   * The model's window in tokens, from 2,048. The request takes at most half. A smaller one in `config.toml` wins.
   */
  contextWindow?: number | null;
  /**
   * The model's longest reply, in tokens. A smaller one in `config.toml` wins.
   */
  maxTokens?: number | null;
}
/**
 * A memory's dreams. Times are in UTC.
 */
export interface DreamStatus {
  /**
   * Where it stands.
   */
  phase: DreamPhase;
  /**
   * Whether a journal line or a correction waits for a dream.
   */
  dirty: boolean;
  /**
   * How many journal lines wait.
   */
  pendingEntries: number;
  /**
   * When the host should dream; it may be past. Missing when nothing waits, or dreams are turned off.
   */
  dueAt: string | null;
  /**
   * The last journal entry.
   */
  lastAppendAt: string | null;
  /**
   * The last dream that was kept.
   */
  lastSuccessAt: string | null;
  /**
   * The last failure, unless a dream was kept since.
   */
  lastFailure: DreamFailure | null;
  /**
   * Whether there is a dream to undo.
   */
  canUndo: boolean;
}
/**
 * The end of a dream.
 */
export interface Dreamed {
  /**
   * Whether the reply was kept.
   */
  status: DreamOutcome;
  /**
   * How many journal lines were taken in.
   */
  consolidated: number;
  /**
   * Why not, for the owner.
   */
  reason: string | null;
}
/**
 * A tool result from the conversation so far. Other fields are ignored.
 */
export interface EarlierResult {
  /**
   * Its text, exactly as the call gave it.
   */
  text: string;
}
/**
 * Changes to the configuration.
 */
export interface EditConfigRequest {
  /**
   * Applied in order. A path is the keys of the file, such as `["memory", "autoDream"]`.
   */
  edits: Edit[];
  /**
   * Changes this memory's own `[memory]` settings, and not the home's file.
   */
  thisMemory?: boolean;
}
/**
 * Changes to one note or page. What is left out stays as it is.
 */
export interface EditRequest {
  /**
   * The id of a current note or of a line, or `MEMORY.md`, or `global/MEMORY.md`.
   */
  id: string;
  /**
   * The whole new text.
   */
  text?: string | null;
  /**
   * A new title.
   */
  title?: string | null;
  /**
   * A question for the owner, in place of the note's question or its answer. An empty one takes the question off.
   */
  openChoice?: string | null;
  /**
   * Whether it is in every brief.
   */
  pinned?: boolean | null;
  /**
   * Labels to add.
   */
  addTags?: string[];
  /**
   * Labels to take off.
   */
  removeTags?: string[];
  /**
   * A new class.
   */
  sensitivity?: Sensitivity | null;
  /**
   * The `sourceHash` from when it was read. The edit is refused if the file has changed since.
   */
  revision?: string | null;
  /**
   * The name of the program that saves a new version.
   */
  host?: string | null;
}
/**
 * Says whose notes to embed.
 */
export interface EmbedRequest {
  /**
   * Those of every memory in the home. Default: those that this one recalls.
   */
  all?: boolean;
}
/**
 * Where to sync.
 */
export interface EnrolRequest {
  /**
   * A folder that each machine has a copy of. It is made if its parent exists. Default: where this memory, or else the
   * root memory, is synced already.
   */
  folder?: string | null;
  /**
   * What to match this memory by, in place of its repository's `origin` or its path.
   */
  name?: string | null;
  /**
   * Enrols every memory of the home, but for those that were taken out.
   */
  all?: boolean;
  /**
   * Says what would leave the machine, and changes nothing.
   */
  dryRun?: boolean;
}
/**
 * The outcome of an enrolment.
 */
export interface Enrolled {
  /**
   * The folder, or the Git address without its password.
   */
  place: string;
  /**
   * Without those that were synced there already.
   */
  memories: EnrolledMemory[];
}
/**
 * A memory that joins, and what will leave the machine with it. Its journal and its `MEMORY.md` do too.
 */
export interface EnrolledMemory {
  /**
   * What it is matched by. The root memory's is `global`.
   */
  name: string;
  /**
   * How many notes leave, earlier versions and forgotten ones included.
   */
  notes: number;
  /**
   * How many `local` and `private` notes stay.
   */
  keptBack: number;
}
/**
 * What erasing one note would do.
 */
export interface Erasure {
  /**
   * The note, and those that repeat it and so go with it, such as the question of an answer.
   */
  erased: NoteLink[];
  /**
   * Its other versions and copies. They keep their text, unless it is erased `everywhere`.
   */
  remaining: NoteLink[];
}
/**
 * A failed call.
 */
export interface ErrorInfo {
  code: ErrorCode;
  message: string;
  /**
   * A finer cause, where the call's documentation lists them.
   */
  reason?: string | null;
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
 * What to export.
 */
export interface ExportRequest {
  /**
   * A full commit ID or a ref name. Default: the working tree.
   */
  sourceRef?: string | null;
  /**
   * Default: `reject-detected`.
   */
  secretPolicy?: SecretPolicy | null;
  /**
   * Leaves out a memory's `local` notes, entries and `MEMORY.local.md`.
   */
  withoutLocal?: boolean;
  /**
   * Lower limits.
   */
  limits?: Limits;
}
/**
 * What an export holds.
 */
export interface ExportSummary {
  /**
   * Always `bookie-canonical-jsonl`.
   */
  format: string;
  /**
   * `1.0` for a commit, `working-tree/1.0` otherwise.
   */
  schemaVersion: string;
  /**
   * The commit, if one was exported.
   */
  sourceCommit: string | null;
  /**
   * The manifest.
   */
  sourceManifest: SourceManifest;
  /**
   * Whether it was scanned for credentials.
   */
  secretPolicy: SecretPolicy;
  /**
   * The number of lines.
   */
  recordCount: number;
  /**
   * How many of them are a memory's `local` records.
   */
  localCount?: number | null;
  /**
   * The size of all lines.
   */
  byteLength: number;
  /**
   * `sha256:` and the hash of all lines.
   */
  outputHash: string;
}
/**
 * The manifest that an export was made under.
 */
export interface SourceManifest {
  /**
   * The vault's UID.
   */
  vaultUid: string;
  /**
   * The hash of `bookie.yaml`.
   */
  sourceHash: string;
}
/**
 * Narrows a search. Each value but the times must match exactly.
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
  /**
   * The agent session that saved it.
   */
  sessionId?: string | null;
  /**
   * Only what happened at or after this ISO 8601 date or time, in the user's zone unless it has an offset.
   */
  since?: string | null;
  /**
   * Only what happened before this date or time.
   */
  before?: string | null;
}
/**
 * How a run of the agent ended.
 */
export interface FinishedReply {
  /**
   * The Markdown of the assistant's last message.
   */
  text: string;
  /**
   * Set it unless the reply stopped normally. Nothing is then saved.
   */
  interrupted?: boolean;
  /**
   * The research results since the user's last message.
   */
  research?: Research[];
}
/**
 * The result of a research tool. A URL counts only if the result is complete, and a citation equals a source.
 */
export interface Research {
  /**
   * Whether the tool finished.
   */
  complete?: boolean;
  /**
   * The pages that it read.
   */
  sources?: Cited[];
  /**
   * The pages that its answer cites.
   */
  citations?: Cited[];
}
/**
 * A finished result, by its ids and hashes. Its fields are those of the work map's format.
 */
export interface FinishedResult {
  /**
   * The piece of work.
   */
  operationId: string;
  /**
   * The run of that work.
   */
  executionId: string;
  /**
   * The SHA-256 of its manifest, in bare hex.
   */
  manifestSha256: string;
  /**
   * The SHA-256 of its final text, in bare hex. An unfinished result has none.
   */
  finalSha256: string;
}
/**
 * What to forget.
 */
export interface ForgetRequest {
  /**
   * A UID, a concept path, or the id of a memory's line.
   */
  id: string;
  /**
   * Also removes the text for good, and ends the last dream's undo. Only for the notes and lines of a memory.
   */
  erase?: boolean;
  /**
   * With `erase`: also erases the note's other versions and copies, and the lines of the journal and `MEMORY.md` that repeat it.
   */
  everywhere?: boolean;
}
/**
 * What was found, and what came of it.
 */
export interface FoundImported {
  /**
   * Also what was left out.
   */
  found: Importable[];
  /**
   * For all of it together.
   */
  imported: Imported;
}
/**
 * Something that can be imported.
 */
export interface Importable {
  /**
   * The absolute path of the file or the folder.
   */
  path: string;
  /**
   * What it is, in words for a person, such as `Cursor rule`.
   */
  what: string;
  /**
   * Why it is left out, if it is. An `import` of its path takes it all the same.
   */
  leftOut?: string | null;
}
/**
 * What an import did, or in a dry run would do.
 */
export interface Imported {
  /**
   * What was at the path.
   */
  source: ImportSource;
  /**
   * How many notes and other records are new, corrected and forgotten ones included.
   */
  added: number;
  /**
   * How many notes were here already.
   */
  alreadyPresent: number;
  /**
   * How many notes and other records were changed, or have a new version, because the source has changed them.
   */
  updated?: number;
  /**
   * How many notes have left recall because the source no longer has them.
   */
  removed?: number;
  /**
   * How many journal entries are new.
   */
  journalEntries: number;
  /**
   * How many notes were forgotten here because the source had forgotten them.
   */
  forgotten: number;
  /**
   * How many notes were erased here because the source had erased them. That cannot be undone.
   */
  erased: number;
  /**
   * What was left out.
   */
  skipped: Skipped[];
}
/**
 * Something that an import left out.
 */
export interface Skipped {
  /**
   * The absolute path of its file.
   */
  file: string;
  /**
   * The line, from 1, where one is at fault.
   */
  line: number | null;
  /**
   * Why, and what to do.
   */
  reason: string;
}
/**
 * A linked result that nobody has judged.
 */
export interface Handoff {
  /**
   * The path of its map.
   */
  map: string;
  /**
   * Its task.
   */
  task: string;
  /**
   * The task's output that holds it.
   */
  outputId: string;
  /**
   * Who keeps its text.
   */
  producer: string;
  /**
   * What to ask that producer for.
   */
  result: FinishedResult;
}
/**
 * The handoffs that are ready for review.
 */
export interface Handoffs {
  /**
   * By map, then in the map's order.
   */
  readyForReview: Handoff[];
  /**
   * The plans of the map that the request named, as that map names them.
   */
  plans: string[];
}
/**
 * Which handoffs to list.
 */
export interface HandoffsRequest {
  /**
   * The UID or path of a work map. Default: every map.
   */
  map?: string | null;
  /**
   * A plan, as the map names it. Default: every plan.
   */
  plan?: string | null;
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
   * True once that day is past.
   */
  expired?: boolean | null;
  /**
   * The files and folders that it is about, as they are in the asker's worktree.
   */
  files?: AnchoredFile[];
  /**
   * What is amiss with those, in a few words, such as `moved: billing.ts is now payments.ts`.
   */
  doubt?: string | null;
  /**
   * Whose it is. Missing in a vault that was opened by its path.
   */
  scope?: Scope | null;
  /**
   * True for a note of the owner's that a team's vault has too.
   */
  shared?: boolean | null;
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
  /**
   * In a search of all folders: the one whose memory has it.
   */
  folder?: string | null;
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
 * What the host can do. The tools, the guidance and the brief are fitted to it.
 */
export interface HostAbilities {
  /**
   * It can ask the user to approve a write. With neither that nor `capture.summaries`, the tools only look.
   * Default: true.
   */
  approves?: boolean;
  /**
   * It passes on the model's finished replies, which a delivery waits for. Default: true.
   */
  seesReplies?: boolean;
  /**
   * It knows when a conversation is about to be compacted, which a staged checkpoint waits for. Default: true.
   */
  seesCompaction?: boolean;
  /**
   * It marks added text as its own, so a brief needs no `<system-reminder>` around it. Default: false.
   */
  wrapsText?: boolean;
  /**
   * The most text that it can add at once, from 1,000 to 200,000 bytes. Default: 16,000.
   */
  maxTextBytes?: number;
  /**
   * Its name, such as `my-agent`, which the notes that it saves record. With a `sessionId`, its activity is logged too.
   */
  name?: string | null;
}
/**
 * How to look for what can be imported.
 */
export interface ImportFoundRequest {
  /**
   * Lists what is there and reports what would happen, and writes nothing.
   */
  dryRun?: boolean;
  /**
   * The folder that has the hosts' folders, such as `.claude`. Default: the user's home, or where a host's variable says.
   */
  userFolder?: string | null;
}
/**
 * What to import.
 */
export interface ImportRequest {
  /**
   * A Markdown file or folder, the MCP memory server's file, a JSONL export, another Bookie home or one memory in it, or pi-bookie's store.
   */
  path: string;
  /**
   * Reports what would happen, and writes nothing.
   */
  dryRun?: boolean;
}
/**
 * Where to start a vault.
 */
export interface InitOptions {
  /**
   * The vault's folder. It is created if need be.
   */
  root: string;
  /**
   * The title of the vault and of its first Project. Default: the folder's name.
   */
  title?: string | null;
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
/**
 * A journal entry. It needs a summary and at least one item.
 */
export interface JournalRequest {
  /**
   * What was done. Cut to 500 characters.
   */
  summary: string;
  /**
   * What is finished.
   */
  completed?: string[];
  /**
   * What was decided.
   */
  decisions?: string[];
  /**
   * What is left.
   */
  followUps?: string[];
  /**
   * Facts worth keeping for good.
   */
  memoryCandidates?: string[];
  /**
   * What backs it.
   */
  evidence?: string[];
}
/**
 * The outcome of a journal entry.
 */
export interface Journaled {
  /**
   * The day's file.
   */
  path: string;
  /**
   * The day, in the host's zone.
   */
  date: string;
  /**
   * `duplicate` when the day had the same entry already.
   */
  skippedReason?: string | null;
  /**
   * The fields in which a text was cut short.
   */
  cut: string[];
}
/**
 * What the last dream did.
 */
export interface LastDream {
  /**
   * Empty when there is no dream to undo, or it changed nothing.
   */
  changes: DreamChange[];
}
/**
 * A result to link to its task.
 */
export interface LinkHandoffRequest {
  /**
   * The UID or path of the work map.
   */
  map: string;
  /**
   * The selected plan, as the map names it.
   */
  plan: string;
  /**
   * A task of that plan, as the map names it.
   */
  task: string;
  /**
   * The result.
   */
  result: FinishedResult;
  /**
   * Who keeps the result. Default: `pi-daddy`.
   */
  producer?: string | null;
}
/**
 * The folder to share a memory with.
 */
export interface LinkRequest {
  /**
   * It may be gone, if it has a memory.
   */
  folder: string;
}
/**
 * The outcome of a link.
 */
export interface Linked {
  /**
   * The folder that holds the notes of both.
   */
  vaultPath: string;
  /**
   * How many notes were moved there.
   */
  added: number;
}
/**
 * The outcome of linking a result.
 */
export interface LinkedHandoff {
  /**
   * Whether the map changed.
   */
  status: LinkHandoffStatus;
  /**
   * The task's output that holds the result.
   */
  outputId: string;
}
/**
 * Which home to list.
 */
export interface ListRequest {
  /**
   * Default: `BOOKIE_HOME`, else the platform's data folder.
   */
  home?: string | null;
}
/**
 * Chooses the home's model, or none.
 */
export interface MeaningRequest {
  /**
   * The folder that has the model. Without it, recall by meaning is turned off.
   */
  model?: string | null;
}
/**
 * How recall by meaning is doing.
 */
export interface MeaningStatus {
  /**
   * Whether a model helps.
   */
  state: MeaningState;
  /**
   * The folder of the model that is turned on.
   */
  model: string | null;
  /**
   * Why it cannot be used.
   */
  problem: string | null;
  /**
   * How many current notes have their vectors: the folder's, the global ones and the teams'.
   */
  embedded: number;
  /**
   * How many do not yet. They are found by their words.
   */
  waiting: number;
}
/**
 * The memories of a home.
 */
export interface Memories {
  /**
   * By folder, then by key.
   */
  memories: MemorySummary[];
}
/**
 * One memory of a home. It has neither a folder nor a key when its record is damaged.
 */
export interface MemorySummary {
  /**
   * The folder that it is for.
   */
  folder: string | null;
  /**
   * The key that it is for.
   */
  key: string | null;
  /**
   * The other folders that use it, of those that still exist.
   */
  linkedFolders: string[];
  /**
   * Whether its folder is gone and no other uses it. `link` or `import` brings its notes to another.
   */
  orphaned: boolean;
  /**
   * The folder that holds its notes.
   */
  vaultPath: string;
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
 * A memory as its owner sees it. Not for a model.
 */
export interface MemoryStatus {
  /**
   * The folder that holds the notes, once there is one.
   */
  vaultPath: string | null;
  /**
   * Another memory that this folder could share.
   */
  related: RelatedMemory | null;
  /**
   * How many notes are current.
   */
  notes: number;
  /**
   * How many choices are open.
   */
  openChoices: number;
  /**
   * The settings in force; the defaults when the configuration cannot be read.
   */
  settings: Settings;
  /**
   * Its dreams.
   */
  dream: DreamStatus;
  /**
   * Why the configured auxiliary model cannot be used: there is none, it has no key, or it is not allowed.
   */
  auxiliaryProblem: string | null;
  /**
   * Why no dream will run by itself: a setting, or the configured model. A host with a model of its own goes by `dueAt`.
   */
  noDreamReason: string | null;
  /**
   * What is wrong with the configuration, unknown keys included.
   */
  configProblems: string[];
  /**
   * Missing unless it is synced with other machines.
   */
  sync?: SyncStatus | null;
}
/**
 * The memory of a folder above this one, or of the repository's main worktree.
 */
export interface RelatedMemory {
  /**
   * The folder that it is for.
   */
  folder: string;
  /**
   * What the owner answered for that folder's worktrees and subfolders. Missing until they were asked.
   */
  share: boolean | null;
}
/**
 * How a memory is synced. It has either a `folder` or a `remote`.
 */
export interface SyncStatus {
  /**
   * What it is matched by on the other machines.
   */
  name: string;
  /**
   * The shared folder.
   */
  folder: string | null;
  /**
   * The Git repository, which only the command reaches.
   */
  remote: string | null;
  /**
   * The `bookie` command that enrolled it, for a host to run with `sync --auto`.
   */
  command: string | null;
  /**
   * The name of this machine's subfolder there.
   */
  machine: string | null;
  /**
   * When a sync last finished, in UTC.
   */
  lastSyncAt: string | null;
  /**
   * Missing if the last sync went well.
   */
  lastFailure: SyncFailure | null;
}
/**
 * Why a sync did not finish, or what it had to leave out.
 */
export interface SyncFailure {
  /**
   * When, in UTC.
   */
  at: string;
  /**
   * The cause, for the owner.
   */
  message: string;
}
/**
 * What came of a request.
 */
export interface ModelReply {
  /**
   * The request's id.
   */
  id: string;
  /**
   * The model's text.
   */
  text?: string | null;
  /**
   * Why there is none. It is stored, so leave out keys and URLs.
   */
  error?: string | null;
}
/**
 * One call to make to the auxiliary model, with no tools.
 */
export interface ModelRequest {
  /**
   * Pass it back with the reply.
   */
  id: string;
  /**
   * The system prompt.
   */
  system: string;
  /**
   * The one user message.
   */
  prompt: string;
  /**
   * The JSON Schema of the reply, for an API that can hold a model to one. A title has none.
   */
  schema?: unknown;
}
/**
 * The page to ask the producer for.
 */
export interface PageRequest {
  /**
   * The most entries to list.
   */
  limit: number;
  /**
   * Where to start.
   */
  cursor: string | null;
}
/**
 * A note or a line. For the owner: it may be of any class.
 */
export interface Passage {
  /**
   * What `forget` and `restore` take. A line's changes with its text.
   */
  id: string;
  /**
   * What it is.
   */
  kind: PassageKind;
  /**
   * Its text.
   */
  text: string;
  /**
   * The day of a note or an entry.
   */
  date: string | null;
  /**
   * Its class.
   */
  sensitivity: Sensitivity;
  /**
   * Whether it is recalled.
   */
  standing: Standing;
  /**
   * For a line: whether models are not shown it, because it is forgotten or repeats something that is.
   */
  withheld: boolean;
}
/**
 * Notes and lines.
 */
export interface Passages {
  /**
   * Notes first, then each page's lines in its order.
   */
  passages: Passage[];
}
/**
 * A write, exactly as it will be made.
 */
export interface PendingWrite {
  /**
   * Pass it to `resume`.
   */
  id: string;
  /**
   * The real path of the vault.
   */
  vault: string;
  /**
   * The absolute path of the file.
   */
  target: string;
  /**
   * The digest of the request.
   */
  requestDigest: string;
  /**
   * The whole file as it will be. A model wrote it: escape it for display.
   */
  snapshot: string;
  /**
   * For an amend, the whole file as it is.
   */
  previous: string | null;
  /**
   * Whether the model has seen a class other than `public` and `internal`, which the text may repeat.
   */
  wasShownRestricted: boolean;
}
/**
 * A result to fetch from its producer.
 */
export interface PendingRead {
  /**
   * Pass it to `resume`.
   */
  id: string;
  /**
   * Which result.
   */
  record: ProducerRecord;
  /**
   * Which part of it.
   */
  part: ResultPart;
  /**
   * Whether the text will be denied unless the answer gives it a class.
   */
  needsClass: boolean;
}
/**
 * One result of a producer, such as a child agent. Its fields are those of the sidecar's format.
 */
export interface ProducerRecord {
  /**
   * The producer's name.
   */
  producer: string;
  /**
   * Which installation of it.
   */
  producerInstance: string;
  /**
   * Whom it was made for.
   */
  owner: ProducerOwner;
  /**
   * The piece of work.
   */
  operationId: string;
  /**
   * The run of that work.
   */
  executionId: string;
  /**
   * What sort of result it is.
   */
  kind: string;
  /**
   * Its manifest.
   */
  reference: ProducerReference;
}
/**
 * The agent session that a result was made for.
 */
export interface ProducerOwner {
  /**
   * Its id.
   */
  sessionId: string;
  /**
   * Its folder.
   */
  cwd: string;
}
/**
 * Where a result's manifest is, and what its bytes are.
 */
export interface ProducerReference {
  /**
   * Meaningful to the producer alone. Bookie never opens it.
   */
  locator: string;
  /**
   * In bare hex.
   */
  sha256: string;
  /**
   * The size.
   */
  byteLength: number;
}
/**
 * A checkpoint that has passed its checks and is not written yet.
 */
export interface PreparedCheckpoint {
  /**
   * The request without its dropped fragments.
   */
  preparedInput: CheckpointRequest;
  /**
   * What to show for approval.
   */
  preview: CheckpointPreview;
  /**
   * Pass it to `create` to write the checkpoint.
   */
  publication: CreateRequest;
}
/**
 * A request to send, or the reason that there is none.
 */
export interface PreparedRequest {
  /**
   * What to send.
   */
  request: ModelRequest | null;
  /**
   * Why nothing is to be sent, for the owner.
   */
  skipped: string | null;
  /**
   * Whether that is because something went wrong, and not because there is nothing to do.
   */
  failed: boolean;
}
/**
 * The owner's permission to show what one producer made for one owner.
 */
export interface ProducerAuthority {
  /**
   * The producer's name.
   */
  producer: string;
  /**
   * Which installation of it.
   */
  producerInstance: string;
  /**
   * Whose results.
   */
  owner: ProducerOwner;
  /**
   * The class that those results have. It must be within the grant.
   */
  sensitivity: string;
}
/**
 * A producer's reply about one result.
 */
export interface ProducerResult {
  /**
   * Set when there is no result.
   */
  failure?: ProducerFailure | null;
  /**
   * The manifest's exact text. It must have the registered hash.
   */
  manifest?: string | null;
  /**
   * The part that was asked for, if the result has it. Its SHA-256, in hex, must appear in the manifest.
   */
  text?: string | null;
  /**
   * How the run ended, as one word such as `completed`.
   */
  state?: string | null;
  /**
   * The host's own permission to show `text`, as this class, for this one call.
   */
  sensitivity?: string | null;
}
/**
 * The details of a write.
 */
export interface Receipt {
  /**
   * Which write it was.
   */
  operation: WriteOperation;
  /**
   * What it did.
   */
  outcome: WriteOutcome;
  /**
   * The record's path.
   */
  path: string;
  /**
   * The files that were written.
   */
  changedPaths: string[];
  /**
   * The hash of the record's file now.
   */
  sourceHash: string;
  /**
   * After an amend, its hash before.
   */
  previousSourceHash?: string | null;
  /**
   * After a capture, the path of the captured file.
   */
  resourcePath?: string | null;
  /**
   * After a capture, its SHA-256 in bare hex.
   */
  sha256?: string | null;
  /**
   * After a capture, its size.
   */
  byteLength?: number | null;
}
/**
 * Names one record.
 */
export interface RecordId {
  /**
   * A UID, 6 or more characters that start only one, or a concept path.
   */
  id: string;
}
/**
 * A write to an excluded record. It has no hash, size or path, any of which could confirm a guess at the content.
 */
export interface RedactedReceipt {
  /**
   * Which write it was.
   */
  operation: WriteOperation;
  /**
   * What it did.
   */
  outcome: WriteOutcome;
  /**
   * Always true.
   */
  redacted: boolean;
  /**
   * Always `<redacted>`.
   */
  path: string;
  /**
   * `<redacted>` for each file that was written.
   */
  changedPaths: string[];
  /**
   * `<redacted>` after a capture.
   */
  resourcePath?: string | null;
}
/**
 * One page of a producer's list.
 */
export interface ReferencePage {
  /**
   * The finished results, each verified by the producer.
   */
  references?: ProducerRecord[];
  /**
   * How many entries of the page are still running.
   */
  unfinished?: number;
  /**
   * How many are absent or corrupt.
   */
  unavailable?: number;
  /**
   * Where the next page starts. Leave it out on the last.
   */
  cursor?: string | null;
  /**
   * The producer did not answer. The next sync starts from the first page.
   */
  failed?: boolean;
}
/**
 * A registered result.
 */
export interface Registered {
  /**
   * Whether it was stored now.
   */
  status: RegisterStatus;
  /**
   * What `bookie_reference_read` takes.
   */
  registrationId: string;
}
/**
 * A relation to add.
 */
export interface RelateRequest {
  /**
   * The UID or path of the record that the relation starts at.
   */
  from: string;
  /**
   * A paired kind also gives the target its edge back.
   */
  kind: RelationKind;
  /**
   * The UID or path of the target.
   */
  to: string;
  /**
   * Only say which files would change.
   */
  dryRun?: boolean;
}
/**
 * What a relation or a supersession changed.
 */
export interface RelationsChanged {
  /**
   * The files that were written. Empty when it was so already.
   */
  changedPaths: string[];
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
  /**
   * A question for the owner, on one line of up to 240 characters. Default: a sentence of the summary that starts
   * with `Open choice:`. An empty one asks nothing, whatever the summary says.
   */
  openChoice?: string | null;
  /**
   * Up to 8 answers to offer, in no order of preference.
   */
  choiceOptions?: string[];
  /**
   * The option that is advised.
   */
  choiceRecommendation?: Recommendation | null;
  /**
   * Saves it in the root memory, where every folder recalls it. A correction goes where the note that it replaces is.
   */
  global?: boolean;
  /**
   * Up to 32 files or folders that it is about, absolute or from the memory's folder. Those that the text names count too.
   */
  files?: string[];
  /**
   * The last day on which it holds, or an ISO 8601 time. After that it is marked as expired.
   */
  expires?: string | null;
  /**
   * The name of the program that saves it, such as `my-agent`. It is kept in the note's file.
   */
  host?: string | null;
}
/**
 * The owner's title for a session.
 */
export interface RenameSessionRequest {
  /**
   * The session.
   */
  sessionId: string;
  /**
   * One line of up to 300 characters.
   */
  title: string;
}
/**
 * The earlier results, filtered.
 */
export interface Replay {
  /**
   * One for each result of the request, in its order.
   */
  results: Replayed[];
}
/**
 * What to send in the place of one earlier result.
 */
export interface Replayed {
  /**
   * Whether it is the same text.
   */
  kept: boolean;
  /**
   * That text, or a fixed notice.
   */
  text: string;
}
/**
 * The results of Bookie's tools that the next request to the model would hold.
 */
export interface ReplayRequest {
  /**
   * In any order.
   */
  results: EarlierResult[];
}
/**
 * Which configured model to resolve. Give either `role` or `model`.
 */
export interface ResolveModelRequest {
  /**
   * The model that has this role.
   */
  role?: Role | null;
  /**
   * An id of `provider_models`.
   */
  model?: string | null;
}
/**
 * Everything needed to call a model. It holds the key, so do not log it.
 */
export interface ResolvedModel {
  /**
   * The provider's name.
   */
  provider: string;
  /**
   * The model's id at the provider.
   */
  model: string;
  /**
   * Missing for a built-in provider that only the host knows.
   */
  api: Api | null;
  /**
   * Missing for a built-in provider that only the host knows.
   */
  baseUrl: string | null;
  /**
   * The key. Empty for a command, and for a server that needs none.
   */
  apiKey: string;
  /**
   * A program and its arguments, to run in place of an API. It reads the request on standard input and prints the reply.
   */
  command: string[] | null;
  /**
   * In tokens. Default: 200,000.
   */
  contextWindow: number;
  /**
   * The longest reply, in tokens.
   */
  maxTokens: number | null;
  /**
   * What to open its session with.
   */
  destination: Destination;
}
/**
 * The host's answer to a pending step.
 */
export interface ResumeRequest {
  /**
   * The step's id.
   */
  id: string;
  /**
   * For an approval or a queue step: whether to write.
   */
  approved?: boolean;
  /**
   * For a producer step: what the producer said. Leave it out if there is no producer.
   */
  result?: ProducerResult | null;
}
/**
 * A handoff's text, for the owner.
 */
export interface Review {
  /**
   * The handoff. It stays ready for review.
   */
  handoff: Handoff;
  /**
   * The text that was linked. A model wrote it: escape it for display.
   */
  text: string;
  /**
   * Always false: reading a result approves nothing.
   */
  approval: boolean;
}
/**
 * A handoff's text, as the host fetched it from the producer.
 */
export interface ReviewHandoffRequest {
  /**
   * The UID or path of the work map.
   */
  map: string;
  /**
   * The task, as the list of handoffs names it.
   */
  task: string;
  /**
   * The final text, up to 4 MiB.
   */
  text: string;
}
/**
 * New text for a `MEMORY.md`.
 */
export interface RewriteRequest {
  /**
   * The whole body.
   */
  text: string;
  /**
   * Writes the root memory, which every folder's sessions see.
   */
  root?: boolean;
}
/**
 * A `MEMORY.md` that was written.
 */
export interface Rewritten {
  /**
   * Its absolute path, for editing by hand.
   */
  file: string;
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
 * Texts that the model wrote itself, such as the strings in one call's arguments, a line each.
 */
export interface ScreenRequest {
  /**
   * In any order.
   */
  texts: string[];
}
/**
 * Which texts may be sent again.
 */
export interface Screening {
  /**
   * One for each text of the request, in its order.
   */
  kept: boolean[];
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
   * How many hits to pass over, for a later page. Default: 0.
   */
  offset?: number | null;
  /**
   * The query is still being typed, so in a ranked search its last word also matches longer words.
   */
  partial?: boolean;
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
  /**
   * What could not be searched in the root memory, a team's vault or another folder's memory, and why.
   */
  warnings?: string[];
}
/**
 * Who a session is for, and what it permits.
 */
export interface SessionOptions {
  /**
   * The one model that may be shown stored text.
   */
  destination: Destination;
  /**
   * Default: nothing.
   */
  capture?: Capture;
  /**
   * Default: it can do everything.
   */
  host?: HostAbilities;
  /**
   * The classes that it may see. Default: `internal`; in a vault `public` too, and in a memory `local` too if
   * the owner has marked the destination so. Naming `local` is such a mark.
   */
  classes?: string[] | null;
  /**
   * The UID or path of the Project. Needed for a vault, and not taken for a memory.
   */
  project?: string | null;
  /**
   * The host's name for the conversation. Give the same one when it is resumed.
   */
  sessionId?: string | null;
  /**
   * Stores what the model is shown, without the text, so that a later session with this `sessionId` goes on from there.
   */
  keepConversation?: boolean;
  /**
   * For a memory's session that outlives the owner's changes. It goes on after a link or a restored backup, and has no
   * tools while `enabled` is false.
   */
  followMemory?: boolean;
  /**
   * What a model's relative file paths start from. Default: the process's folder.
   */
  cwd?: string | null;
  /**
   * Makes each permitted write to a vault a pending step, so that the host can run it in its own file queue.
   */
  fileQueue?: boolean;
  /**
   * Prepared contexts of an earlier session, which the model may prepare again by `fromBundleId`. They grant nothing.
   */
  bundles?: BundleManifest[];
}
/**
 * A session as its owner sees it. Not for a model.
 */
export interface SessionStatus {
  /**
   * Whether stored text may still be shown.
   */
  disclosure: boolean;
  /**
   * Whether the model may still save without asking.
   */
  capture: boolean;
  /**
   * The path of the Project.
   */
  project: string;
  /**
   * The classes that may be shown.
   */
  classes: string[];
  /**
   * Whether the model has seen a class other than `public` and `internal`. A memory then saves as `local`.
   */
  wasShownRestricted: boolean;
  /**
   * The real cause behind the latest refusal that had one.
   */
  lastFailure: ErrorInfo | null;
  /**
   * What the latest recall had to leave out of the root memory or a team's vault, and why.
   */
  warnings?: string[];
  /**
   * The verdict of the latest `bookie_validate`, which the model is not told.
   */
  lastValidation: Validation | null;
  /**
   * The prepared contexts, without their text. Pass them to a later session as `bundles`.
   */
  bundles: BundleManifest[];
}
/**
 * The verdict on a vault.
 */
export interface Validation {
  /**
   * Whether everything was checked and nothing is an error.
   */
  valid: boolean;
  /**
   * The real path of the vault.
   */
  root: string;
  /**
   * False when something could not be checked.
   */
  complete: boolean;
  /**
   * How many records were read.
   */
  recordCount: number;
  /**
   * The findings, by file.
   */
  diagnostics: Diagnostic[];
  /**
   * Whether there were too many to list.
   */
  diagnosticsTruncated: boolean;
  /**
   * The commit that `baseRef` named.
   */
  baseCommit?: string | null;
}
/**
 * A session that has a log.
 */
export interface SessionSummary {
  /**
   * Its id.
   */
  sessionId: string;
  /**
   * Its latest title, else its id.
   */
  title: string;
  /**
   * Its first event, in UTC.
   */
  startedAt: string;
}
/**
 * The sessions that have a log.
 */
export interface Sessions {
  /**
   * Newest first. A new title does not move one.
   */
  sessions: SessionSummary[];
}
/**
 * The owner's answer about the related memory.
 */
export interface ShareRelatedRequest {
  /**
   * Whether worktrees and subfolders should use it.
   */
  share: boolean;
}
/**
 * The note to share.
 */
export interface ShareRequest {
  /**
   * The id of a current `internal` note.
   */
  id: string;
  /**
   * The root of the vault to copy it to. Default: the only one that is attached.
   */
  to?: string | null;
}
/**
 * A note that a team's vault has.
 */
export interface SharedNote {
  /**
   * Whether the file was written now.
   */
  status: SaveStatus;
  /**
   * The UID of both the note and its copy.
   */
  uid: string;
  /**
   * The absolute path of the copy, for the user to commit.
   */
  file: string;
}
/**
 * One Decision replacing another.
 */
export interface SupersedeRequest {
  /**
   * The UID or path of the Decision that no longer holds.
   */
  id: string;
  /**
   * The UID or path of its replacement, in the same Project.
   */
  by: string;
  /**
   * Only say which files would change.
   */
  dryRun?: boolean;
}
/**
 * What went one way.
 */
export interface SyncChanges {
  /**
   * Notes that are new or changed. A correction is a new note.
   */
  notes: number;
  /**
   * Tags and pins that were put on or taken off.
   */
  labels: number;
  /**
   * Notes and lines that were forgotten.
   */
  forgotten: number;
  /**
   * Notes and lines that were restored.
   */
  restored: number;
  /**
   * Notes that were erased.
   */
  erased: number;
  /**
   * Notes that became `local` or `private` or got such a correction, and lines that were withheld or left the journal.
   */
  withdrawn: number;
  /**
   * New journal entries.
   */
  journalEntries: number;
  /**
   * Lines of `MEMORY.md` that came or went.
   */
  memoryLines: number;
}
/**
 * How far a run has come.
 */
export interface SyncProgress {
  /**
   * What to fetch, or nothing once the run is over.
   */
  next: PageRequest | null;
  /**
   * Whether the end of the list was reached. If not, another run goes on from here.
   */
  complete: boolean;
  /**
   * References stored in this run.
   */
  registered: number;
  /**
   * References that were there already.
   */
  reused: number;
  /**
   * Results that are still running.
   */
  unfinished: number;
  /**
   * Results that could not be registered.
   */
  unavailable: number;
}
/**
 * One turn of a sync.
 */
export interface SyncReferencesRequest {
  /**
   * The page that the last turn asked for. Leave it out to start a run.
   */
  page?: ReferencePage | null;
}
/**
 * Which memories.
 */
export interface SyncRequest {
  /**
   * Every enrolled memory of the home, in place of this one.
   */
  all?: boolean;
}
/**
 * What a sync did.
 */
export interface Synced {
  /**
   * The root memory comes first.
   */
  memories: SyncedMemory[];
}
/**
 * What a sync did for one memory.
 */
export interface SyncedMemory {
  /**
   * What it is matched by. The root memory's is `global`.
   */
  name: string;
  /**
   * What came from other machines.
   */
  received: SyncChanges;
  /**
   * What went to them.
   */
  sent: SyncChanges;
  /**
   * The subfolders and notes that were left out, and the texts that gave way to another machine's.
   */
  skipped: Skipped[];
  /**
   * Why its sync did not finish. The next one catches up.
   */
  failure: string | null;
}
/**
 * A vault that is attached.
 */
export interface Team {
  /**
   * Its absolute path, in this worktree.
   */
  root: string;
  /**
   * The path of the Project whose records are recalled.
   */
  project: string;
  /**
   * How many records are recalled.
   */
  records: number;
  /**
   * Why it, or some of its records, cannot be recalled.
   */
  problem: string | null;
}
/**
 * A memory's team vaults.
 */
export interface Teams {
  /**
   * Those that are attached.
   */
  attached: Team[];
  /**
   * The absolute paths of up to three vaults in the project that are not. Nothing of them is read.
   */
  unattached: string[];
}
/**
 * What to give the host's embedder.
 */
export interface TextsToEmbed {
  /**
   * Pass it back with the vectors.
   */
  id: string;
  /**
   * Each needs one vector. May be empty.
   */
  texts: string[];
  /**
   * How many notes lack a vector, those in `texts` included.
   */
  waiting: number;
}
/**
 * The event `session_title_updated`.
 */
export interface TitleEvent {
  /**
   * Always `session_title_updated`.
   */
  type: string;
  /**
   * Its place in the session's log, from 1.
   */
  seq: number;
  /**
   * When, in UTC.
   */
  at: string;
  /**
   * The session.
   */
  sessionId: string;
  /**
   * The title.
   */
  title: string;
  /**
   * Who gave it.
   */
  source: TitleSource;
  /**
   * The model that gave it.
   */
  model?: string | null;
}
/**
 * Asks for a title.
 */
export interface TitleRequest {
  /**
   * The user's first message. Only its first 4,000 characters are sent, and none is stored.
   */
  message: string;
}
/**
 * The end of a title request.
 */
export interface Titled {
  /**
   * The event that was logged.
   */
  event: TitleEvent | null;
  /**
   * Why there is none, for the owner.
   */
  skipped: string | null;
}
/**
 * A tool to offer the model.
 */
export interface Tool {
  /**
   * Its name.
   */
  name: string;
  /**
   * What it does.
   */
  description: string;
  /**
   * The JSON Schema of its arguments.
   */
  inputSchema: {
    [k: string]: unknown;
  };
  /**
   * What calling it can do, for a host that asks the user before some calls.
   */
  effect: ToolEffect;
}
/**
 * What a tool call gives the model. Only the guard can make one.
 */
export interface ToolOutput {
  /**
   * For the model: one line of JSON, or a fixed error text.
   */
  text: string;
  /**
   * Whether the call failed.
   */
  isError: boolean;
  /**
   * For the host, never the model: a step that it may answer with `resume`. Until then `text` is a refusal.
   */
  pending?: Pending | null;
}
/**
 * What an undo did.
 */
export interface Undone {
  /**
   * How many journal lines are waiting for a dream again.
   */
  pendingAgain: number;
}
/**
 * The memories that were taken out.
 */
export interface Unenrolled {
  /**
   * What each was matched by.
   */
  names: string[];
}
/**
 * Which link to end.
 */
export interface UnlinkRequest {
  /**
   * The other folder of the two. Needed only when the memory is this folder's.
   */
  folder?: string | null;
}
/**
 * The outcome of an unlink.
 */
export interface Unlinked {
  /**
   * The folder that has an empty memory of its own now.
   */
  folder: string;
  /**
   * Where the notes stay. `import` copies them from there.
   */
  vaultPath: string;
}
/**
 * What to check beyond the profile.
 */
export interface ValidateRequest {
  /**
   * A full commit ID or a ref name. What that commit's Activities, Evidence and Decisions said must still stand.
   */
  baseRef?: string | null;
  /**
   * Fail when the base is itself invalid. By default that is a warning, so that the change that mends it can pass.
   */
  strictBase?: boolean;
  /**
   * Also look for credentials, in Markdown and in evidence files.
   */
  secrets?: boolean;
  /**
   * Lower limits.
   */
  limits?: Limits;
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
/**
 * What the embedder made of the texts.
 */
export interface VectorsReply {
  /**
   * The request's id.
   */
  id: string;
  /**
   * One for each text, in order, all with the same number of dimensions, up to 4,096. Their lengths do not matter.
   */
  vectors: number[][];
}
/**
 * Asks what the host's embedder should turn into vectors.
 */
export interface VectorsRequest {
  /**
   * Up to 16 queries, prompts or new notes that this handle is about to be given. Those calls then go by meaning too.
   */
  questions?: string[];
  /**
   * How many parts of waiting notes to add, from 0 to 64. Default: 32.
   */
  maxParts?: number | null;
}
/**
 * A whole record.
 */
export interface WholeRecord {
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
   * True once that day is past.
   */
  expired?: boolean | null;
  /**
   * The files and folders that it is about, as they are in the asker's worktree.
   */
  files?: AnchoredFile[];
  /**
   * What is amiss with those, in a few words, such as `moved: billing.ts is now payments.ts`.
   */
  doubt?: string | null;
  /**
   * Whose it is. Missing in a vault that was opened by its path.
   */
  scope?: Scope | null;
  /**
   * True for a note of the owner's that a team's vault has too.
   */
  shared?: boolean | null;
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
   * The UID of the note or Evidence that it corrects.
   */
  replaces: string | null;
  /**
   * The UID of its newest correction.
   */
  replacedBy: string | null;
  /**
   * The absolute path of its file.
   */
  file: string | null;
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
 * A file that a write would change.
 */
export interface WriteTargetRequest {
  /**
   * Relative to the vault, with no leading slash.
   */
  path: string;
}
