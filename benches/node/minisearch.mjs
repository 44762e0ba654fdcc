// Prints the median seconds of a MiniSearch top 10. It has no excerpts, so it does less than the others.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import MiniSearch from "minisearch";
import { perQuery } from "./timing.mjs";

const { notes, saved, queries } = JSON.parse(process.argv[2]);
const options = { fields: ["title", "tags", "body"] };

/** @returns {MiniSearch} */
function build() {
  const index = new MiniSearch(options);
  index.addAll(JSON.parse(readFileSync(notes, "utf8")));
  writeFileSync(`${saved}.tmp`, JSON.stringify(index));
  renameSync(`${saved}.tmp`, saved);
  return index;
}

const index = existsSync(saved) ? MiniSearch.loadJSON(readFileSync(saved, "utf8"), options) : build();
console.log(
  await perQuery(queries, (query) => {
    const hits = index.search(query).slice(0, 10);
    if (hits.length === 0) throw new Error(`nothing found for "${query}"`);
  }),
);
