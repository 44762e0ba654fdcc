import type { CallOptions } from "../call.js";
import type { Limits, Validation } from "../types.js";
import type { Root } from "./handles.js";
export interface ValidateOptions extends CallOptions, Limits {
    /** A full commit ID or a ref name to compare the working tree with. */
    baseRef?: string;
}
export type ValidateResult = Omit<Validation, "recordCount">;
/** Checks every file. An invalid base fails the check. */
export declare function validateVault(root: Root, options?: ValidateOptions): Promise<ValidateResult>;
