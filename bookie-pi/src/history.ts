// What Bookie keeps in Pi's session. These are custom entries, which Pi sends to no model, with or without Bookie.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Message, resultKey } from "./messages.ts";

export const BRIEFING = "bookie-briefing-v1";
export const SAVED = "bookie-saved-v1";
export const SCOPE = "bookie-scope-v1";
export const WITHHELD = "bookie-withheld-v1";

export interface Entries {
  /** A text from the core for the latest prompt, or for the tool `result` with this key. An empty one says that there was nothing to add. */
  [BRIEFING]: { place: "before" | "after"; text: string; result?: string };
  /** A note that the model saved, as it would read it. It is never sent: its replay says whether the note may be. */
  [SAVED]: { uid: string; text: string };
  /** The scope of the grant under which the model wrote what follows. */
  [SCOPE]: readonly string[];
  /** The ids of briefings, saves and calls that are withheld for good. */
  [WITHHELD]: readonly string[];
}

export type Briefing = Entries[typeof BRIEFING] & { id: string; prompt: Message | undefined };

/** The current branch, as far as it matters to Bookie. */
export interface History {
  /** The user's messages. */
  prompts: Message[];
  /** Those since the last compaction that have text and are not withheld. */
  briefings: Briefing[];
  /** The latest briefing, unless the model has since lost any. */
  intactUpTo: string | undefined;
  isPromptBriefed: boolean;
  /** The model's latest message and the results of its calls, unless a briefing has followed them. */
  lastStep: Message[];
  saves: (Entries[typeof SAVED] & { id: string })[];
  scope: readonly string[];
  /** The scope of each call, by its result's key. */
  scopes: Map<string, readonly string[]>;
  withheld: Set<string>;
}

export function record<Type extends keyof Entries>(pi: ExtensionAPI, type: Type, data: Entries[Type]): void {
  pi.appendEntry(type, data);
}

export function historyOf(ctx: ExtensionContext): History {
  const history: History = {
    prompts: [],
    briefings: [],
    intactUpTo: undefined,
    isPromptBriefed: false,
    lastStep: [],
    saves: [],
    scope: [],
    scopes: new Map(),
    withheld: new Set(),
  };
  for (const entry of ctx.sessionManager.getBranch()) {
    if (entry.type === "compaction") {
      [history.briefings, history.intactUpTo] = [[], undefined];
    } else if (entry.type === "message") {
      if (entry.message.role === "assistant") history.lastStep = [entry.message];
      if (entry.message.role === "toolResult") {
        history.scopes.set(resultKey(entry.message), history.scope);
        history.lastStep.push(entry.message);
      }
      if (entry.message.role !== "user") continue;
      history.prompts.push(entry.message);
      history.isPromptBriefed = false;
    } else if (entry.type === "custom") {
      const { id, customType, data } = entry;
      if (customType === SCOPE) history.scope = data as Entries[typeof SCOPE];
      if (customType === SAVED) history.saves.push({ ...(data as Entries[typeof SAVED]), id });
      if (customType === BRIEFING) {
        const briefing = { ...(data as Entries[typeof BRIEFING]), id, prompt: history.prompts.at(-1) };
        if (briefing.text) history.briefings.push(briefing);
        [history.intactUpTo, history.isPromptBriefed, history.lastStep] = [id, true, []];
      }
      if (customType === WITHHELD) {
        for (const lost of data as Entries[typeof WITHHELD]) history.withheld.add(lost);
        const kept = history.briefings.filter((briefing) => !history.withheld.has(briefing.id));
        if (kept.length < history.briefings.length) [history.briefings, history.intactUpTo] = [kept, undefined];
        history.saves = history.saves.filter((save) => !history.withheld.has(save.id));
      }
    }
  }
  return history;
}
