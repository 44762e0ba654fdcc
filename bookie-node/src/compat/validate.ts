import type { CallOptions } from "../call.js";
import type { Limits, Validation } from "../types.js";
import { attempt, findings, throwIfMalformed } from "./failure.js";
import type { Root } from "./handles.js";
import { limitsIn } from "./options.js";

export interface ValidateOptions extends CallOptions, Limits {
  /** A full commit ID or a ref name to compare the working tree with. */
  baseRef?: string;
}

export type ValidateResult = Omit<Validation, "recordCount">;

/** Checks every file. An invalid base fails the check. */
export function validateVault(root: Root, options: ValidateOptions = {}): Promise<ValidateResult> {
  return attempt<ValidateResult>(
    root,
    options,
    async (vault) => {
      const request = { baseRef: options.baseRef, strictBase: true, limits: limitsIn(options) };
      const { recordCount: _, ...result } = await vault.validate(request, options);
      return result;
    },
    (error, root) => {
      throwIfMalformed(error);
      return { valid: false, root, complete: false, ...findings(error, "VAULT-IO") };
    },
  );
}
