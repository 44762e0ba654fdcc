import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { askConsent, wasNeverAsked } from "./consent.ts";
import { deliver, dropStaged } from "./deliveries.ts";
import { tell } from "./display.ts";
import type { Extension } from "./extension.ts";
import { LEASE_CHANGED } from "./lease.ts";
import { askToShare, followAnswer, isAttended } from "./sharing.ts";

const SEES_LESS =
  "Bookie: this model may see less than the last one. Its earlier tool results are now withheld, but what earlier replies quoted cannot be purged. Start a new session to leave that behind.";

const SHOWN_ENTRY = "bookie-shown-v1";

/** The classes that the last prompt's model could see. Kept in Pi's session, so that a resume or a fork warns too. */
function storedClasses(ctx: ExtensionContext): string[] {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "custom" && entry.customType === SHOWN_ENTRY);
  return entry?.type === "custom" && Array.isArray(entry.data) ? entry.data : [];
}

/** Follows Pi's session, its model and its runs. */
export function followSession(extension: Extension): void {
  const { pi, access, auxiliary, sync, warnings } = extension;
  let hasAsked = false;
  let hasAskedToShare = false;
  let shownClasses: readonly string[] = [];

  const start = async (_event: unknown, ctx: ExtensionContext): Promise<void> => {
    auxiliary.stop();
    access.switchMemory(false);
    warnings.reset();
    [hasAsked, hasAskedToShare, shownClasses] = [false, false, storedClasses(ctx)];
    const status = await extension.safely(ctx, async () => (await access.memory(ctx)).status());
    if (status?.settings.enabled) {
      await extension.safely(ctx, () => followAnswer(extension, ctx, status.related));
      access.switchMemory(true);
    }
    const grant = await extension.refresh(ctx);
    sync.start(ctx);
    if (grant) await extension.safely(ctx, () => auxiliary.schedule(ctx));
  };
  pi.on("session_start", start);
  // omp keeps the extension from one session to the next, and sends this in the place of a start.
  pi.on("session_switch" as "session_start", start);

  pi.on("session_shutdown", () => {
    auxiliary.stop();
    sync.stop();
    access.close();
    extension.ctx = undefined;
  });

  // Pi does not report every change of model, so the warning hangs on the grant and not on that event.
  extension.listeners.push((ctx, grant) => {
    const classes = grant?.classes ?? [];
    if (access.isMemoryOn && shownClasses.some((name) => !classes.includes(name))) tell(ctx, SEES_LESS, "warning");
    shownClasses = shownClasses.filter((name) => classes.includes(name));
  });
  // A tool call's, and those that a resumed conversation was given before. A briefing's are told at once.
  extension.listeners.push((ctx, grant) => warnings.tell(ctx, grant?.session.status().warnings));
  pi.on("model_select", async (_event, ctx) => {
    const wasManual = access.held?.isManual;
    access.end();
    if (wasManual) tell(ctx, `${SEES_LESS} /bookie-context grants the vault again.`, "warning");
    await extension.refresh(ctx);
  });
  pi.on("session_tree", async (_event, ctx) => {
    // The staged links and prepared contexts belong to the branch that was left.
    if (!access.held?.isManual) access.end();
    await extension.refresh(ctx);
  });
  pi.events.on(LEASE_CHANGED, () => {
    if (extension.ctx) extension.refresh(extension.ctx).catch(() => {});
  });

  pi.on("before_agent_start", async (event, ctx) => {
    let grant = await extension.refresh(ctx);
    if (!grant && !hasAsked && access.isMemoryOn && isAttended(ctx)) {
      hasAsked = true;
      await extension.safely(ctx, async () => {
        const memory = await access.memory(ctx);
        if (await wasNeverAsked(memory)) await askConsent(ctx, memory);
      });
      grant = await extension.refresh(ctx);
    }
    // Not at the start: over RPC, a dialog there is never answered.
    if (grant && !grant.isManual && !hasAskedToShare && isAttended(ctx)) {
      hasAskedToShare = true;
      await extension.safely(ctx, () => askToShare(extension, ctx));
      if (access.held !== grant) grant = await extension.refresh(ctx);
    }
    shownClasses = grant?.classes ?? [];
    if (String(shownClasses) !== String(storedClasses(ctx))) pi.appendEntry(SHOWN_ENTRY, shownClasses);
    const isFirst = !ctx.sessionManager
      .getBranch()
      .some((entry) => entry.type === "message" && entry.message.role === "user");
    // With no UI Pi exits after the reply, and nobody would see a title.
    if (
      grant &&
      !grant.isManual &&
      isFirst &&
      access.maySave &&
      ctx.hasUI &&
      "prompt" in event &&
      !pi.getSessionName()
    ) {
      void auxiliary.title(ctx, event.prompt);
    }
  });

  // Not at `agent_end`, which also comes before a retry, and misses a reply that a queued prompt follows.
  pi.on("turn_end", async ({ message }, ctx) => {
    if (message.role !== "assistant" || message.stopReason !== "stop") return;
    await extension.safely(ctx, async () => {
      const grant = await access.current(ctx);
      if (grant && !grant.isManual) await deliver(pi, ctx, grant, message);
    });
  });
  pi.on("agent_end", async (_event, ctx) => {
    const grant = await extension.refresh(ctx);
    if (grant && !grant.isManual) await extension.safely(ctx, () => auxiliary.schedule(ctx));
  });
  pi.on("agent_settled", async (_event, ctx) => {
    void sync.run(ctx);
    const grant = access.held;
    if (!grant || grant.isManual) return;
    await extension.safely(ctx, async () => {
      await dropStaged(grant);
      // Pi still counts as busy at the end of a run, so a dream that is due at once is looked at again here.
      await auxiliary.schedule(ctx);
    });
  });
}
