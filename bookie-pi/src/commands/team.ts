// The subcommands of `/bookie` that join this folder's memory to a team's vault, or part it from another.
import type { Memory, Team } from "../bookie.ts";
import { causeOf, onePath } from "../display.ts";
import { type Call, withOption } from "./call.ts";
import { chosenId } from "./notes.ts";
import { typedPath } from "./typed-path.ts";

function described({ root, project, records, problem }: Team): string[] {
  return [
    `Team vault: ${root}. Project: ${project}. Records: ${records}.`,
    ...(problem ? [`Problem: ${problem}`] : []),
  ];
}

/** Lines for the status. It walks the project's folders, so nothing else should call it. */
export async function teamLines(memory: Memory): Promise<string[]> {
  try {
    const { attached, unattached } = await memory.teams();
    const offers = unattached.map((root) => `A vault is not attached. To recall it: /bookie attach ${root}`);
    return [...attached.flatMap(described), ...offers].map(onePath);
  } catch (error) {
    return [`Problem: ${causeOf(error)}`];
  }
}

export async function attach({ ctx, memory, argument }: Call): Promise<string> {
  const [typed, project] = withOption(argument, "project");
  if (!typed) throw new Error("/bookie attach takes the folder that holds the vault's bookie.yaml");
  const team = await memory.attach({ root: typedPath(ctx.cwd, typed), project });
  const consequence = "Your agents in this project now see its public and internal records.";
  return [...described(team).map(onePath), consequence].join("\n");
}

export async function detach({ ctx, memory, argument }: Call): Promise<string> {
  if (!argument) throw new Error("/bookie detach takes the vault's folder");
  await memory.detach({ root: typedPath(ctx.cwd, argument) });
  return "Detached. What earlier replies quoted stays in this conversation.";
}

export async function share(call: Call): Promise<string | undefined> {
  const [argument, to] = withOption(call.argument, "to");
  const id = await chosenId(
    { ...call, argument },
    "Share",
    ({ scope, sensitivity }) => scope !== "team" && sensitivity.value === "internal",
  );
  if (!id) return undefined;
  const { status, file } = await call.memory.share({ id, to: to && typedPath(call.ctx.cwd, to) });
  return `${status === "saved" ? "Shared. To send it to your team, commit" : "Already shared, in"} ${onePath(file)}`;
}

export async function unlink({ extension, ctx, memory, argument }: Call): Promise<string> {
  const { folder, vaultPath } = await memory.unlink(argument ? { folder: typedPath(ctx.cwd, argument) } : {});
  // A session is bound to its vault, which may no longer be this folder's.
  extension.auxiliary.stop();
  if (!extension.access.held?.isManual) extension.access.end();
  return `Unlinked. ${onePath(folder)} starts empty. To copy the notes, run there: /bookie import ${onePath(vaultPath)}`;
}
