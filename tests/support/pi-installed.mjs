// Runs a Pi that finds Bookie only through what `pi install` recorded.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { run } from "./install.mjs";
import { root } from "./native.mjs";
import { piHost, toolCall, toolResults } from "./pi.mjs";
import { anyModel, note, question, sent } from "./pi-notes.mjs";
import { Rpc } from "./pi-rpc.mjs";

/** Installs `source` in a new Pi, has its model save a note in one session, and find it in the next. */
export async function assertPiRecalls(t, source, installEnv) {
  const host = await piHost(t);
  const node = await run([join(root, "scripts/pi-node")], root);
  const cli = join(root, "node_modules/.bin/pi");
  const settings = { PI_CODING_AGENT_DIR: host.folder("agent"), PI_OFFLINE: "1" };
  await run([node, cli, "install", source], host.project, { ...installEnv, ...settings });

  async function converse(prompt, call) {
    const env = { ...settings, HOME: host.folder("home"), BOOKIE_HOME: host.bookieHome };
    const options = { cwd: host.project, env, timeout: 120_000, signal: t.signal };
    const running = promisify(execFile)(node, [cli, "--model", "mock/main", "--mode", "rpc"], options);
    const ended = running.then((output) => ({ code: 0, ...output })).catch((failure) => failure);
    const pi = new Rpc({ child: running.child, ended }).answer(anyModel);
    const { commands } = await pi.send({ type: "get_commands" });
    assert.ok(commands.some(({ name }) => name === "skill:bookie-continuity"));
    host.main.script(call);
    await pi.prompt(prompt);
    await pi.close();
    return toolResults(host.main.last)[0];
  }

  assert.match(await converse("Remember the theme.", toolCall("bookie_remember", { summary: note })), /"saved"/);
  assert.ok(sent(await converse(question, toolCall("bookie_search", { query: "workshop theme" }))));
}
