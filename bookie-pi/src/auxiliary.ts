import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Access } from "./access.ts";
import { type AuxiliaryModel, auxiliaryModel } from "./auxiliary-model.ts";
import type { Complete, Session } from "./bookie.ts";
import { causeOf, oneLine } from "./display.ts";
import type { Sync } from "./sync.ts";

const MODEL_TIMEOUT_MS = 180_000;
/** The longest delay that `setTimeout` takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

interface Ended {
  didRun: boolean;
  outcome: string;
}

/** Titles and dreams. Neither ever delays a turn, fails one, or keeps Pi from exiting. */
export class Auxiliary {
  readonly #pi: ExtensionAPI;
  readonly #access: Access;
  readonly #sync: Sync;
  #timer: NodeJS.Timeout | undefined;
  #work = new AbortController();
  #isDreaming = false;
  #lastDream: Promise<unknown> = Promise.resolve();
  /** Why the last title or dream did not happen. */
  problem: string | undefined;

  constructor(pi: ExtensionAPI, access: Access, sync: Sync) {
    this.#pi = pi;
    this.#access = access;
    this.#sync = sync;
  }

  /** Ends the timer and any call that is under way. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#work.abort();
    this.#work = new AbortController();
  }

  async title(ctx: ExtensionContext, message: string): Promise<void> {
    await this.#withModel(ctx, this.#work.signal, async (model, session, complete) => {
      // A command starts a whole agent, which a title is not worth.
      if (model.isCommand) return;
      const { event } = await session.title({ message }, complete, model.destination);
      if (event && !this.#pi.getSessionName()) this.#pi.setSessionName(oneLine(event.title));
    });
  }

  /** Sets the timer from the memory's own due time. */
  async schedule(ctx: ExtensionContext): Promise<void> {
    const { dueAt } = (await (await this.#access.memory(ctx)).status()).dream;
    clearTimeout(this.#timer);
    if (!dueAt || this.#isDreaming) return;
    const delay = Math.min(Math.max(Date.parse(dueAt) - Date.now() + 1, 0), MAX_DELAY_MS);
    this.#timer = setTimeout(() => void this.#dreamIfIdle(ctx).catch(() => {}), delay).unref();
  }

  /** Dreams part after part, until nothing waits or is due, a part fails or the work is stopped. Says what came of it. */
  dream(ctx: ExtensionContext, onlyIfDue: boolean): Promise<Ended> {
    const stopped = this.#work.signal;
    // One at a time, because a newer request would void a reply that is already paid for.
    const ended = this.#lastDream.then(() => this.#dreamParts(ctx, onlyIfDue, stopped));
    this.#lastDream = ended;
    return ended;
  }

  async #dreamParts(ctx: ExtensionContext, onlyIfDue: boolean, stopped: AbortSignal): Promise<Ended> {
    this.#isDreaming = true;
    let [parts, entries] = [0, 0];
    // One that fails before the model is asked may have recorded nothing, and would be due again at once.
    let didRun = false;
    let ending: string | null | undefined = "it was stopped";
    while (!stopped.aborted) {
      let wasAsked = false;
      // Each part looks at the model and its permission again.
      const part = await this.#withModel(ctx, stopped, ({ limits, destination }, session, complete) => {
        const ask: Complete = (request) => {
          wasAsked = true;
          return complete(request);
        };
        return session.dream({ onlyIfDue, ...limits }, ask, destination);
      });
      if (part?.status !== "applied") {
        const isFinished = part?.status === "skipped" && parts > 0;
        didRun = isFinished || (wasAsked && part !== undefined);
        ending = isFinished ? undefined : (part?.reason ?? this.problem);
        break;
      }
      [parts, entries] = [parts + 1, entries + part.consolidated];
    }
    this.#isDreaming = false;
    const outcome = [parts > 0 && `took in ${entries} journal entries`, ending].filter(Boolean).join(", and then ");
    return { didRun: didRun && !stopped.aborted, outcome };
  }

  /** A busy agent sets the timer again when its run ends. */
  async #dreamIfIdle(ctx: ExtensionContext): Promise<void> {
    const stopped = this.#work.signal;
    const isFree = (): boolean => !stopped.aborted && ctx.isIdle() && this.#access.maySave;
    // Another machine may have dreamed the same entries, or be about to.
    if (isFree()) await this.#sync.run(ctx);
    const grant = isFree() ? await this.#access.current(ctx) : undefined;
    if (!grant || grant.isManual || !(await this.dream(ctx, true)).didRun) return;
    void this.#sync.run(ctx);
    await this.schedule(ctx);
  }

  /** The auxiliary model gets a session of its own. */
  async #withModel<Result>(
    ctx: ExtensionContext,
    stopped: AbortSignal,
    work: (model: AuxiliaryModel, session: Session, complete: Complete) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      const memory = await this.#access.memory(ctx);
      const model = await auxiliaryModel(ctx, memory);
      const { destination, classes } = model;
      const sessionId = this.#access.conversationId(ctx);
      const session = await memory.session({ destination, classes, capture: { summaries: true }, sessionId });
      const complete: Complete = (request) => {
        stopped.throwIfAborted();
        const signal = AbortSignal.any([stopped, AbortSignal.timeout(MODEL_TIMEOUT_MS)]);
        return model.ask(request, signal).catch((error: Error) => {
          if (typeof error.cause === "string") this.problem = error.cause;
          throw error;
        });
      };
      this.problem = undefined;
      return await work(model, session, complete);
    } catch (error) {
      this.problem = causeOf(error);
      return undefined;
    }
  }
}
