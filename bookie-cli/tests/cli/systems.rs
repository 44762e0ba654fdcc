//! `setup` and `hook` with the paths and the shells of the system that the tests run on.

use std::fs;

use serde_json::{Value, json};

use crate::{Sandbox, THEME};

const FILES: [&str; 4] = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"];

fn set_up() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.text(&["setup", "claude", "codex", "gemini", "cursor"]);
    sandbox
}

fn settings(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path("user").join(file)).unwrap()).unwrap()
}

#[test]
fn setup_writes_for_the_systems_shell_knows_its_hooks_again_and_takes_them_back() {
    let sandbox = set_up();
    let written = FILES.map(|file| settings(&sandbox, file));
    let handler = &written[0]["hooks"]["Stop"][0]["hooks"][0];
    let (start, shell) =
        if cfg!(windows) { ("& $($env:BOOKIE_HOME=", json!("powershell")) } else { ("BOOKIE_HOME=", json!(null)) };
    assert!(handler["command"].as_str().unwrap().starts_with(start) && handler["shell"] == shell, "{handler}");
    assert!(!json!(written).to_string().contains(r"\\?\\"));

    sandbox.text(&["setup", "claude", "codex", "gemini", "cursor"]);
    assert_eq!(FILES.map(|file| settings(&sandbox, file)), written);
    sandbox.text(&["setup", "--remove"]);
    assert!(FILES.iter().all(|file| !sandbox.path("user").join(file).exists()));
}

#[test]
fn a_hook_finds_the_folder_and_the_file_as_each_host_spells_them() {
    let sandbox = set_up();
    fs::create_dir(sandbox.file("/src")).unwrap();
    fs::write(sandbox.file("/src/kiln.rs"), "").unwrap();
    sandbox.remember(&[THEME]);
    sandbox.remember(&["Let it cool overnight", "--file", "src/kiln.rs"]);
    let project = dunce::canonicalize(sandbox.path("project")).unwrap();
    let file = project.join("src").join("kiln.rs");
    let told = |host, event: Value| {
        let mut hook = sandbox.bookie(&["hook", host]);
        hook.current_dir(sandbox.path("sibling")).env_remove("CLAUDE_PROJECT_DIR").env_remove("CURSOR_VERSION");
        String::from_utf8(hook.write_stdin(format!("\u{feff}{event}\r\n")).output().unwrap().stdout).unwrap()
    };

    let tool = |name: &str, input: Value| json!({"hook_event_name": "PostToolUse", "session_id": name, "cwd": project, "tool_name": name, "tool_input": input});
    assert!(told("claude", tool("Read", json!({"file_path": file}))).contains("cool overnight"));
    let command = format!("Get-Content src{}kiln.rs", std::path::MAIN_SEPARATOR);
    assert!(told("claude", tool("PowerShell", json!({"command": command}))).contains("cool overnight"));

    let root = format!("/{}", project.to_str().unwrap().replace('\\', "/").trim_start_matches('/'));
    let start = json!({"hook_event_name": "sessionStart", "conversation_id": "one", "workspace_roots": [root]});
    assert!(told("cursor", start).contains(THEME));
}
