import { type CallOptions } from "./call.js";
import { Export } from "./export.js";
import { type NativeVault } from "./native.js";
import { VaultOperations } from "./operations.js";
import { type QueueOptions } from "./queue.js";
import { type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";
/** For `compat`, which has operations that `Vault` does not offer. */
export declare const natives: WeakMap<Vault, NativeVault>;
/** The owner's full access to a vault. */
export declare class Vault extends VaultOperations {
    #private;
    private constructor();
    /** Opens the vault in the folder `root`. */
    static open(options: types.VaultOptions): Promise<Vault>;
    /** Writes a manifest, an index and one Project into `root`, and opens the vault. No file is ever replaced. */
    static init(options: types.InitOptions): Promise<Vault>;
    /** The vault's folder. */
    get root(): string;
    /** Writes a new record. */
    create(request: types.CreateRequest, options?: QueueOptions): Promise<types.Written>;
    /** Changes a record, and keeps the bytes that the edits do not name. */
    amend(request: types.AmendRequest, options?: QueueOptions): Promise<types.Written>;
    /** Copies a file into the vault and writes its record. */
    captureEvidence(request: types.CaptureEvidenceRequest, options?: QueueOptions): Promise<types.Written>;
    /** Prepares a checkpoint and writes it. */
    checkpoint(request: types.CheckpointRequest, options?: QueueOptions): Promise<types.Written>;
    /** Writes a record from a type and a title. */
    add(request: types.AddRequest, options?: QueueOptions): Promise<types.Added>;
    /** Adds a relation and any inverse. */
    relate(request: types.RelateRequest, options?: QueueOptions): Promise<types.RelationsChanged>;
    /** Replaces one Decision with another. */
    supersede(request: types.SupersedeRequest, options?: QueueOptions): Promise<types.RelationsChanged>;
    /** Exports the working tree or a commit as canonical JSONL. Every check has passed once this resolves. */
    export(request?: types.ExportRequest, options?: CallOptions): Promise<Export>;
    /** Grants one model one Project. The callbacks serve every call that does not bring its own. */
    session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session>;
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close(): void;
}
