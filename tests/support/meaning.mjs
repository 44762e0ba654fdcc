// What a test of recall by meaning needs.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "./native.mjs";

/** It shares no word with a note about old maps. */
export const paraphrase = "antique cartography";

/** The default model's folder. */
export const testModel = () => execFileSync(join(root, "scripts/test-model"), { encoding: "utf8" }).trim();
