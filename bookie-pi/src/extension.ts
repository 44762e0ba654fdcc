import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Access, type Grant } from "./access.ts";
import { Auxiliary } from "./auxiliary.ts";
import { causeOf, tell } from "./display.ts";
import { Sync } from "./sync.ts";
import { type ExtraCallbacks, Toolbox } from "./tools.ts";
import { Warnings } from "./warnings.ts";

type Listener = (ctx: ExtensionContext, grant: Grant | undefined) => void | Promise<void>;

/** What the handlers and commands of one Pi session share. */
export class Extension {
  readonly pi: ExtensionAPI;
  readonly access: Access;
  readonly auxiliary: Auxiliary;
  readonly sync: Sync;
  readonly warnings = new Warnings();
  /** Run after the grant or the memory may have changed. */
  readonly listeners: Listener[] = [];
  /** Added to every tool call. */
  extraCallbacks: ExtraCallbacks = () => ({});
  /** The latest context, for events of the bus, which bring none. */
  ctx: ExtensionContext | undefined;
  readonly #toolbox: Toolbox;
  #lastProblem: string | undefined;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    this.access = new Access(pi);
    this.sync = new Sync(this.access);
    this.auxiliary = new Auxiliary(pi, this.access, this.sync);
    this.#toolbox = new Toolbox(pi, this.access, (ctx) => this.extraCallbacks(ctx));
  }

  /** Checks the grant again, and offers the model the tools that go with it. */
  async refresh(ctx: ExtensionContext): Promise<Grant | undefined> {
    this.ctx = ctx;
    const grant = await this.safely(ctx, () => this.access.current(ctx));
    this.#toolbox.offer(grant);
    for (const listener of this.listeners) await this.safely(ctx, async () => listener(ctx, grant));
    return grant;
  }

  /** Runs work that must not fail the user's turn. The same problem is told once in a row. */
  async safely<Result>(ctx: ExtensionContext, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      const problem = causeOf(error);
      if (problem !== this.#lastProblem) tell(ctx, `Bookie: ${problem}`, "warning");
      this.#lastProblem = problem;
      return undefined;
    }
  }

  /** Registers a command that only a person may run. A failure is shown, and the grant is checked afterwards. */
  command(name: string, description: string, run: (args: string, ctx: ExtensionContext) => Promise<void>): void {
    this.pi.registerCommand(name, {
      description,
      handler: async (args, ctx) => {
        if (!ctx.hasUI) return tell(ctx, `/${name} needs an interactive session.`, "warning");
        await run(args.trim(), ctx).catch((error: unknown) => tell(ctx, `Bookie: ${causeOf(error)}`, "error"));
        await this.refresh(ctx);
      },
    });
  }
}
