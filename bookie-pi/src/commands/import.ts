import { join } from "node:path";
import * as host from "@earendil-works/pi-coding-agent";
import { BookieError, type Imported, type Memory } from "../bookie.ts";
import { causeOf, oneLine, onePath } from "../display.ts";
import { typedPath } from "./typed-path.ts";

const MAX_SKIPPED_SHOWN = 20;

/** Gives nothing when this folder has no memory of pi-bookie. */
async function fromPiBookie(memory: Memory, dryRun: boolean): Promise<Imported | undefined> {
  try {
    return await memory.import({ path: join(host.getAgentDir(), "bookie-project-memory"), dryRun });
  } catch (error) {
    if (error instanceof BookieError && error.code === "not-found") return undefined;
    throw error;
  }
}

/** A line for the status, if pi-bookie has something for this folder that is not here. */
export async function importOffer(memory: Memory): Promise<string | undefined> {
  try {
    const found = await fromPiBookie(memory, true);
    if (!found || found.added + found.journalEntries + found.forgotten === 0) return undefined;
    return `This folder has a memory of pi-bookie. New notes: ${found.added}. /bookie import brings it in.`;
  } catch (error) {
    return `Problem: pi-bookie's memory cannot be read: ${causeOf(error)}`;
  }
}

/** Imports `typed`, a path as the user gave it, or else pi-bookie's memory. Gives the report. */
export async function runImport(memory: Memory, cwd: string, typed: string): Promise<string> {
  const imported = await (typed ? memory.import({ path: typedPath(cwd, typed) }) : fromPiBookie(memory, false));
  if (!imported) return "This folder has no memory of pi-bookie. /bookie import PATH takes other sources.";
  const { added, updated, removed, alreadyPresent, journalEntries, forgotten, erased, skipped } = imported;
  const more = skipped.length - MAX_SKIPPED_SHOWN;
  return [
    `Notes added: ${added}. Already here: ${alreadyPresent}. Journal entries added: ${journalEntries}. Forgotten as in the source: ${forgotten}. Erased: ${erased}.`,
    ...(updated || removed ? [`Changed in the source: ${updated ?? 0}. Gone from the source: ${removed ?? 0}.`] : []),
    ...skipped
      .slice(0, MAX_SKIPPED_SHOWN)
      .map(({ file, line, reason }) => `Skipped ${onePath(file)}${line ? `:${line}` : ""}: ${oneLine(reason, 400)}`),
    ...(more > 0 ? [`${more} more were skipped. \`bookie import --dry-run\` lists them all.`] : []),
  ].join("\n");
}
