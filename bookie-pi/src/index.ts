// Import files by their `.ts` names. Pi finds a `.js` name only after failed tries, which slow its start-up.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerCaptureCommand } from "./commands/capture.ts";
import { ChosenVault } from "./commands/chosen-vault.ts";
import { registerMemoryCommand } from "./commands/memory.ts";
import { registerContextCommand } from "./commands/vault.ts";
import { registerWorkCommand } from "./commands/work.ts";
import { guardRequests } from "./context.ts";
import { Dashboard } from "./daddy/dashboard.ts";
import { followResults } from "./daddy/references.ts";
import { answerResolves } from "./daddy/resolve.ts";
import { Work } from "./daddy/work.ts";
import { Extension } from "./extension.ts";
import { followSession } from "./lifecycle.ts";
import { showLines } from "./lines.ts";

export default function bookie(pi: ExtensionAPI): void {
  const extension = new Extension(pi);
  // Made first, so that a plan has ended by the time that the same event updates the dashboard.
  const work = new Work(extension);
  guardRequests(extension);
  followSession(extension);
  showLines(pi);
  registerMemoryCommand(extension);

  const chosen = new ChosenVault(extension);
  registerContextCommand(extension, chosen);
  registerCaptureCommand(extension, chosen);
  registerWorkCommand(extension, work);

  followResults(extension);
  answerResolves(extension);
  new Dashboard(extension, work);
}
