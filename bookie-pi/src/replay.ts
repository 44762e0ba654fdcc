// What of Bookie's may be sent again. What may, stays byte for byte.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Grant } from "./access.ts";
import type { Replayed } from "./bookie.ts";
import { type Briefing, type History, record, SAVED } from "./history.ts";
import { fieldsOf, type Message, resultKey, type ToolResult, textOf } from "./messages.ts";

export const TOOL_PREFIX = "bookie_";
const SAVING_TOOLS = ["bookie_remember", "bookie_journal"];
const WITHHELD = "withheld: this earlier result can no longer be shown.";
/** The arguments of a call that got this refusal are a forgotten note. */
const SAVED_AGAIN = "refused: this was forgotten";

export interface Permitted {
  messages: Message[];
  briefings: Briefing[];
  /** The ids of what has been withheld since the history last recorded any. */
  lost: string[];
  /** The texts that the core vouched for. */
  kept: string[];
  /** The text of the arguments that stay. */
  written: string[];
}

/** Lets later requests ask the core about a note whose text is in a call's arguments. */
export async function noteSave(pi: ExtensionAPI, { session, destination }: Grant, uid: string): Promise<void> {
  const { text, isError } = await session.call("bookie_read", { id: uid }, destination);
  if (!isError) record(pi, SAVED, { uid, text });
}

/** The core's verdict on each text, or nothing if it could give none. */
export async function verdictsOn(
  texts: string[],
  grant: Grant | undefined,
): Promise<Map<string, Replayed> | undefined> {
  if (!grant || texts.length === 0) return undefined;
  const request = { results: texts.map((text) => ({ text })) };
  const replay = await grant.session.replay(request, grant.destination).catch(() => undefined);
  if (!replay || !grant.session.status().disclosure) return undefined;
  return new Map(replay.results.map((verdict, index) => [texts[index] ?? "", verdict]));
}

/** Whether each text that the model wrote repeats nothing that was taken back. After a failure, none does. */
export async function screened(texts: string[], grant: Grant | undefined): Promise<boolean[]> {
  if (!grant || texts.length === 0) return texts.map(() => false);
  const screening = await grant.session.screen({ texts }, grant.destination).catch(() => undefined);
  return screening?.kept ?? texts.map(() => false);
}

function stringsIn(value: unknown): string[] {
  // The core refuses half of a surrogate pair, which a model can write.
  if (typeof value === "string") return [Buffer.from(value).toString()];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

interface Call {
  /** The part of the model's message. */
  part: object;
  result: ToolResult;
  /** The strings of its arguments. */
  text: string;
}

/** Each call of ours that has a result. */
function callsIn(messages: readonly Message[]): Call[] {
  return messages.flatMap((message, index) => {
    if (message.role !== "assistant" || !Array.isArray(message.content)) return [];
    return message.content.flatMap((part) => {
      const result = part.type === "toolCall" && resultOf(part.id, messages, index);
      return result ? { part, result, text: stringsIn(part.arguments).join("\n") } : [];
    });
  });
}

function isOurs(message: Message): message is ToolResult {
  return message.role === "toolResult" && message.toolName.startsWith(TOOL_PREFIX);
}

/** Withholds whatever the model may not see now. Without a grant, or after any failure, that is everything. */
export async function permitted(
  messages: readonly Message[],
  history: History,
  grant: Grant | undefined,
): Promise<Permitted> {
  const results = messages.filter(isOurs);
  const answers = results.flatMap((result) => (result.isError ? [] : { id: resultKey(result), text: textOf(result) }));
  const stored = [...history.briefings, ...history.saves];
  const verdicts = await verdictsOn([...results.map(textOf), ...stored.map(({ text }) => text)], grant);
  const isKept = ({ text }: { text: string }): boolean => verdicts?.get(text)?.kept === true;

  const lost = [...answers, ...stored].filter((item) => verdicts && !isKept(item) && !history.withheld.has(item.id));
  // What the model wrote may tell what was lost in other words.
  const permittedSaves = new Set<unknown>(history.saves.filter(isKept).map(({ uid }) => uid));
  const mayQuote = (result: ToolResult): boolean =>
    result.isError || (SAVING_TOOLS.includes(result.toolName) && !permittedSaves.has(fieldsOf(textOf(result)).uid));
  const quoting = lost.length > 0 ? results.filter(mayQuote).map(resultKey) : [];
  const lostIds = new Set([...lost.map(({ id }) => id), ...quoting.filter((id) => !history.withheld.has(id))]);

  const calls = callsIn(messages);
  const screening = await screened(
    calls.map(({ text }) => text),
    grant,
  );
  const clean = new Set(calls.filter((_, index) => screening[index]).map(({ result }) => result));

  const isCallKept = (result: ToolResult): boolean => {
    const key = resultKey(result);
    const scope = history.scopes.get(key) ?? [];
    // Two models can get the same result, so what the caller could see counts too.
    const isInScope = scope.length > 0 && scope.every((name) => grant?.scope.includes(name));
    const isWithheld = history.withheld.has(key) || lostIds.has(key) || textOf(result).startsWith(SAVED_AGAIN);
    return verdicts !== undefined && isInScope && !isWithheld && clean.has(result);
  };
  const keptCalls = calls.filter(({ result }) => isCallKept(result));
  const keptParts = new Set(keptCalls.map(({ part }) => part));
  const copies = messages.map((message): Message => {
    if (isOurs(message)) {
      const verdict = verdicts?.get(textOf(message));
      // An error of Pi's own has no stored text, but repeats the arguments.
      if (verdict?.kept || (message.isError && isCallKept(message))) return message;
      return { ...message, content: [{ type: "text", text: verdict?.text ?? WITHHELD }], details: undefined };
    }
    if (message.role !== "assistant" || !Array.isArray(message.content)) return message;
    const content = message.content.map((part) => {
      const isWithheld = part.type === "toolCall" && part.name.startsWith(TOOL_PREFIX) && !keptParts.has(part);
      return isWithheld ? { ...part, arguments: { withheld: true } } : part;
    });
    return content.every((part, at) => part === message.content[at]) ? message : { ...message, content };
  });
  return {
    messages: copies,
    briefings: history.briefings.filter(isKept),
    lost: [...lostIds],
    kept: [...answers, ...stored].filter(isKept).map(({ text }) => text),
    written: keptCalls.map(({ text }) => text),
  };
}

/** The result of a call that the message at `index` made. */
function resultOf(id: string, messages: readonly Message[], index: number): ToolResult | undefined {
  for (let at = index + 1; at < messages.length && messages[at]?.role !== "assistant"; at += 1) {
    const message = messages[at];
    if (message && isOurs(message) && message.toolCallId === id) return message;
  }
  return undefined;
}
