// A vault, and a Pi whose model has been granted it.
import assert from "node:assert/strict";
import { piHost, toolCall, toolResults } from "./pi.mjs";
import { draft, newVault } from "./vault.mjs";

export async function vaultHost(t) {
  const [host, vault] = [await piHost(t), await newVault(t)];
  await vault.create(await draft(vault, "tides.md", { bodyText: "High water is at noon.\n" }));
  return { host, vault };
}

export async function grant(pi, vault, classes = "") {
  assert.match(await pi.answer(vault.root, /Pier/, classes, true).prompt("/bookie-context"), /can now read/);
}

/** Has the model call one tool, and gives the result as the model's next request has it. */
export async function callTool(host, pi, name, args) {
  host.main.script(toolCall(name, args));
  await pi.prompt("go on");
  return toolResults(host.main.last).at(-1);
}
