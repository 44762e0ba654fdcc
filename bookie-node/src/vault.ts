import { type CallOptions, callNow, send, sendCancellable } from "./call.js";
import { Export } from "./export.js";
import { addon, type NativeVault } from "./native.js";
import { VaultOperations } from "./operations.js";
import { type QueueOptions, writeOne, writePlanned } from "./queue.js";
import { openSession, type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";

/** For `compat`, which has operations that `Vault` does not offer. */
export const natives = new WeakMap<Vault, NativeVault>();

/** The owner's full access to a vault. */
export class Vault extends VaultOperations {
  readonly #native: NativeVault;

  private constructor(native: NativeVault) {
    super(native);
    this.#native = native;
    natives.set(this, native);
  }

  /** Opens the vault in the folder `root`. */
  static async open(options: types.VaultOptions): Promise<Vault> {
    return new Vault(await send(options, (json) => addon().NativeVault.open(json)));
  }

  /** Writes a manifest, an index and one Project into `root`, and opens the vault. No file is ever replaced. */
  static async init(options: types.InitOptions): Promise<Vault> {
    return new Vault(await send(options, (json) => addon().NativeVault.init(json)));
  }

  /** The vault's folder. */
  get root(): string {
    return JSON.parse(callNow(() => this.#native.root()));
  }

  /** Writes a new record. */
  create(request: types.CreateRequest, options?: QueueOptions): Promise<types.Written> {
    return writeOne(this.#native, "create", request, options);
  }

  /** Changes a record, and keeps the bytes that the edits do not name. */
  amend(request: types.AmendRequest, options?: QueueOptions): Promise<types.Written> {
    return writeOne(this.#native, "amend", request, options);
  }

  /** Copies a file into the vault and writes its record. */
  captureEvidence(request: types.CaptureEvidenceRequest, options?: QueueOptions): Promise<types.Written> {
    return writeOne(this.#native, "captureEvidence", request, options);
  }

  /** Prepares a checkpoint and writes it. */
  async checkpoint(request: types.CheckpointRequest, options?: QueueOptions): Promise<types.Written> {
    return this.create((await this.prepareCheckpoint(request, options)).publication, options);
  }

  /** Writes a record from a type and a title. */
  add(request: types.AddRequest, options?: QueueOptions): Promise<types.Added> {
    return writePlanned(this.#native, "add", request, options);
  }

  /** Adds a relation and any inverse. */
  relate(request: types.RelateRequest, options?: QueueOptions): Promise<types.RelationsChanged> {
    return writePlanned(this.#native, "relate", request, options);
  }

  /** Replaces one Decision with another. */
  supersede(request: types.SupersedeRequest, options?: QueueOptions): Promise<types.RelationsChanged> {
    return writePlanned(this.#native, "supersede", request, options);
  }

  /** Exports the working tree or a commit as canonical JSONL. Every check has passed once this resolves. */
  async export(request: types.ExportRequest = {}, options?: CallOptions): Promise<Export> {
    const cursor = await sendCancellable(request, options, (json, token) => this.#native.export(json, token));
    return new Export(cursor, options?.signal);
  }

  /** Grants one model one Project. The callbacks serve every call that does not bring its own. */
  session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session> {
    return openSession(this.#native, options, callbacks);
  }

  /** Releases what the handle holds. Later calls reject with the code `closed`. */
  close(): void {
    callNow(() => this.#native.close());
  }
}
