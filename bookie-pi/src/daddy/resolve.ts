import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PendingRead, ProducerResult } from "../bookie.ts";
import type { Extension } from "../extension.ts";
import { fieldsOf, listen, namesOwner, ownerOf, type Payload } from "./bus.ts";
import { fetchResult } from "./references.ts";

const STATUSES = ["stale", "denied", "missing", "incomplete"];
const UNAVAILABLE = { ok: false, status: "unavailable", causeUnknown: true };
const NOT_CURRENT = "what Bookie resolved may no longer be shown";

function toolCallFor({ reference, maxBytes }: Payload): [name: string, args: Payload] | undefined {
  const { kind, bundleId, inputIds, registrationId, part } = fieldsOf(reference);
  if (kind === "context") return ["bookie_context_read", { bundleId, inputIds, maxBytes }];
  return kind === "producer" ? ["bookie_reference_read", { registrationId, part, maxBytes }] : undefined;
}

/** A refusal's text starts with its kind. */
function refusal(text: string): Payload {
  const status = text.startsWith("invalid:") ? "incomplete" : STATUSES.find((kind) => text.startsWith(`${kind}:`));
  return status ? { ok: false, status } : UNAVAILABLE;
}

async function resolve(extension: Extension, ctx: ExtensionContext, request: Payload): Promise<Payload> {
  const grant = namesOwner(request, ownerOf(ctx)) ? await extension.access.current(ctx) : undefined;
  if (!grant?.isManual) return { ok: false, status: "denied" };
  const call = toolCallFor(request);
  if (!call) return { ok: false, status: "incomplete" };
  const { session, destination } = grant;

  const producer = async (read: PendingRead): Promise<ProducerResult> => {
    const { authorizeBody } = request;
    const asked = { record: read.record, part: read.part, project: session.status().project, destination };
    const mayAsk = read.needsClass && typeof authorizeBody === "function";
    const { sensitivity } = fieldsOf(mayAsk ? await authorizeBody(structuredClone(asked)) : undefined);
    return fetchResult(extension, ctx, read, typeof sensitivity === "string" ? sensitivity : undefined);
  };
  const { text, isError } = await session.call(...call, destination, { producer });
  if (isError) return refusal(text);

  const assertCurrent = async (): Promise<void> => {
    const isHeld = (await extension.access.current(ctx)) === grant;
    if (!isHeld || !(await session.replay({ results: [{ text }] }, destination)).results[0]?.kept)
      throw new Error(NOT_CURRENT);
  };
  return { ok: true, result: JSON.parse(text), assertCurrent };
}

/** Gives another extension what the model in use could read with a tool, and no more. */
export function answerResolves(extension: Extension): void {
  listen(extension, "bookie:resolve:v1", async (request, ctx) => {
    const { requestId, sessionId, cwd, reply } = request;
    if (typeof reply !== "function") return;
    const answer = await resolve(extension, ctx, request).catch(() => UNAVAILABLE);
    reply({ version: 1, requestId, sessionId, cwd, ...answer });
  });
}
