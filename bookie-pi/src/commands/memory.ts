import { auxiliaryModel, chooseAuxiliary } from "../auxiliary-model.ts";
import type { Memory, MemoryStatus, RelatedMemory } from "../bookie.ts";
import { askConsent, isDeclined, isTrusted } from "../consent.ts";
import { destinationOf, nameOf } from "../destination.ts";
import { causeOf, oneLine, onePath, pick, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import { type Action, type Call, firstWord, trusted, UNTRUSTED } from "./call.ts";
import { importOffer, runImport } from "./import.ts";
import { confirm, edit, forget, recent, review, saveGlobal, search, setPinned } from "./notes.ts";
import { attach, detach, share, teamLines, unlink } from "./team.ts";

const OWN_ANSWER = Symbol("own answer");
const LATER = Symbol("later");

function howToShare({ folder }: RelatedMemory): string {
  const shown = onePath(folder);
  return `Related memory: ${shown}. To share it, run in this folder: bookie link '${shown.replaceAll("'", "'\\''")}'`;
}

/** Why Pi will not dream by itself, though it has a model to dream with. */
function whyNoDream({ access }: Extension, { settings, noDreamReason }: MemoryStatus): string | null | undefined {
  // Its other reasons are about a key in `config.toml`, and Pi has its own.
  if (!settings.enabled || !settings.autoDream) return noDreamReason;
  if (access.held?.isManual !== false) return "the selected model does not have this folder's memory";
  return access.maySave ? undefined : "/bookie-capture is off";
}

async function status({ extension, ctx, memory }: Call): Promise<string> {
  const [grant, state] = [await extension.access.current(ctx), await memory.status()];
  const auxiliary = await auxiliaryModel(ctx, memory).catch(causeOf);
  const noDream = typeof auxiliary === "string" ? auxiliary : whyNoDream(extension, state);
  const model = typeof auxiliary === "string" ? "" : ` Auxiliary model: ${auxiliary.name}`;
  const off = extension.access.isMemoryOn && state.settings.enabled ? "not allowed for this model" : "off";
  const { phase, pendingEntries, lastFailure } = state.dream;
  const { sync } = state;
  const problems = [
    sync?.lastFailure && `sync: ${sync.lastFailure.message}`,
    lastFailure?.message,
    extension.auxiliary.problem,
    grant?.session.status().lastFailure?.message,
    ...state.configProblems,
  ];
  return [
    grant
      ? `Bookie is on${grant.isManual ? ", with a vault that you chose" : ""}. This model sees: ${grant.classes.join(", ")}.`
      : isTrusted(ctx)
        ? `Bookie is ${off}. /bookie on changes that.`
        : `Bookie is off, because ${UNTRUSTED}.`,
    `Notes: ${state.notes}. Open choices: ${state.openChoices}. Kept in: ${state.vaultPath ?? "nothing saved yet"}`,
    noDream && phase !== "dreaming"
      ? `Dream: none will run by itself, because ${noDream}. Entries waiting: ${pendingEntries}.${model}`
      : `Dream: ${phase}, with ${pendingEntries} entries waiting.${model}`,
    sync && `Sync: as ${sync.name}, with ${sync.remote ?? sync.folder}. Last: ${sync.lastSyncAt ?? "never"}.`,
    ...new Set(problems.filter((problem) => problem && problem !== auxiliary).map((problem) => `Problem: ${problem}`)),
    ...(await teamLines(memory)),
    state.related && howToShare(state.related),
    await importOffer(memory),
  ]
    .filter(Boolean)
    .join("\n");
}

async function answer({ ctx, memory }: Call): Promise<string | undefined> {
  const { choices } = await memory.choices();
  if (choices.length === 0) return "No open choices.";
  const choice =
    choices.length === 1 ? choices[0] : await pick(ctx, "Answer which choice?", choices, (open) => open.question);
  if (!choice) return undefined;
  const { id, revision, question, options, recommendation } = choice;
  const chosen = await pick(
    ctx,
    choice.expired ? `[expired] ${question}` : question,
    [...options, OWN_ANSWER, LATER],
    (option) => {
      if (typeof option !== "string") return option === LATER ? "Later" : "Type my own answer";
      return option === recommendation?.option ? `${option} (recommended: ${recommendation.reason})` : option;
    },
  );
  const text = chosen === OWN_ANSWER ? await ctx.ui.input(oneLine(question, 240)) : chosen;
  if (typeof text !== "string" || !text.trim()) return undefined;
  await memory.answer({ id, revision, text });
  return "Answer saved.";
}

async function setEnabled(memory: Memory, value: boolean): Promise<void> {
  if ((await memory.settings()).enabled === value) return;
  await memory.editConfig({ thisMemory: true, edits: [{ op: "set", path: ["memory", "enabled"], value }] });
}

async function on(call: Call): Promise<string> {
  const { extension, ctx, memory } = call;
  await setEnabled(memory, true);
  extension.access.switchMemory(true);
  if (!(await extension.access.current(ctx))) await askConsent(ctx, memory);
  return status(call);
}

async function off({ extension, memory }: Call): Promise<string> {
  // First, so that it holds for this session even if it cannot be stored.
  extension.access.switchMemory(false);
  extension.auxiliary.stop();
  await setEnabled(memory, false);
  return "Bookie is off for this folder. Nothing was erased, and what earlier replies quoted stays in this conversation.";
}

async function local({ ctx, memory, argument }: Call): Promise<string | undefined> {
  if (argument && argument !== "off") throw new Error("/bookie local takes nothing, or off");
  const model = ctx.model;
  const destination = await destinationOf(ctx, model);
  if (!model || !destination) throw new Error("Pi cannot tell where this model runs, so it cannot be marked as local");
  const isLocal = argument !== "off";
  const question = `${oneLine(nameOf(model))} at ${oneLine(model.baseUrl)} will see your local notes, in every folder.`;
  if (isLocal && !(await ctx.ui.confirm("Mark this model as local?", question))) return undefined;
  // Naming a model allows it, so one that has no mark to lose is left alone.
  if (isLocal || (await memory.consent({ destination })).classes.includes("local")) {
    await memory.allow({ destination, local: isLocal, forAgent: isLocal });
  }
  return `${nameOf(model)} is ${isLocal ? "now" : "not"} marked as local.`;
}

async function aux({ extension, ctx, memory, argument }: Call): Promise<string | undefined> {
  // Allowing the auxiliary model would take back a no.
  if (await isDeclined(ctx, memory)) throw new Error("turn Bookie on first, with /bookie on");
  const models = ctx.modelRegistry.getAvailable();
  const title = "Which model may read this memory to write titles and dreams?";
  const model = argument ? models.find((known) => nameOf(known) === argument) : await pick(ctx, title, models, nameOf);
  if (!model && argument) throw new Error("Pi has no such model; name it as PROVIDER/ID");
  if (!model) return undefined;
  await chooseAuxiliary(ctx, memory, model);
  extension.auxiliary.problem = undefined;
  await extension.auxiliary.schedule(ctx);
  return `The auxiliary model is ${nameOf(model)}. It may now see your notes, in every folder.`;
}

async function dream({ extension, ctx, memory, argument }: Call): Promise<string> {
  if (argument === "undo")
    return `Undone. ${(await memory.undoDream()).pendingAgain} journal entries are waiting again.`;
  if (argument) throw new Error("/bookie dream takes nothing, or undo");
  return `Dream: ${(await extension.auxiliary.dream(ctx, false)).outcome}`;
}

function bringIn({ ctx, memory, argument }: Call): Promise<string> {
  return runImport(memory, ctx.cwd, argument);
}

const ACTIONS = new Map(
  Object.entries<Action>({
    status,
    recent,
    search,
    global: trusted(saveGlobal),
    edit: trusted(edit),
    review: trusted(review),
    confirm: trusted(confirm),
    pin: trusted(setPinned(true)),
    unpin: setPinned(false),
    forget,
    answer,
    attach: trusted(attach),
    detach,
    share: trusted(share),
    unlink,
    on: trusted(on),
    off,
    local,
    aux: trusted(aux),
    dream,
    import: bringIn,
  }),
);

export function registerMemoryCommand(extension: Extension): void {
  const names = [...ACTIONS.keys()].join(", ");
  extension.command("bookie", `This folder's memory: ${names}`, async (args, ctx) => {
    const [name, argument] = firstWord(args);
    const action = ACTIONS.get(name || "status");
    if (!action) throw new Error(`/bookie takes one of: ${names}`);
    const said = await action({ extension, ctx, memory: await extension.access.memory(ctx), argument });
    if (said) tell(ctx, said);
  });
}
