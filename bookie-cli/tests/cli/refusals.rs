use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::{Sandbox, THEME, token};

fn assert_fails(sandbox: &Sandbox, args: &[&str], exit_code: i32, code: &str) {
    sandbox.bookie(args).assert().code(exit_code).stdout("").stderr(contains("error: "));
    let as_json = sandbox.bookie(&[&["--json"], args].concat()).assert().code(exit_code).stderr("");
    let error: Value = serde_json::from_slice(&as_json.get_output().stdout).unwrap();
    assert_eq!(error["code"], code, "{args:?}: {error}");
    assert!(!sandbox.path("home").exists(), "{args:?} wrote something");
}

#[test]
fn a_refusal_exits_with_1() {
    let sandbox = Sandbox::new();
    assert_fails(&sandbox, &["remember", " "], 1, "invalid-input");
    assert_fails(&sandbox, &["remember", THEME, "--at", "soon"], 1, "invalid-input");
    assert_fails(&sandbox, &["read", "ACT-01ARZ3NDEKTSV4RRFFQ69G5FAV"], 1, "not-found");
    assert_fails(&sandbox, &["-C", "missing", "recent"], 1, "not-found");
    assert_fails(&sandbox, &["--vault", ".", "recent"], 1, "invalid-vault");
    assert_fails(&sandbox, &["validate"], 1, "not-found");
    assert_fails(&sandbox, &["export"], 1, "not-found");
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    assert_fails(&sandbox, &["recollect"], 2, "invalid-input");
    assert_fails(&sandbox, &["search"], 2, "invalid-input");
    assert_fails(&sandbox, &["recent", "--limit", "many"], 2, "invalid-input");
    assert_fails(&sandbox, &["-C", ".", "recent", "--vault", "."], 2, "invalid-input");
    assert_fails(&sandbox, &["--vault", ".", "remember", THEME], 2, "invalid-input");
    assert_fails(&sandbox, &["new", "task", "There is no vault here"], 2, "invalid-input");
    assert_fails(&sandbox, &["--vault", ".", "new", "memo", "No such type"], 2, "invalid-input");
    assert_fails(&sandbox, &["--vault", ".", "relate", "a.md", "likes", "b.md"], 2, "invalid-input");
    assert_fails(&sandbox, &["--vault", ".", "init", "notes"], 2, "invalid-input");
    assert_fails(&sandbox, &["validate", "--strict-base"], 2, "invalid-input");
    sandbox.bookie(&["--help"]).assert().success().stdout(contains("remember"));
}

#[test]
fn a_secret_is_refused_and_not_echoed() {
    let sandbox = Sandbox::new();
    let token = token();
    assert_fails(&sandbox, &["remember", &token], 1, "secret-detected");
    sandbox.bookie(&["remember", &token]).assert().stderr(contains(&token).not());
}

#[test]
fn standard_input_must_be_utf8_and_bounded() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["remember", "-"]).write_stdin(*b"caf\xe9").assert().code(1).stderr(contains("not UTF-8"));
    sandbox
        .bookie(&["remember", "-"])
        .write_stdin(vec![b'a'; (8 << 20) + 1])
        .assert()
        .code(1)
        .stderr(contains("limit"));
}

#[test]
fn an_unwritable_home_says_how_to_move_it() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("file"), "").unwrap();
    let mut command = sandbox.bookie(&["remember", THEME]);
    command.env("BOOKIE_HOME", sandbox.path("file/home")).assert().code(1).stderr(contains("BOOKIE_HOME"));
}
