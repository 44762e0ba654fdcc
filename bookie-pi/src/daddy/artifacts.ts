import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ProducerFailure, ProducerOwner } from "../bookie.ts";
import { fieldsOf, namesOwner, ownerOf, type Payload } from "./bus.ts";

export const PRODUCER = "pi-daddy";
const TIMEOUT_MS = 1_500;
const FAILURES: readonly ProducerFailure[] = ["owner-unavailable", "authority", "source-changed", "not-found"];

/** How Pi Daddy points at a child agent's result. */
export interface Reference {
  version: 1;
  producer: string;
  owner: ProducerOwner;
  operationId: string;
  executionId: string;
  manifest: { path: string; sha256: string; bytes: number };
}

export interface Artifact {
  producerInstance: string;
  manifest: string;
  state: string | undefined;
  final: string | undefined;
  partial: string | undefined;
}

export interface Page {
  producerInstance: string;
  references: Reference[];
  unfinished: number;
  unavailable: number;
  cursor: string | undefined;
}

export class ProducerError extends Error {
  readonly failure: ProducerFailure;

  constructor(code: unknown) {
    const failure = FAILURES.find((known) => known === code);
    super(failure ? `Pi Daddy refused: ${failure}` : "Pi Daddy is not running, or gave no usable answer in time");
    this.failure = failure ?? "unavailable";
  }
}

const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function isReferenceOf(value: unknown, owner: ProducerOwner): value is Reference {
  const reference = fieldsOf(value);
  const { path, sha256, bytes } = fieldsOf(reference.manifest);
  return (
    reference.version === 1 &&
    reference.producer === PRODUCER &&
    namesOwner(reference.owner, owner) &&
    [reference.operationId, reference.executionId, path, sha256].every(asText) &&
    Number.isSafeInteger(bytes) &&
    Number(bytes) >= 0
  );
}

async function ask(
  pi: ExtensionAPI,
  owner: ProducerOwner,
  request: Payload,
): Promise<Payload & { producerInstance: string }> {
  const requestId = randomUUID();
  const answer = await new Promise<Payload>((resolve) => {
    setTimeout(resolve, TIMEOUT_MS, {}).unref();
    const reply = (given: unknown): void => {
      const fields = fieldsOf(given);
      if (fields.version === 1 && fields.requestId === requestId && namesOwner(fields, owner)) resolve(fields);
    };
    pi.events.emit("pi-daddy:operation-artifacts:v1", { version: 1, requestId, ...owner, ...request, reply });
  });
  const producerInstance = asText(answer.producerInstance);
  if (answer.ok !== true || !producerInstance) throw new ProducerError(answer.code);
  return { ...answer, producerInstance };
}

/** One page of this session's results. */
export async function listArtifacts(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  limit: number,
  cursor?: string | null,
): Promise<Page> {
  const owner = ownerOf(ctx);
  const answer = await ask(pi, owner, { action: "list", limit, ...(cursor ? { cursor } : {}) });
  const listed = asList(answer.references);
  const references = listed.filter((reference) => isReferenceOf(reference, owner));
  return {
    producerInstance: answer.producerInstance,
    references,
    unfinished: asList(answer.uncertain).length,
    unavailable: asList(answer.issues).length + listed.length - references.length,
    cursor: asText(answer.cursor),
  };
}

/** The core hashes a manifest's text. A parsed one is written out again, in the layout that has the stated size. */
function manifestText(manifest: unknown, bytes: number): string {
  if (typeof manifest === "string") return manifest;
  const layouts = [0, 2].map((indent) => JSON.stringify(manifest ?? null, null, indent));
  const text = layouts.flatMap((json) => [json, `${json}\n`]).find((json) => Buffer.byteLength(json) === bytes);
  if (!text) throw new ProducerError("source-changed");
  return text;
}

/** Has Pi Daddy verify a result and hand it over. It asks `authorize` before it gives that of an earlier session. */
export async function readArtifact(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  reference: Reference,
  earlier: { producerInstance?: string; authorize?: () => boolean } = {},
): Promise<Artifact> {
  const answer = await ask(pi, ownerOf(ctx), { action: "read", reference, ...earlier });
  if (earlier.producerInstance && earlier.producerInstance !== answer.producerInstance)
    throw new ProducerError("source-changed");
  return {
    producerInstance: answer.producerInstance,
    manifest: manifestText(answer.manifest, reference.manifest.bytes),
    state: asText(fieldsOf(answer.manifest).state),
    final: asText(fieldsOf(answer.final).text),
    partial: asText(fieldsOf(answer.partial).text),
  };
}
