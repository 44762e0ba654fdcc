import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { snapshot } from "./support/files.mjs";
import { checkpointRequest, draft, newVault } from "./support/vault.mjs";

/** A queue for each file, which logs what happens. */
function host(vault) {
  const [log, tails] = [[], new Map()];
  const runExclusive = (path, work) => {
    const turn = (tails.get(path) ?? Promise.resolve()).then(async () => {
      const state = () => `${path.slice(vault.root.length)} ${existsSync(path) ? "present" : "absent"}`;
      log.push(`enter ${state()}`);
      await work();
      log.push(`leave ${state()}`);
    });
    tails.set(path, Promise.allSettled([turn]));
    return turn;
  };
  return { log, runExclusive, assertAuthority: () => void log.push("authority") };
}

test("the queue wraps the whole write, with the authority check inside it", async (t) => {
  const vault = await newVault(t);
  const requests = {
    create: await draft(vault, "create.md"),
    checkpoint: await checkpointRequest(vault, "checkpoint.md"),
  };
  for (const [name, request] of Object.entries(requests)) {
    const options = host(vault);
    assert.equal((await vault[name](request, options)).outcome, "created");
    assert.deepEqual(options.log, [`enter /${name}.md absent`, "authority", `leave /${name}.md present`]);
  }
});

test("Bookie's lock is free inside the queue, and the hash is checked after the wait", async (t) => {
  const vault = await newVault(t);
  const { sourceHash } = await vault.create(await draft(vault, "a.md"));
  const amend = (bodyText, options) => vault.amend({ path: "a.md", expectedSourceHash: sourceHash, bodyText }, options);
  await assert.rejects(amend("late", { runExclusive: (_, work) => amend("early").then(work) }), { code: "conflict" });
  assert.equal((await vault.read({ id: "a.md" })).bodyText, "early");
});

test("lost authority, an abort in the queue and a queue that skips its work each write nothing", async (t) => {
  const vault = await newVault(t);
  const [request, before] = [await draft(vault, "a.md"), snapshot(vault.root)];
  const assertAuthority = () => Promise.reject(new RangeError("revoked"));
  for (const options of [{ assertAuthority }, { ...host(vault), assertAuthority }]) {
    await assert.rejects(vault.create(request, options), RangeError);
    await assert.rejects(vault.add({ type: "Task", title: "Sweep" }, options), RangeError);
  }
  const controller = new AbortController();
  const runExclusive = (_, work) => Promise.resolve(controller.abort()).then(work);
  await assert.rejects(vault.create(request, { runExclusive, signal: controller.signal }), { name: "AbortError" });
  await assert.rejects(vault.add({ type: "Task", title: "Sweep" }, { runExclusive() {} }), /without running/);
  assert.deepEqual(snapshot(vault.root), before);
});

test("a refused path gets the write's own, redacted error and never enters the queue", async (t) => {
  const vault = await newVault(t);
  const [request, options] = [await draft(vault, "../a.md", { sensitivity: "private" }), host(vault)];
  const own = await vault.create(request).catch((error) => error);
  assert.equal(own.diagnostics[0].file, "<redacted>");
  await assert.rejects(vault.create(request, options), own);
  assert.deepEqual(options.log, []);
});

test("a request that changes while it waits is written as it was given", async (t) => {
  const vault = await newVault(t);
  const request = await draft(vault, "a.md");
  const writing = vault.create(request, host(vault));
  request.path = "b.md";
  assert.equal((await writing).path, "/a.md");
});

test("a write to several files nests their queues in sorted order", async (t) => {
  const vault = await newVault(t);
  for (const path of ["a.md", "b.md", "c.md"]) await vault.create(await draft(vault, path, { type: "Decision" }));
  const nested = (x, y) => [`enter ${x}`, `enter ${y}`, "authority", `leave ${y}`, `leave ${x}`];
  const options = host(vault);
  await vault.relate({ from: "b.md", kind: "relates_to", to: "a.md", dryRun: true }, options);
  await vault.relate({ from: "b.md", kind: "relates_to", to: "a.md" }, options);
  await vault.supersede({ id: "a.md", by: "c.md" }, options);
  assert.deepEqual(options.log, [
    ...nested("/a.md present", "/b.md present"),
    ...nested("/a.md present", "/c.md present"),
  ]);
});

test("an add whose path is taken while it waits queues for its new path", async (t) => {
  const vault = await newVault(t);
  const [options, request] = [host(vault), { type: "Task", title: "Sweep" }];
  let rival;
  const runExclusive = async (path, work) => {
    rival ??= await vault.add(request);
    return options.runExclusive(path, work);
  };
  const { path } = await vault.add(request, { ...options, runExclusive });
  const waited = [`enter ${rival.path} present`, `leave ${rival.path} present`];
  assert.deepEqual(options.log, [...waited, `enter ${path} absent`, "authority", `leave ${path} present`]);
});

test("values that JSON would change are refused, and plain data from another realm is not", async (t) => {
  const vault = await newVault(t);
  const request = await draft(vault, "a.md");
  const create = (extra) => vault.create({ ...request, frontmatter: { ...request.frontmatter, extra } });
  const cycle = {};
  cycle.self = cycle;
  const objects = [new Date(), new Map(), Buffer.from("a"), { toJSON: () => 1 }, cycle, [undefined], Array(1)];
  for (const value of [NaN, -Infinity, 1n, Symbol(), () => {}, ...objects]) {
    await assert.rejects(create(value), { code: "invalid-input", message: /plain data/ });
  }
  assert.ok(!existsSync(join(vault.root, "a.md")));
  await create(runInNewContext("({ list: [1, null], left: undefined })"));
  assert.deepEqual((await vault.read({ id: "a.md" })).frontmatter.extra, { list: [1, null] });
});
