import type { Grant } from "./access.ts";
import type { Research } from "./bookie.ts";
import { lastPromptIndex, type Message, textOf } from "./messages.ts";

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

/** Tells the session how a run ended, so that it can save the links that the reply showed. */
export async function finishRun({ session, destination }: Grant, messages: readonly Message[]): Promise<string[]> {
  const last = messages.at(-1);
  const interrupted = last?.role !== "assistant" || last.stopReason !== "stop";
  const research = messages.slice(lastPromptIndex(messages) + 1).flatMap(researchIn);
  return (await session.finishReply({ text: textOf(last), interrupted, research }, destination)).failures;
}
