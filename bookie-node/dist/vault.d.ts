import { type CallOptions } from "./call.js";
import type * as types from "./types.js";
/** The owner's full access to a vault. */
export declare class Vault {
    #private;
    private constructor();
    /** Opens the vault in the folder `root`. */
    static open(options: types.VaultOptions): Promise<Vault>;
    /** The vault's folder. */
    get root(): string;
    /** Finds records: by rank, by exact text, or the most recent. */
    search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Reads one record in full, by UID or path. */
    read(request: types.RecordId, options?: CallOptions): Promise<types.Record>;
    /** Takes a record out of recall and keeps its file. */
    forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled>;
    /** Brings a forgotten record back. */
    restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled>;
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close(): void;
}
