import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerCaptureCommand } from "./commands/capture.js";
import { ChosenVault } from "./commands/chosen-vault.js";
import { registerMemoryCommand } from "./commands/memory.js";
import { registerContextCommand } from "./commands/vault.js";
import { registerWorkCommand } from "./commands/work.js";
import { guardRequests } from "./context.js";
import { Dashboard } from "./daddy/dashboard.js";
import { followResults } from "./daddy/references.js";
import { answerResolves } from "./daddy/resolve.js";
import { Work } from "./daddy/work.js";
import { Extension } from "./extension.js";
import { followSession } from "./lifecycle.js";

export default function bookie(pi: ExtensionAPI): void {
  const extension = new Extension(pi);
  // Made first, so that a plan has ended by the time that the same event updates the dashboard.
  const work = new Work(extension);
  guardRequests(pi, extension.access);
  followSession(extension);
  registerMemoryCommand(extension);

  const chosen = new ChosenVault(extension);
  registerContextCommand(extension, chosen);
  registerCaptureCommand(extension, chosen);
  registerWorkCommand(extension, work);

  followResults(extension);
  answerResolves(extension);
  new Dashboard(extension, work);
}
