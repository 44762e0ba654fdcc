// Prints the median seconds of `bookie_search` through a Session.
import { Vault } from "../../bookie-node/dist/index.js";
import { perQuery } from "./timing.mjs";

const { root, home, project, queries } = JSON.parse(process.argv[2]);
const destination = { opaque: "benchmark" };
const vault = await Vault.open({ root, home });
const session = await vault.session({ project, destination });

console.log(
  await perQuery(queries, async (query) => {
    const { text, isError } = await session.call("bookie_search", { query }, destination);
    if (isError) throw new Error(text);
  }),
);
vault.close();
