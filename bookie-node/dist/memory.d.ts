import { MemoryOperations } from "./operations.js";
import { type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";
/** The private memory of one folder or key. */
export declare class Memory extends MemoryOperations {
    #private;
    private constructor();
    /** Opens a memory. Nothing is created until the first save. */
    static open(options: types.MemoryOptions): Promise<Memory>;
    /** Lists a home's memories without reading their notes. */
    static list(request?: types.ListRequest): Promise<types.Memories>;
    /** The folder that holds the notes, or `null` until the first save. */
    get vaultPath(): string | null;
    /** Grants one model this memory. The callbacks serve every call that does not bring its own. */
    session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session>;
    /** Releases what the handle holds. Later calls reject with the code `closed`. */
    close(): void;
}
