// Runs one scenario. tests/README.md describes the steps.
import assert from "node:assert/strict";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { operations } from "../drivers/operations.mjs";
import { snapshot } from "./files.mjs";
import { commitAll, git } from "./git.mjs";
import { match } from "./match.mjs";
import { root } from "./native.mjs";

/** Fills in `{{name.field}}` from saved results, and expands `{"$repeat": [text, count]}`. */
function expand(value, saved) {
  if (typeof value === "string") {
    const lookUp = (name) => name.split(".").reduce((from, key) => from?.[key], saved);
    const whole = lookUp(value.match(/^\{\{([^{}]+)\}\}$/)?.[1] ?? "");
    if (whole && typeof whole === "object") return whole;
    return value.replace(/\{\{(.+?)\}\}/g, (_, name) => lookUp(name) ?? assert.fail(`nothing is saved as ${name}`));
  }
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => expand(item, saved));
  if (value.$repeat) return value.$repeat[0].repeat(value.$repeat[1]);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, saved)]));
}

/** Everything in the scenario's folder but each home's cache, which any call may fill, and the home made for it. */
function stored(dir) {
  return new Map([...snapshot(dir)].filter(([path]) => !/^home$|^[^/]+\/cache(\/|$)/.test(path)));
}

class Run {
  handles = new Map();

  constructor(dir, drivers, binding) {
    Object.assign(this, { dir, drivers, binding });
    this.saved = { dir, token: ["ghp", "a1B2c3".repeat(6)].join("_") };
  }

  path(name) {
    return resolve(this.dir, name);
  }

  async call({ call, on, via, name: named, to, with: request = {}, cancelled = false, ...checks }) {
    const { unchanged, expect, error, save, ...unknown } = checks;
    assert.deepEqual(unknown, {}, "unknown keys in the step");
    const [kind, operation] = call.split(".");
    const name = on ?? (kind === "export" ? "vault" : kind);
    if (operation === "open" || operation === "init") {
      const slot = this.handles.get(name)?.slot ?? this.handles.size;
      this.handles.set(name, { slot, driver: this.drivers[via ?? this.binding] });
      request = { home: this.path("home"), ...request };
    }
    const { slot, driver, destination } =
      kind === "bookie" ? { slot: 0, driver: this.drivers[this.binding] } : this.handles.get(name);
    const before = unchanged && snapshot(this.path(unchanged));
    const storedBefore = operations[call]?.writes === false && stored(this.dir);
    const reply = await driver.call(call, slot, cancelled, request, to === undefined ? destination : to, named);
    if (operation === "session") this.handles.set("session", { slot, driver, destination: request.destination });

    assert.deepEqual(Object.keys(reply), [error ? "error" : "result"], JSON.stringify(reply));
    if (error) match(reply.error, error, "error");
    if (expect !== undefined) match(reply.result, expect, "result");
    if (unchanged) assert.deepEqual(snapshot(this.path(unchanged)), before);
    if (storedBefore) assert.deepEqual(stored(this.dir), storedBefore);
    if (save) this.saved[save] = reply.result;
  }

  mkdir({ mkdir }) {
    mkdirSync(this.path(mkdir), { recursive: true });
  }

  copy({ copy, to }) {
    cpSync(join(root, "tests/fixtures", copy), this.path(to), { recursive: true });
  }

  write({ write, text, size }) {
    mkdirSync(dirname(this.path(write)), { recursive: true });
    writeFileSync(this.path(write), text);
    if (size) truncateSync(this.path(write), size);
  }

  edit({ edit, from, to }) {
    const text = readFileSync(this.path(edit), "utf8");
    assert.ok(text.includes(from), `the file lacks ${from}`);
    writeFileSync(this.path(edit), text.replaceAll(from, to));
  }

  commit({ commit, save }) {
    const id = commitAll(this.path(commit));
    if (save) this.saved[save] = id;
  }

  git(step) {
    git(this.path(step.in), ...step.git.split(" "));
  }

  move({ move, to }) {
    renameSync(this.path(move), this.path(to));
  }

  link({ link, to }) {
    symlinkSync(this.path(to), this.path(link));
  }

  delete(step) {
    rmSync(this.path(step.delete), { recursive: true });
  }

  list({ list, expect }) {
    match(readdirSync(this.path(list)).sort(), expect, list);
  }
}

/** A step's first key names its kind. */
export async function runScenario(steps, dir, drivers, binding) {
  const run = new Run(dir, drivers, binding);
  for (const [index, step] of steps.entries()) {
    try {
      await run[Object.keys(step)[0]](expand(step, run.saved));
    } catch (cause) {
      throw new Error(`step ${index + 1}, ${JSON.stringify(step)}: ${cause.message}`, { cause });
    }
  }
}
