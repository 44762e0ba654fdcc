import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { commitAll } from "./support/git.mjs";
import { draft, newVault } from "./support/vault.mjs";

const hash = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

/** Written out by hand, because an object would put integer-like keys first. */
function sortedJson(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(sortedJson)}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)}}`;
}

const KEYS = ["\u{1f30a}", "\u{10000}", "\uff5e", "\ue000", "10", "9", "0", "-1", "01", "", "a", "B", "é", "__proto__"];
const LETTERS = [...'\0\x01\b\t\n\f\r\x1f\x7f\x85 "\\/aZé\u2028\u2029\uff5e\ufeff\u{1f30a}'];
const NUMBERS = "1e-7 0.000001 -0 -0.0 1.0 0.1 1.5e3 5e-324 -1.25e-10 9007199254740991".split(" ");

/** Makes YAML text, from which `JSON.parse` gives the expected value. Numbers keep their spelling. */
function generator(seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const several = (make) => Array.from({ length: Math.floor(random() * 7) }, make);
  const word = () => several(() => pick(LETTERS)).join("");
  // YAML takes these only as escapes.
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quote = (string) => JSON.stringify(string).replace(/[\x7f\x85\u2028\u2029\ufeff]/g, escaped);
  const float = () => String((random() - 0.5) * 10 ** Math.floor(random() * 30 - 15));
  const scalars = [() => quote(word()), () => pick(NUMBERS), float, () => pick(["true", "false", "null"])];
  const value = (depth) => pick(depth > 0 ? [...scalars, mapping, list] : scalars)(depth - 1);
  const list = (depth) => `[${several(() => value(depth)).join(", ")}]`;
  const mapping = (depth) => {
    const keys = new Set(several(() => (random() < 0.8 ? pick(KEYS) : word())));
    return `{${[...keys].map((key) => `${quote(key)}: ${value(depth)}`).join(", ")}}`;
  };
  return { word, mapping };
}

test("exported lines equal JSON.stringify of the record with sorted keys", async (t) => {
  const vault = await newVault(t);
  const { word, mapping } = generator(20300305);
  const project = await vault.read({ id: "/projects/pier/project.md" });
  const files = [{ ...project, path: project.source.path }];
  const { frontmatter } = await draft(vault, "");
  for (let index = 0; index < 300; index++) {
    // Falling UIDs, so that the order of the paths is the wrong one.
    const bookie = { ...frontmatter.bookie, uid: `DOC-${String(999 - index).padStart(26, "0")}` };
    const fixed = `"fixed": [${NUMBERS.join(", ")}], "random": ${mapping(3)}`;
    const yaml = `${JSON.stringify({ ...frontmatter, bookie }).slice(0, -1)}, ${fixed}}`;
    const [path, bodyText] = [`/${index}.md`, word()];
    const sourceText = `---\n${yaml}\n---\n${bodyText}`;
    writeFileSync(join(vault.root, path), sourceText);
    files.push({ path, bodyText, sourceText, frontmatter: JSON.parse(yaml) });
  }
  files.sort((a, b) => (a.frontmatter.bookie.uid < b.frontmatter.bookie.uid ? -1 : 1));

  for (const commit of [null, commitAll(vault.root)]) {
    const expected = files.map(({ path, bodyText, sourceText, frontmatter }) => {
      const record = {
        uid: frontmatter.bookie.uid,
        type: frontmatter.type,
        title: frontmatter.title,
        path,
        frontmatter,
        body_markdown: bodyText,
        profile: "1.0",
        schema_version: commit ? "1.0" : "working-tree/1.0",
        source_commit: commit,
        source_hash: hash(sourceText),
      };
      return `${sortedJson(record)}\n`;
    });
    const cursor = await vault.export({ sourceRef: commit });
    const chunks = [];
    for await (const chunk of cursor) chunks.push(chunk);
    assert.ok(chunks.length > 1);
    const lines = chunks.flatMap((chunk) => chunk.split(/(?<=\n)/));
    for (const [index, line] of lines.entries()) assert.equal(line, expected[index]);
    const { recordCount, byteLength, outputHash } = cursor.summary;
    const all = expected.join("");
    assert.deepEqual(
      [lines.length, recordCount, byteLength, outputHash],
      [301, 301, Buffer.byteLength(all), hash(all)],
    );
  }
});

test("a cursor outlives edits, is read once, and stops on close or abort", async (t) => {
  const vault = await newVault(t);
  const controller = new AbortController();
  const [read, closed] = [await vault.export(), await vault.export()];
  const aborted = await vault.export({}, { signal: controller.signal });
  rmSync(join(vault.root, "projects"), { recursive: true });
  closed.close();
  controller.abort();
  assert.equal(JSON.parse(await text(read)).title, "Pier");
  await assert.rejects(text(read), { code: "closed" });
  await assert.rejects(text(closed), { code: "closed" });
  await assert.rejects(text(aborted), { name: "AbortError" });
});
