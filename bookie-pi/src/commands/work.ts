import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Work } from "../daddy/work.ts";
import { oneLine, pick, plain, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import { askVault } from "./chosen-vault.ts";

const FENCE_TAG = "bookie-work-map-v1";
/** At most 20 lines of 100 characters, so that a page fits a terminal. */
const PAGE = /(?:[^\n]{1,100}\n?|\n){1,20}/gu;
const NEXT = "Next page";

async function select(work: Work, ctx: ExtensionContext): Promise<string | undefined> {
  const vault = await askVault(ctx);
  if (!vault) return undefined;
  try {
    const { results } = await vault.search({
      query: FENCE_TAG,
      mode: "exact",
      limit: 50,
      filters: { type: "Document" },
    });
    if (results.length === 0) throw new Error("that vault has no work map");
    const hit = await pick(ctx, "Which work map?", results, ({ title, source }) => `${title} (${source.path})`);
    if (!hit) return undefined;
    const map = hit.source.path;
    const { plans } = await vault.handoffs({ map });
    if (plans.length === 0) throw new Error("that work map has no plan");
    const plan = await pick(ctx, "Which plan?", plans, String);
    if (!plan) return undefined;
    const question = `When Pi Daddy finishes a task of ${plan}, its result's ids and hashes are written to ${vault.root}${map}.`;
    if (!(await ctx.ui.confirm("Link this plan's handoffs?", oneLine(question, 4_096)))) return undefined;
    work.select({ vault, map, plan });
    return `The plan is selected. Ready for review: ${(await work.handoffs()).length}.`;
  } finally {
    if (work.selected?.vault !== vault) vault.close();
  }
}

async function review(work: Work, ctx: ExtensionContext): Promise<string | undefined> {
  const vault = work.selected?.vault;
  if (!vault) throw new Error("select a plan with /bookie-work first");
  const handoffs = await work.handoffs();
  if (handoffs.length === 0) return "Nothing is ready for review.";
  const handoff = await pick(ctx, "Read which handoff?", handoffs, ({ task, outputId }) => `${task} (${outputId})`);
  if (!handoff) return undefined;
  const pages = plain(await work.read(ctx, vault, handoff)).match(PAGE) ?? [""];
  for (const [index, page] of pages.entries()) {
    const heading = `${oneLine(handoff.task)}, as a child agent wrote it (page ${index + 1} of ${pages.length})`;
    const options = index + 1 < pages.length ? [NEXT, "Close"] : ["Close"];
    if ((await ctx.ui.select(`${heading}\n\n${page}`, options)) !== NEXT) break;
  }
  return "Reading approves nothing: the handoff is still ready for review.";
}

async function off(work: Work): Promise<string> {
  work.select(undefined);
  return "No plan is selected. The handoffs that were linked stay.";
}

const ACTIONS = new Map(Object.entries({ "": select, review, off }));

export function registerWorkCommand(extension: Extension, work: Work): void {
  extension.command("bookie-work", "Link a plan's handoffs; or: review, off", async (args, ctx) => {
    const action = ACTIONS.get(args);
    if (!action) throw new Error("/bookie-work takes nothing, review or off");
    const said = await action(work, ctx);
    if (said) tell(ctx, said);
  });
}
