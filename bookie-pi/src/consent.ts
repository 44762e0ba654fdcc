import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Destination, Memory, Sensitivity } from "./bookie.ts";
import { destinationOf, nameOf } from "./destination.ts";
import { oneLine } from "./display.ts";
import { hasLease } from "./lease.ts";

const QUESTION =
  "Bookie can remember this folder's decisions between sessions. Notes stay on this machine, and are shown to the model. Turn it on?";
const ANY_MODEL = "Yes, with any model I select";
const NO = "No";

/** A host with no notion of trust, such as omp, trusts every folder. */
export function isTrusted(ctx: ExtensionContext): boolean {
  return ctx.isProjectTrusted?.() ?? true;
}

/** Whether the owner has said no, or nobody is there and the answers do not hold without them. */
export async function isDeclined(ctx: ExtensionContext, memory: Memory): Promise<boolean> {
  return (await memory.consent({ headless: !ctx.hasUI })).status === "declined";
}

/** The classes that the model in use may see. None means that it gets no memory. */
export async function permittedClasses(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  memory: Memory,
  destination: Destination | undefined,
): Promise<Sensitivity[]> {
  const { status, classes, isUnanswered } = await memory.consent({ destination, headless: !ctx.hasUI });
  // Neither a lease nor the auxiliary model's permission is the owner's answer, and neither widens one.
  if (!isUnanswered || status === "declined") return classes;
  return destination && hasLease(pi, ctx) ? ["internal"] : [];
}

export async function wasNeverAsked(memory: Memory): Promise<boolean> {
  return (await memory.consent({})).isUnanswered;
}

/** Asks, and stores the answer. Dismissing the question stores nothing. */
export async function askConsent(ctx: ExtensionContext, memory: Memory): Promise<void> {
  const model = ctx.model;
  const destination = await destinationOf(ctx, model);
  const thisModel = model && destination ? [`Yes, with this model only (${oneLine(nameOf(model))})`] : [];
  const isFirstAnswer = await wasNeverAsked(memory);
  const answer = await ctx.ui.select(QUESTION, [ANY_MODEL, ...thisModel, NO]);
  if (answer === ANY_MODEL) await memory.allow({ anyModel: true });
  else if (answer !== undefined && answer === thisModel[0]) await memory.allow({ destination, forAgent: true });
  // A no for one more model leaves the earlier answers as they are.
  else if (answer === NO && isFirstAnswer) await memory.allow({ revoke: true });
}
