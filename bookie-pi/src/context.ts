import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Access, Grant } from "./access.ts";
import { type Model, mayBe, nameOf } from "./destination.ts";
import { causeOf, tell } from "./display.ts";
import { hidden, lastPromptIndex, type Message, textOf } from "./messages.ts";
import { filtered } from "./replay.ts";
import { writeCallbacks } from "./tools.ts";

/** The standing part goes first and the recalled notes after the prompt, so that a provider's cache holds. */
async function briefed(messages: Message[], grant: Grant): Promise<Message[]> {
  const end = lastPromptIndex(messages) + 1;
  const request = { prompt: textOf(messages[end - 1]), titles: true };
  const { standing, recalled } = await grant.session.brief(request, grant.destination);
  const said = (text: string): Message[] => (text ? [hidden(text)] : []);
  return [...said(standing), ...messages.slice(0, end), ...said(recalled), ...messages.slice(end)];
}

/** Each event by which earlier messages reach a model. Pi goes on after a handler throws, so none of these does. */
export function guardRequests(pi: ExtensionAPI, access: Access): void {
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

  pi.on("context", async (event, ctx) => {
    try {
      const grant = await grantFor(ctx, turnModel ?? ctx.model);
      const messages = await filtered(event.messages, grant);
      return { messages: grant ? await briefed(messages, grant).catch(() => messages) : messages };
    } catch {
      try {
        ctx.abort();
      } catch {
        // A context that Pi has replaced throws, and Pi would then send the messages as they were.
      }
      return { messages: [] };
    }
  });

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
      for (const messages of [preparation.messagesToSummarize, preparation.turnPrefixMessages]) {
        (await filtered(messages, grant)).forEach((message, index) => {
          messages[index] = message;
        });
      }
      return undefined;
    } catch {
      return { cancel: true };
    }
  });

  pi.on("session_before_tree", async ({ preparation: { entriesToSummarize: entries } }, ctx) => {
    try {
      const stored = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
      const copies = await filtered(stored, await grantFor(ctx, ctx.model));
      entries.forEach((entry, index) => {
        if (entry.type === "message") entries[index] = { ...entry, message: copies.shift() as Message };
      });
      return undefined;
    } catch {
      return { cancel: true };
    }
  });
}
