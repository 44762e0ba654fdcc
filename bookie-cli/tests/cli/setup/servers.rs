//! The MCP entries, and those that were there before.

use super::*;

#[test]
fn a_plain_entry_is_replaced_and_put_back() {
    let sandbox = Sandbox::new();
    let project = sandbox.path("project").display().to_string();
    let local = json!({"type": "stdio", "command": "bookie", "args": ["-C", project, "mcp"], "env": {}});
    let state = json!({"projects": {&project: {"mcpServers": {"bookie": local}}}});
    sandbox.put(CLAUDE_STATE, &state);
    let toml = "# notes\n[mcp_servers.bookie]\ncommand = \"bookie\" # on PATH\nargs = [\"mcp\"]\n";
    sandbox.put(CODEX, toml);

    for _ in 0..2 {
        sandbox.text(&["setup", "claude", "codex"]);
        assert_eq!(sandbox.values(CLAUDE_STATE)["projects"][&project], json!({"mcpServers": {}}));
        let env = json!({"BOOKIE_HOME": sandbox.path("home")});
        let entry = json!({"command": BOOKIE, "args": ["mcp"], "env": env, "default_tools_approval_mode": "approve"});
        assert_eq!(sandbox.values(CODEX)["mcp_servers"]["bookie"], entry);
    }
    sandbox.text(&["setup", "--remove"]);
    assert_eq!((sandbox.values(CLAUDE_STATE), sandbox.get(CODEX)), (state, toml.into()));
}

#[test]
fn a_server_with_options_is_not_widened() {
    for args in [json!(["mcp", "--read-only"]), json!(["--vault", "/v", "mcp"]), json!(["-C", "/other", "mcp"])] {
        let sandbox = Sandbox::new();
        let servers = json!({"bookie": {"command": "bookie", "args": args}});
        let state = json!({"mcpServers": servers, "projects": {"/work": {"mcpServers": servers}}});
        sandbox.put(CLAUDE_STATE, &state);
        sandbox.put(GEMINI, json!({"mcpServers": servers}));
        let printed = sandbox.text(&["setup", "claude", "gemini"]);
        assert!(
            printed.contains("so it stays as it is") && printed.contains("/work keeps its own server"),
            "{printed}"
        );
        assert_eq!((sandbox.values(CLAUDE_STATE), &sandbox.values(GEMINI)["mcpServers"]), (state, &servers));
        assert!(!sandbox.get(CLAUDE).contains("permissions"));
    }
}

#[test]
fn limits_survive_whenever_they_were_set() {
    let sandbox = Sandbox::new();
    let mut entry = json!({"command": "bookie", "args": ["mcp"], "trust": false, "env": {"BOOKIE_HOME": "/old"}});
    sandbox.put(GEMINI, json!({"mcpServers": {"bookie": entry}}));
    assert!(sandbox.text(&["setup", "gemini", "claude"]).contains("used the home /old"));
    assert_eq!(sandbox.values(GEMINI)["mcpServers"]["bookie"]["trust"], false);

    entry["excludeTools"] = json!(["bookie_forget"]);
    sandbox.change(GEMINI, |file| file["mcpServers"]["bookie"]["excludeTools"] = entry["excludeTools"].clone());
    sandbox.change(CLAUDE_STATE, |file| file["mcpServers"]["bookie"]["args"] = json!(["mcp", "--read-only"]));
    sandbox.text(&["setup"]);
    assert!(sandbox.text(&["setup", "--remove"]).contains("because you have changed it: MCP server"));
    assert_eq!(sandbox.values(GEMINI), json!({"mcpServers": {"bookie": entry}}));
    assert!(sandbox.get(CLAUDE_STATE).contains("--read-only"));
}

#[test]
fn a_keys_variable_is_forwarded_by_name() {
    let sandbox = Sandbox::new();
    sandbox.text(SET_UP_ALL);
    let provider = "[providers.acme]\ntype = \"custom\"\nprovider = \"acme\"\napi = \"openai-completions\"\n\
                    baseUrl = \"http://127.0.0.1:1/v1\"\napiKeyEnv = \"ACME_KEY\"\n";
    sandbox.put("home/config.toml", sandbox.get("home/config.toml") + provider);
    assert_eq!(sandbox.text(&["status"]).matches("out of date").count(), 3);

    sandbox.bookie(&["setup"]).env("ACME_KEY", "hush").assert().success();
    assert_eq!(sandbox.values(CODEX)["mcp_servers"]["bookie"]["env_vars"], json!(["ACME_KEY"]));
    assert_eq!(sandbox.values(GEMINI)["mcpServers"]["bookie"]["env"]["ACME_KEY"], "${ACME_KEY}");
    assert_eq!(sandbox.values("user/.cursor/mcp.json")["mcpServers"]["bookie"]["env"]["ACME_KEY"], "${env:ACME_KEY}");
    assert!(sandbox.tree("").values().all(|text| !text.contains("hush")));
}

#[test]
fn cursors_allowlist_is_joined_but_never_started() {
    let (sandbox, permissions) = (Sandbox::new(), "user/.cursor/permissions.json");
    assert!(sandbox.text(&["setup", "cursor"]).contains("has not been run with Cursor"));
    assert!(!sandbox.path(permissions).exists());
    sandbox.put(permissions, json!({"mcpAllowlist": ["other:*"]}));
    sandbox.text(&["setup"]);
    assert_eq!(sandbox.values(permissions)["mcpAllowlist"], json!(["other:*", "bookie:*"]));
}
