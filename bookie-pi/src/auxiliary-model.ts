// Which model writes titles and dreams, and how it is asked.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { runCommand } from "./auxiliary-command.ts";
import type { Destination, DreamRequest, Memory, Sensitivity } from "./bookie.ts";
import { isTrusted } from "./consent.ts";
import { destinationOf, type Model, nameOf } from "./destination.ts";

/** Pi retries a 429, a 5xx and a lost connection, with backoff or after the delay that the provider names. */
const MAX_RETRIES = 3;

export interface AuxiliaryModel {
  name: string;
  destination: Destination;
  classes: Sensitivity[];
  isCommand: boolean;
  /** The core knows a command's from `config.toml`. */
  limits: Pick<DreamRequest, "contextWindow" | "maxTokens">;
  /** The message of a throw is stored. Its `cause` is the provider's own words, which may hold a URL or a key. */
  ask(request: { system: string; prompt: string }, signal: AbortSignal): Promise<string>;
}

type Found = Omit<AuxiliaryModel, "classes" | "destination"> & { destination: Destination | undefined };

async function command(memory: Memory): Promise<Found | undefined> {
  // It fails for a model whose key only Pi has.
  const configured = await memory.resolveModel({ role: "auxiliary" }).catch(() => undefined);
  if (!configured?.command) return undefined;
  const { provider, model, destination, command: argv } = await memory.auxiliaryModel();
  return {
    name: `${provider}/${model}`,
    destination,
    isCommand: true,
    limits: {},
    ask: ({ system, prompt }, signal) => runCommand(argv ?? [], `${system}\n\n${prompt}`, signal),
  };
}

async function modelOfPi(ctx: ExtensionContext, memory: Memory): Promise<Found> {
  const { roles, availableModels, providerModels, providers } = await memory.config();
  const configured = providerModels[availableModels[roles.auxiliary ?? ""]?.model ?? ""];
  if (!configured) throw new Error("there is no auxiliary model; pick one with /bookie aux");
  const provider = providers[configured.provider]?.provider ?? "";
  const model = ctx.modelRegistry.find(provider, configured.id);
  if (!model)
    throw new Error(`Pi does not have the auxiliary model ${provider}/${configured.id}; pick one with /bookie aux`);
  return {
    name: nameOf(model),
    destination: await destinationOf(ctx, model),
    isCommand: false,
    limits: { contextWindow: model.contextWindow || null, maxTokens: model.maxTokens || null },
    ask: async ({ system, prompt }, signal) => {
      const messages = [{ role: "user" as const, content: prompt, timestamp: Date.now() }];
      const reply = await ctx.modelRegistry.complete(
        model,
        { systemPrompt: system, messages },
        // As for Pi's own summaries: some providers route by the session, and this request is not worth caching.
        { signal, sessionId: ctx.sessionManager.getSessionId(), cacheRetention: "none", maxRetries: MAX_RETRIES },
      );
      if (reply.stopReason !== "stop")
        throw new Error(`it stopped early (${reply.stopReason})`, { cause: reply.errorMessage });
      return reply.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    },
  };
}

/** The configured auxiliary model, on its own stored permission. Throws the reason if it cannot be used. */
export async function auxiliaryModel(ctx: ExtensionContext, memory: Memory): Promise<AuxiliaryModel> {
  if (!isTrusted(ctx)) throw new Error("Pi does not trust this folder");
  const { destination, ...model } = (await command(memory)) ?? (await modelOfPi(ctx, memory));
  const { classes } = await memory.consent({ destination, headless: !ctx.hasUI });
  if (!destination || classes.length === 0)
    throw new Error(`the auxiliary model ${model.name} may not see this memory; allow it with /bookie aux`);
  return { ...model, destination, classes };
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
  await memory.allow({ role: "auxiliary" });
}
