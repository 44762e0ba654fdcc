import { realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ProducerOwner } from "../bookie.ts";
import type { Extension } from "../extension.ts";

/** What another extension sent. Nothing about its shape is known. */
export type Payload = Record<string, unknown>;

export function fieldsOf(value: unknown): Payload {
  return typeof value === "object" && value !== null ? (value as Payload) : {};
}

/** How events name this session. */
export function ownerOf(ctx: ExtensionContext): ProducerOwner {
  return { sessionId: ctx.sessionManager.getSessionId(), cwd: realpathSync(ctx.cwd) };
}

export function namesOwner(value: unknown, { sessionId, cwd }: ProducerOwner): boolean {
  return fieldsOf(value).sessionId === sessionId && fieldsOf(value).cwd === cwd;
}

/** Handles version 1 of an event while the session lives. A failure goes to the user, and not to the sender. */
export function listen(
  extension: Extension,
  name: string,
  handle: (event: Payload, ctx: ExtensionContext) => Promise<void>,
): void {
  extension.pi.events.on(name, (data) => {
    const [event, ctx] = [fieldsOf(data), extension.ctx];
    if (ctx && event.version === 1) void extension.safely(ctx, () => handle(event, ctx));
  });
}
