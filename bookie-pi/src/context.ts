import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Grant } from "./access.ts";
import { brief, leave, withBriefings } from "./briefing.ts";
import { type Model, mayBe, nameOf } from "./destination.ts";
import { causeOf, tell } from "./display.ts";
import type { Extension } from "./extension.ts";
import { type Briefing, historyOf, record, SCOPE, WITHHELD } from "./history.ts";
import type { Message } from "./messages.ts";
import { type Permitted, permitted, screened, verdictsOn } from "./replay.ts";
import { writeCallbacks } from "./tools.ts";

/** What the next request may hold. Each change is recorded, so that later requests start with the same bytes. */
async function nextRequest(
  extension: Extension,
  ctx: ExtensionContext,
  messages: Message[],
  grant: Grant | undefined,
): Promise<Permitted> {
  const { pi } = extension;
  const check = async (): Promise<Permitted> => {
    const history = historyOf(ctx);
    if (grant && String(history.scope) !== String(grant.scope)) record(pi, SCOPE, grant.scope);
    const checked = await permitted(messages, history, grant);
    if (checked.lost.length > 0) record(pi, WITHHELD, checked.lost);
    return checked;
  };
  // First, because a brief that has lost one note must be given again without it.
  const checked = await check();
  return grant && (await brief(extension, ctx, grant).catch(() => false)) ? check() : checked;
}

/** Whether Pi keeps its system messages in the history, and so has `context_with_system`. omp does not. */
function hasSystemMessages(ctx: ExtensionContext): boolean {
  return ctx.sessionManager.getBranch().some((entry) => entry.type === "message" && entry.message.role === "system");
}

/** Each event by which earlier messages reach a model. Pi goes on after a handler throws, so none of these does. */
export function guardRequests(extension: Extension): void {
  const { pi, access } = extension;
  // Pi chooses a request's model before these handlers run, and the user may select another one meanwhile.
  const grantFor = async (ctx: ExtensionContext, model: Model | undefined): Promise<Grant | undefined> => {
    const grant = await access.current(ctx).catch(() => undefined);
    const isStillSelected = model && ctx.model && nameOf(ctx.model) === nameOf(model);
    return grant && isStillSelected && mayBe(grant.destination, model) ? grant : undefined;
  };
  let turnModel: Model | undefined;
  pi.on("turn_start", (_event, ctx) => {
    turnModel = ctx.model;
  });
  pi.on("agent_end", () => {
    turnModel = undefined;
  });

  let toInsert: Briefing[] = [];
  let sent: Pick<Permitted, "kept" | "written"> = { kept: [], written: [] };
  pi.on("context", async (event, ctx) => {
    [toInsert, sent] = [[], { kept: [], written: [] }];
    try {
      const grant = await grantFor(ctx, turnModel ?? ctx.model);
      const { messages, briefings, ...texts } = await nextRequest(extension, ctx, event.messages, grant);
      sent = texts;
      if (!hasSystemMessages(ctx)) return { messages: withBriefings(messages, briefings) };
      toInsert = briefings;
      return { messages };
    } catch {
      try {
        ctx.abort();
      } catch {
        // A context that Pi has replaced throws, and Pi would then send the messages as they were.
      }
      return { messages: [] };
    }
  });
  // A message that is added in `context` makes Pi fold its later system messages into the first one.
  pi.on("context_with_system", ({ messages }) => ({ messages: withBriefings(messages, toInsert.splice(0)) }));

  // Pi keeps a provider's cache warm by sending the last request again, as it was.
  pi.on("cache_warming_decision", async (_event, ctx) => {
    try {
      const grant = await grantFor(ctx, ctx.model);
      const [verdicts, screening] = [await verdictsOn(sent.kept, grant), await screened(sent.written, grant)];
      const isPermitted = sent.kept.every((text) => verdicts?.get(text)?.kept) && screening.every(Boolean);
      return isPermitted ? undefined : { action: "stop" };
    } catch {
      return { action: "stop" };
    }
  });
  pi.on("session_shutdown", () => leave(access.held).catch(() => {}));

  // Compaction and branch summaries bypass `context`. Pi goes on to use these very arrays, and the stored messages in
  // them must stay as they are, so the arrays are refilled with copies.
  pi.on("session_before_compact", async ({ preparation, signal }, ctx) => {
    try {
      const grant = await grantFor(ctx, ctx.model);
      // Not awaited: compaction does not wait for the user's answer.
      const warn = (cause: string): void => tell(ctx, `Bookie: the checkpoint was not saved: ${cause}`, "warning");
      grant?.session.stagedCheckpoint(grant.destination, writeCallbacks(ctx, signal)).then(
        (output) => output?.isError && warn(output.text),
        (error: unknown) => warn(causeOf(error)),
      );
      const lists = [preparation.messagesToSummarize, preparation.turnPrefixMessages];
      const { messages: copies } = await permitted(lists.flat(), historyOf(ctx), grant);
      for (const list of lists) for (const index of list.keys()) list[index] = copies.shift() as Message;
      return undefined;
    } catch {
      return { cancel: true };
    }
  });

  pi.on("session_before_tree", async ({ preparation: { entriesToSummarize: entries } }, ctx) => {
    try {
      const stored = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
      const { messages: copies } = await permitted(stored, historyOf(ctx), await grantFor(ctx, ctx.model));
      entries.forEach((entry, index) => {
        if (entry.type === "message") entries[index] = { ...entry, message: copies.shift() as Message };
      });
      return undefined;
    } catch {
      return { cancel: true };
    }
  });
}
