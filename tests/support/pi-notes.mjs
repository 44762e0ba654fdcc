// The one note that the Pi tests follow from request to request.
import assert from "node:assert/strict";
import { piHost, systemPrompt, toolNames } from "./pi.mjs";

export const secret = "Moonlit orchards";
export const note = `The workshop theme is ${secret}.`;
export const question = "What workshop theme did I choose?";

export const anyModel = "Yes, with any model I select";
export const thisModel = "Yes, with this model only";

/** Whether the note's text is anywhere in `value`. A file name would have it in lower case. */
export const sent = (value) => /moonlit|orchards/i.test(JSON.stringify(value));

export function assertNoMemory(request) {
  assert.ok(!sent(request), "the note was sent");
  assert.doesNotMatch(toolNames(request).join(), /bookie/);
  assert.doesNotMatch(systemPrompt(request), /Bookie is this project's memory/);
}

/** A host whose folder has the note, and whose owner has not been asked. */
export async function hostWithNote(t, fields = {}) {
  const host = await piHost(t);
  const memory = await host.memory();
  const { uid } = await memory.remember({ summary: note, ...fields });
  return { host, memory, uid };
}

/** The same, with consent for any model, with or without a UI. */
export async function allowedHost(t, fields) {
  const made = await hostWithNote(t, fields);
  await made.memory.allow({ anyModel: true, headless: true });
  return made;
}

/** Makes a model the auxiliary one, as an edit of config.toml does, and allows it. */
export async function configureAuxiliary(memory, provider, id) {
  const set = (path, value) => ({ op: "set", path, value });
  await memory.editConfig({
    edits: [
      set(["providers", "own"], provider),
      set(["provider_models", "own"], { provider: "own", id }),
      set(["available_models", "own"], { model: "own" }),
    ],
  });
  await memory.allow({ role: "auxiliary" });
}
