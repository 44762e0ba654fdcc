import { type CallOptions } from "./call.js";
import { Export } from "./export.js";
import { type NativeVault } from "./native.js";
import { type QueueOptions } from "./queue.js";
import { type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";
/** For `compat`, which has operations that `Vault` does not offer. */
export declare const natives: WeakMap<Vault, NativeVault>;
/** The owner's full access to a vault. */
export declare class Vault {
    #private;
    private constructor();
    /** Opens the vault in the folder `root`. */
    static open(options: types.VaultOptions): Promise<Vault>;
    /** Writes a manifest, an index and one Project into `root`, and opens the vault. No file is ever replaced. */
    static init(options: types.InitOptions): Promise<Vault>;
    /** The vault's folder. */
    get root(): string;
    /** Finds records: by rank, by exact text, or the most recent. */
    search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Reads one record in full, by UID or path. */
    read(request: types.RecordId, options?: CallOptions): Promise<types.WholeRecord>;
    /** Takes a record out of recall and keeps its file. */
    forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled>;
    /** Brings a forgotten record back. */
    restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled>;
    /** Checks every file. An invalid vault is a result, not a failure. */
    validate(request?: types.ValidateRequest, options?: CallOptions): Promise<types.Validation>;
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request?: types.DoctorRequest, options?: CallOptions): Promise<types.Checkup>;
    /** Writes a new record. */
    create(request: types.CreateRequest, options?: QueueOptions): Promise<types.Written>;
    /** Changes a record, and keeps the bytes that the edits do not name. */
    amend(request: types.AmendRequest, options?: QueueOptions): Promise<types.Written>;
    /** Copies a file into the vault and writes its record. */
    captureEvidence(request: types.CaptureEvidenceRequest, options?: QueueOptions): Promise<types.Written>;
    /** Checks a checkpoint and writes nothing. */
    prepareCheckpoint(request: types.CheckpointRequest, options?: CallOptions): Promise<types.PreparedCheckpoint>;
    /** Prepares a checkpoint and writes it. */
    checkpoint(request: types.CheckpointRequest, options?: QueueOptions): Promise<types.Written>;
    /** Writes a record from a type and a title. */
    add(request: types.AddRequest, options?: QueueOptions): Promise<types.Added>;
    /** The record that `add` would write. */
    draft(request: types.AddRequest, options?: CallOptions): Promise<types.CreateRequest>;
    /** Adds a relation and any inverse. */
    relate(request: types.RelateRequest, options?: QueueOptions): Promise<types.RelationsChanged>;
    /** Replaces one Decision with another. */
    supersede(request: types.SupersedeRequest, options?: QueueOptions): Promise<types.RelationsChanged>;
    /** The absolute path that a write to `path` would change. */
    writeTarget(request: types.WriteTargetRequest, options?: CallOptions): Promise<string>;
    /** Exports the working tree or a commit as canonical JSONL. Every check has passed once this resolves. */
    export(request?: types.ExportRequest, options?: CallOptions): Promise<Export>;
    /** Links a finished result to a task of the selected plan. */
    linkHandoff(request: types.LinkHandoffRequest, options?: CallOptions): Promise<types.LinkedHandoff>;
    /** Lists the linked results that are ready for review. */
    handoffs(request?: types.HandoffsRequest, options?: CallOptions): Promise<types.Handoffs>;
    /** Gives back a result's text if it is exactly what was linked. Approves nothing. */
    reviewHandoff(request: types.ReviewHandoffRequest, options?: CallOptions): Promise<types.Review>;
    /** Grants one model one Project. The callbacks serve every call that does not bring its own. */
    session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session>;
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close(): void;
}
