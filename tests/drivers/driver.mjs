// Answers the line protocol of support/drivers.mjs through the Node package.
import { createInterface } from "node:readline";
import { BookieError, checkpointMetadata, Memory, Vault } from "bookie-node";

const classes = { memory: Memory, vault: Vault };
const functions = { checkpointMetadata };
const handles = new Map();
const cursors = new Map();

async function answer(kind, name, slot, signal, request) {
  if (kind === "bookie") return functions[name](request);
  if (name === "open" || name === "init") return void handles.set(slot, await classes[kind][name](request));
  if (kind === "export") return name === "next" ? (await cursors.get(slot).next()).value : cursors.get(slot)[name];
  const handle = handles.get(slot);
  if (name === "export") {
    const cursor = await handle.export(request, { signal });
    const chunks = cursor[Symbol.asyncIterator]();
    return void cursors.set(slot, { summary: cursor.summary, next: () => chunks.next() });
  }
  if (!(name in handle)) throw new Error(`the Node package lacks ${kind}.${name}`);
  return typeof handle[name] === "function" ? handle[name](request, { signal }) : handle[name];
}

for await (const line of createInterface({ input: process.stdin })) {
  const [, kind, name, slot, state, json] = line.match(/^(\w+)\.(\w+) (\d+) (\w+) (.*)$/s);
  const signal = state === "cancelled" ? AbortSignal.abort() : undefined;
  try {
    console.log(JSON.stringify({ result: (await answer(kind, name, slot, signal, JSON.parse(json))) ?? null }));
  } catch (error) {
    if (!(error instanceof BookieError)) throw error;
    console.log(JSON.stringify({ error: { ...error, message: error.message } }));
  }
}
