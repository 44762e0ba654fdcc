// Project memory for OpenCode. `bookie setup` wrote this file, and `bookie setup --remove` deletes it.
// It reports OpenCode's events to `bookie hook`, in the shape that Claude Code gives them, and adds the answers.

import { spawn } from "node:child_process";

const BOOKIE = "__BOOKIE__";
const HOME = "__HOME__";
/** The hook gives up sooner by itself. */
const TIMEOUT_MS = 10_000;
/** No other tool is worth a process. */
const TOOLS = /^(read|edit|multiedit|write|apply_patch|bash|.*bookie_(remember|journal))$/;
/** `opencode run` exits when the turn ends, so a request to save would stay unanswered. */
const exitsWhenIdle = process.argv.slice(2).includes("run");

/**
 * @typedef {{ hookSpecificOutput?: { additionalContext: string }, systemMessage?: string }} Reply
 * @typedef {{ id?: string, sessionID?: string, messageID?: string, type: string, text?: string, synthetic?: boolean }} Part
 * @typedef {{ id: string, agent: string, model: object, variant?: string, system?: string, tools?: object }} Message
 * @typedef {object} Client
 * @property {Record<"prompt" | "promptAsync" | "get", (request: object) => Promise<{ data?: { parentID?: string } }>>} session
 * @property {{ showToast(request: object): Promise<unknown> }} tui
 */

/**
 * Never rejects: a failure is an empty reply.
 * @param {object} event
 * @returns {Promise<Reply>}
 */
async function runHook(event) {
  try {
    const env = { ...process.env, BOOKIE_HOME: HOME };
    const child = spawn(BOOKIE, ["hook", "opencode"], { env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
    let output = "";
    await new Promise((resolve, reject) => {
      child.on("error", reject).on("close", resolve);
      child.stdout.setEncoding("utf8").on("data", (chunk) => {
        output += chunk;
      });
      child.stdin.on("error", reject).end(JSON.stringify(event));
    });
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}

/** @param {{ client: Client, directory: string }} context */
export const Bookie = async ({ client, directory }) => {
  /** @type {Map<string, string>} The session that each one works for: itself, unless it is a subagent's. */
  const roots = new Map();
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Map<string, Message>} The user's message, in each session whose turn may end with a request to save. */
  const turns = new Map();
  const ignore = () => undefined;

  /** @type {(id: string) => Promise<string>} */
  async function rootOf(id) {
    const known = roots.get(id);
    if (known) return known;
    const parent = (await client.session.get({ path: { id } }).catch(ignore))?.data?.parentID;
    const root = parent ? await rootOf(parent) : id;
    roots.set(id, root);
    return root;
  }

  /** @type {(id: string, name: string, fields?: object) => Promise<string | undefined>} Gives the text for the model. */
  async function report(id, name, fields) {
    const root = await rootOf(id);
    const who = root === id ? { session_id: id } : { session_id: root, agent_id: id };
    const reply = await runHook({ hook_event_name: name, cwd: directory, ...who, ...fields });
    if (reply.systemMessage) {
      client.tui.showToast({ body: { message: reply.systemMessage, variant: "info" } }).catch(ignore);
    }
    return reply.hookSpecificOutput?.additionalContext;
  }

  /** @type {(id: string, like: Message, text: string, noReply: boolean) => object} Keeps the user's agent and model. */
  const messageOf = (id, { agent, model, variant, system, tools }, text, noReply) => ({
    path: { id },
    body: { agent, model, variant, system, tools, noReply, parts: [{ type: "text", text, synthetic: true }] },
  });

  return {
    /** @type {(input: { sessionID: string }, output: { message: Message, parts: Part[] }) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      // Such a message is this plugin's own, or another's.
      if (parts.every((part) => part.synthetic)) return;
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
      const opening = started.has(sessionID) ? undefined : await report(sessionID, "SessionStart");
      started.add(sessionID);
      turns.set(sessionID, message);
      const text = [opening, await report(sessionID, "UserPromptSubmit", { prompt })].filter(Boolean).join("\n");
      // Parts are sorted by id.
      const id = `${parts.at(-1)?.id}b`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text: `\n${text}` });
    },

    /** @type {(input: { tool: string, sessionID: string, args: object }, output?: { output?: string, content?: unknown, isError?: boolean }) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (!output || !TOOLS.test(tool)) return;
      // Only a save's result is needed, and a file's may be large.
      const content = tool.includes("bookie_") ? (output.content ?? output.output) : undefined;
      const call = { tool_name: tool, tool_input: args, tool_response: { isError: output.isError, content } };
      const text = await report(sessionID, "PostToolUse", call);
      if (text) output.output += `\n\n${text}`;
    },

    /** @type {(input: { sessionID: string }) => Promise<void>} */
    "experimental.session.compacting": async ({ sessionID }) => {
      await report(sessionID, "PreCompact");
    },

    /** @type {(input: { sessionID: string, message: Message }) => Promise<void>} The turn goes on with no new prompt. */
    "experimental.compaction.autocontinue": async ({ sessionID, message }) => {
      const text = await report(sessionID, "SessionStart");
      if (text) await client.session.prompt(messageOf(sessionID, message, text, true)).catch(ignore);
    },

    /** @type {(input: { event: { type: string, properties?: { sessionID?: string } } }) => Promise<void>} */
    event: async ({ event }) => {
      const id = event.properties?.sessionID ?? "";
      const message = turns.get(id);
      if (!message || !["session.idle", "session.error"].includes(event.type)) return;
      // A turn that failed, or that the user stopped, is left at that.
      turns.delete(id);
      if (event.type === "session.error" || exitsWhenIdle || roots.get(id) !== id) return;
      const text = await report(id, "Stop");
      if (text) await client.session.promptAsync(messageOf(id, message, text, false)).catch(ignore);
    },
  };
};
