import type { ContextEvent } from "@earendil-works/pi-coding-agent";

export type Message = ContextEvent["messages"][number];

export function textOf(message: Message | undefined): string {
  const content = message && "content" in message ? message.content : "";
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export function lastPromptIndex(messages: readonly Message[]): number {
  return messages.findLastIndex((message) => message.role === "user");
}

/** The model receives it as a user message. Pi neither stores nor shows it. */
export function hidden(content: string): Message {
  return { role: "custom", customType: "bookie-brief", content, display: false, timestamp: 0 };
}
