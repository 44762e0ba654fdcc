// Oversized and deeply nested input, given to processes that die if they take much memory.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { built } from "./support/native.mjs";

const capKiB = 192 << 10;
/** As a sparse file, this takes no room on the disk. */
const huge = 8 * 2 ** 30;
const nested = (open, close, depth) => open.repeat(depth) + close.repeat(depth);

/** Caps the heap and not the address space, which grows with the number of cores. */
function capped(program, args, options) {
  const script = `ulimit -d ${capKiB} && exec "$@"`;
  const run = spawnSync("sh", ["-c", script, "sh", program, ...args], { encoding: "utf8", ...options });
  return { ...run, said: run.stdout + run.stderr };
}

/** A vault with one Task about a crane, and a memory with one note. */
function sandbox(t) {
  const cwd = temporaryFolder(t);
  const [home, root] = [join(cwd, "home"), join(cwd, "vault")];
  const run = (status, args, input) => {
    const ended = capped(join(built, "bookie"), args, { cwd, env: { BOOKIE_HOME: home }, input });
    assert.equal(ended.status, status, `${args[0]}: ${ended.signal} ${ended.said.slice(0, 500)}`);
    return ended.said;
  };
  const inVault = (status, args, input) => run(status, ["--vault", root, ...args], input);
  run(0, ["init", root]);
  inVault(0, ["new", "Task", "Count the cranes"]);
  run(0, ["remember", "A crane nests here"]);
  return { cwd, home, root, run, inVault };
}

/** Writes the text, or makes the file huge. */
function spoil(file, text) {
  writeFileSync(file, text ?? "");
  if (text === null) truncateSync(file, huge);
}

test("the cap stops a process that takes more", () => {
  const allocate = (mebibytes) => capped(process.execPath, ["-e", `Buffer.alloc(${mebibytes} << 20)`]).status;
  assert.deepEqual([allocate(1), allocate(400)], [0, 1]);
});

const record = (yaml) => `---\ntype: Task\nbookie: {}\n${yaml}\n---\n`;
const doubling = Array.from({ length: 60 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
const notes = {
  "8 GiB": [null, /CONCEPT-SIZE/],
  "nested lists": [record(`a: ${nested("[", "]", 400_000)}`), /nested too deeply/],
  "nested mappings": [record(`a: ${nested("{a: ", "}", 200_000)}`), /nested too deeply/],
  "nested blocks": [record(`a:\n${"- ".repeat(400_000)}x`), /nested too deeply/],
  "aliases that double": [record(`a0: &a0 x\n${doubling}`), /Aliases/],
  "a long key above a long list": [record(`? ${"k".repeat(400_000)}\n: [${"1,".repeat(100_000)}]`), /CONCEPT-SCHEMA/],
  "many empty mappings": [record(`a: [${"{},".repeat(300_000)}]`), /CONCEPT-SCHEMA/],
};
for (const [name, [text, cause]] of Object.entries(notes)) {
  test(`a note of ${name} is named, and hides no other`, (t) => {
    const { root, inVault } = sandbox(t);
    spoil(join(root, "bad.md"), text);
    const found = inVault(0, ["search", "crane"]);
    assert.match(found, /Count the cranes/);
    for (const said of [found, inVault(1, ["validate"])]) assert.match(said, cause);
  });
}

for (const mark of ["> ", "- "]) {
  test(`Markdown nested with "${mark}" fails validation`, (t) => {
    const { root, inVault } = sandbox(t);
    appendFileSync(join(root, "projects/vault/project.md"), `${mark.repeat(400_000)}x`);
    assert.match(inVault(1, ["validate"]), /nested too deeply/);
  });
}

const deepJson = nested("[", "]", 500_000);
const vaultFiles = [
  ["bookie.yaml", "8 GiB", null, /MANIFEST-SIZE/],
  ["bookie.yaml", "nested lists", `a: ${nested("[", "]", 30_000)}`, /nested too deeply/],
  ["bookie-recall.json", "8 GiB", null, /over the limit/],
  ["bookie-recall.json", "nested lists", `{"controls":${deepJson}}`, /is damaged/],
  [".bookie-recall-initialized", "8 GiB", null, /over the limit/],
];
for (const [file, name, text, cause] of vaultFiles) {
  test(`a ${file} of ${name} is refused`, (t) => {
    const { root, inVault } = sandbox(t);
    spoil(join(root, file), text);
    assert.match(inVault(1, ["search", "crane"]), cause);
  });
}

const configurations = {
  "8 GiB": [null, /at most 1 MiB/],
  "nested lists": [`a = ${nested("[", "]", 400_000)}`, /config.toml: line 1/],
  "nested tables": [`a = ${nested("{a=", "}", 200_000)}`, /config.toml: line 1/],
  "a dotted key": [`${"a.".repeat(400_000)}a = 1`, /config.toml: line 1/],
  "a dotted header": [`[${"a.".repeat(400_000)}a]`, /config.toml: line 1/],
};
for (const [name, [text, cause]] of Object.entries(configurations)) {
  test(`a config.toml of ${name} is refused, and stops no search`, (t) => {
    const { home, run } = sandbox(t);
    spoil(join(home, "config.toml"), text);
    assert.match(run(1, ["brief"]), cause);
    assert.match(run(0, ["search", "crane"]), /nests here/);
  });
}

test("a huge or deeply nested request is refused", (t) => {
  const { cwd, inVault } = sandbox(t);
  spoil(join(cwd, "huge.json"), null);
  assert.match(inVault(1, ["create", "huge.json"]), /over the limit/);
  assert.match(inVault(1, ["create"], `{"frontmatter":{"a":${deepJson}}}`), /request is not valid/);
});

test("huge or deeply nested tool arguments are refused", (t) => {
  const { cwd, home, root } = sandbox(t);
  spoil(join(cwd, "huge.json"), null);
  spoil(join(cwd, "deep.json"), `{"a":${deepJson}}`);
  const destination = { opaque: "test model" };
  const line = (operation, request, tool = "-") =>
    `${operation} 0 live ${JSON.stringify(request)}\t${JSON.stringify(destination)}\t${tool}\n`;
  const calls = [
    ["bookie_search", `{"query":${deepJson}}`],
    ["bookie_search", JSON.stringify({ query: "crane ".repeat(1 << 20) })],
    ["bookie_search", { query: "crane ".repeat(1 << 20) }],
    ["bookie_write", { action: "create", request: `{"frontmatter":${deepJson}}` }],
    ["bookie_write", { action: "create", requestPath: "huge.json" }],
    ["bookie_write", { action: "create", requestPath: "deep.json" }],
  ];
  const input = [
    line("vault.open", { root, home }),
    line("vault.session", { destination, cwd, project: "/projects/vault/project.md" }),
    ...calls.map(([tool, request]) => line("session.call", request, tool)),
  ];
  const { status, stdout, said } = capped(join(built, "scenario-driver"), [], { input: input.join("") });
  assert.equal(status, 0, said);
  const replies = stdout.trim().split("\n").slice(2);
  assert.deepEqual(
    replies.map((reply) => JSON.parse(reply).result.text.split(":")[0]),
    calls.map(() => "invalid"),
  );
});

const caches = {
  "claims a head of 2^64 bytes": (bytes) => [bytes.fill(0xff, 0, 8), bytes.length],
  "has grown to 8 GiB": (bytes) => [bytes, huge],
  "has a head of 4 GiB": (bytes) => [bytes.fill(0xff, 0, 4), huge],
};
for (const [name, damage] of Object.entries(caches)) {
  test(`a cache file that ${name} is rebuilt`, (t) => {
    const { home, inVault } = sandbox(t);
    const before = inVault(0, ["search", "crane"]);
    const files = readdirSync(home, { recursive: true }).filter((file) => file.endsWith(".segment"));
    assert.notEqual(files.length, 0);
    for (const file of files.map((file) => join(home, file))) {
      const [bytes, size] = damage(readFileSync(file));
      writeFileSync(file, bytes);
      truncateSync(file, size);
    }
    assert.equal(inVault(0, ["search", "crane"]), before);
  });
}
