// Reads each public surface as lines that make sense alone.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Memory, Vault } from "bookie-node";
import { schemaLines } from "./compare.mjs";

const target = process.env.CARGO_TARGET_DIR ?? "target";

/** The methods of traits that have lines of their own, and the compiler's private markers. */
const IMPLIED =
  /::(clone|cmp|default|deserialize|eq|fmt|hash|inline_schema|json_schema|partial_cmp|schema_id|schema_name|serialize)[(<]|marker::(Freeze|StructuralPartialEq|UnsafeUnpin) /;

/** @type {(program: string, args: string[], env?: object) => string} */
const run = (program, args, env) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity, env: { ...process.env, ...env } });

/** @type {(file: string) => string} */
const withoutComments = (file) => readFileSync(file, "utf8").replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, "");

/** @returns {string[]} */
export function rust() {
  const json = ["-Zunstable-options", "--output-format=json", "-Dwarnings"];
  run("cargo", ["rustdoc", "--locked", "--quiet", "-p", "bookie-core", "--", ...json], {
    RUSTDOC: resolve("scripts/surface/rustdoc"),
  });
  const lines = run(join(target, "debug/xtask"), ["surface", join(target, "doc/bookie_core.json")])
    .trim()
    .split("\n");
  return lines.filter((line) => !IMPLIED.test(line));
}

/** @returns {string[]} */
export function header() {
  const text = withoutComments("include/bookie.h");
  const found = text.match(
    /^#define BOOKIE_ABI.*|BOOKIE_\w+ = \d+|^typedef struct .*;|^\w[\w *]*\bbookie_\w+\([^;]*;/gm,
  );
  return (found ?? []).map((line) => line.replace(/\s+/g, " "));
}

/**
 * The declarations of one compiled file, each line under the name that it belongs to.
 * @param {string} file
 * @returns {Map<string, string[]>}
 */
function declarations(file) {
  const found = new Map();
  for (const block of withoutComments(file).split(/^(?=\w)/m)) {
    const name = /^(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const) (\w+)/.exec(
      block,
    )?.[1];
    if (!name) continue;
    // A union of names may grow, so each is a line.
    const parts = block.split(/^export type \w+ = "/.test(block) ? /(?<==)| \| |;/ : "\n").map((part) => part.trim());
    const lines = parts.filter((part) => /\w/.test(part) && !/^#?private\b|^constructor\((native|raw)/.test(part));
    found.set(name, [
      ...(found.get(name) ?? []),
      ...lines.map((line) => `${name}: ${line.replace(/^export (declare )?/, "")}`),
    ]);
  }
  return found;
}

/**
 * A caller cannot name a generated base class, so its methods count as those of the class that extends it.
 * @param {string} line
 * @returns {string[]}
 */
function withInherited(line) {
  const [, name, base] = /^(\w+): class \w+ extends (\w+Operations) \{$/.exec(line) ?? [];
  if (!base) return [line];
  const [, ...methods] = declarations("bookie-node/dist/operations.d.ts").get(base) ?? [];
  return [`${name}: class ${name} {`, ...methods.map((method) => method.replace(base, name))];
}

/** @returns {string[]} */
export function node() {
  const { name, exports } = JSON.parse(readFileSync("package.json", "utf8"));
  return Object.entries(exports).flatMap(([entry, { types }]) => {
    if (!types) return [];
    const lines = [...withoutComments(types).matchAll(/^export (?:type )?(\*|\{[^}]*\}) from "(.*)\.js"/gm)].flatMap(
      ([, names, from]) => {
        const file = join(dirname(types), `${from}.d.ts`);
        const all = declarations(file);
        const isExported = (/** @type {string} */ it) =>
          new RegExp(`^export .*\\b${it}\\b`, "m").test(withoutComments(file));
        const wanted = names === "*" ? [...all.keys()].filter(isExported) : (names.match(/\w+/g) ?? []);
        return wanted.filter((it) => it !== "type").flatMap((it) => all.get(it) ?? [it]);
      },
    );
    return lines.flatMap(withInherited).map((line) => `${name}${entry.slice(1)} ${line}`);
  });
}

/**
 * A command and all those below it.
 * @param {string[]} args
 * @returns {string[]}
 */
export function command(args = []) {
  const help = run(join(target, "debug/bookie"), [...args, "-h"]);
  const text = args.length > 0 ? help.split("Global options:")[0] : help;
  const usage = /^Usage: (.*)/m.exec(text)?.[1].replace(" [OPTIONS]", "") ?? "";
  const options = text.match(/(?<=^ {2,6})(?:-\w, )?-\S+(?: <\S+)?/gm) ?? [];
  // An argument that may be left out may also be given, so one that becomes optional breaks nothing.
  const given = usage.replace(/\[(\w+)\]/g, "<$1>");
  const names = text.split(/^(?:Arguments|Options):/m)[0].match(/(?<=^ {2})\w\S*/gm) ?? [];
  const below = names.filter((name) => name !== "help").flatMap((name) => command([...args, name]));
  return [usage, given, ...options.map((option) => ["bookie", ...args, option].join(" ")), ...below];
}

/** @returns {string[]} */
export function schemas() {
  const { $defs } = JSON.parse(readFileSync("include/bookie.schema.json", "utf8"));
  // Requests refuse unknown fields, or are named for what they are.
  const isInput = (/** @type {string} */ name) =>
    $defs[name].additionalProperties === false || /Request$|^Destination$/.test(name);
  return Object.keys($defs).flatMap((name) => schemaLines(name, $defs[name], isInput(name)));
}

/** @returns {Promise<string[]>} */
export async function tools() {
  const home = mkdtempSync(join(tmpdir(), "bookie-surface-"));
  const options = { destination: { opaque: "any" }, capture: { summaries: true, references: "internal" } };
  const vault = await Vault.init({ root: join(home, "vault"), title: "Any", home });
  const sessions = {
    memory: await (await Memory.open({ key: "any", home })).session(options),
    vault: await vault.session({ ...options, project: "/projects/any/project.md" }),
  };
  const lines = Object.entries(sessions).flatMap(([kind, session]) =>
    session.tools().flatMap(({ name, inputSchema }) => schemaLines(`${kind} ${name}`, inputSchema, true)),
  );
  rmSync(home, { recursive: true });
  return lines;
}
