import type { Grant } from "./access.ts";
import { mayBe } from "./destination.ts";
import { lastPromptIndex, type Message, textOf } from "./messages.ts";
import { TOOL_PREFIX } from "./tools.ts";

const WITHHELD = "withheld: this earlier result can no longer be shown.";

type ToolResult = Extract<Message, { role: "toolResult" }>;

/**
 * Copies of `messages` in which no Bookie result is left that the model may not see now. Without a grant, or after
 * any failure, none is left.
 */
export async function filtered(messages: readonly Message[], grant: Grant | undefined): Promise<Message[]> {
  const prompt = lastPromptIndex(messages);
  const results = messages.filter((message, index): message is ToolResult => {
    const isOurs = message.role === "toolResult" && message.toolName.startsWith(TOOL_PREFIX);
    // No error holds stored text, and the model needs this run's to correct its arguments.
    return isOurs && !(grant && message.isError && index > prompt);
  });
  const request = { results: results.map((result) => ({ text: textOf(result) })) };
  const replay = results.length > 0 && (await grant?.session.replay(request, grant.destination).catch(() => undefined));
  const verdicts = new Map(results.map((result, index) => [result, replay ? replay.results[index] : undefined]));
  // An earlier refusal is always kept, which says nothing about what its call held.
  const isWithheld = (result: ToolResult): boolean => result.isError || !verdicts.get(result)?.kept;
  const withheldCalls = new Set(results.filter(isWithheld).map((result) => result.toolCallId));
  const answeredCalls = new Set(
    messages.flatMap((message) => (message.role === "toolResult" ? message.toolCallId : [])),
  );

  return messages.map((message): Message => {
    if (message.role === "toolResult" && verdicts.has(message)) {
      return {
        ...message,
        content: [{ type: "text", text: verdicts.get(message)?.text ?? WITHHELD }],
        details: undefined,
      };
    }
    if (message.role !== "assistant" || !Array.isArray(message.content)) return message;
    // The arguments of a save are the note's text. Two models can get the same result, so the caller counts too.
    const isOwn =
      grant !== undefined &&
      message.timestamp >= grant.since &&
      mayBe(grant.destination, { provider: message.provider, id: message.model });
    const isKept = (id: string): boolean => isOwn && answeredCalls.has(id) && !withheldCalls.has(id);
    const content = message.content.map((part) =>
      part.type === "toolCall" && part.name.startsWith(TOOL_PREFIX) && !isKept(part.id)
        ? { ...part, arguments: { withheld: true } }
        : part,
    );
    return { ...message, content };
  });
}
