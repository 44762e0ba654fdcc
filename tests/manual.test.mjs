// Runs the commands and the programs of the manual's guides, and compares their output with the page's.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { runTranscript } from "./support/transcript.mjs";

for (const page of ["docs/tutorial.md", "docs/embedding.md", "docs/troubleshooting.md"]) {
  test(`${page} shows what its commands print`, (t) => runTranscript(t, page));
}

test("a page fails when it differs in more than ids, times, paths and cut lines", (t) => {
  const page = join(temporaryFolder(t), "page.md");
  const run = (...lines) => {
    writeFileSync(page, ["```console", ...lines, "```", ""].join("\n"));
    runTranscript(t, page);
  };
  const [a, b, c, d] = [..."ABCD"].map((letter) => `ACT-${letter.repeat(26)}`);

  run(`$ echo ${a} 2031-04-11 09:30 ~`, `${b} 2026-12-31 16:06 /home/you`, "$ echo ACT-BBBBBB", "ACT-AAAAAA");
  run("$ echo one; echo two >&2; echo three four", "one", "…", "three …");

  const wrong = {
    "another word": ["$ echo one", "two"],
    "a line too few": ["$ echo one; echo two", "one"],
    "a line too many": ["$ echo one", "one", "two"],
    "a wrong line after a cut": ["$ echo one; echo two", "…", "three"],
    "a cut within a line that hides the next": ["$ echo one; echo two", "o…"],
    "one id for two": [`$ echo ${a} ${b}`, `${c} ${c}`],
    "two ids for one": [`$ echo ${a} ${a}`, `${c} ${d}`],
    "a silent failure": ["$ false"],
  };
  for (const [fault, lines] of Object.entries(wrong)) assert.throws(() => run(...lines), /page\.md:2\n/, fault);
});
