import { createHash } from "node:crypto";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

export const text = "The piles are sound.";
export const manifest = `final ${sha256(text)}`;

/** A record of the result above. */
export function producerRecord(executionId = "a") {
  return {
    producer: "surveyor",
    producerInstance: "one",
    owner: { sessionId: "s1", cwd: "/srv/pier" },
    operationId: "survey",
    executionId,
    kind: "operation-result",
    reference: { locator: `results/${executionId}`, sha256: sha256(manifest), byteLength: manifest.length },
  };
}
