import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Access } from "./access.ts";
import type { Complete, Destination, Memory, Session } from "./bookie.ts";
import { isTrusted } from "./consent.ts";
import { destinationOf, type Model, nameOf } from "./destination.ts";
import { causeOf, oneLine } from "./display.ts";

const MODEL_TIMEOUT_MS = 180_000;
/** The longest delay that `setTimeout` takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The configured auxiliary model, as Pi knows it. */
export async function auxiliaryModel(ctx: ExtensionContext, memory: Memory): Promise<Model> {
  const { roles, availableModels, providerModels, providers } = await memory.config();
  const model = providerModels[availableModels[roles.auxiliary ?? ""]?.model ?? ""];
  if (!model) throw new Error("there is no auxiliary model; pick one with /bookie aux");
  const provider = providers[model.provider]?.provider ?? "";
  const found = ctx.modelRegistry.find(provider, model.id);
  if (!found)
    throw new Error(`Pi does not have the auxiliary model ${provider}/${model.id}; pick one with /bookie aux`);
  return found;
}

/** Makes one of Pi's models the auxiliary one, and allows it. Its key stays with Pi. */
export async function chooseAuxiliary(ctx: ExtensionContext, memory: Memory, model: Model): Promise<void> {
  const destination = await destinationOf(ctx, model);
  if (!destination || "opaque" in destination)
    throw new Error(`Pi cannot tell where ${nameOf(model)} sends its requests; pick another model`);
  const provider = {
    type: "builtin",
    provider: model.provider,
    hostApi: destination.api,
    baseUrl: destination.baseUrl,
  };
  await memory.editConfig({
    edits: [
      { op: "set", path: ["providers", "pi"], value: provider },
      { op: "set", path: ["provider_models", "pi_auxiliary"], value: { provider: "pi", id: model.id } },
      { op: "set", path: ["available_models", "pi_auxiliary"], value: { model: "pi_auxiliary" } },
      { op: "set", path: ["model_profile", "roles", "auxiliary"], value: "pi_auxiliary" },
    ],
  });
  await memory.allow({ destination });
}

/** Titles and dreams. Neither ever delays a turn, fails one, or keeps Pi from exiting. */
export class Auxiliary {
  readonly #pi: ExtensionAPI;
  readonly #access: Access;
  #timer: NodeJS.Timeout | undefined;
  #work = new AbortController();
  #isDreaming = false;
  /** Why the last title or dream did not happen. */
  problem: string | undefined;

  constructor(pi: ExtensionAPI, access: Access) {
    this.#pi = pi;
    this.#access = access;
  }

  /** Ends the timer and any call that is under way. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#work.abort();
    this.#work = new AbortController();
  }

  async title(ctx: ExtensionContext, message: string): Promise<void> {
    await this.#withModel(ctx, async (session, complete, destination) => {
      const { event } = await session.title({ message }, complete, destination);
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

  /** Says what came of it. */
  async dream(ctx: ExtensionContext, onlyIfDue: boolean): Promise<{ didRun: boolean; outcome: string }> {
    this.#isDreaming = true;
    // One that fails before the model is asked may have recorded nothing, and would be due again at once.
    let didRun = false;
    const result = await this.#withModel(ctx, (session, complete, destination) => {
      const ask: typeof complete = (request) => {
        didRun = true;
        return complete(request);
      };
      return session.dream({ onlyIfDue }, ask, destination);
    });
    this.#isDreaming = false;
    const outcome = result?.status === "applied" ? `took in ${result.consolidated} journal entries` : result?.reason;
    return { didRun: didRun && result !== undefined, outcome: outcome ?? this.problem ?? "" };
  }

  /** A busy agent sets the timer again when its run ends. */
  async #dreamIfIdle(ctx: ExtensionContext): Promise<void> {
    const grant = ctx.isIdle() && this.#access.maySave ? await this.#access.current(ctx) : undefined;
    if (grant && !grant.isManual && (await this.dream(ctx, true)).didRun) await this.schedule(ctx);
  }

  /** The auxiliary model gets a session of its own, on its own stored permission. */
  async #withModel<Result>(
    ctx: ExtensionContext,
    work: (session: Session, complete: Complete, destination: Destination) => Promise<Result>,
  ): Promise<Result | undefined> {
    const stopped = this.#work.signal;
    try {
      if (!isTrusted(ctx)) throw new Error("Pi does not trust this folder");
      const memory = await this.#access.memory(ctx);
      const model = await auxiliaryModel(ctx, memory);
      const destination = await destinationOf(ctx, model);
      const { classes } = await memory.consent({ destination, headless: !ctx.hasUI });
      if (!destination || classes.length === 0) {
        throw new Error(`the auxiliary model ${nameOf(model)} may not see this memory; allow it with /bookie aux`);
      }
      const sessionId = this.#access.conversationId(ctx);
      const session = await memory.session({ destination, classes, capture: { summaries: true }, sessionId });
      const complete: Complete = async ({ system, prompt }) => {
        stopped.throwIfAborted();
        const signal = AbortSignal.any([stopped, AbortSignal.timeout(MODEL_TIMEOUT_MS)]);
        const messages = [{ role: "user" as const, content: prompt, timestamp: Date.now() }];
        const reply = await ctx.modelRegistry.complete(model, { systemPrompt: system, messages }, { signal });
        if (reply.stopReason !== "stop") {
          // What is thrown is stored, and a provider's own words may hold a URL or a key.
          this.problem = reply.errorMessage;
          throw new Error(`it stopped early (${reply.stopReason})`);
        }
        return reply.content.map((part) => (part.type === "text" ? part.text : "")).join("");
      };
      this.problem = undefined;
      return await work(session, complete, destination);
    } catch (error) {
      this.problem = causeOf(error);
      return undefined;
    }
  }
}
