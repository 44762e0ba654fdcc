// Two workers load the addon, save and end. Only then does the main thread load it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { Memory } from "bookie-node";

const open = () => Memory.open({ folder: process.cwd() });

if (isMainThread) {
  const [summary, query] = process.argv.slice(2);
  const save = (workerData) => once(new Worker(new URL(import.meta.url), { workerData }), "exit");
  assert.deepEqual(await Promise.all([save(summary), save("Lunch is at twelve")]), [[0], [0]]);
  const memory = await open();
  assert.equal((await memory.search({ mode: "recent" })).results.length, 2);
  console.log((await memory.search({ query })).results[0].excerpt);
  memory.close();
} else {
  // Left open: a worker that ends must release its handles by itself.
  await (await open()).remember({ summary: workerData });
}
