import { Memory } from "bookie-node";

const [summary, query, model] = process.argv.slice(2);
const memory = await Memory.open({ folder: process.cwd() });
if (model) await memory.setMeaning({ model });
await memory.remember({ summary });
console.log((await memory.search({ query })).results[0].excerpt);
memory.close();
