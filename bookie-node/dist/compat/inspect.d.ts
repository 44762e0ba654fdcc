import type { CallOptions } from "../call.js";
import type { Root } from "./handles.js";
import { type Common, type Signals } from "./signals.js";
export type Selector = {
    path: string;
} | {
    uid: string;
};
export interface InspectOptions extends CallOptions {
    /** How much of the file to return. Default and ceiling: 1 MiB. */
    maxContentBytes?: number;
}
export interface Inspected extends Signals {
    ok: true;
    sourceText: string;
    sourceByteLength: number;
    returnedByteLength: number;
    sourceTruncated: boolean;
    handling: "ordinary" | "excluded";
}
export type InspectFailure = "invalid-selector" | "not-found" | "ambiguous" | "invalid-concept" | "incomplete";
export type InspectResult = Common & (Inspected | {
    ok: false;
    reason: InspectFailure;
});
/** Reads one record, whatever its class. */
export declare function inspectConcept(root: Root, selector: Selector, options?: InspectOptions): Promise<InspectResult>;
