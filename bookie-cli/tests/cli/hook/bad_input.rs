//! Exit code 2 would block the user's prompt, and plain output would reach the model.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Agent, PINNED, QUESTION, reply, tool};
use crate::THEME;

impl Agent {
    fn failure(&self) -> String {
        self.last_run()["failure"].as_str().unwrap().to_owned()
    }
}

#[test]
fn any_arguments_exit_0_in_silence() {
    let agent = Agent::new("claude");
    for args in [
        "hook",
        "hook newer-host",
        "hook claude extra",
        "hook claude --newer",
        "--newer hook claude",
        "--newer value hook claude",
        "--json hook",
        "--vault . hook claude",
        "--vault hook claude",
        "-C search hook --newer",
        "hook claude --vault",
    ] {
        let process = agent.process(&args.split(' ').collect::<Vec<_>>());
        assert_eq!(reply(&mut process.into(), agent.event("SessionStart", json!({}))), Value::Null, "{args}");
    }
    assert!(agent.failure().contains("run `bookie setup` again"));
    #[cfg(unix)]
    {
        let bytes = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xff");
        agent.sandbox.bookie(&["hook"]).arg(bytes).assert().success().stdout("");
        agent.sandbox.bookie(&[]).arg(bytes).arg("hook").assert().success().stdout("");
    }
    agent.sandbox.bookie(&["search", "hook", "--newer"]).assert().code(2);
    agent.sandbox.bookie(&["-C", "hook", "search", "--newer"]).assert().code(2);
}

#[test]
fn input_that_is_no_event_leaves_a_cause_that_does_not_quote_it() {
    let agent = Agent::new("claude");
    for input in [
        Vec::new(),
        b"words of the user".into(),
        br#""words of the user""#.into(),
        br#"{"stop_hook_active": "words of the user"}"#.into(),
        br#"{"prompt": "\ud8"#.into(),
        b"{}".into(),
        br#"{"session_id": "one", "cwd": "relative", "hook_event_name": "SessionStart"}"#.into(),
        vec![0xff; 9],
        vec![b'['; 100_000],
        vec![b' '; 65 << 20],
    ] {
        assert_eq!(reply(&mut agent.hook("claude"), input), Value::Null);
        let failure = agent.failure();
        assert!(failure.starts_with("the host's event") && !failure.contains("words"), "{failure}");
    }
    agent.send("SessionStart", json!({}));
    assert_eq!(agent.send("NewerEvent", json!({})), Value::Null);
}

#[test]
fn a_damaged_or_huge_prompt_still_recalls() {
    let agent = Agent::new("claude");
    let spaces = " ".repeat(2 << 20);
    let endings: [&[u8]; 5] = [br"\ud83d", br"\ude00\ud83d\ude00", br"\\\ud83d\\", b"\xff", spaces.as_bytes()];
    for (session, ending) in endings.into_iter().enumerate() {
        let fields = json!({ "session_id": session.to_string(), "prompt": format!("{QUESTION} ENDING") });
        let event = format!("\u{feff}{}", agent.event("UserPromptSubmit", fields));
        let (before, after) = event.split_once("ENDING").unwrap();
        let recalled = reply(&mut agent.hook("claude"), [before.as_bytes(), ending, after.as_bytes()].concat());
        assert!(recalled.to_string().contains(THEME), "{session}: {}", agent.last_run());
    }
}

#[test]
fn gives_up_on_input_that_never_ends() {
    let agent = Agent::new("claude");
    let mut hook = agent.process(&["hook", "claude"]).stdin(Stdio::piped()).spawn().unwrap();
    let _open = hook.stdin.take();
    assert!(hook.wait().unwrap().success());
    assert_eq!(agent.failure(), "gave up after 3 seconds");
}

#[test]
fn survives_a_host_that_has_stopped_listening() {
    let agent = Agent::new("claude");
    let (_, closed) = std::io::pipe().unwrap();
    let mut process = agent.process(&["hook", "claude"]);
    let mut hook = process.stdin(Stdio::piped()).stdout(closed.try_clone().unwrap()).stderr(closed).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(agent.event("SessionStart", json!({})).as_bytes()).unwrap();
    assert!(hook.wait().unwrap().success());
}

#[test]
fn a_held_lock_costs_one_event_its_notes() {
    let agent = Agent::new("claude");
    agent.send("SessionStart", json!({}));
    let conversation = agent.sandbox.path("home/conversations").read_dir().unwrap().next().unwrap().unwrap();
    let lock = fs::File::open(conversation.path().join("lock")).unwrap();
    lock.lock().unwrap();
    let prompt = json!({ "prompt": QUESTION });
    assert_eq!(reply(&mut agent.hook("claude"), agent.event("UserPromptSubmit", prompt.clone())), Value::Null);
    assert_eq!(agent.failure(), "gave up after 3 seconds");
    drop(lock);
    assert!(agent.context("UserPromptSubmit", prompt).contains(THEME));
}

#[test]
fn a_writer_does_not_hold_up_the_brief() {
    let agent = Agent::new("claude");
    let lock = fs::File::create(agent.sandbox.vault().join(".bookie-write.lock")).unwrap();
    lock.lock().unwrap();
    assert!(agent.context("SessionStart", json!({})).contains(PINNED));
}

#[test]
fn a_broken_configuration_is_named() {
    let agent = Agent::new("claude");
    fs::write(agent.sandbox.path("home/config.toml"), "[memory").unwrap();
    assert_eq!(reply(&mut agent.hook("claude"), agent.event("SessionStart", json!({}))), Value::Null);
    assert!(agent.failure().contains("config.toml"), "{}", agent.failure());
}

#[test]
fn only_a_start_or_a_prompt_clears_a_failure() {
    let agent = Agent::new("claude");
    for recall in ["SessionStart", "UserPromptSubmit"] {
        reply(&mut agent.hook("claude"), "no event");
        let failed = agent.last_run();
        for (name, fields) in [
            ("PostToolUse", tool("WebFetch", json!({}))),
            ("PostToolUse", tool("Read", json!({ "file_path": "new.txt" }))),
            ("PreCompact", json!({})),
            ("Stop", json!({})),
        ] {
            reply(&mut agent.hook("claude"), agent.event(name, fields));
            assert_eq!(agent.last_run(), failed, "{name}");
        }
        agent.send(recall, json!({ "prompt": QUESTION }));
    }
}
