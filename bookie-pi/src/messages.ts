import type { ContextEvent } from "@earendil-works/pi-coding-agent";

export type Message = ContextEvent["messages"][number];
export type ToolResult = Extract<Message, { role: "toolResult" }>;

export function textOf(message: Message | undefined): string {
  const content = message && "content" in message ? message.content : "";
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** Names a result and its call. Some providers use a call's id again in a later turn. */
export function resultKey({ timestamp, toolCallId }: ToolResult): string {
  return `${timestamp} ${toolCallId}`;
}

/** The fields of a tool's result. A refusal has none. */
export function fieldsOf(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
