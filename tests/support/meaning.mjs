// Homes in which recall by meaning is on.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { built, root } from "./native.mjs";

/** It shares no word with a note about old maps. */
export const paraphrase = "antique cartography";

/** Has `home` use the default model. */
export function turnMeaningOn(home, bookie = join(built, "bookie")) {
  const model = execFileSync(join(root, "scripts/test-model"), { encoding: "utf8" }).trim();
  execFileSync(bookie, ["meaning", "on", "--model", model], { cwd: home, env: { BOOKIE_HOME: home, HOME: home } });
}
