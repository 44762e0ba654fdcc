import type { NativeExport } from "./native.js";
import type { ExportSummary } from "./types.js";
/** An export that has passed every check. Later edits to the vault do not reach it. */
export declare class Export implements AsyncIterable<string> {
    #private;
    /** What it holds. Known before the first line is read. */
    readonly summary: ExportSummary;
    constructor(native: NativeExport, signal: AbortSignal | undefined);
    /** Yields chunks of whole lines, once. However the loop ends, the export is closed. */
    [Symbol.asyncIterator](): AsyncGenerator<string, void>;
    /** Releases its temporary files. Later reads reject with the code `closed`. */
    close(): void;
}
