import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Vault } from "../bookie.ts";
import { isTrusted } from "../consent.ts";
import { listArtifacts, PRODUCER } from "../daddy/artifacts.ts";
import { ownerOf } from "../daddy/bus.ts";
import { destinationOf, nameOf } from "../destination.ts";
import { oneLine, pick, plain, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import { askVault, type ChosenVault } from "./chosen-vault.ts";

const TYPE_A_PATH = Symbol("another Project");

async function askProject(ctx: ExtensionContext, vault: Vault): Promise<string | undefined> {
  const limit = 50;
  const { results } = await vault.search({ mode: "recent", limit, filters: { type: "Project" } });
  if (results.length === 0) throw new Error("that vault has no Project");
  const offered = [...results, ...(results.length === limit ? ([TYPE_A_PATH] as const) : [])];
  const project = await pick(ctx, "Which Project?", offered, (hit) =>
    hit === TYPE_A_PATH ? "Another one" : `${oneLine(hit.title, 60)} (${hit.source.path})`,
  );
  return project === TYPE_A_PATH ? ctx.ui.input("The Project's path or UID") : project?.source.path;
}

async function grantVault(ctx: ExtensionContext, chosen: ChosenVault): Promise<string | undefined> {
  if (!isTrusted(ctx)) throw new Error("Pi does not trust this folder, so no vault can be granted");
  const model = ctx.model;
  const destination = await destinationOf(ctx, model);
  if (!model || !destination) throw new Error("Pi cannot tell where this model's requests go; select another model");
  const vault = await askVault(ctx);
  if (!vault) return undefined;
  try {
    const project = await askProject(ctx, vault);
    const typed = project && (await ctx.ui.input("Which classes? Use commas, or give nothing for public and internal"));
    if (!project || typed === undefined) return undefined;
    const named = typed.split(",").flatMap((name) => name.trim() || []);
    const session = await chosen.open(ctx, vault, { destination, project, classes: named.length > 0 ? named : null });
    const lines = [
      `Model: ${nameOf(model)} at ${"baseUrl" in destination ? destination.baseUrl : ""}`,
      `Vault: ${vault.root}`,
      `Project: ${session.status().project}`,
      `Classes: ${session.status().classes.join(", ")}`,
    ].map((line) => oneLine(line, 4_096));
    if (!(await ctx.ui.confirm("Show this Project to this model?", lines.join("\n")))) return undefined;
    chosen.grant(ctx, vault, session, destination);
    return `${nameOf(model)} can now read that Project, in the place of this folder's memory. Every write will ask you.`;
  } finally {
    if (chosen.vault !== vault) vault.close();
  }
}

async function allowProducer({ pi, access }: Extension, ctx: ExtensionContext): Promise<string | undefined> {
  const grant = await access.current(ctx);
  if (!grant?.isManual || !ctx.model) throw new Error("grant a vault with /bookie-context first");
  const { producerInstance } = await listArtifacts(pi, ctx, 1);
  const typed = await ctx.ui.input(
    "Whose results? Give the id of a Pi session in this folder, or nothing for this one",
  );
  if (typed === undefined) return undefined;
  const here = ownerOf(ctx);
  const owner = { ...here, sessionId: typed.trim() || here.sessionId };
  const sensitivity = await pick(ctx, "Which class are those results?", grant.classes, String);
  if (!sensitivity) return undefined;
  const question = `${nameOf(ctx.model)} may read what the child agents of session ${owner.sessionId} wrote, as ${sensitivity}.`;
  if (!(await ctx.ui.confirm("Show Pi Daddy's results to this model?", plain(question)))) return undefined;
  await grant.session.allowProducer({ producer: PRODUCER, producerInstance, owner, sensitivity });
  return "The model can read those results until this grant ends.";
}

function off({ access }: Extension): string {
  access.switchMemory(false);
  return "The model sees nothing of Bookie now. What earlier replies quoted stays in this conversation. /bookie on brings back the folder's memory.";
}

export function registerContextCommand(extension: Extension, chosen: ChosenVault): void {
  extension.command("bookie-context", "Show a vault's Project to this model; or: producer, off", async (args, ctx) => {
    if (!["", "producer", "off"].includes(args)) throw new Error("/bookie-context takes nothing, producer or off");
    const said =
      args === "off" ? off(extension) : await (args ? allowProducer(extension, ctx) : grantVault(ctx, chosen));
    if (said) tell(ctx, said);
  });
}
