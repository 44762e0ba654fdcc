// The subcommands of `/bookie` that list, save and change notes.
import { HOST } from "../access.ts";
import type { Hit, Memory, Saved, SearchResult } from "../bookie.ts";
import { oneLine, onePath, pick, tell } from "../display.ts";
import { type Action, type Call, firstWord } from "./call.ts";

type Listing = Pick<SearchResult, "results" | "warnings">;

function dated(hit: Hit): string {
  const marks = [
    hit.scope !== "folder" && hit.scope,
    hit.state && `${hit.state} ${hit.type}`,
    hit.status !== "stable" && hit.status,
    hit.expired && "expired",
    hit.doubt,
    hit.shared && "shared",
    hit.pinned && "pinned",
    hit.sensitivity.value === "local" && "local",
  ].filter(Boolean);
  const marked = marks.length > 0 ? ` [${oneLine(marks.join(", "), 300)}]` : "";
  return `${new Date(hit.at).toLocaleDateString("sv")} ${oneLine(hit.title)}${marked}`;
}

function listed({ results, warnings = [] }: Listing, ifNone: string): string {
  const lines = results.map((hit) => `${dated(hit)} (${hit.uid})${hit.folder ? ` in ${onePath(hit.folder)}` : ""}`);
  return [lines.join("\n") || ifNone, ...warnings.map((warning) => `Problem: ${onePath(warning)}`)].join("\n");
}

/** Notes and the teams' records, without the journal's pages. */
async function recentNotes(memory: Memory, limit: number): Promise<Listing> {
  const notes = await memory.search({ mode: "recent", limit, filters: { type: "Activity" } });
  const { results: all } = await memory.search({ mode: "recent", limit: 50 });
  const results = [...notes.results, ...all.filter(({ scope, type }) => scope === "team" && type !== "Activity")];
  results.sort((left, right) => Date.parse(right.at) - Date.parse(left.at));
  return { ...notes, results: results.slice(0, limit) };
}

/** The id that was typed, or else that of a note that the user picks from those that `fit`. */
export async function chosenId(
  { ctx, memory, argument }: Call,
  verb: string,
  fit: (hit: Hit) => boolean = () => true,
): Promise<string | undefined> {
  if (argument) return argument;
  const notes = (await recentNotes(memory, 50)).results.filter(fit);
  if (notes.length > 0) return (await pick(ctx, `${verb} which note?`, notes, dated))?.uid;
  tell(ctx, `No recent note to ${verb.toLowerCase()}.`);
  return undefined;
}

function outcome({ status, uid }: Saved, done: string): string {
  return `${status === "saved" ? done : "Unchanged"}: ${uid}`;
}

export async function recent({ memory }: Call): Promise<string> {
  return listed(await recentNotes(memory, 10), "No notes yet.");
}

export async function search({ memory, argument }: Call): Promise<string> {
  const query = argument.replace(/(^|\s)--all(?=\s|$)/, "").trim();
  if (!query) throw new Error("/bookie search takes some words, and --all for every folder");
  return listed(await (query === argument ? memory.search({ query }) : memory.searchAll({ query })), "No notes found.");
}

export async function saveGlobal({ memory, argument }: Call): Promise<string> {
  if (!argument) throw new Error("/bookie global takes the text of a note");
  return outcome(await memory.remember({ summary: argument, global: true, host: HOST.name }), "Saved for every folder");
}

export async function edit(call: Call): Promise<string | undefined> {
  const [typedId, typedText] = firstWord(call.argument);
  const id = await chosenId({ ...call, argument: typedId }, "Edit", ({ scope }) => scope !== "team");
  const text = id && (typedText || (await call.ctx.ui.input("Its whole new text")));
  if (!id || !text?.trim()) return undefined;
  return outcome(await call.memory.edit({ id, text, host: HOST.name }), "Saved");
}

/** Goes through the notes that are in doubt, until the user backs out. */
export async function review(call: Call): Promise<string> {
  const { ctx, memory } = call;
  for (const hit of (await memory.review()).results) {
    const ofOwn: Record<string, Action> = hit.scope === "team" ? {} : { Confirm: confirm, Edit: edit };
    const actions = Object.entries<Action>({ ...ofOwn, Forget: forget, Skip: async () => undefined });
    const chosen = await pick(ctx, `${dated(hit)}\n${oneLine(hit.excerpt, 400)}`, actions, ([label]) => label);
    if (!chosen) break;
    const said = await chosen[1]({ ...call, argument: hit.uid });
    if (said) tell(ctx, said);
  }
  return listed(await memory.review(), "No notes need a review.");
}

export async function confirm(call: Call): Promise<string | undefined> {
  const id = await chosenId(call, "Confirm", (hit) => hit.scope !== "team" && Boolean(hit.doubt || hit.expired));
  return id && outcome(await call.memory.confirm({ id }), "Confirmed");
}

export function setPinned(pinned: boolean): Action {
  return async (call) => {
    const id = await chosenId(call, pinned ? "Pin" : "Unpin", (hit) => hit.scope !== "team" && hit.pinned !== pinned);
    return id && outcome(await call.memory.edit({ id, pinned }), pinned ? "Pinned" : "Unpinned");
  };
}

export async function forget(call: Call): Promise<string | undefined> {
  const id = await chosenId(call, "Forget");
  if (!id) return undefined;
  const { uid, quotedIn } = await call.memory.forget({ id });
  const quoted = quotedIn.map((file) => `\nStill quoted in ${onePath(file)}, but no model is shown that line.`);
  return `Forgotten. \`bookie restore ${uid}\` undoes it.${quoted.join("")}`;
}
