import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Destination } from "./bookie.ts";

export type Model = NonNullable<ExtensionContext["model"]>;

/** Stands for a model whose real address Pi cannot tell us, such as a virtual one that routes each request. */
export const UNKNOWN: Destination = { opaque: "a model that Pi chooses" };

export function nameOf(model: Model): string {
  return `${model.provider}/${model.id}`;
}

/** False when `destination` names some other model. */
export function mayBe(destination: Destination, model: Pick<Model, "provider" | "id">): boolean {
  return "opaque" in destination || (destination.provider === model.provider && destination.model === model.id);
}

/** Resolving a key would run a `!command` once more, so it is done only where the URL can depend on it. */
async function baseUrlOf({ modelRegistry: registry }: ExtensionContext, model: Model): Promise<string | undefined> {
  // Signing in can move a model to another URL, and so can a provider with code of its own.
  if (!registry.isUsingOAuth?.(model)) {
    if (!registry.getRegisteredNativeProvider?.(model.provider)) return model.baseUrl;
    if (registry.getProviderAuthStatus(model.provider).source === "models_json_command") return undefined;
  }
  const auth = await registry.getApiKeyAndHeaders?.(model);
  return (auth?.ok && auth.baseUrl) || model.baseUrl;
}

/** Where a request to `model` would go now, or `undefined` if that is not known. */
export async function destinationOf(ctx: ExtensionContext, model: Model | undefined): Promise<Destination | undefined> {
  if (!model || model.api === "pi-virtual") return undefined;
  const baseUrl = (await baseUrlOf(ctx, model)) ?? "";
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    return undefined;
  return { provider: model.provider, model: model.id, api: model.api, baseUrl };
}
