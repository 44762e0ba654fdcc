// Answers the line protocol of support/drivers.mjs through the Node package.
import { createInterface } from "node:readline";
import { BookieError, checkpointMetadata, Memory, Vault } from "bookie-node";
import { operations } from "./operations.mjs";

const classes = { memory: Memory, vault: Vault };
const functions = { checkpointMetadata, listMemories: Memory.list };
const handles = new Map();
const cursors = new Map();
const sessions = new Map();

/** Turns the loop of `syncReferences` back into the core's turns. Midway, only `next` is known. */
function syncTurn(held, { page }, options) {
  return new Promise((resolve, reject) => {
    Object.assign(held, { resolve, reject });
    if (page) return held.givePage(page);
    const listPage = (next) =>
      new Promise((givePage) => {
        held.givePage = givePage;
        held.resolve({ next });
      });
    held.session.syncReferences(listPage, options).then(
      (progress) => held.resolve(progress),
      (error) => held.reject(error),
    );
  });
}

/** Calls a method with what its line of the table says it takes. Any other member takes nothing. */
function use(handle, kind, name, options, request, to) {
  if (!(name in handle)) throw new Error(`the Node package lacks ${kind}.${name}`);
  if (typeof handle[name] !== "function") return handle[name];
  const { hasRequest, hasDestination } = operations[`${kind}.${name}`] ?? {};
  return handle[name](...(hasRequest ? [request] : []), ...(hasDestination ? [to] : []), options);
}

function answerSession(held, name, options, request, to, named) {
  const { session } = held;
  if (name === "call") return session.call(named, request, to, options);
  if (name === "revokeOnly") return session.revokeOnly(named);
  if (name === "syncReferences") return syncTurn(held, request, options);
  return use(session, "session", name, options, request, to);
}

async function answer(kind, name, slot, signal, fields) {
  const [json, destination, named] = fields.split("\t");
  const request = JSON.parse(json);
  if (kind === "session")
    return answerSession(sessions.get(slot), name, { signal }, request, JSON.parse(destination), named);
  if (kind === "bookie") return functions[name](request);
  if (name === "open" || name === "init") return void handles.set(slot, await classes[kind][name](request));
  if (kind === "export") return name === "next" ? (await cursors.get(slot).next()).value : cursors.get(slot)[name];
  const handle = handles.get(slot);
  if (name === "session") return void sessions.set(slot, { session: await handle.session(request, { signal }) });
  if (name === "export") {
    const cursor = await handle.export(request, { signal });
    const chunks = cursor[Symbol.asyncIterator]();
    return void cursors.set(slot, { summary: cursor.summary, next: () => chunks.next() });
  }
  return use(handle, kind, name, { signal }, request);
}

for await (const line of createInterface({ input: process.stdin })) {
  const [, kind, name, slot, state, fields] = line.match(/^(\w+)\.(\w+) (\d+) (\w+) (.*)$/s);
  const signal = state === "cancelled" ? AbortSignal.abort() : undefined;
  try {
    console.log(JSON.stringify({ result: (await answer(kind, name, slot, signal, fields)) ?? null }));
  } catch (error) {
    if (!(error instanceof BookieError)) throw error;
    console.log(JSON.stringify({ error: { ...error, message: error.message } }));
  }
}
