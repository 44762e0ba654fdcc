// Driver processes that share one memory and can be killed, and what their writes left on disk.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { temporaryFolder } from "./files.mjs";
import { built, compile, root, sharedLibrary } from "./native.mjs";

export const LOCK = ".bookie-write.lock";
export const rust = [join(built, "scenario-driver")];
export const node = [process.execPath, join(root, "tests/drivers/driver.mjs")];
// As cc, so that it is not the file that the scenarios are building with gcc meanwhile.
export const buildC = () => [compile("drivers/driver.c", ["cc", "-std=c99"], sharedLibrary)];

export const seed = process.env.SOAK_SEED ?? "1";

/** A whole number below `limit` that depends on the seed and `label` alone. */
export const draw = (label, limit) => createHash("sha256").update(`${seed} ${label}`).digest().readUInt32BE() % limit;

export class Killed extends Error {}

/** A home, and a way to open writers that end before it is removed. */
export function sharedHome(t) {
  const writers = [];
  t.after(() => Promise.all(writers.map((writer) => writer.kill())));
  const open = async (command, options) => {
    const writer = await openWriter(command, options);
    writers.push(writer);
    return writer;
  };
  return { home: temporaryFolder(t), open };
}

/** Starts a driver, and opens a memory in it. A call that is refused fails the test. */
async function openWriter([program, ...args], options) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on("error", (error) => assert.ok(child.killed, error));
  const writer = {
    pid: child.pid,
    async call(operation, request = null) {
      child.stdin.write(`${operation} 0 live ${JSON.stringify(request)}\tnull\t-\n`);
      const { done, value } = await replies.next();
      if (done) throw child.killed ? new Killed() : new Error(`${program} stopped during ${operation}`);
      const { result, error } = JSON.parse(value);
      assert.equal(error, undefined, `${operation}: ${error?.message}`);
      return result;
    },
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
  await writer.call("memory.open", options);
  return writer;
}

const textsBelow = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(join(folder, name), "utf8"));

/** Notes are `Note ID.` and journal entries `Entry ID.`. Returns them sorted, as the files have them. */
export function written(vault) {
  const bodies = textsBelow(join(vault, "projects")).map((text) => text.slice(text.indexOf("\n---\n")));
  return bodies.flatMap((body) => body.match(/(Note|Entry) \w+\./g) ?? []).sort();
}

export async function assertValid(writer, { home }, vault) {
  await writer.call("vault.open", { root: vault, home });
  const { valid, diagnostics } = await writer.call("vault.validate", {});
  assert.deepEqual({ valid, diagnostics }, { valid: true, diagnostics: [] });
}
