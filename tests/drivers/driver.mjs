// Answers the line protocol of support/drivers.mjs through the Node package.
import { createInterface } from "node:readline";
import { BookieError, checkpointMetadata, Memory, Vault } from "bookie-node";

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

function answerSession(held, name, options, request, to, named) {
  const { session } = held;
  if (name === "call") return session.call(named, request, to, options);
  if (name === "revoke") return session.revoke();
  if (name === "revokeOnly") return session.revokeOnly(named);
  if (name === "stagedCheckpoint") return session.stagedCheckpoint(to, options);
  if (name === "syncReferences") return syncTurn(held, request, options);
  // A method with three parameters has a destination.
  return session[name].length === 3 ? session[name](request, to, options) : session[name](request, options);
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
  if (!(name in handle)) throw new Error(`the Node package lacks ${kind}.${name}`);
  // A memory's method with one parameter takes no request.
  if (kind === "memory" && typeof handle[name] === "function" && handle[name].length === 1)
    return handle[name]({ signal });
  return typeof handle[name] === "function" ? handle[name](request, { signal }) : handle[name];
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
