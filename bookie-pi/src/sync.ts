import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Access } from "./access.ts";
import { Memory } from "./bookie.ts";
import { causeOf, tell } from "./display.ts";

const PERIOD_MS = 300_000;

/** Syncs an enrolled memory. It never delays a turn, fails one, or keeps Pi from exiting. */
export class Sync {
  readonly #access: Access;
  #timer: NodeJS.Timeout | undefined;
  #work = new AbortController();
  #last: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #told: string | undefined;

  constructor(access: Access) {
    this.#access = access;
  }

  /** Syncs now, and then every few minutes while the agent is idle. */
  start(ctx: ExtensionContext): void {
    this.stop();
    void this.run(ctx);
    const tick = async (): Promise<void> => (ctx.isIdle() ? this.run(ctx) : undefined);
    this.#timer = setInterval(() => void tick().catch(() => {}), PERIOD_MS).unref();
  }

  /** Ends the timer and a sync that is under way. */
  stop(): void {
    clearInterval(this.#timer);
    this.#work.abort();
    this.#work = new AbortController();
    this.#next = undefined;
  }

  /** Resolves after a sync that began later than this call. It never rejects. */
  run(ctx: ExtensionContext): Promise<void> {
    const { signal } = this.#work;
    this.#next ??= this.#last.then(async () => {
      if (signal.aborted) return;
      this.#next = undefined;
      await this.#sync(ctx, signal).catch((error: unknown) => {
        const problem = causeOf(error);
        if (!signal.aborted && problem !== this.#told) tell(ctx, `Bookie: no sync: ${problem}`, "warning");
        this.#told = problem;
      });
    });
    this.#last = this.#next.catch(() => {});
    return this.#last;
  }

  async #sync(ctx: ExtensionContext, signal: AbortSignal): Promise<void> {
    const { sync, settings } = await (await this.#access.memory(ctx)).status();
    if (!sync || !settings.enabled || signal.aborted) return;
    const command = sync.command && existsSync(sync.command) ? sync.command : undefined;
    if (command || sync.remote) return runCommand(command ?? "bookie", ctx.cwd, signal);
    // A handle of its own, since calls on one handle take turns.
    const memory = await Memory.open({ folder: ctx.cwd });
    await memory.sync({}, { signal }).finally(() => memory.close());
  }
}

/** The command stores how it went, and stops when its input closes, as that does however Pi ends. */
function runCommand(program: string, folder: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, ["-C", folder, "sync", "--auto"], {
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    const stop = (): void => void child.stdin.destroy();
    signal.addEventListener("abort", stop);
    child.on("error", () => reject(new Error(`cannot run ${program}; install the bookie command`)));
    child.on("close", () => {
      signal.removeEventListener("abort", stop);
      resolve();
    });
    child.unref();
    (child.stdin as Socket).on("error", () => {}).unref();
  });
}
