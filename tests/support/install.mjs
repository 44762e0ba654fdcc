// What the install tests share: a repository of the working tree, and the environments that users install in.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { commitAll } from "./git.mjs";
import { paraphrase, testModel } from "./meaning.mjs";
import { built, root } from "./native.mjs";

export const note = "The theme for the community workshop is old maps";
export const question = "What workshop theme did I choose?";
export const profile = process.env.BOOKIE_PROFILE || "dev";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bookie-install-")));
after(() => rmSync(scratch, { recursive: true }));

/** An empty folder outside the checkout, which lasts until the file's last test has ended. */
export const emptyFolder = () => mkdtempSync(join(scratch, "folder-"));

// Without what `npm test` and the test runner add, and without a way to reach the checkout's addon.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(BOOKIE_|NODE_TEST_|npm_command|npm_config_local_prefix)/.test(name),
);

/** A user who has Rust. Only the settings that make a build cheap are added. */
export const withRust = {
  ...Object.fromEntries(inherited),
  BOOKIE_PROFILE: profile,
  CARGO_TARGET_DIR: dirname(built),
  // The checkout's dependencies are compiled like this, and so are reused. Its own crates are not, and so are kept.
  CARGO_PROFILE_DEV_DEBUG: "false",
  CARGO_INCREMENTAL: "0",
};

/** A user who has only Node, npm and a shell. */
export const withoutRust = { ...withRust, PATH: emptyFolder() };
for (const tool of ["node", "npm", "sh"]) {
  const path = execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim();
  symlinkSync(path, join(withoutRust.PATH, tool));
}

/** Gives a command's output, or rejects with all that it printed. */
export async function run([command, ...args], cwd, env = withRust) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity })).stdout.trim();
  } catch (error) {
    error.message += error.stdout;
    throw error;
  }
}

/** Runs a program that saves its first argument and prints what its second finds, in a home of its own. */
export async function assertRecalls(command, cwd, env) {
  assert.equal(await run([...command, note, question], cwd, { ...env, BOOKIE_HOME: emptyFolder() }), note);
}

/** The same in other words. The program takes a model's folder as its third argument. */
export async function assertRecallsByMeaning(command, cwd, env) {
  const args = [note, paraphrase, testModel()];
  assert.equal(await run([...command, ...args], cwd, { ...env, BOOKIE_HOME: emptyFolder() }), note);
}

/** A new repository whose one commit has the working tree's files, committed or not. */
export function repositoryOfWorkingTree() {
  const repository = emptyFolder();
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const paths = execFileSync("git", list, { cwd: root, encoding: "utf8" }).split("\0");
  for (const path of paths.filter((path) => path && existsSync(join(root, path)))) {
    cpSync(join(root, path), join(repository, path), { verbatimSymlinks: true });
  }
  commitAll(repository);
  return repository;
}

/** Serves a repository's files on loopback until `t` ends, and gives the URL to clone. */
export async function serveRepository(t, repository) {
  await run(["git", "repack", "--quiet"], repository);
  await run(["git", "update-server-info"], repository);
  const base = "/owner/bookie.git";
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    readFile(join(repository, ".git", pathname.slice(base.length))).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}${base}`;
}
