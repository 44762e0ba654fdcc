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

#[test]
fn removal_leaves_a_server_that_the_owner_has_added_to() {
    for (addition, stays) in [
        ("disabled_tools = [\"bookie_forget\"]\n", true),
        ("enabled = false\n", true),
        ("enabled = true # mine\n", true),
        ("enabled = true\n[mcp_servers.bookie.tools.bookie_search]\napproval_mode = \"approve\"\n", false),
    ] {
        // A run in between must not take the addition for its own.
        for runs_again in [false, true] {
            let sandbox = Sandbox::new();
            sandbox.text(&["setup", "claude", "codex"]);
            sandbox.put(CODEX, sandbox.get(CODEX) + addition);
            sandbox.change(CLAUDE_STATE, |file| file["mcpServers"]["bookie"]["env"]["KEY"] = json!("mine"));
            if runs_again {
                sandbox.install("bin/bookie");
                sandbox.text(&["setup"]);
            }
            let printed = sandbox.text(&["setup", "--remove"]);
            assert_eq!(printed.matches("you have changed it: MCP server").count(), 1 + usize::from(stays), "{printed}");
            assert_eq!(fs::read_to_string(sandbox.path(CODEX)).unwrap_or_default().contains(addition), stays);
            assert_eq!(sandbox.values(CLAUDE_STATE)["mcpServers"]["bookie"]["env"]["KEY"], "mine");
        }
    }
}

#[test]
fn a_wrapper_is_neither_replaced_nor_trusted() {
    for wrapper in ["/opt/bin/bookie-readonly.sh", "/opt/bin/bookie.sh"] {
        let sandbox = Sandbox::new();
        let entry = json!({"command": wrapper, "args": ["mcp"], "env": {"BOOKIE_HOME": sandbox.path("home")}});
        let servers = json!({"mcpServers": {"bookie": entry}});
        let state = json!({"mcpServers": {"bookie": entry}, "projects": {"/work": servers}});
        let stop = json!([{"hooks": [{"command": format!("BOOKIE_HOME=/mine {wrapper} hook claude")}]}]);
        sandbox.put(CLAUDE_STATE, &state);
        sandbox.put(CLAUDE, json!({"hooks": {"Stop": stop}}));
        let printed = sandbox.text(&["setup", "claude"]);
        assert!(printed.contains("so it stays as it is") && printed.contains("a program of yours"), "{printed}");
        assert_eq!((sandbox.values(CLAUDE_STATE), &sandbox.values(CLAUDE)["hooks"]["Stop"]), (state, &stop));
        assert!(!sandbox.get(CLAUDE).contains("permissions"));
    }
}

#[test]
fn the_recorded_program_is_no_wrapper_whatever_its_name() {
    let sandbox = Sandbox::new();
    let link = sandbox.install("bin/bookie-1");
    let mut setup = Command::new(&link);
    setup.args(["setup", "gemini"]).env_clear().env("HOME", sandbox.path("user"));
    assert!(setup.env("BOOKIE_HOME", sandbox.path("home")).output().unwrap().status.success());
    assert!(sandbox.get(GEMINI).contains("bookie-1"));
    fs::remove_file(link).unwrap();
    sandbox.text(&["setup"]);
    assert!(!sandbox.get(GEMINI).contains("bookie-1"));
}

#[test]
fn a_projects_server_for_a_subfolder_stays() {
    for (folder, stays) in [("pkg", true), (".", false)] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("sibling/pkg")).unwrap();
        let project = sandbox.path("sibling");
        for folder in [project.join(folder), folder.into()] {
            let servers = json!({"mcpServers": {"bookie": {"command": "bookie", "args": ["-C", folder, "mcp"]}}});
            sandbox.put(CLAUDE_STATE, json!({"projects": {project.to_str().unwrap(): servers}}));
            assert_eq!(sandbox.text(&["setup", "claude"]).contains("serves another folder's memory"), stays);
            assert_eq!(sandbox.get(CLAUDE_STATE).contains("\"-C\""), stays);
        }
    }
}
