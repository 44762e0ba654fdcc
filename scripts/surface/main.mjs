// Compares every public surface with its snapshot in api/. Run `scripts/generate` and build the addon first.
// A snapshot is a set of lines that each promise one thing. `--update` adds new ones, and nothing here removes one.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compare } from "./compare.mjs";
import { command, header, node, rust, schemas, tools } from "./read.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const isUpdate = process.argv.includes("--update");

for (const [name, read] of Object.entries({ rust, c: header, node, command, schemas, tools })) {
  const file = `api/${name}.txt`;
  const { text, gone, added } = compare(existsSync(file) ? readFileSync(file, "utf8") : "", await read());
  for (const line of gone) console.error(`${file}: removed or changed, which breaks released programs: ${line}`);
  if (isUpdate) writeFileSync(file, text);
  else for (const line of added) console.error(`${file}: new; if it is to stay for good, run with --update: ${line}`);
  if (gone.length > 0 || (added.length > 0 && !isUpdate)) process.exitCode = 1;
}
