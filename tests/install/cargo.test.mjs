// The crates as a stranger gets them: from `cargo package`, and from a Git URL.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { snapshot } from "../support/files.mjs";
import {
  assertRecalls,
  assertRecallsByMeaning,
  emptyFolder,
  note,
  profile,
  question,
  repositoryOfWorkingTree,
  run,
  withoutRust,
  withRust,
} from "../support/install.mjs";
import { paraphrase, testModel } from "../support/meaning.mjs";
import { root } from "../support/native.mjs";

const repository = repositoryOfWorkingTree();
const url = pathToFileURL(repository).href;

/** Keeps the tested versions of the dependencies, which are compiled already. */
const pinVersions = (project) => cpSync(join(root, "Cargo.lock"), join(project, "Cargo.lock"));

async function assertLibraryWorks(source) {
  const project = emptyFolder();
  await run(["cargo", "init", "--name=host", "--vcs=none"], project);
  pinVersions(project);
  await run(["cargo", "add", "bookie-core", ...source], project);
  cpSync(new URL("programs/main.rs", import.meta.url), join(project, "src/main.rs"));
  const program = ["cargo", "run", `--profile=${profile}`, "--"];
  await assertRecalls(program, project, withRust);
  if (source.includes("--features=meaning")) await assertRecallsByMeaning(program, project, withRust);

  const [, example] = readFileSync(join(root, "README.md"), "utf8").match(/```rust\n(.*?)```/s);
  writeFileSync(join(project, "src/main.rs"), example);
  assert.equal(
    await run(program, project, { ...withRust, BOOKIE_HOME: emptyFolder() }),
    "The workshop theme is old maps",
  );
}

async function assertCommandWorks(source) {
  const [prefix, project] = [emptyFolder(), emptyFolder()];
  await run(["cargo", "install", "--locked", ...source, `--profile=${profile}`, `--root=${prefix}`], project);
  assert.deepEqual(readdirSync(join(prefix, "bin")), ["bookie"]);

  const env = { ...withoutRust, BOOKIE_HOME: emptyFolder() };
  const bookie = (...args) => run([join(prefix, "bin/bookie"), ...args], project, env);
  await bookie("remember", note);
  assert.equal(JSON.parse(await bookie("--json", "search", question)).results[0].excerpt, note);
  assert.equal(await bookie("search", paraphrase), "");
  await bookie("meaning", "on", "--model", testModel());
  assert.equal(JSON.parse(await bookie("--json", "search", paraphrase)).results[0].excerpt, note);
}

describe("the output of cargo package", () => {
  const unpacked = emptyFolder();
  const names = ["bookie-embed", "bookie-core", "bookie-cli"];
  const [embed, core, cli] = names.map((name) => join(unpacked, name));

  before(async () => {
    const target = emptyFolder();
    // The tests below build the packages, which is all that verifying does.
    const options = ["--locked", "--no-verify", `--target-dir=${target}`];
    await run(["cargo", "package", ...names.map((name) => `--package=${name}`), ...options], repository);
    for (const file of readdirSync(join(target, "package")).filter((name) => name.endsWith(".crate"))) {
      await run(["tar", "-xzf", join(target, "package", file)], unpacked);
      const versioned = file.replace(/\.crate$/, "");
      renameSync(join(unpacked, versioned), join(unpacked, versioned.replace(/-\d.*/, "")));
    }
  });

  test("has the licence, a readme and the whole viewer", () => {
    for (const crate of [embed, core, cli]) {
      assert.equal(readFileSync(join(crate, "LICENSE"), "utf8"), readFileSync(join(root, "LICENSE"), "utf8"));
      assert.match(readFileSync(join(crate, "README.md"), "utf8"), /^# bookie-/);
    }
    assert.deepEqual(snapshot(join(cli, "page")), snapshot(join(repository, "bookie-cli/page")));
  });

  test("works as a dependency of a new project", () => assertLibraryWorks(["--path", core]));

  test("installs the command", async () => {
    // The packaged command asks the registry for the libraries, so the packaged ones are put in their place.
    const manifest = `
      workspace = { members = ["bookie-cli"], resolver = "3" }
      patch.crates-io.bookie-core.path = "bookie-core"
      patch.crates-io.bookie-embed.path = "bookie-embed"`;
    writeFileSync(join(unpacked, "Cargo.toml"), manifest);
    pinVersions(unpacked);
    await run(["cargo", "update", "--workspace"], unpacked);
    await assertCommandWorks(["--path", cli]);
  });
});

describe("a Git URL", () => {
  test("works as a dependency of a new project", () => assertLibraryWorks(["--git", url, "--features=meaning"]));

  test("installs the command", () => assertCommandWorks(["--git", url, "bookie-cli"]));
});
