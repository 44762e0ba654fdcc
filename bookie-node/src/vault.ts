import { type CallOptions, call, callNow, send } from "./call.js";
import { addon, type NativeVault } from "./native.js";
import type * as types from "./types.js";

/** The owner's full access to a vault. */
export class Vault {
  readonly #native: NativeVault;

  private constructor(native: NativeVault) {
    this.#native = native;
  }

  /** Opens the vault in the folder `root`. */
  static async open(options: types.VaultOptions): Promise<Vault> {
    return new Vault(await send(options, (json) => addon().NativeVault.open(json)));
  }

  /** The vault's folder. */
  get root(): string {
    return JSON.parse(callNow(() => this.#native.root()));
  }

  /** Finds records: by rank, by exact text, or the most recent. */
  search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult> {
    return call(this.#native, "search", request, options);
  }

  /** Reads one record in full, by UID or path. */
  read(request: types.RecordId, options?: CallOptions): Promise<types.Record> {
    return call(this.#native, "read", request, options);
  }

  /** Takes a record out of recall and keeps its file. */
  forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled> {
    return call(this.#native, "forget", request, options);
  }

  /** Brings a forgotten record back. */
  restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled> {
    return call(this.#native, "restore", request, options);
  }

  /** Releases what the handle holds. Later calls reject with the code `closed`. */
  close(): void {
    callNow(() => this.#native.close());
  }
}
