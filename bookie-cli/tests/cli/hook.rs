//! Each host's events, as it writes them. The real hosts run in tests/hosts.

mod bad_input;

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::{Sandbox, THEME};

const PINNED: &str = "Answer in British English";
const OF_FILE: &str = "Rows in the file ledger.py are never deleted";
const QUESTION: &str = "What is the workshop theme?";
const SAVE_REQUEST: &str = "nothing was saved to project memory";

/// A host that is set up, in a project with three notes.
struct Agent {
    sandbox: Sandbox,
    host: &'static str,
}

impl Agent {
    fn new(host: &'static str) -> Self {
        let agent = Self { sandbox: Sandbox::new(), host };
        agent.sandbox.remember(&[PINNED, "--pin"]);
        agent.sandbox.remember(&[THEME, "--title", "Theme"]);
        agent.sandbox.remember(&[OF_FILE, "--title", "Ledger"]);
        fs::create_dir(agent.sandbox.file("/old books")).unwrap();
        fs::write(agent.sandbox.file("/old books/ledger.py"), "").unwrap();
        agent.set_up(host, "{}");
        agent
    }

    fn set_up(&self, host: &str, record: &str) {
        fs::create_dir_all(self.sandbox.path("home/hosts")).unwrap();
        fs::write(self.sandbox.path(&format!("home/hosts/{host}.json")), record).unwrap();
    }

    /// It runs outside the project, and inherits nothing from an agent that runs the tests.
    fn process(&self, args: &[&str]) -> std::process::Command {
        let mut process = self.sandbox.process(args);
        for name in ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "CURSOR_VERSION"] {
            process.env_remove(name);
        }
        process.current_dir(self.sandbox.path("sibling"));
        process
    }

    fn hook(&self, caller: &str) -> Command {
        self.process(&["hook", caller]).into()
    }

    fn event(&self, name: &str, fields: Value) -> String {
        let project = self.sandbox.path("project");
        let mut event = match self.host {
            "cursor" => json!({ "conversation_id": "one", "workspace_roots": [project], "transcript_path": null }),
            _ => json!({ "session_id": "one", "cwd": project }),
        };
        event["hook_event_name"] = name.into();
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        event.to_string()
    }

    fn send(&self, name: &str, fields: Value) -> Value {
        let reply = reply(&mut self.hook(self.host), self.event(name, fields));
        assert_eq!(self.last_run()["failure"], Value::Null);
        reply
    }

    fn context(&self, name: &str, fields: Value) -> String {
        let reply = self.send(name, fields);
        assert!(reply.is_null() || reply["hookSpecificOutput"]["hookEventName"] == name, "{reply}");
        reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
    }

    fn last_run(&self) -> Value {
        let file = self.sandbox.path(&format!("home/hosts/{}.last-hook.json", self.host));
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
    }
}

/// Null for silence.
fn reply(hook: &mut Command, input: impl Into<Vec<u8>>) -> Value {
    let output = hook.write_stdin(input).assert().success().get_output().stdout.clone();
    if output.is_empty() { Value::Null } else { serde_json::from_slice(&output).unwrap() }
}

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool_name": name, "tool_input": input })
}

#[test]
fn gives_the_brief_and_each_note_once_until_compaction() {
    for host in ["claude", "codex", "opencode"] {
        let agent = Agent::new(host);
        let brief = agent.context("SessionStart", json!({ "source": "startup" }));
        assert!(brief.contains(PINNED) && !brief.contains(THEME) && !brief.contains("system-reminder"), "{brief}");
        for source in ["compact", "clear"] {
            let recalled = agent.send("UserPromptSubmit", json!({ "prompt": QUESTION }));
            assert!(recalled.to_string().contains(THEME));
            assert_eq!(recalled["systemMessage"], "Bookie recalled 1 note");
            assert_eq!(agent.send("SessionStart", json!({ "source": "resume" })), Value::Null);
            assert_eq!(agent.send("UserPromptSubmit", json!({ "prompt": QUESTION })), Value::Null);
            assert_eq!(agent.context("SessionStart", json!({ "source": source })), brief);
        }
    }
}

#[test]
fn finds_the_files_of_each_tool() {
    let patch = "*** Begin Patch\n*** Update File: old books/ledger.py\n@@\n+x\n*** End Patch";
    let agent = Agent::new("codex");
    let context = |session: usize, mut call: Value| {
        call["session_id"] = session.to_string().into();
        agent.context("PostToolUse", call)
    };
    let calls = [
        tool("Read", json!({ "file_path": agent.sandbox.file("/old books/ledger.py") })),
        tool("replace", json!({ "file_path": "old books/ledger.py" })),
        tool("edit", json!({ "filePath": "old books/ledger.py" })),
        tool("apply_patch", json!({ "command": patch })),
        tool("apply_patch", json!({ "patchText": patch })),
        tool("Bash", json!({ "command": "sed -n 1,9p 'old books/ledger.py'|wc" })),
        tool("bash", json!({ "command": "cat ledger.py", "workdir": "old books" })),
    ];
    for (session, call) in calls.into_iter().enumerate() {
        assert!(context(session, call.clone()).contains(OF_FILE), "{call}");
    }
    assert_eq!(context(100, tool("Bash", json!({ "command": "echo gone/ledger.py" }))), "");
    assert_eq!(context(100, tool("WebFetch", json!({ "path": "old books/ledger.py" }))), "");
}

#[test]
fn asks_for_a_save_in_each_hosts_own_form() {
    for (host, after_tool, end, place) in [
        ("claude", "PostToolUse", "Stop", "/hookSpecificOutput/additionalContext"),
        ("codex", "PostToolUse", "Stop", "/reason"),
        ("gemini", "AfterTool", "AfterAgent", "/reason"),
        ("cursor", "postToolUse", "stop", "/followup_message"),
    ] {
        let agent = Agent::new(host);
        let edit = || agent.send(after_tool, tool("Write", json!({ "file_path": "new.txt" })));
        let mut save = tool("mcp__bookie__bookie_remember", json!({}));
        edit();
        agent.send(after_tool, save.clone());
        assert_eq!(agent.send(end, json!({})), Value::Null);

        edit();
        save["tool_response"] = json!({ "isError": true });
        agent.send(after_tool, save);
        for held in [json!({ "stop_hook_active": true }), json!({ "loop_count": 1 }), json!({ "status": "aborted" })] {
            assert_eq!(agent.send(end, held), Value::Null);
        }
        let request = agent.send(end, json!({ "stop_hook_active": false }));
        assert!(request.pointer(place).unwrap().as_str().unwrap().contains(SAVE_REQUEST), "{request}");
        assert_eq!(request["decision"] == "block", place == "/reason");
    }
}

#[test]
fn only_an_edit_in_the_project_or_its_repository_asks_for_a_save() {
    let agent = Agent::new("claude");
    let asks = |session: &str, project: &str, file: &str| {
        let fields = json!({ "session_id": session, "cwd": agent.sandbox.path(project) });
        let mut write = fields.clone();
        (write["tool_name"], write["tool_input"]) = ("Write".into(), json!({ "file_path": file }));
        agent.send("PostToolUse", write);
        agent.context("Stop", fields).contains(SAVE_REQUEST)
    };
    let plan = agent.sandbox.path("user/.claude/plans/p.md");
    assert!(!asks("plan", "project", plan.to_str().unwrap()));
    assert!(!asks("sibling", "project", "../sibling/a.txt"));
    assert!(asks("deleted", "project", "gone/a.txt"));

    for folder in ["project/.git", "user/.git", "user/work"] {
        fs::create_dir_all(agent.sandbox.path(folder)).unwrap();
    }
    assert!(asks("repository", "project/old books", "../a.txt"));
    assert!(!asks("dotfiles", "user/work", plan.to_str().unwrap()));
}

#[test]
fn a_subagent_has_its_own_notes_and_shares_its_parents_turn() {
    let agent = Agent::new("claude");
    agent.send("SessionStart", json!({}));
    agent.send("UserPromptSubmit", json!({ "prompt": QUESTION }));
    assert!(agent.context("SubagentStart", json!({ "agent_id": "helper" })).contains(PINNED));
    let mut edit = tool("Edit", json!({ "file_path": "old books/ledger.py" }));
    edit["agent_id"] = "helper".into();
    assert!(agent.context("PostToolUse", edit.clone()).contains(OF_FILE));
    assert!(agent.context("Stop", json!({})).contains(SAVE_REQUEST));

    // What the parent is owed waits for an event of its own.
    agent.send("PreCompact", json!({}));
    agent.send("PostToolUse", edit);
    let owed = agent.context("PostToolUse", tool("Read", json!({ "file_path": "old books/ledger.py" })));
    assert!(owed.contains(PINNED) && owed.contains(OF_FILE), "{owed}");
}

#[test]
fn gemini_gets_the_brief_behind_a_prompt() {
    let agent = Agent::new("gemini");
    let transcript = agent.sandbox.path("chat.jsonl");
    let ask = |prompt: &str| agent.context("BeforeAgent", json!({ "prompt": prompt, "transcript_path": transcript }));
    assert_eq!(agent.send("SessionStart", json!({ "source": "startup" })), Value::Null);
    let brief = ask(&format!("<hook_context>{QUESTION}</hook_context>\n\nHello"));
    assert!(brief.contains(PINNED) && !brief.contains(THEME), "{brief}");
    agent.send("SessionStart", json!({ "source": "resume" }));
    assert_eq!(ask("Hello"), "");

    let summary = json!({ "type": "gemini", "content": [{ "text": "Got it. Thanks for the additional context!" }] });
    let briefed = json!({ "type": "user", "content": [{ "text": format!("<hook_context>{brief}</hook_context>") }] });
    fs::write(&transcript, format!("{briefed}\n{summary}\n")).unwrap();
    assert_eq!(ask("Hello"), brief);
    fs::write(&transcript, format!("{briefed}\n{summary}\n{briefed}\n")).unwrap();
    assert_eq!(ask("Hello"), "");
}

#[test]
fn cursor_gets_text_only_where_it_can_add_it() {
    let agent = Agent::new("cursor");
    let text = |name, fields| agent.send(name, fields)["additional_context"].as_str().unwrap().to_owned();
    assert!(text("sessionStart", json!({})).contains(PINNED));
    assert_eq!(agent.send("beforeSubmitPrompt", json!({ "prompt": QUESTION })), Value::Null);
    assert_eq!(agent.send("preCompact", json!({})), Value::Null);
    let after = text("postToolUse", tool("Read", json!({ "file_path": "old books/ledger.py" })));
    assert!(after.contains(PINNED) && after.contains(OF_FILE), "{after}");
}

#[test]
fn claude_code_keeps_its_project_after_cd_and_is_silent_inside_cursor() {
    let agent = Agent::new("claude");
    let start = agent.event("SessionStart", json!({ "cwd": agent.sandbox.path("sibling") }));
    let mut hook = agent.hook("claude");
    hook.env("CLAUDE_PROJECT_DIR", agent.sandbox.path("project"));
    assert_eq!(reply(hook.env("CURSOR_VERSION", "3"), start.clone()), Value::Null);
    assert!(reply(hook.env_remove("CURSOR_VERSION"), start).to_string().contains(PINNED));
}

#[test]
fn the_plugin_answers_only_for_a_host_that_is_set_up_without_hooks() {
    let agent = Agent::new("claude");
    let answers = |plugin_root: &str| {
        let mut hook = agent.hook("plugin");
        hook.env("CLAUDE_PLUGIN_ROOT", "/plugin").env("PLUGIN_ROOT", plugin_root);
        !reply(&mut hook, agent.event("SessionStart", json!({ "source": "clear" }))).is_null()
    };
    let in_claude_and_codex = || [answers("/inherited"), answers("/plugin")];
    assert_eq!(in_claude_and_codex(), [true, false]);
    agent.set_up("claude", r#"{"hooks": true}"#);
    agent.set_up("codex", r#"{"hooks": false}"#);
    assert_eq!(in_claude_and_codex(), [false, true]);
}

#[test]
fn is_silent_before_setup_and_where_memory_is_off_and_creates_nothing() {
    let agent = Agent { sandbox: Sandbox::new(), host: "codex" };
    let start = || reply(&mut agent.hook("codex"), agent.event("SessionStart", json!({ "source": "clear" })));
    assert_eq!(start(), Value::Null);
    assert!(!agent.sandbox.path("home").exists());

    agent.set_up("codex", "{}");
    assert_eq!(start(), Value::Null);
    assert!(!agent.sandbox.path("home/memories").exists());
    assert_eq!(agent.sandbox.path("project").read_dir().unwrap().count(), 0);

    agent.sandbox.remember(&[PINNED, "--pin"]);
    assert_ne!(start(), Value::Null);
    fs::write(agent.sandbox.path("home/config.toml"), "[memory]\nenabled = false\n").unwrap();
    assert_eq!(start(), Value::Null);
    assert_eq!(agent.last_run()["failure"], Value::Null);

    fs::remove_file(agent.sandbox.path("home/config.toml")).unwrap();
    fs::remove_file(agent.sandbox.path("home/hosts/codex.json")).unwrap();
    assert_eq!(start(), Value::Null);
}

#[test]
fn the_person_is_told_once_of_a_vault_that_is_left_out_and_the_model_never() {
    let agent = Agent::new("claude");
    agent.sandbox.text(&["init", "team"]);
    agent.sandbox.text(&["attach", "team"]);
    agent.send("SessionStart", json!({ "source": "startup" }));
    fs::remove_dir_all(agent.sandbox.file("/team")).unwrap();
    let told = agent.send("UserPromptSubmit", json!({ "prompt": QUESTION }));
    assert!(told["systemMessage"].as_str().unwrap().contains("`bookie doctor` says why"), "{told}");
    let context = told["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(context.contains(THEME) && !context.contains("left out"));
    assert_eq!(agent.send("UserPromptSubmit", json!({ "prompt": "thanks" })), Value::Null);
}
