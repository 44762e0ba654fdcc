import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Grant } from "../access.ts";
import type { Capture, Vault } from "../bookie.ts";
import { syncReferences } from "../daddy/references.ts";
import { oneLine, pick, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import type { ChosenVault } from "./chosen-vault.ts";

const KINDS = [
  { label: "Checkpoints", summaries: true, references: false },
  { label: "References to Pi Daddy's results", summaries: false, references: true },
  { label: "Both", summaries: true, references: true },
];

async function askCapture(ctx: ExtensionContext, vault: Vault, grant: Grant): Promise<Capture | undefined> {
  const kind = await pick(ctx, "What may be saved without asking?", KINDS, ({ label }) => label);
  const references = kind?.references ? await pick(ctx, "Which class are references?", grant.classes, String) : null;
  if (!kind || references === undefined) return undefined;
  const lines = [
    `Vault: ${vault.root}`,
    `Project: ${grant.session.status().project}`,
    ...(kind.summaries ? ["The model may save public and internal checkpoints there."] : []),
    ...(references ? [`References are stored as ${references}. They hold session ids and local paths.`] : []),
    "The grant starts afresh: earlier results are withheld, and a staged checkpoint is dropped.",
  ].map((line) => oneLine(line, 4_096));
  const isConfirmed = await ctx.ui.confirm("Save without asking?", lines.join("\n"));
  return isConfirmed ? { summaries: kind.summaries, references } : undefined;
}

async function on({ access }: Extension, ctx: ExtensionContext, chosen: ChosenVault): Promise<string | undefined> {
  const grant = await access.current(ctx);
  if (!grant) throw new Error("the model has no memory; use /bookie on or /bookie-context first");
  const { vault } = chosen;
  if (!grant.isManual || !vault) {
    access.maySave = true;
    if (!grant.session.status().capture) access.end();
    return "The model may save to this folder's memory.";
  }
  // A session's capture is fixed, so this opens another, which would not know what the model has seen.
  const assertUnrestricted = (): void => {
    if (chosen.wasShownRestricted(ctx))
      throw new Error("this conversation has been shown restricted text, so every write must go on asking you");
  };
  assertUnrestricted();
  const capture = await askCapture(ctx, vault, grant);
  if (!capture) return undefined;
  const { destination } = grant;
  const { project, classes } = grant.session.status();
  const session = await chosen.open(ctx, vault, { destination, project, classes, capture });
  if ((await access.current(ctx)) !== grant) throw new Error("the grant has ended; use /bookie-context again");
  assertUnrestricted();
  chosen.grant(ctx, vault, session, destination);
  return "Capture is on until this grant ends.";
}

async function off({ access }: Extension, ctx: ExtensionContext): Promise<string> {
  access.maySave = false;
  (await access.current(ctx))?.session.revokeOnly("capture");
  return "Nothing is saved without asking you now. The model can still read.";
}

async function sync({ pi, access }: Extension, ctx: ExtensionContext): Promise<string> {
  const grant = await access.current(ctx);
  if (!grant?.session.status().capture) throw new Error("turn on references with /bookie-capture first");
  const { registered, reused, unfinished, unavailable, complete } = await syncReferences(pi, ctx, grant.session);
  const counts = `Registered: ${registered}. Known already: ${reused}. Unfinished: ${unfinished}. Unavailable: ${unavailable}.`;
  return complete ? counts : `${counts} The list was not read to its end; run this again.`;
}

const ACTIONS = new Map(Object.entries({ "": on, off, sync }));

export function registerCaptureCommand(extension: Extension, chosen: ChosenVault): void {
  extension.command("bookie-capture", "Let Bookie save without asking; or: sync, off", async (args, ctx) => {
    const action = ACTIONS.get(args);
    if (!action) throw new Error("/bookie-capture takes nothing, sync or off");
    const said = await action(extension, ctx, chosen);
    if (said) tell(ctx, said);
  });
}
