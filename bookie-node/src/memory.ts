import { type CallOptions, call, callNow, send } from "./call.js";
import { addon, type NativeMemory } from "./native.js";
import { openSession, type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";

/** The private memory of one folder or key. */
export class Memory {
  readonly #native: NativeMemory;

  private constructor(native: NativeMemory) {
    this.#native = native;
  }

  /** Opens a memory. Nothing is created until the first save. */
  static async open(options: types.MemoryOptions): Promise<Memory> {
    return new Memory(await send(options, (json) => addon().NativeMemory.open(json)));
  }

  /** The folder that holds the notes, or `null` until the first save. */
  get vaultPath(): string | null {
    return JSON.parse(callNow(() => this.#native.vaultPath()));
  }

  /** Saves a note. Saving the same note again changes nothing. */
  remember(request: types.RememberRequest, options?: CallOptions): Promise<types.Saved> {
    return call(this.#native, "remember", request, options);
  }

  /** Finds notes: by rank, by exact text, or the most recent. */
  search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult> {
    return call(this.#native, "search", request, options);
  }

  /** Reads one note in full, by UID or path. */
  read(request: types.RecordId, options?: CallOptions): Promise<types.Record> {
    return call(this.#native, "read", request, options);
  }

  /** Takes a note out of recall and keeps its file. */
  forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled> {
    return call(this.#native, "forget", request, options);
  }

  /** Brings a forgotten note back. */
  restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled> {
    return call(this.#native, "restore", request, options);
  }

  /** Grants one model this memory. The callbacks serve every call that does not bring its own. */
  session(options: types.SessionOptions, callbacks?: StepOptions): Promise<Session> {
    return openSession(this.#native, options, callbacks);
  }

  /** Releases what the handle holds. Later calls reject with the code `closed`. */
  close(): void {
    callNow(() => this.#native.close());
  }
}
