//! A model that is a program, here a shell script.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use predicates::str::contains;
use serde_json::json;

use super::{ENTRY, MEMORY, assert_fails, ready};
use crate::Sandbox;
use crate::mock_model::key;

/// Leaves a child that would run for good, and says when both have started.
const HANGS: &str =
    r#"sleep 600 & echo "$$ $! $PWD" > "$BOOKIE_HOME/part"; mv "$BOOKIE_HOME/part" "$BOOKIE_HOME/pids"; wait"#;

fn config(script: &str) -> String {
    let command = json!(["/bin/sh", "-c", format!("PATH=/usr/bin:/bin; {script}")]);
    format!(
        "[providers.own]\ntype = 'builtin'\nprovider = 'Own'\ncommand = {command}\n\
         [provider_models.own]\nprovider = 'own'\nid = 'script'\n[available_models.own]\nmodel = 'own'\n"
    )
}

fn answer() -> String {
    format!("echo '{}'", json!({ "projectMemory": MEMORY }))
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let is_met = (0..3000).any(|_| holds() || (thread::sleep(Duration::from_millis(10)), false).1);
    assert!(is_met, "{what}");
}

fn assert_all_gone(sandbox: &Sandbox) {
    let pids = fs::read_to_string(sandbox.path("home/pids")).unwrap();
    let [script, child, folder] = pids.trim().splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{pids}") };
    let runs = |pid: &str| {
        let listed = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
        listed.stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
    };
    eventually(&pids, || !runs(script) && !runs(child) && !Path::new(folder).exists());
}

#[test]
fn the_request_goes_to_standard_input_in_an_empty_folder() {
    let script = format!(r#"cat > "$BOOKIE_HOME/got"; echo "$PWD:$(ls -A):$*" > "$BOOKIE_HOME/where"; {}"#, answer());
    let sandbox = ready(&config(&script));
    assert_eq!(sandbox.text(&["dream"]), "dreamed; entries taken in: 1, waiting: 0\n");
    assert!(sandbox.text(&["brief"]).contains(MEMORY));

    let [got, place] = ["home/got", "home/where"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap());
    assert!(got.contains("long-term memory") && got.contains(ENTRY), "{got}");
    let folder = Path::new(place.strip_suffix("::\n").unwrap());
    assert!(!folder.exists() && !folder.starts_with(sandbox.path("project")), "{place}");
}

#[test]
fn a_hung_command_is_gone_with_its_children_at_the_time_limit() {
    let sandbox = ready(&config(HANGS));
    assert_fails(&sandbox, &["--timeout", "2"], "timed out after 2 s");
    assert_all_gone(&sandbox);
}

#[test]
fn it_is_gone_when_bookie_is_killed() {
    let sandbox = ready(&config(HANGS));
    let mut dream = sandbox.process(&["dream"]).spawn().unwrap();
    eventually("the command starts", || sandbox.path("home/pids").exists());
    dream.kill().unwrap();
    dream.wait().unwrap();
    assert_all_gone(&sandbox);
}

#[test]
fn a_child_that_it_leaves_behind_neither_delays_the_dream_nor_stays() {
    let sandbox = ready(&config(&HANGS.replace("; wait", &format!("; {}", answer()))));
    assert_eq!(sandbox.json(&["dream"])["status"], "applied");
    assert_all_gone(&sandbox);
}

#[test]
fn a_failure_is_named_without_what_the_command_printed() {
    let fails = format!("{}; echo {} >&2; exit 3", answer(), key());
    for (config, reason) in [
        (config(&fails), "exit status: 3"),
        (config("yes"), "printed over 1048576 bytes"),
        (config("true"), "reply was empty"),
        (config("true").replace("/bin/sh", "no-such-model"), "cannot run no-such-model"),
    ] {
        assert_fails(&ready(&config), &[], reason);
    }
}

#[test]
fn a_bookie_that_the_command_starts_gives_it_nothing() {
    let bookie = env!("CARGO_BIN_EXE_bookie");
    let hook = format!(r#"'{bookie}' hook claude < "$BOOKIE_HOME/event" > "$BOOKIE_HOME/told""#);
    let sandbox = ready(&config(&format!("{hook}; '{bookie}' mcp < /dev/null || {}", answer())));
    sandbox.text(&["setup", "claude"]);
    let event =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": sandbox.path("project")}).to_string();
    fs::write(sandbox.path("home/event"), &event).unwrap();

    assert_eq!(sandbox.json(&["dream"])["status"], "applied");
    assert_eq!(fs::read_to_string(sandbox.path("home/told")).unwrap(), "");
    sandbox.bookie(&["hook", "claude"]).write_stdin(event).assert().stdout(contains(MEMORY));
}
