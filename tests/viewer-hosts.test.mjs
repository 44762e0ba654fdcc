// The viewer beside the real Pi, the real hook and the MCP server, in Chromium.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { snapshot } from "./support/files.mjs";
import { sandbox } from "./support/mcp.mjs";
import { toolCall } from "./support/pi.mjs";
import { allowedHost, hostWithNote, note, question, sent, thisModel } from "./support/pi-notes.mjs";
import { vaultHost } from "./support/pi-vault.mjs";
import { provider } from "./support/provider.mjs";
import { agree, button, dream, eventually, link, openSettings, sees, tab, workspace } from "./support/viewer.mjs";

const beside = (t, host) => workspace(t, "project", { scratch: dirname(host.project), home: host.bookieHome });
const events = (page) => () =>
  page
    .locator("main ol > li")
    .evaluateAll((all) => all.map((it) => [...it.querySelectorAll("h2, a")].map((part) => part.textContent)));

test("Activity has what Pi was shown and what it saved", async (t) => {
  const { host } = await allowedHost(t);
  const page = await (await beside(t, host)).open();
  await tab(page, "Activity");
  await sees(page, "No conversation has used this memory");
  host.main.script(toolCall("bookie_remember", { summary: "Lunch is at noon" }));
  await host.print(question);
  await link(page, /A conversation in pi.*1 shown, 1 saved/).click();
  await eventually(events(page), [
    ["Listed by title", note],
    ["Saved", "Lunch is at noon"],
  ]);
});

test("Activity has why a hook showed each note, and the save that went through the MCP server", async (t) => {
  const { scratch, home, memory, bookie, open } = await workspace(t);
  const cwd = join(scratch, "harbour");
  const hook = (name, fields) =>
    bookie(["hook", "claude"], JSON.stringify({ hook_event_name: name, session_id: "s1", cwd, ...fields }));
  await memory.remember({ summary: "Answer briefly", pinned: true });
  mkdirSync(join(scratch, "user/.claude"), { recursive: true });
  bookie(["setup", "claude"]);
  hook("SessionStart");
  writeFileSync(join(cwd, "tides.ts"), "export {};\n");
  await memory.remember({ summary: "Readings are cached", files: ["tides.ts"] });
  const ferry = await memory.remember({ summary: "The ferry leaves at dawn" });
  hook("UserPromptSubmit", { prompt: "When does the ferry leave?" });
  hook("PostToolUse", { tool_name: "Read", tool_input: { file_path: join(cwd, "tides.ts") } });
  const client = await sandbox(t, { cwd, home, client: "claude-code" }).connect();
  const { content } = await client.callTool({ name: "bookie_remember", arguments: { summary: "Lunch is at noon" } });
  await client.close();
  hook("PostToolUse", { tool_name: "mcp__bookie__bookie_remember", tool_response: content });
  await memory.forget({ id: ferry.uid });

  const page = await open();
  await tab(page, "Activity");
  await link(page, /in claude-code.*1 saved.*MCP/).waitFor();
  await link(page, "A conversation in Claude Code").click();
  await eventually(events(page), [
    ["Shown in the standing brief", "Answer briefly"],
    ["Shown because they match a prompt", "The ferry leaves at dawn"],
    ["Shown because it opened a file that they are about", "Readings are cached"],
    ["Saved", "Lunch is at noon"],
  ]);
  assert.equal(await page.getByText("No longer recalled").count(), 1);
  assert.doesNotMatch([...snapshot(join(home, "activity"))].join(), /ferry|Lunch/);
});

test("Pi still asks its first question after a model was set up and allowed in the page", async (t) => {
  const [{ host }, { baseUrl }] = [await hostWithNote(t), await provider(t)];
  const { dialog, card, enter } = await openSettings(await beside(t, host));
  await button(dialog, "Add a provider").click();
  await enter("Name", "Shed");
  await enter("Base URL", baseUrl);
  for (const id of ["small", "large"]) {
    await dialog.getByLabel("Model ID").fill(id);
    await button(dialog, "Add model").click();
    await card(id).waitFor();
  }
  await button(dialog, "Consent").click();
  for (const id of ["small", "large"]) await dialog.getByLabel(`${id} · Shed`).selectOption("internal");
  await sees(dialog, "2 models are allowed");
  const pi = await host.rpc();
  await pi.answer(thisModel).prompt(question);
  await pi.close();
  assert.deepEqual([pi.dialogs.length, sent(host.main.requests[0])], [1, true]);
});

test("after a dream has copied a note, erasing it names the page, and the line is withheld until it is erased too", async (t) => {
  const { home, memory, open } = await workspace(t);
  const text = "The harbour master keeps the spare key under the red buoy";
  await memory.remember({ summary: text });
  await memory.journal({ summary: "Painted the north railing" });
  await dream(memory, `- ${text}\n- The railing is painted`);
  const page = await open();
  await link(page, text).click();
  await button(page, "Erase").click();
  await agree(page, "Erase");
  await sees(page.locator(".outcome"), "MEMORY.md");
  await tab(page, "Dream");
  assert.equal(await page.locator("main :is(.diff, button)").count(), 0);
  await tab(page, "Memory");
  await button(page.getByRole("listitem").filter({ hasText: "Withheld" }), "Erase").click();
  await agree(page, "Erase");
  await eventually(() => page.locator(".lines > li").count(), 1);
  assert.doesNotMatch([...snapshot(home)].join(), /red buoy/);
});

test("a task that the producer settles in Pi appears under Handoffs", async (t) => {
  const { host, vault } = await vaultHost(t);
  const task = (await vault.add({ type: "Task", title: "Survey the seabed" })).path;
  const graph = {
    schemaVersion: 1,
    plans: [{ document: "/plan.md", taskIds: [task] }],
    tasks: [{ concept: task, requiredOutputs: [{ id: "handoff" }] }],
  };
  await vault.add({
    type: "Document",
    title: "Work map",
    bodyText: `\`\`\`bookie-work-map-v1\n${JSON.stringify(graph)}\n\`\`\`\n`,
  });
  const page = await (await beside(t, host)).open({ args: ["--vault", vault.root] });
  await tab(page, "Handoffs");
  await sees(page, "Nothing is ready for review");
  const pi = await host.rpc({ extensions: [fileURLToPath(new URL("support/pi-daddy.mjs", import.meta.url))] });
  await pi.answer(vault.root, /Work map/, /plan\.md/, true).prompt("/bookie-work");
  for (const action of [
    ["finish", "a", "The piles are sound."],
    ["settle", "a", task],
  ])
    await pi.prompt(`/daddy ${JSON.stringify(action)}`);
  await link(page, "Survey the seabed").waitFor();
  await sees(page, "pi-daddy");
  await pi.close();
});
