import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PendingRead, ProducerRecord, ProducerResult, Session, SyncProgress } from "../bookie.ts";
import { BookieError } from "../bookie.ts";
import { oneLine, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import { isReferenceOf, listArtifacts, PRODUCER, ProducerError, type Reference, readArtifact } from "./artifacts.ts";
import { listen, ownerOf } from "./bus.ts";

function recordOf({ owner, operationId, executionId, manifest }: Reference, producerInstance: string): ProducerRecord {
  return {
    producer: PRODUCER,
    producerInstance,
    owner: { sessionId: owner.sessionId, cwd: owner.cwd },
    operationId,
    executionId,
    kind: "operation-result",
    reference: { locator: manifest.path, sha256: manifest.sha256, byteLength: manifest.bytes },
  };
}

function referenceOf({ producer, owner, operationId, executionId, reference }: ProducerRecord): Reference {
  const manifest = { path: reference.locator, sha256: reference.sha256, bytes: reference.byteLength };
  return { version: 1, producer, owner, operationId, executionId, manifest };
}

/** Answers a session's `producer` step. `sensitivity` is a caller's own permission for this one read. */
export async function fetchResult(
  { pi, access }: Extension,
  ctx: ExtensionContext,
  { record, part, needsClass }: PendingRead,
  sensitivity?: string,
): Promise<ProducerResult> {
  if (record.producer !== PRODUCER) return { failure: "unavailable" };
  if (needsClass && !sensitivity) return { failure: "authority" };
  const session = access.held?.session;
  const earlier = {
    producerInstance: record.producerInstance,
    authorize: (): boolean => session?.status().disclosure === true,
  };
  try {
    const { manifest, state, ...texts } = await readArtifact(pi, ctx, referenceOf(record), earlier);
    return { manifest, state, sensitivity, text: part === "manifest" ? undefined : texts[part] };
  } catch (error) {
    return { failure: error instanceof ProducerError ? error.failure : "unavailable", sensitivity };
  }
}

/** Registers the results that Pi Daddy lists. If it stops answering, what was registered until then stays. */
export async function syncReferences(pi: ExtensionAPI, ctx: ExtensionContext, session: Session): Promise<SyncProgress> {
  return session.syncReferences(async ({ limit, cursor }) => {
    const listing = listArtifacts(pi, ctx, limit, cursor);
    listing.catch((error: Error) => tell(ctx, `Bookie: ${error.message}`, "warning"));
    const { producerInstance, references, ...rest } = await listing;
    return { ...rest, references: references.map((reference) => recordOf(reference, producerInstance)) };
  });
}

/** Lets tools read Pi Daddy's results, and registers each result that it announces. */
export function followResults(extension: Extension): void {
  extension.extraCallbacks = (ctx) => ({ producer: (read) => fetchResult(extension, ctx, read) });

  listen(extension, "pi-daddy:operation-artifact-ready:v1", async ({ reference }, ctx) => {
    if (!isReferenceOf(reference, ownerOf(ctx))) return;
    const grant = await extension.access.current(ctx);
    if (!grant?.session.status().capture) return;
    const { producerInstance } = await readArtifact(extension.pi, ctx, reference);
    try {
      const { registrationId } = await grant.session.registerReference(recordOf(reference, producerInstance));
      if (grant.isManual) tell(ctx, `Bookie registered ${oneLine(reference.operationId)} as ${registrationId}`);
    } catch (error) {
      // The user chose not to store references.
      if (!(error instanceof BookieError && error.code === "denied")) throw error;
    }
  });
}
