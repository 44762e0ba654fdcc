import { type CallOptions } from "./call.js";
import { type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";
/** The private memory of one folder or key. */
export declare class Memory {
    #private;
    private constructor();
    /** Opens a memory. Nothing is created until the first save. */
    static open(options: types.MemoryOptions): Promise<Memory>;
    /** The folder that holds the notes, or `null` until the first save. */
    get vaultPath(): string | null;
    /** Saves a note. Saving the same note again changes nothing. */
    remember(request: types.RememberRequest, options?: CallOptions): Promise<types.Saved>;
    /** Finds notes: by rank, by exact text, or the most recent. */
    search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Reads one note in full, by UID or path. */
    read(request: types.RecordId, options?: CallOptions): Promise<types.Record>;
    /** Takes a note out of recall and keeps its file. */
    forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled>;
    /** Brings a forgotten note back. */
    restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled>;
    /** Grants one model this memory. The callbacks serve every call that does not bring its own. */
    session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session>;
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close(): void;
}
