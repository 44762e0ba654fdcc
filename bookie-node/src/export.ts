import { callNow } from "./call.js";
import { fromNative, throwIfAborted } from "./error.js";
import type { NativeExport } from "./native.js";
import type { ExportSummary } from "./types.js";

/** An export that has passed every check. Later edits to the vault do not reach it. */
export class Export implements AsyncIterable<string> {
  /** What it holds. Known before the first line is read. */
  readonly summary: ExportSummary;
  readonly #native: NativeExport;
  readonly #signal: AbortSignal | undefined;

  constructor(native: NativeExport, signal: AbortSignal | undefined) {
    this.summary = JSON.parse(callNow(() => native.summary()));
    this.#native = native;
    this.#signal = signal;
  }

  /** Yields chunks of whole lines, once. However the loop ends, the export is closed. */
  async *[Symbol.asyncIterator](): AsyncGenerator<string, void> {
    try {
      for (let chunk = await this.#next(); chunk !== null; chunk = await this.#next()) yield chunk;
    } finally {
      this.close();
    }
  }

  #next(): Promise<string | null> {
    throwIfAborted(this.#signal);
    return this.#native.next().catch((thrown: unknown) => {
      throw fromNative(thrown);
    });
  }

  /** Releases its temporary files. Later reads reject with the code `closed`. */
  close(): void {
    this.#native.close();
  }
}
