const { Memory } = require("bookie-node");

const [summary, query] = process.argv.slice(2);
Memory.open({ folder: process.cwd() }).then(async (memory) => {
  await memory.remember({ summary });
  console.log((await memory.search({ query })).results[0].excerpt);
  memory.close();
});
