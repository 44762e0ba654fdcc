// How each host is pointed at the scripted model and run, and what its model says to use a tool.

const KEY = "made-up";
const remember = (summary) => ({ tool: "bookie_remember", input: { summary } });

export const claude = {
  id: "claude",
  prepare({ env, model }) {
    Object.assign(env, {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    });
  },
  command: (prompt, resumes) => ["claude", "-p", prompt, "--permission-mode=acceptEdits", ...(resumes ? ["-c"] : [])],
  read: (file) => ({ tool: "Read", input: { file_path: file } }),
  write: (file) => ({ tool: "Write", input: { file_path: file, content: "new\n" } }),
  delegate: (prompt) => [{ tool: "Agent", input: { description: "Help", prompt, subagent_type: "general-purpose" } }],
  remember,
};

/** Codex's model calls tools from a script. */
const script = (tool, input) => ({ tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` });

export const codex = {
  id: "codex",
  prepare(world) {
    world.env.MODEL_KEY = KEY;
    world.write(
      "home/.codex/config.toml",
      `# The user's own.
model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${world.model.url}/v1"
env_key = "MODEL_KEY"
wire_api = "responses"
`,
    );
  },
  // The flag stands for the user's yes on Codex's trust screen.
  command: (prompt, resumes) => [
    ...["codex", "exec", "--dangerously-bypass-hook-trust"],
    ...(resumes ? ["resume", "--last"] : []),
    prompt,
  ],
  read: (file) => script("exec_command", { cmd: `cat '${file}'`, login: false }),
  write: (file) => script("apply_patch", `*** Begin Patch\n*** Add File: ${file}\n+new\n*** End Patch`),
  delegate: (message) => [
    { tool: "spawn_agent", input: { task_name: "help", message, fork_turns: "none" } },
    { tool: "wait_agent", input: { timeout_ms: 100_000 } },
  ],
  remember: (summary) => script("mcp__bookie__bookie_remember", { summary }),
};

export const gemini = {
  id: "gemini",
  prepare(world) {
    Object.assign(world.env, {
      GOOGLE_GEMINI_BASE_URL: world.model.url,
      GEMINI_API_KEY: KEY,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      // It would start a second time, only to have a larger heap.
      GEMINI_CLI_NO_RELAUNCH: "true",
    });
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    world.write("home/.gemini/settings.json", JSON.stringify(settings, null, 2));
  },
  command: (prompt, resumes) => [
    ...["gemini", "--model=gemini-2.5-pro", "--approval-mode=auto_edit", "-p", prompt],
    ...(resumes ? ["--resume=latest"] : []),
  ],
  read: (file) => ({ tool: "read_file", input: { file_path: file } }),
  write: (file) => ({ tool: "write_file", input: { file_path: file, content: "new\n" } }),
  remember,
};

export const opencode = {
  id: "opencode",
  prepare(world) {
    Object.assign(world.env, {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      // With any plugin, it first tries to install its own plugin package, and would retry for a minute.
      npm_config_offline: "true",
    });
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${world.model.url}/v1`, apiKey: KEY },
      models: { m: { limit: { context: 100_000, output: 4_000 } } },
    };
    const config = { $schema: "https://opencode.ai/config.json", model: "scripted/m", provider: { scripted } };
    world.write("home/.config/opencode/opencode.json", JSON.stringify(config, null, 2));
  },
  command: (prompt, resumes) => ["opencode", "run", ...(resumes ? ["--continue"] : []), ...prompt.split(" ")],
  read: (file) => ({ tool: "read", input: { filePath: file } }),
  write: (file) => ({ tool: "write", input: { filePath: file, content: "new\n" } }),
  delegate: (prompt) => [{ tool: "task", input: { description: "Help", prompt, subagent_type: "general" } }],
  remember,
};

export const hosts = [claude, codex, gemini, opencode];
