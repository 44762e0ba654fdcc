import { callNow, send } from "./call.js";
import { addon, type NativeMemory } from "./native.js";
import { MemoryOperations } from "./operations.js";
import { openSession, type Session } from "./session.js";
import type { StepOptions } from "./steps.js";
import type * as types from "./types.js";

/** The private memory of one folder or key. */
export class Memory extends MemoryOperations {
  readonly #native: NativeMemory;

  private constructor(native: NativeMemory) {
    super(native);
    this.#native = native;
  }

  /** Opens a memory. Nothing is created until the first save. */
  static async open(options: types.MemoryOptions): Promise<Memory> {
    return new Memory(await send(options, (json) => addon().NativeMemory.open(json)));
  }

  /** Lists a home's memories without reading their notes. */
  static async list(request: types.ListRequest = {}): Promise<types.Memories> {
    return JSON.parse(await send(request, (json) => addon().NativeMemory.list(json)));
  }

  /** The folder that holds the notes, or `null` until the first save. */
  get vaultPath(): string | null {
    return JSON.parse(callNow(() => this.#native.vaultPath()));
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
