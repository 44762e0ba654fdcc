// Starts `bookie ui` on a new home, and opens it in the Chromium on PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";
import { Memory } from "bookie-node";
import { chromium } from "playwright-core";
import { temporaryFolder } from "./files.mjs";
import { built } from "./native.mjs";

let launched;
after(async () => (await launched)?.close());

/** A page keeps its server at work, so both end before the test's folders are removed. */
const stops = [];
afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

export function browser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  launched ??= chromium.launch({ executablePath });
  return launched;
}

/** `given` is for a folder and a home that another program uses too. */
export async function workspace(t, name = "harbour", given = {}) {
  const scratch = given.scratch ?? temporaryFolder(t);
  const home = given.home ?? join(scratch, "home");
  const options = {
    cwd: join(scratch, name),
    env: { BOOKIE_HOME: home, HOME: join(scratch, "user"), VIEWER_KEY: "from-the-environment" },
  };
  const memoryOf = async (folderName, options) => {
    mkdirSync(join(scratch, folderName), { recursive: true });
    const memory = await Memory.open({ folder: join(scratch, folderName), home, ...options });
    t.after(() => memory.close());
    return memory;
  };
  const configFile = join(home, "config.toml");
  const place = {
    scratch,
    home,
    memoryOf,
    memory: await memoryOf(name),
    config: () => readFileSync(configFile, "utf8"),
    configure(toml) {
      mkdirSync(home, { recursive: true });
      writeFileSync(configFile, toml);
    },
    bookie: (args, input) =>
      execFileSync(join(built, "bookie"), args, { ...options, input, encoding: "utf8", stdio: "pipe" }),
    async serve(...args) {
      const server = spawn(join(built, "bookie"), [...args, "ui", "--no-open"], options);
      const ended = once(server, "exit");
      stops.push(() => server.kill() && ended);
      const [url] = await once(createInterface(server.stdout), "line");
      return { url, pid: server.pid };
    },
    /** The test fails if the page throws, breaks its policy, or asks another origin for anything. */
    async open({ args = [], ...options } = {}) {
      const { url, pid } = await place.serve(...args);
      const context = await (await browser()).newContext({ locale: "en-GB", timezoneId: "UTC", ...options });
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
      page.on(
        "request",
        (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()),
      );
      stops.push(() => context.close());
      t.after(() => assert.deepEqual(faults, []));
      await page.goto(url);
      await page.locator("main:not([aria-busy]) .screen").waitFor();
      return Object.assign(page, { serverPid: pid });
    },
  };
  return place;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name });
export const sees = (scope, text) => scope.getByText(text).first().waitFor();

export const agree = (page, name) => button(page.getByRole("dialog").last(), name).click();
export const undo = (page) => button(page.locator(".outcome"), "Undo").click();

/** Opens a tab, and waits for its screen. */
export async function tab(page, name) {
  await link(page.locator(".tabs"), name).click();
  await page.locator(".tabs [aria-current]", { hasText: name }).waitFor();
  await page.locator("main:not([aria-busy])").waitFor();
}

export async function openSettings(place, name) {
  const page = await place.open();
  const replies = [];
  page.on("response", (response) => replies.push(response.text().catch(() => "")));
  await page.keyboard.press("Control+,");
  const dialog = page.getByRole("dialog", { name: "Settings" });
  if (name) await button(dialog, name).click();
  const card = (name) => dialog.getByRole("listitem", { name });
  const enter = async (label, value) => {
    await dialog.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press("Tab");
  };
  return { page, dialog, card, enter, replies: async () => (await Promise.all(replies)).join() };
}

/** Waits until `look` gives `expected`. */
export async function eventually(look, expected) {
  for (let tries = 0; tries < 300; tries++) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  assert.deepEqual(await look(), expected);
}

export const showsTitles = (page, titles) => eventually(() => page.locator(".row strong").allTextContents(), titles);

/** A dream in which a scripted model answers `projectMemory`. */
export async function dream(memory, projectMemory) {
  const model = { opaque: "scripted" };
  const session = await memory.session({ destination: model, capture: { summaries: true } });
  const { request } = await session.requestDream({}, model);
  const dreamed = await session.applyDream({ id: request.id, text: JSON.stringify({ projectMemory }) }, model);
  assert.equal(dreamed.status, "applied", dreamed.reason);
}

/** Saves a note as the model of a titled session would. */
export async function saveInSession(memory, sessionId, title, note) {
  const model = { opaque: "scripted" };
  const session = await memory.session({ destination: model, sessionId, capture: { summaries: true } });
  const { isError, text } = await session.call("bookie_remember", note, model);
  assert.equal(isError, false, text);
  await memory.renameSession({ sessionId, title });
}

/** Gives the vault a work map with one finished task. */
export async function addHandoff(vault, title) {
  const task = (await vault.add({ type: "Task", title })).path;
  const graph = {
    schemaVersion: 1,
    plans: [{ document: "plan", taskIds: [task] }],
    tasks: [{ concept: task, requiredOutputs: [{ id: "report" }] }],
  };
  const bodyText = `\`\`\`bookie-work-map-v1\n${JSON.stringify(graph)}\n\`\`\`\n`;
  const map = (await vault.add({ type: "Document", title: "Spring release", bodyText })).path;
  const [manifestSha256, finalSha256] = ["5e", "c4a7"].map((digits) => digits.padEnd(64, "19bd0"));
  const result = { operationId: "op", executionId: "run", manifestSha256, finalSha256 };
  await vault.linkHandoff({ map, plan: "plan", task, result });
}
