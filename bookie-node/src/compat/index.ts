// The functions of pi-bookie-core, over Bookie. docs/moving-from-pi-bookie.md lists the differences.
export type {
  CheckpointFragment,
  CheckpointRequest,
  Diagnostic,
  Edit,
  Filters,
  Limits,
  ProducerRecord,
} from "../types.js";
export * from "./checkpoint.js";
export * from "./concept.js";
export * from "./export.js";
export type { Root } from "./handles.js";
export * from "./inspect.js";
export * from "./recall.js";
export * from "./search.js";
export type { Common, Signals } from "./signals.js";
export * from "./validate.js";
export type {
  Amendment,
  Creation,
  EvidenceCapture,
  MutationFailure,
  MutationOptions,
  MutationResult,
  MutationSuccess,
  PolicyResult,
  RedactedSuccess,
} from "./write.js";
export {
  amendConcept,
  amendConceptWithPolicy,
  captureEvidence,
  captureEvidenceWithPolicy,
  createConcept,
  createConceptWithPolicy,
} from "./write.js";
