import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as compat from "bookie-node/compat";
import { temporaryFolder } from "./support/files.mjs";
import { commitAll } from "./support/git.mjs";
import { match } from "./support/match.mjs";
import { root as repository } from "./support/native.mjs";
import { producerRecord } from "./support/producer.mjs";

process.env.BOOKIE_HOME = mkdtempSync(join(tmpdir(), "bookie-"));
after(() => rmSync(process.env.BOOKIE_HOME, { recursive: true }));

const project = { path: "/lighthouse/project.md" };
const selectors = [{ path: "/lighthouse/lamp.md" }];
const hidden = [{ path: "/lighthouse/keys.md" }];
const resolves = async (promise, expected) => match(await promise, { ok: true, ...expected }, "result");
const fails = async (promise, reason) => assert.deepEqual(await promise, { ok: false, reason });

function lighthouse(t) {
  const root = join(temporaryFolder(t), "vault");
  cpSync(join(repository, "tests/fixtures/vault"), root, { recursive: true });
  return root;
}

test("inspectRecallScope gives the Project's version, and refuses another", async (t) => {
  const root = lighthouse(t);
  const scope = await compat.inspectRecallScope(root, { project });
  await resolves(scope, { root, project: { uid: "PRJ-01K00000000000000000000002" }, classes: ["internal"] });
  appendFileSync(join(root, project.path), "And paint it.\n");
  await fails(compat.inspectRecallScope(root, { project: scope.project }), "scope");
  await fails(compat.inspectRecallScope(root, {}), "input");
  await fails(compat.inspectRecallScope(join(root, "absent"), { project }), "vault");
  await assert.rejects(compat.inspectRecallScope(root, { project }, { signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
});

test("initializeRecallState writes what readRecallState reads, and never replaces a damaged file", async (t) => {
  const root = lighthouse(t);
  await fails(compat.readRecallState(root), "not-configured");
  const first = await compat.initializeRecallState(root);
  await resolves(first, { state: { sequence: 0, controls: [] } });
  assert.deepEqual(await compat.readRecallState(root), first);
  writeFileSync(join(root, "bookie-recall.json"), "{");
  await fails(compat.readRecallState(root), "invalid-state");
  await fails(compat.initializeRecallState(root), "invalid-state");
});

test("updateRecallControl hides a record, given the current revision", async (t) => {
  const root = lighthouse(t);
  const { revision } = await compat.initializeRecallState(root);
  const target = { kind: "concept", uid: "TSK-01K00000000000000000000003" };
  const request = { project, target, disposition: "suppressed", expectedRevision: revision };
  await resolves(compat.updateRecallControl(root, request), { outcome: "updated", state: { controls: [{ target }] } });
  await fails(compat.updateRecallControl(root, request), "conflict");
  await fails(compat.prepareContext(root, { project, selectors }), "suppressed");
});

test("registerProducerReference stores a record under its producerReferenceId, once", async (t) => {
  const root = lighthouse(t);
  const { revision, controlsRevision } = await compat.initializeRecallState(root);
  const record = producerRecord();
  const register = (expectedRevision) =>
    compat.registerProducerReference(root, { project, record, sensitivity: "internal", expectedRevision });
  const first = await register(revision);
  await resolves(first, {
    outcome: "registered",
    registrationId: compat.producerReferenceId(record),
    controlsRevision,
  });
  await resolves(register(first.revision), { outcome: "reused", revision: first.revision });
  assert.notEqual(compat.producerReferenceId(producerRecord("b")), first.registrationId);
  assert.throws(() => compat.producerReferenceId({ producer: "surveyor" }), TypeError);
});

test("prepareContext pins excerpts, and revalidateContext sees a changed binding, bundle or source", async (t) => {
  const root = lighthouse(t);
  await compat.initializeRecallState(root);
  const { bundle } = await compat.prepareContext(root, { project, selectors, binding: { grant: 1 } });
  match(bundle, { inputs: [{ text: { $regex: "flickers" }, truncated: false }], binding: { grant: 1 } }, "bundle");
  await fails(compat.prepareContext(root, { project, selectors, maxTotalBytes: 10 }), "bounds");
  await assert.rejects(compat.prepareContext(root, { project, selectors, maxInputBytes: 48_001 }), TypeError);
  assert.equal((await compat.prepareContext(root, { project, selectors: hidden })).ok, false);
  assert.deepEqual(await compat.revalidateContext(root, { bundle }), { ok: true, bundle });
  await fails(compat.revalidateContext(root, { bundle, binding: { grant: 2 } }), "stale");
  await fails(compat.revalidateContext(root, { bundle: { ...bundle, inputs: [] } }), "stale");
  appendFileSync(join(root, selectors[0].path), "It hums too.\n");
  await fails(compat.revalidateContext(root, { bundle }), "stale");
});

test("prepareCanonicalExport gives every selected record of a commit, or none", async (t) => {
  const root = lighthouse(t);
  const commit = commitAll(root);
  const expected = { sourceCommit: commit, records: selectors, jsonl: { $regex: "flickers" } };
  await resolves(compat.prepareCanonicalExport(root, { project, selectors, commit }), expected);
  await fails(compat.prepareCanonicalExport(root, { project, selectors, commit, maxBytes: 10 }), "bounds");
  const both = { project, selectors: [...selectors, ...hidden], commit };
  assert.equal((await compat.prepareCanonicalExport(root, both)).ok, false);
});
