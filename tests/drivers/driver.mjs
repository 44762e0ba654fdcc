// Answers the line protocol of support/drivers.mjs through the Node package.
import { createInterface } from "node:readline";
import { BookieError, Memory, Vault } from "bookie-node";

const classes = { memory: Memory, vault: Vault };
const handles = new Map();

async function answer(kind, name, slot, signal, request) {
  if (name === "open") return void handles.set(slot, await classes[kind].open(request));
  const handle = handles.get(slot);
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
