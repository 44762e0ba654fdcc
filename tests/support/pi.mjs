// Runs the real Pi in scratch folders, against scripted models.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Memory } from "bookie-node";
import { root } from "./native.mjs";
import { modelIds, serveModels } from "./pi-model.mjs";
import { Rpc } from "./pi-rpc.mjs";

export { conversation, failure, systemPrompt, textOf, toolCall, toolNames, toolResults } from "./pi-model.mjs";
export { until } from "./pi-rpc.mjs";

const node = process.env.PI_NODE ?? execFileSync(join(root, "scripts/pi-node"), { encoding: "utf8" }).trim();
const cli = join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
// Pi shows its screen only to a terminal.
const asTerminal = "data:text/javascript,process.stdin.isTTY=process.stdout.isTTY=true;process.stdout.columns=200";
const settings = { cacheWarming: "off", retry: { enabled: false }, compaction: { keepRecentTokens: 1 } };

/**
 * Makes the folders and the models `main`, `other` and `aux`. All of it, and any Pi still running, ends with `t`.
 *
 * `print`, `rpc` and `screen` take these options: `model`, `cwd`, `extensions` (more paths), `args` (more arguments), `addon`,
 * `provider`, `env` (more variables), and `bookie: false` for a Pi without the package.
 */
export async function piHost(t) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bookie-pi-")));
  const folder = (name) => {
    mkdirSync(join(scratch, name), { recursive: true });
    return join(scratch, name);
  };
  const [home, agent, project] = ["home", "agent", "project"].map(folder);
  const bookieHome = join(scratch, "bookie");
  const { models, baseUrl, close } = await serveModels();
  const processes = [];
  const memories = [];
  t.after(async () => {
    for (const { child } of processes) child.kill("SIGKILL");
    await Promise.allSettled(processes.map(({ ended }) => ended));
    for (const memory of memories) memory.close();
    close();
    rmSync(scratch, { recursive: true });
  });

  const api = "openai-completions";
  /** Lays changes over the provider `mock`, over each of its models and over Pi's settings, for each later Pi. */
  function configure({ name = "mock", provider, model, settings: more } = {}) {
    const mock = { baseUrl, api, apiKey: "x", models: modelIds.map((id) => ({ id, ...model })), ...provider };
    writeFileSync(join(agent, "models.json"), JSON.stringify({ providers: { [name]: mock } }));
    writeFileSync(join(agent, "settings.json"), JSON.stringify({ ...settings, ...more }));
  }
  configure();

  function start(mode, stdin, options, nodeArgs = []) {
    const { model = "main", cwd = project, extensions = [], args = [], bookie = true } = options;
    const { provider = "mock", addon = process.env.BOOKIE_ADDON } = options;
    // The package's folder, so that Pi finds the extension and the skill through the manifest.
    const loads = [...(bookie ? [root] : []), ...extensions].flatMap((path) => ["-e", path]);
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      PI_CODING_AGENT_DIR: agent,
      PI_OFFLINE: "1",
      BOOKIE_HOME: bookieHome,
      BOOKIE_ADDON: addon,
      ...options.env,
    };
    const piArgs = ["--model", `${provider}/${model}`, "-ne", "-ns", "-nc", ...loads, ...args, ...mode];
    const child = spawn(node, [...nodeArgs, cli, ...piArgs], {
      cwd,
      env,
      stdio: [stdin, "pipe", "pipe"],
      // A Pi that hangs must fail its test, not hold up the others.
      timeout: 120_000,
      killSignal: "SIGKILL",
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of Object.keys(output)) {
      child[stream].setEncoding("utf8").on("data", (chunk) => {
        output[stream] += chunk;
      });
    }
    const started = {
      child,
      output,
      ended: once(child, "close").then(([code, signal]) => ({ code: code ?? signal, ...output })),
    };
    processes.push(started);
    return started;
  }

  return {
    ...models,
    project,
    bookieHome,
    configure,
    /** Makes another scratch folder. */
    folder,
    /** How Bookie names one of the models. */
    destination: (model) => ({ provider: "mock", model, api, baseUrl }),

    /** The owner's handle on a folder's memory, in the home that Pi uses. */
    async memory(of = project) {
      const memory = await Memory.open({ folder: of, home: bookieHome });
      memories.push(memory);
      return memory;
    },

    /** Runs `pi -p`, expects success, and gives `{ stdout, stderr }`. */
    async print(prompt, options = {}) {
      const { code, ...output } = await start(["-p", prompt], "ignore", options).ended;
      assert.equal(code, 0, output.stderr);
      return output;
    },

    /** Starts Pi's own screen. `output.stdout` has all that it has drawn so far. */
    screen: (options = {}) => start([], "pipe", options, ["--import", asTerminal]),

    /** Starts `pi --mode rpc`, and gives its client once Pi answers. */
    async rpc(options = {}) {
      const client = new Rpc(start(["--mode", "rpc"], "pipe", options));
      await client.send({ type: "get_state" });
      return client;
    },
  };
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may collect an orphan that has died.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
