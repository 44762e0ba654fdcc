// Runs the README's code as it is written there. The install tests build its Rust.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { c99, root, sharedLibrary } from "./support/native.mjs";
import { runTranscript } from "./support/transcript.mjs";

const NOTE = "The workshop theme is old maps";
const readme = readFileSync(join(root, "README.md"), "utf8");
const blocks = (language) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\n([^\`]*)^\`\`\``, "gm"))].map((it) => it[1]);

function run(t, cwd, command, ...args) {
  return execFileSync(command, args, {
    cwd,
    env: { ...process.env, BOOKIE_HOME: temporaryFolder(t) },
    encoding: "utf8",
  });
}

/** The README has one program in each language, so that none goes untested. */
function program(language) {
  const [only, ...others] = blocks(language);
  assert.deepEqual(others, []);
  return only;
}

test("the commands print what the README shows", (t) => runTranscript(t, "README.md"));

test("the JavaScript saves a note and recalls it", (t) => {
  assert.equal(run(t, root, process.execPath, "--input-type=module", "-e", program("js")), `${NOTE}\n`);
});

test("the C does", (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, "app.c"), program("c"));
  run(t, folder, ...c99, "-Wall", "-Werror", `-I${join(root, "include")}`, "app.c", "-o", "app", ...sharedLibrary);
  assert.equal(JSON.parse(run(t, folder, "./app")).results[0].excerpt, NOTE);
});

test("every link in the manual leads to a file, and to a heading of it", () => {
  const pages = execFileSync("find", ["README.md", "CHANGELOG.md", "docs", "-name", "*.md"], {
    cwd: root,
    encoding: "utf8",
  })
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
