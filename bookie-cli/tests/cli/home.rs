//! A `BOOKIE_HOME` that no shell has expanded.

use std::fs;

use assert_cmd::Command;
use predicates::str::contains;

use crate::{Sandbox, THEME};

/// The user's own folder is `sibling`.
fn with_home(sandbox: &Sandbox, home: &str, args: &[&str]) -> Command {
    let (mut command, user) = (sandbox.bookie(args), sandbox.path("sibling"));
    command.env("BOOKIE_HOME", home).env("HOME", &user).env("DATA", &user).env("TILDE", "~").env("NEAR", "data");
    command.env("EMPTY", "").env_remove("UNSET").env_remove("USERPROFILE").write_stdin("");
    command
}

fn is_project_empty(sandbox: &Sandbox) -> bool {
    fs::read_dir(sandbox.path("project")).unwrap().next().is_none()
}

#[test]
fn the_start_of_a_home_is_expanded() {
    let homes =
        "~/b ~\\b $HOME/b ${DATA}/b %DATA%/b %USERPROFILE%\\b ${userHome}/b ${env:DATA}/b $TILDE/b ${UNSET:-~}/b";
    for home in homes.split(' ') {
        let sandbox = Sandbox::new();
        with_home(&sandbox, home, &["remember", THEME]).assert().success();
        assert!(sandbox.path("sibling/b/memories").is_dir() && is_project_empty(&sandbox), "{home}");
    }
}

#[test]
fn what_cannot_be_expanded_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (home, cause) in [
        ("~other/b", "only for your own folder"),
        ("$UNSET/b", "UNSET is not set"),
        ("${EMPTY}/b", "EMPTY is not set"),
        ("%UNSET%/b", "UNSET is not set"),
        ("${workspaceFolder}/b", "workspaceFolder is not set"),
        ("${BOOKIE_HOME}", "refers to itself"),
        ("$NEAR/b", "relative path"),
        ("${DATA/b", "not closed"),
        ("$(pwd)/b", "no variable's name"),
        ("\"~/b\"", "quotes"),
        ("'/b'", "quotes"),
        (" ~/b", "space"),
    ] {
        for args in [&["remember", THEME][..], &["mcp"]] {
            with_home(&sandbox, home, args).assert().failure().stderr(contains("BOOKIE_HOME")).stderr(contains(cause));
        }
    }
    assert!(is_project_empty(&sandbox));
}

#[test]
fn the_server_starts_no_home_at_a_bare_relative_path() {
    let sandbox = Sandbox::new();
    with_home(&sandbox, "data", &["mcp"]).assert().failure().stderr(contains("start it with ./"));
    for home in ["./data", "../data"] {
        with_home(&sandbox, home, &["mcp"]).assert().success();
    }
    assert!(is_project_empty(&sandbox));
    with_home(&sandbox, "data", &["remember", THEME]).assert().success();
    with_home(&sandbox, "data", &["mcp"]).assert().success();
}

#[test]
fn notes_in_a_folder_named_tilde_are_imported() {
    let sandbox = Sandbox::new();
    with_home(&sandbox, "./~/b", &["remember", THEME]).assert().success();
    with_home(&sandbox, "~/b", &["import", "./~/b"]).assert().success();
    with_home(&sandbox, "~/b", &["search", "workshop"]).assert().stdout(contains(THEME));
}
