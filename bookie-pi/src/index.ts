import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerMemoryCommand } from "./commands/memory.js";
import { guardRequests } from "./context.js";
import { Extension } from "./extension.js";
import { followSession } from "./lifecycle.js";

export default function bookie(pi: ExtensionAPI): void {
  const extension = new Extension(pi);
  guardRequests(pi, extension.access);
  followSession(extension);
  registerMemoryCommand(extension);
}
