import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RelatedMemory } from "./bookie.ts";
import { isTrusted } from "./consent.ts";
import { onePath, tell } from "./display.ts";
import type { Extension } from "./extension.ts";

const SHARE = "Share it with this repository's other worktrees and subfolders";
const SEPARATE = "Keep them separate";

/** Whether a person is there to be asked or told, in a folder that Pi trusts. */
export function isAttended(ctx: ExtensionContext): boolean {
  return ctx.hasUI && isTrusted(ctx);
}

/** Links this folder if the owner has said yes for its repository. */
export async function followAnswer(
  extension: Extension,
  ctx: ExtensionContext,
  related: RelatedMemory | null | undefined,
): Promise<void> {
  if (related?.share && isAttended(ctx)) await share(extension, ctx);
}

/** Asks, unless the owner has answered for this repository. Dismissing the question stores nothing. */
export async function askToShare(extension: Extension, ctx: ExtensionContext): Promise<void> {
  const memory = await extension.access.memory(ctx);
  const related = await memory.related();
  if (!related || typeof related.share === "boolean") return followAnswer(extension, ctx, related);
  const question = `Bookie has a memory for ${onePath(related.folder)}. Use it here too? Any notes of this folder would be merged into it, for good.`;
  const answer = await ctx.ui.select(question, [SHARE, SEPARATE]);
  if (answer === SHARE) await share(extension, ctx);
  else if (answer === SEPARATE) await memory.shareRelated({ share: false });
}

async function share({ access, auxiliary }: Extension, ctx: ExtensionContext): Promise<void> {
  // A session is bound to its vault, so one from before the link is of no use after it.
  auxiliary.stop();
  const { folder } = await (await access.memory(ctx)).shareRelated({ share: true }).finally(() => access.end());
  tell(ctx, `Bookie: this folder now shares the memory of ${onePath(folder)}.`);
}
