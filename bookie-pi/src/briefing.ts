// The brief and the recalled notes: asked of the core once, stored, and put in the same place in every request.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Grant } from "./access.ts";
import type { ConversationEvent } from "./bookie.ts";
import type { Extension } from "./extension.ts";
import { filesUsed } from "./files.ts";
import { BRIEFING, type Briefing, historyOf, record } from "./history.ts";
import { type Message, resultKey, textOf } from "./messages.ts";

const started = new WeakSet<Grant>();

/** Stores what the model lacks for the latest prompt, and for the files that it has just used. Says whether the core had to be asked. */
export async function brief({ pi, warnings }: Extension, ctx: ExtensionContext, grant: Grant): Promise<boolean> {
  const { prompts, briefings, intactUpTo, isPromptBriefed, lastStep } = historyOf(ctx);
  // The core follows one line of history. It is another if the latest briefing is on a branch that was left.
  const latest = ctx.sessionManager
    .getEntries()
    .findLast((entry) => entry.type === "custom" && entry.customType === BRIEFING);
  const isInStep = latest !== undefined && latest.id === intactUpTo;
  const [isBriefed, used] = [isInStep && isPromptBriefed, filesUsed(lastStep, ctx.cwd)];
  if (isBriefed && !used) return false;

  const observe = async (event: ConversationEvent): Promise<string> => {
    const { text, warnings: leftOut } = await grant.session.observe(event, grant.destination);
    warnings.tell(ctx, leftOut);
    return briefings.some((given) => given.text === text) ? "" : text;
  };
  if (!isBriefed) {
    const isNew = !started.has(grant);
    // The model has lost what it was shown, as after a compaction, and is given the whole brief again.
    if (!isInStep || (isNew && grant.isFork)) await grant.session.observe({ kind: "compaction" }, grant.destination);
    const opening = !isInStep || isNew ? await observe({ kind: "start" }) : "";
    started.add(grant);
    if (opening) record(pi, BRIEFING, { place: "before", text: opening });
    record(pi, BRIEFING, { place: "after", text: await observe({ kind: "prompt", prompt: textOf(prompts.at(-1)) }) });
  }
  const text = used && (await observe(used.event));
  if (used && text) record(pi, BRIEFING, { place: "after", text, result: used.lastResult });
  return true;
}

/** A fork shares the core's record with its origin, whose model must not be taken to have seen what this one saw. */
export async function leave(grant: Grant | undefined): Promise<void> {
  if (grant?.isFork) await grant.session.observe({ kind: "compaction" }, grant.destination);
}

/** `messages`, with each briefing beside its prompt or its result. One whose place was compacted away goes first. */
export function withBriefings(messages: readonly Message[], briefings: readonly Briefing[]): Message[] {
  const said = (list: readonly Briefing[]): Message[] =>
    list.map(({ text }) => ({ role: "custom", customType: BRIEFING, content: text, display: false, timestamp: 0 }));
  let waiting = briefings;
  const placed = messages.flatMap((message) => {
    if (message.role !== "user" && message.role !== "toolResult") return [message];
    // Pi hands out copies, and two queued prompts can have one timestamp.
    const sameTime = waiting.filter(({ prompt, result }) =>
      message.role === "user" ? !result && prompt?.timestamp === message.timestamp : result === resultKey(message),
    );
    const own = sameTime.filter(({ prompt }) => prompt === sameTime[0]?.prompt);
    waiting = waiting.filter((briefing) => !own.includes(briefing));
    const at = (place: Briefing["place"]): Message[] => said(own.filter((briefing) => briefing.place === place));
    return [...at("before"), message, ...at("after")];
  });
  return placed.toSpliced(placed[0]?.role === "system" ? 1 : 0, 0, ...said(waiting));
}
