import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
// As a namespace, because a named import of something that omp lacks would fail the whole extension.
import * as host from "@earendil-works/pi-coding-agent";
import type { Access, Grant } from "./access.ts";
import { fitted, type Schema } from "./arguments.ts";
import type { PendingWrite, StepOptions, Tool } from "./bookie.ts";
import { plain } from "./display.ts";
import { labelOf } from "./lines.ts";
import { fieldsOf } from "./messages.ts";
import { noteSave, TOOL_PREFIX } from "./replay.ts";

const UNAVAILABLE =
  "denied: memory is not available to this model now. History is unknown, which is not the same as empty.";

/** Supplies what else a call may need from the host, such as a producer. */
export type ExtraCallbacks = (ctx: ExtensionContext) => StepOptions;

function approve(ctx: ExtensionContext, write: PendingWrite, signal: AbortSignal | undefined): Promise<boolean> {
  const lines = [
    `Vault: ${write.vault}`,
    `File: ${write.target}`,
    `Request: ${write.requestDigest}`,
    ...(write.wasShownRestricted ? ["The model has seen restricted text, which this may repeat."] : []),
    "",
    write.snapshot,
  ];
  const title =
    write.previous === null ? "Let Bookie create this record?" : "Let Bookie change this record to read so?";
  return ctx.hasUI ? ctx.ui.confirm(title, plain(lines.join("\n")), { signal }) : Promise.resolve(false);
}

/** How Pi answers a write's pending steps: a dialog, and its own file queue. */
export function writeCallbacks(ctx: ExtensionContext, signal: AbortSignal | undefined): StepOptions {
  return { signal, approve: (write) => approve(ctx, write, signal), runExclusive: host.withFileMutationQueue };
}

/** Keeps the tools that Pi offers equal to those of the current grant. */
export class Toolbox {
  readonly #pi: ExtensionAPI;
  readonly #access: Access;
  readonly #extras: ExtraCallbacks;
  #offered = "";

  constructor(pi: ExtensionAPI, access: Access, extras: ExtraCallbacks) {
    this.#pi = pi;
    this.#access = access;
    this.#extras = extras;
  }

  offer(grant: Grant | undefined): void {
    const tools = grant?.session.tools() ?? [];
    const offered = tools.length > 0 ? JSON.stringify(tools) : "";
    if (offered === this.#offered) return;
    for (const tool of tools) {
      const guidance = tool.name === `${TOOL_PREFIX}search` && grant ? [grant.session.instructions()] : [];
      this.#pi.registerTool(this.#definition(tool, guidance));
    }
    const others = this.#pi.getActiveTools().filter((name) => !name.startsWith(TOOL_PREFIX));
    this.#pi.setActiveTools([...others, ...tools.map((tool) => tool.name)]);
    this.#offered = offered;
  }

  #definition(
    { name, description, inputSchema }: Tool,
    promptGuidelines: string[],
  ): ToolDefinition & { loadMode: string } {
    return {
      name,
      label: labelOf(name),
      description,
      promptGuidelines,
      parameters: inputSchema,
      prepareArguments: (args) => fitted(args, inputSchema as Schema) as object,
      // A result that another tool had embedded in its own would be out of the replay filter's reach.
      exposure: "model-only",
      // Without it omp leaves the tool out. Pi ignores it.
      loadMode: "essential",
      execute: async (_id, args, signal, _onUpdate, ctx) => {
        const { text, isError } = await this.#run(name, args, signal, ctx);
        return { content: [{ type: "text", text }], details: undefined, isError };
      },
    };
  }

  /** Never throws: Pi would hand the error's message to the model. */
  async #run(
    name: string,
    args: unknown,
    signal: AbortSignal | undefined,
    ctx: ExtensionContext,
  ): Promise<{ text: string; isError: boolean }> {
    try {
      const grant = await this.#access.current(ctx);
      const callbacks = { ...this.#extras(ctx), ...writeCallbacks(ctx, signal) };
      if (grant) {
        const output = await grant.session.call(name, args, grant.destination, callbacks);
        const { uid } = name === "bookie_remember" ? fieldsOf(output.text) : {};
        // The note is saved, whatever becomes of this.
        if (typeof uid === "string") await noteSave(this.#pi, grant, uid).catch(() => {});
        return output;
      }
    } catch {
      // `/bookie` shows the cause.
    }
    return { text: UNAVAILABLE, isError: true };
  }
}
