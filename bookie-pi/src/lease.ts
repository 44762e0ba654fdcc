import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Pi Daddy announces here that its Auto mode has begun or ended. */
export const LEASE_CHANGED = "pi-daddy:project-memory-owner-v1";

interface Lease {
  version?: unknown;
  sessionId?: unknown;
  cwd?: unknown;
  isCurrent?: () => unknown;
}

/** Whether Pi Daddy's Auto mode vouches for this very session now. Its reply is synchronous. */
export function hasLease(pi: ExtensionAPI, ctx: ExtensionContext): boolean {
  const [cwd, sessionId] = [ctx.cwd, ctx.sessionManager.getSessionId()];
  const replies: (Lease | undefined)[] = [];
  pi.events.emit("pi-daddy:request-project-memory-owner-v1", {
    version: 1,
    cwd,
    sessionId,
    reply: (lease: Lease | undefined): number => replies.push(lease),
  });
  const isOurs = (lease: Lease | undefined): boolean =>
    lease?.version === 1 && lease.sessionId === sessionId && lease.cwd === cwd && lease.isCurrent?.() === true;
  return ctx.hasUI && replies.some(isOurs);
}
