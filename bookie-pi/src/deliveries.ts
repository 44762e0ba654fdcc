import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Grant } from "./access.ts";
import type { Research } from "./bookie.ts";
import { tell } from "./display.ts";
import { type Message, textOf } from "./messages.ts";
import { noteSave } from "./replay.ts";

function cited(list: unknown): { locator: string; hash: string }[] {
  const pages = Array.isArray(list) ? list.map((page) => ({ locator: page?.locator, hash: page?.hash })) : [];
  return pages.filter((page) => typeof page.locator === "string" && typeof page.hash === "string");
}

function researchIn(message: Message): Research[] {
  if (message.role !== "toolResult" || message.toolName !== "scout_research" || message.isError) return [];
  const details = message.details as { complete?: unknown; sources?: unknown; citations?: unknown } | undefined;
  return [
    { complete: details?.complete === true, sources: cited(details?.sources), citations: cited(details?.citations) },
  ];
}

/** Saves the links that a finished reply shows. */
export async function deliver(pi: ExtensionAPI, ctx: ExtensionContext, grant: Grant, reply: Message): Promise<void> {
  // From the session, because the events of a retry start after the prompt.
  const messages = ctx.sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? entry.message : []));
  const research = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1).flatMap(researchIn);
  const { saved, failures } = await grant.session.finishReply({ text: textOf(reply), research }, grant.destination);
  for (const failure of failures) tell(ctx, `Bookie: a link was not saved: ${failure}`, "warning");
  for (const { uid } of saved) await noteSave(pi, grant, uid);
}

/** Drops the links that no reply showed. */
export async function dropStaged({ session, destination }: Grant): Promise<void> {
  await session.finishReply({ text: "", interrupted: true }, destination);
}
