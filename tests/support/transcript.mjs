// Runs the commands that a Markdown page shows, and compares what they print with the page.
//
// These parts of a page are run in order. The page calls the scratch home /home/you, and this machine your-laptop.
//
//   ```console            A line that starts with `$ ` is a command for `sh`. The lines below it are its output.
//   <!-- setup            The lines up to `-->` are commands that the reader does not see. They must succeed.
//   <!-- file NAME -->    The code block on the next line is appended to the file NAME.
//
// The first command starts in the empty folder ~/project. A `cd` lasts, and a variable does not.
// In an output, a line of `…` stands for one or more lines, and `…` within a line for any part of that line.
// An id stands for the real id that was first printed in its place. A later command may use it, or its start.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { temporaryFolder } from "./files.mjs";
import { built, root } from "./native.mjs";

/** PATH has only these, `bookie`, `node` and what a page puts in ~/bin. So Bookie finds none of this machine's agents. */
const PROGRAMS = ["cat", "chmod", "cp", "git", "grep", "ls", "mkdir", "mv", "rm", "sed", "sh"];

const PART = /^```console\n(.*?)^```$|^<!-- setup\n(.*?)^-->$|^<!-- file (\S+) -->\n```\w*\n(.*?)^```$/gms;
const ID = /\b[A-Z]{3}-[0-9A-Z]{26}\b/g;
const START_OF_ID = /\b[A-Z]{3}-[0-9A-Z]{6,26}\b/g;

/** @type {[RegExp, string][]} What differs from run to run, besides ids. */
const VARYING = [
  [/(?<=\/\d{4}-\d\d-\d\d-[\w-]+-)[0-9a-z]{6}(?=\.md)/g, "<end of id>"],
  [/(?<=memories\/[\w-]+-)[0-9a-f]{24}/g, "<hash of path>"],
  [/\b\d{4}-\d\d-\d\d/g, "<date>"],
  [/(?<=\/)\d{4}-\d\d(?=\/)/g, "<month>"],
  [/(?<=[ T])\d\d:\d\d(:\d\d(\.\d+)?)?/g, "<time>"],
];

/**
 * @typedef {{ line: number, command: string, shown: string }} Command
 * @typedef {{ line: number, setup: string }} Setup
 * @typedef {{ line: number, file: string, code: string }} Listing
 */

/**
 * @param {string} page
 * @returns {Generator<Command | Setup | Listing>}
 */
function* steps(page) {
  for (const { 1: transcript, 2: setup, 3: file, 4: code, index } of page.matchAll(PART)) {
    let line = page.slice(0, index).split("\n").length + 1;
    if (setup !== undefined) yield { line, setup };
    else if (file !== undefined) yield { line, file, code };
    else {
      assert.ok(transcript.startsWith("$ "), `line ${line}: a console block must start with a command`);
      for (const entry of transcript.split(/^\$ /m).slice(1)) {
        const [command, ...output] = entry.split("\n");
        yield { line, command, shown: output.join("\n") };
        line += output.length;
      }
    }
  }
}

/**
 * Makes a home, and an environment that leads nowhere else.
 * @param {string} scratch
 */
function furnish(scratch) {
  const [home, bin, modules] = ["you", "bin", "node_modules"].map((name) => join(scratch, name));
  const project = join(home, "project");
  for (const folder of [project, bin, modules]) mkdirSync(folder, { recursive: true });
  symlinkSync(root, join(modules, "bookie-node"));
  symlinkSync(join(built, "bookie"), join(bin, "bookie"));
  symlinkSync(process.execPath, join(bin, "node"));
  const folders = (process.env.PATH ?? "").split(delimiter);
  for (const name of PROGRAMS) {
    const program = folders.map((folder) => resolve(folder, name)).find(existsSync);
    symlinkSync(program ?? assert.fail(`${name} is not on PATH`), join(bin, name));
  }
  const env = {
    PATH: [bin, join(home, "bin")].join(delimiter),
    HOME: home,
    BOOKIE_HOME: join(home, ".local/share/bookie"),
    BOOKIE_ADDON: process.env.BOOKIE_ADDON,
    TZ: "UTC",
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
  };
  return { project, env };
}

/**
 * Runs a script as a terminal would show it, with standard error among the output.
 * @param {string} script
 * @param {string} cwd
 * @param {NodeJS.ProcessEnv} env
 */
function shell(script, cwd, env) {
  const { error, status, output } = spawnSync("sh", ["-c", `exec 2>&1; trap 'pwd >&3' EXIT\n${script}`], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore", "pipe"],
    timeout: 60_000,
  });
  if (error) throw error;
  return { status, printed: output[1] ?? "", cwd: output[3]?.trimEnd() || cwd };
}

/**
 * Whether the page shows what was printed. Adds the ids that it meets to `ids`.
 * @param {string} shown
 * @param {string} printed
 * @param {Map<string, string>} ids The real id for each of the page's.
 */
function agrees(shown, printed, ids) {
  /** @param {string} text */
  const steady = (text) => VARYING.reduce((rest, [pattern, name]) => rest.replace(pattern, name), text);
  const pattern = steady(shown)
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(ID, (id) => `(${id.slice(0, 4)}[0-9A-Z]{26})`)
    .replace(/^…\n/gm, "(?:.*\n)+?")
    .replaceAll("…", ".+?");
  const found = steady(printed).match(new RegExp(`^${pattern}$`));
  if (!found) return false;
  return (shown.match(ID) ?? []).every((id, index) => {
    const real = found[index + 1];
    if (!ids.has(id) && ![...ids.values()].includes(real)) ids.set(id, real);
    return ids.get(id) === real;
  });
}

/**
 * Runs a page, and throws at the first command that does not print what the page shows.
 * A command that is shown with no output must also succeed.
 * @param {import("node:test").TestContext} t
 * @param {string} pagePath Absolute, or from the repository's root.
 */
export function runTranscript(t, pagePath) {
  const all = [...steps(readFileSync(resolve(root, pagePath), "utf8"))];
  const hasCommand = all.some((step) => "command" in step);
  assert.ok(hasCommand, `${pagePath} shows no command`);

  const { project, env } = furnish(temporaryFolder(t));
  /** @type {Map<string, string>} */
  const ids = new Map();
  /** @param {string} start */
  const realId = (start) => [...ids].find(([id]) => id.startsWith(start))?.[1].slice(0, start.length) ?? start;
  /** @param {string} text */
  const here = (text) => text.replaceAll("/home/you", env.HOME).replaceAll("your-laptop", hostname());

  let cwd = project;
  for (const step of all) {
    if ("file" in step) {
      appendFileSync(resolve(cwd, step.file), step.code);
      continue;
    }
    const script = "setup" in step ? `set -e\n${step.setup}` : step.command;
    const ran = shell(here(script).replace(START_OF_ID, realId), cwd, env);
    cwd = ran.cwd;
    const printed = ran.printed.replaceAll(env.HOME, "/home/you");
    const report = `${pagePath}:${step.line}\n$ ${script}\nexited with ${ran.status}, and printed:\n${printed}`;
    if ("setup" in step || !step.shown) assert.ok(ran.status === 0, report);
    if ("shown" in step)
      assert.ok(agrees(here(step.shown), ran.printed, ids), `${report}\nThe page has:\n${step.shown}`);
  }
}
