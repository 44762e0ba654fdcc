import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as compat from "bookie-node/compat";
import { snapshot, temporaryFolder } from "./support/files.mjs";
import { commitAll } from "./support/git.mjs";
import { match } from "./support/match.mjs";
import { root as repository } from "./support/native.mjs";
import { checkpointRequest, draft, newVault, token } from "./support/vault.mjs";

process.env.BOOKIE_HOME = mkdtempSync(join(tmpdir(), "bookie-"));
after(() => rmSync(process.env.BOOKIE_HOME, { recursive: true }));

const resolves = async (promise, expected) => match(await promise, expected, "result");
const refused = (code, more) => ({ ok: false, diagnostics: [{ code }], ...more });
const titles = async (search) => (await search).results.map((hit) => hit.title);

function lighthouse(t, root = join(temporaryFolder(t), "vault")) {
  cpSync(join(repository, "tests/fixtures/vault"), root, { recursive: true });
  return root;
}

test("require and import give the same functions", () => {
  const required = createRequire(import.meta.url)("bookie-node/compat");
  assert.equal(Object.keys(required).length, 28);
  for (const [name, value] of Object.entries(required)) assert.equal(Reflect.get(compat, name), value, name);
});

test("a concept loads and serialises to the same bytes, or gives findings", () => {
  const bytes = Buffer.from("---\r\ntype: Note # kept\r\n---\r\nCafé\r\n");
  const { concept } = compat.loadConcept(new Uint8Array(bytes), { file: "/a.md" });
  match(concept, { file: "/a.md", frontmatter: { type: "Note" }, bodyText: "Café\r\n" }, "concept");
  assert.deepEqual(compat.serializeConcept(concept), bytes);
  match(compat.loadConcept(Buffer.from([0xff])), refused("CONCEPT-UTF8"), "result");
  match(compat.loadConcept(Buffer.alloc(0)), refused("FRONTMATTER-OPEN"), "result");
  match(compat.loadConcept(bytes, { maxConceptBytes: 5 }), refused("CONCEPT-SIZE"), "result");
  assert.throws(() => compat.loadConcept(bytes, { maxYamlDepth: 65 }), TypeError);
  assert.match(compat.computeConceptSourceHash(Buffer.from("xabc").subarray(1)), /^sha256:ba7816bf8f01cfea/);
});

test("secrets are found in text, keys and nested values", () => {
  for (const value of [token, `${token} \ud83d`, { [token]: 1 }, [{ deep: [token] }]]) {
    assert.equal(compat.containsDetectedSecret(value), true);
  }
  for (const value of ["max_tokens: 100", {}, null, undefined])
    assert.equal(compat.containsDetectedSecret(value), false);
  assert.throws(() => compat.containsDetectedSecret(new Map([["a", token]])), TypeError);
});

test("checkpoint metadata follows from its inputs", () => {
  const make = (now) => compat.createCheckpointMetadata({ sessionId: "s1", now, entropy: new Uint8Array(10) });
  match(make(1), { uid: `ACT-0000000001${"0".repeat(16)}`, generated: { by: "process:pi:s1" } }, "result");
  for (const now of [new Date(1), "1970-01-01T00:00:00.001Z"]) assert.deepEqual(make(now), make(1));
  assert.throws(() => make(NaN), TypeError);
  assert.throws(() => compat.createCheckpointMetadata({ sessionId: "" }), TypeError);
});

test("validateVault gives a verdict, and holds the base to the profile too", async (t) => {
  const root = lighthouse(t);
  const clean = { valid: true, root, complete: true, diagnostics: [], diagnosticsTruncated: false };
  assert.deepEqual(await compat.validateVault(pathToFileURL(root)), clean);
  const baseCommit = commitAll(root);
  assert.deepEqual(await compat.validateVault(root, { baseRef: "HEAD" }), { ...clean, baseCommit });
  writeFileSync(join(root, "bad.md"), "no frontmatter");
  const broken = commitAll(root);
  rmSync(join(root, "bad.md"));
  await resolves(compat.validateVault(root, { baseRef: broken }), {
    valid: false,
    diagnostics: [{ code: "GIT-BASE" }],
  });
});

test("every call answers a missing vault with a result, a bad option with TypeError and a signal with AbortError", async (t) => {
  const vault = await newVault(t);
  const [request, checkpoint] = [await draft(vault, "a.md"), await checkpointRequest(vault, "b.md")];
  const noRoot = { diagnostics: [{ code: "VAULT-ROOT" }] };
  const calls = [
    [(root, _, options) => compat.validateVault(root, options), "maxEntries", { valid: false, ...noRoot }],
    [compat.createConcept, "maxConceptBytes", { ok: false, ...noRoot }, request],
    [compat.createCheckpointWithPolicy, "maxConceptBytes", { ok: false, ...noRoot }, checkpoint],
    [compat.searchVault, "maxResults", { complete: false, results: [], ...noRoot }, { query: "a" }],
    [compat.inspectConcept, "maxContentBytes", { reason: "incomplete", ...noRoot }, { path: "/a.md" }],
    [compat.exportCanonicalJsonl, "maxOutputBytes", { reason: "invalid-source" }, { sourceRef: "HEAD", write() {} }],
  ];
  commitAll(vault.root);
  for (const [call, limit, expected, argument] of calls) {
    const run = (root, options) => call(root, argument, options);
    await resolves(run(join(vault.root, "absent")), expected);
    for (const value of [0, -1, 1.5, "1", 2 ** 50])
      await assert.rejects(run(vault.root, { [limit]: value }), TypeError);
    await assert.rejects(run(vault.root, { signal: AbortSignal.abort() }), { name: "AbortError" });
  }
});

test("createConcept and amendConcept skip the policy, and report conflicts", async (t) => {
  const vault = await newVault(t);
  const request = await draft(vault, "a.md", { sensitivity: "private", bodyText: token });
  const queued = [];
  const runExclusive = (path, work) => queued.push(path) && work();
  const made = await compat.createConcept(vault.root, request, { runExclusive });
  const sourceHash = compat.computeConceptSourceHash(readFileSync(queued[0]));
  const paths = { path: "/a.md", changedPaths: ["/a.md"] };
  assert.deepEqual(made, { ok: true, operation: "create", outcome: "created", ...paths, sourceHash, diagnostics: [] });
  await resolves(compat.createConcept(vault.root, request), refused("MUTATION-TARGET", { conflict: false }));
  for (const bad of [null, { ...request, frontmatter: { at: new Date() } }, { ...request, extra: 1 }]) {
    await resolves(compat.createConcept(vault.root, bad), refused("MUTATION-INPUT"));
  }
  const amendment = { path: "a.md", expectedSourceHash: sourceHash, edits: [], bodyText: `${token}\n` };
  await resolves(compat.amendConcept(vault.root, amendment), { outcome: "amended", previousSourceHash: sourceHash });
  const stale = refused("MUTATION-CONFLICT", { operation: "amend", conflict: true, changedPaths: [] });
  await resolves(compat.amendConcept(vault.root, amendment), stale);
  const assertAuthority = () => Promise.reject(new RangeError("revoked"));
  await assert.rejects(compat.amendConcept(vault.root, amendment, { assertAuthority }), RangeError);
});

test("policy writes refuse secrets with no override, and redact excluded records", async (t) => {
  const vault = await newVault(t);
  const [request, before] = [await draft(vault, "a.md"), snapshot(vault.root)];
  const leaky = { ...request, bodyText: token, options: { unchecked: true } };
  await resolves(compat.createConceptWithPolicy(vault.root, leaky, { unchecked: true }), refused("WRITE-SECRET"));
  assert.deepEqual(snapshot(vault.root), before);
  const { sourceHash } = await compat.createConceptWithPolicy(vault.root, request);
  const edits = [{ op: "set", path: ["bookie", "sensitivity"], value: "private" }];
  const hidden = { redacted: true, path: "<redacted>", changedPaths: ["<redacted>"] };
  assert.deepEqual(
    await compat.amendConceptWithPolicy(vault.root, { path: "a.md", expectedSourceHash: sourceHash, edits }),
    { ok: true, operation: "amend", outcome: "amended", ...hidden, diagnostics: [] },
  );
});

test("evidence with a secret is captured only without the policy", async (t) => {
  const vault = await newVault(t);
  const source = join(temporaryFolder(t), "log.txt");
  writeFileSync(source, token);
  const request = {
    ...(await draft(vault, "output.md", { type: "Evidence" })),
    source,
    resourcePath: "references/files/log.txt",
  };
  Object.assign(request.frontmatter.bookie, { mime_type: "text/plain", supports: ["/projects/pier/project.md"] });
  await resolves(
    compat.captureEvidenceWithPolicy(vault.root, request),
    refused("WRITE-SECRET", { operation: "capture-evidence" }),
  );
  await resolves(compat.captureEvidence(vault.root, request), {
    ok: true,
    outcome: "captured",
    byteLength: token.length,
  });
  await resolves(compat.validateVault(vault.root), { valid: true });
});

test("a checkpoint is published from its request or its publication, unless the manifest changed", async (t) => {
  const vault = await newVault(t);
  const [first, second] = [await checkpointRequest(vault, "a.md"), await checkpointRequest(vault, "b.md")];
  const prepare = (request, root = vault.root) => compat.prepareCheckpoint(root, request);
  const publish = (request) => compat.createCheckpointWithPolicy(vault.root, request);
  const withFragment = (more) => ({ ...first, fragments: [...first.fragments, { ...first.fragments[0], ...more }] });
  const faults = {
    input: { section: "x" },
    "secret-policy": { text: token },
    "sensitivity-policy": { sensitivity: "x" },
  };
  for (const [reason, more] of Object.entries(faults))
    assert.deepEqual(await prepare(withFragment(more)), { ok: false, reason });
  assert.deepEqual(await prepare(first, join(vault.root, "absent")), { ok: false, reason: "vault" });
  await resolves(publish(withFragment({ text: token })), refused("WRITE-SECRET"));

  const [ready, outdated] = [await prepare(first), await prepare(second)];
  await resolves(publish(ready.publication), { ok: true, path: "/a.md" });
  assert.equal((await vault.read({ id: "a.md" })).bodyText, ready.preview.bodyText);
  appendFileSync(join(vault.root, "bookie.yaml"), "# changed\n");
  await resolves(publish(outdated.publication), refused("MUTATION-CONFLICT"));
  await resolves(publish(second), { ok: true, path: "/b.md" });
});

test("searchVault, recallVault and suggestVault each match in their own way", async (t) => {
  const root = lighthouse(t);
  const [lamp, paint] = ["Replace the lamp", "Use mineral paint"];
  const source = { path: "/lighthouse/paint.md", state: "working-tree", commit: null };
  const hit = { source, matchedField: "body", staleAfter: null, untrusted: true };
  await resolves(compat.searchVault(root, { query: "lamp room" }), { mode: "filesystem", root, results: [hit] });
  assert.deepEqual(await titles(compat.searchVault(root, { query: "LAMP" })), []);
  assert.deepEqual(await titles(compat.searchVault(root, { query: "lamp", filters: { type: "Task" } })), [lamp]);
  await resolves(compat.searchVault(root, { query: "lamp" }, { maxResults: 1 }), {
    matchedCount: 2,
    resultsTruncated: true,
  });
  assert.deepEqual(await titles(compat.recallVault(root, { query: "wall LAMP" })), [paint]);
  assert.deepEqual(await titles(compat.recallVault(root)), [paint, lamp, "Lighthouse"]);
  assert.deepEqual(await titles(compat.suggestVault(root, { query: "generator lamp walrus" })), [lamp, paint]);
  await assert.rejects(compat.searchVault(root, { query: "" }), TypeError);
  await assert.rejects(compat.recallVault(root, { query: "a", mode: "exact" }), TypeError);
});

test("searchVault returns more than ten hits and corrected records; recallVault does neither", async (t) => {
  const vault = await newVault(t);
  const old = await vault.add({ type: "Decision", title: "Plank zero" });
  await vault.add({ type: "Decision", title: "Plank one", supersedes: old.uid });
  for (const letter of "abcdefghij") await vault.add({ type: "Task", title: `Plank ${letter}` });
  assert.equal((await titles(compat.searchVault(vault.root, { query: "Plank" }))).length, 12);
  const { results, matchedCount } = await compat.recallVault(vault.root, { query: "plank" });
  assert.deepEqual([results.length, matchedCount], [10, 11]);
});

test("inspectConcept reads a prefix of any record, or says why not", async (t) => {
  const root = lighthouse(t);
  const [path, uid] = ["/lighthouse/keys.md", "DOC-01K00000000000000000000005"];
  const inspect = (selector, options) => compat.inspectConcept(root, selector, options);
  const text = readFileSync(join(root, path), "utf8");
  await resolves(inspect({ uid }), { ok: true, handling: "excluded", sourceText: text, sourceTruncated: false });
  appendFileSync(join(root, path), "é");
  const cut = {
    sourceText: text,
    returnedByteLength: text.length,
    sourceByteLength: text.length + 2,
    sourceTruncated: true,
  };
  await resolves(inspect({ path }, { maxContentBytes: text.length + 1 }), cut);
  for (const selector of [null, {}, { path, uid }, { path: path.slice(1) }, { uid: path }, { path: uid }]) {
    await resolves(inspect(selector), refused("INSPECT-INPUT", { reason: "invalid-selector" }));
  }
  await resolves(inspect({ path: "/none.md" }), refused("INSPECT-NOT-FOUND", { reason: "not-found" }));
  cpSync(join(root, "lighthouse/lamp.md"), join(root, "twin.md"));
  await resolves(inspect({ uid: "TSK-01K00000000000000000000003" }), { reason: "ambiguous" });
  writeFileSync(join(root, "twin.md"), "no frontmatter");
  await resolves(inspect({ path: "/twin.md" }), { reason: "invalid-concept", rejectedConcepts: 1 });
});

test("exportCanonicalJsonl writes a line a call, and counts the line that failed", async (t) => {
  const root = lighthouse(t);
  const sourceCommit = commitAll(root);
  const run = (write, options) => compat.exportCanonicalJsonl(root, { sourceRef: "HEAD", write }, options);
  const lines = [];
  const result = await run((line) => lines.push(line));
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).type),
    ["Decision", "Project", "Task"],
  );
  const outputHash = compat.computeConceptSourceHash(Buffer.concat(lines));
  match(result, { ok: true, root, sourceCommit, schemaVersion: "1.0", recordCount: 3, outputHash }, "result");
  const counted = { reason: "output-error", possiblyWrittenRecords: 1, possiblyWrittenBytes: lines[0].length };
  await resolves(
    run(() => Promise.reject(new Error("full"))),
    refused("EXPORT-OUTPUT", counted),
  );
  const controller = new AbortController();
  await assert.rejects(
    run(() => controller.abort(), controller),
    { name: "AbortError" },
  );
  await resolves(compat.exportCanonicalJsonl(root, { write: assert.fail }), { reason: "invalid-source" });

  appendFileSync(join(root, "lighthouse/lamp.md"), token);
  commitAll(root);
  await resolves(run(assert.fail), refused("EXPORT-SECRET", { reason: "secret-policy", possiblyWrittenBytes: 0 }));
  await resolves(
    run(() => {}, { secretPolicy: "allow-unchecked" }),
    { ok: true },
  );
  await assert.rejects(run(assert.fail, { secretPolicy: "none" }), TypeError);
});

test("kept handles follow a replaced folder and a moved link, and many vaults can be in use at once", async (t) => {
  const [root, link] = [lighthouse(t), join(temporaryFolder(t), "link")];
  const count = async (root) => (await compat.searchVault(root, { query: "lamp" })).matchedCount;
  symlinkSync(root, link);
  assert.equal(await count(link), 2);
  rmSync(root, { recursive: true });
  rmSync(join(lighthouse(t, root), "lighthouse/lamp.md"));
  assert.equal(await count(link), 1);
  rmSync(link);
  symlinkSync(lighthouse(t), link);
  assert.equal(await count(link), 2);
  const roots = Array.from({ length: 20 }, () => lighthouse(t));
  assert.deepEqual(await Promise.all([...roots, ...roots].map(count)), Array(40).fill(2));
});
