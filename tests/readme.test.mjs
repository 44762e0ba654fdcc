// Runs the README's code as it is written there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { built, root } from "./support/native.mjs";

const readme = readFileSync(join(root, "README.md"), "utf8");
const blocks = (language) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\n([^\`]*)^\`\`\``, "gm"))].map((it) => it[1]);

function run(t, program, ...args) {
  const env = { ...process.env, BOOKIE_HOME: temporaryFolder(t), PATH: `${built}:${process.env.PATH}` };
  return execFileSync(program, args, { cwd: root, env, encoding: "utf8" });
}

test("the commands save a note and recall it", (t) => {
  const [commands] = blocks("sh").filter((block) => block.startsWith("bookie "));
  assert.match(run(t, "sh", "-ec", commands), /^saved .*\nThe theme for the community workshop is old maps\n/);
});

test("the JavaScript saves a note and recalls it", (t) => {
  const [program, ...others] = blocks("js");
  assert.deepEqual(others, []);
  assert.equal(
    run(t, process.execPath, "--input-type=module", "-e", program),
    "The theme for the community workshop is old maps\n",
  );
});

test("every link in the manual leads to a file, and to a heading of it", () => {
  const pages = execFileSync("find", ["README.md", "docs", "-name", "*.md"], { cwd: root, encoding: "utf8" })
    .trim()
    .split("\n");
  const anchors = (file) =>
    (readFileSync(file, "utf8").match(/(?<=^#+ ).*/gm) ?? []).map((it) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of pages.map((name) => join(root, name))) {
    const prose = readFileSync(page, "utf8").replace(/```[\s\S]*?```|`[^`\n]*`/g, "");
    for (const [link, path, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const file = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(file) && (!anchor || anchors(file).includes(anchor)), `${page}: ${link}`);
    }
  }
});
