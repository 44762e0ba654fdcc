// The npm package as a stranger gets it, in a program and in Pi: from `npm pack`, and from a Git URL.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertRecalls,
  assertRecallsByMeaning,
  emptyFolder,
  repositoryOfWorkingTree,
  run,
  serveRepository,
  withoutRust,
  withRust,
} from "../support/install.mjs";
import { root } from "../support/native.mjs";
import { assertPiRecalls } from "../support/pi-installed.mjs";

const repository = repositoryOfWorkingTree();
const quiet = ["--no-audit", "--no-fund"];

/** A new project that has the package and the programs that use it. */
async function projectWith(source, env) {
  const project = emptyFolder();
  writeFileSync(join(project, "package.json"), "{}");
  await run(["npm", "install", source, ...quiet], project, env);
  cpSync(new URL("programs", import.meta.url), project, { recursive: true });
  return project;
}

describe("a checkout without Rust", () => {
  test("gets its tools from npm ci, which builds nothing", async () => {
    await run(["npm", "ci", "--omit=dev", ...quiet], repository, withoutRust);
    assert.ok(!existsSync(join(repository, "bookie-node/bookie.node")));
  });

  test("cannot be packed, and says why", () =>
    assert.rejects(run(["npm", "pack"], repository, withoutRust), /needs Rust and a C compiler/));
});

describe("the tarball, without Rust", () => {
  let tarball;
  let project;

  before(async () => {
    const folder = emptyFolder();
    await run(["npm", "pack", `--pack-destination=${folder}`], repository);
    tarball = join(folder, readdirSync(folder)[0]);
    project = await projectWith(tarball, withoutRust);
  });

  test("has the licence and this version's changes, and brings no other package", () => {
    const read = (name) => readFileSync(join(project, "node_modules/bookie-node", name), "utf8");
    assert.match(read("LICENSE"), /^MIT License/);
    assert.ok(read("CHANGELOG.md").includes(`\n## ${JSON.parse(read("package.json")).version}\n`));
    const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
    assert.deepEqual(Object.keys(packages), ["", "node_modules/bookie-node"]);
  });

  for (const runtime of ["node20", "node24", "bun"]) {
    for (const program of ["import.mjs", "require.cjs", "workers.mjs"]) {
      test(`runs ${program} in ${runtime}`, async () => {
        const path = await run([join(root, "scripts/runtime"), runtime], root);
        await assertRecalls([path, program], project, withoutRust);
      });
    }
  }

  test("recalls by meaning", () => assertRecallsByMeaning(["node", "import.mjs"], project, withoutRust));

  test("takes this system's addon from among a release's", async () => {
    const released = await projectWith(tarball, withoutRust);
    const folder = join(released, "node_modules/bookie-node/bookie-node");
    mkdirSync(join(folder, "prebuilt"));
    renameSync(join(folder, "bookie.node"), join(folder, "prebuilt/aix-ppc64.node"));
    const recall = () => assertRecalls(["node", "import.mjs"], released, withoutRust);
    await assert.rejects(recall(), /has not been built for this system/);
    renameSync(
      join(folder, "prebuilt/aix-ppc64.node"),
      join(folder, `prebuilt/${process.platform}-${process.arch}.node`),
    );
    await recall();
  });

  test("has types for ES modules, CommonJS and bundlers", async () => {
    const tsc = [join(root, "node_modules/.bin/tsc"), "--strict", "--noEmit"];
    for (const name of ["typed.mts", "typed.cts"]) cpSync(join(project, "typed.ts"), join(project, name));
    await run([...tsc, "--module", "node16", "typed.mts", "typed.cts"], project);
    await run([...tsc, "--module", "preserve", "--moduleResolution", "bundler", "typed.ts"], project);
  });

  test("says so when it was packed for another system", async () => {
    const foreign = await projectWith(tarball, withoutRust);
    const addon = join(foreign, "node_modules/bookie-node/bookie-node/bookie.node");
    // These bytes of an ELF header name the processor: now a SPARC.
    writeFileSync(addon, readFileSync(addon).fill(Buffer.of(2, 0), 18, 20));
    await assert.rejects(
      assertRecalls(["node", "import.mjs"], foreign, withoutRust),
      new RegExp(`built for another system than this one \\(${process.platform}-${process.arch}\\).*Git URL`),
    );
  });

  test("works in Pi", (t) => assertPiRecalls(t, `npm:bookie-node@file:${tarball}`, withoutRust));
});

describe("a clone's path", () => {
  test("builds on install, and then works in Pi too", async (t) => {
    rmSync(join(repository, "bookie-node/bookie.node"), { force: true });
    await assertRecalls(["node", "import.mjs"], await projectWith(repository, withRust), withoutRust);
    await assertPiRecalls(t, repository, withoutRust);
  });
});

describe("a Git URL", () => {
  test("builds on install, and then needs no Rust", async () => {
    const project = await projectWith(`git+${pathToFileURL(repository)}`, withRust);
    await assertRecalls(["node", "import.mjs"], project, withoutRust);
    await assertRecalls(["node", "require.cjs"], project, withoutRust);
    await assertRecallsByMeaning(["node", "import.mjs"], project, withoutRust);
  });

  // Pi takes a file URL for a folder's path.
  test("works in Pi", async (t) => assertPiRecalls(t, await serveRepository(t, repository), withRust));
});
