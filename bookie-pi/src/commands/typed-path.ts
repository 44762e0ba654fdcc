import { homedir } from "node:os";
import { resolve } from "node:path";

/** The absolute path for one that the user typed, and that no shell has seen. */
export function typedPath(cwd: string, typed: string): string {
  return resolve(cwd, typed.trim().replace(/^~(?=\/|$)/, homedir));
}
