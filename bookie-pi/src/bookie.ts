// The package's own face. Requiring it does not load the addon, so a broken addon cannot stop Pi from starting.
// An import would send it through Node's slower loader for CommonJS in ES modules.
import { createRequire } from "node:module";
import type * as Face from "../../bookie-node/dist/index.js";

export type * from "../../bookie-node/dist/index.js";
export type BookieError = Face.BookieError;
export type Memory = Face.Memory;
export type Vault = Face.Vault;
export const { BookieError, Memory, Vault }: typeof Face = createRequire(import.meta.url)(
  "../../bookie-node/dist/index.js",
);
