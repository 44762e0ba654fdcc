#[cfg(unix)]
use std::fs;

use predicates::prelude::*;
use predicates::str::{contains, ends_with, starts_with};
use serde_json::Value;

use crate::{Sandbox, token};

#[test]
fn a_finding_has_its_place_cause_and_fix() {
    let sandbox = Sandbox::with_vault();
    let task = sandbox.add(&["task", "Print"]);
    sandbox.edit(&task, "status: stable", "status: firm");

    let shown = starts_with(format!("{task}:4:1: error: CONCEPT-SCHEMA The frontmatter breaks the profile. "))
        .and(contains("deprecated"))
        .and(ends_with("\n  fix: Correct the field shown.\ninvalid: 2 records, 1 error, 0 warnings\n"));
    sandbox.bookie(&["validate"]).assert().code(1).stdout(shown).stderr(starts_with("Using the vault in "));

    let as_json = sandbox.bookie(&["--json", "validate"]).assert().code(1).stderr("");
    let result: Value = serde_json::from_slice(&as_json.get_output().stdout).unwrap();
    assert_eq!(result["valid"], false);
    assert_eq!(result["diagnostics"][0]["instancePath"], "/status");
}

#[test]
fn a_folder_without_a_manifest_means_its_memory() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["The plan is in [the readme](README.md)"]);
    let shown = contains(": warning: MARKDOWN-LINK ").and(ends_with("\nvalid: 2 records, 0 errors, 1 warning\n"));
    sandbox.bookie(&["validate"]).assert().success().stdout(shown).stderr(starts_with("Using the folder's memory"));
    sandbox.bookie(&["--vault", ".", "validate"]).assert().code(1).stdout(contains("MANIFEST-MISSING"));
}

#[test]
fn secrets_are_found_on_request_and_not_shown() {
    let sandbox = Sandbox::with_vault();
    sandbox.edit(&sandbox.add(&["task", "Print", "--body", "Use KEY"]), "KEY", &token());
    sandbox.bookie(&["validate"]).assert().success();
    let shown = contains("WRITE-SECRET").and(contains(token()).not());
    sandbox.bookie(&["validate", "--secrets"]).assert().code(1).stdout(shown);
}

#[cfg(unix)]
#[test]
fn file_names_cannot_act_on_the_terminal() {
    let sandbox = Sandbox::new();
    let root = "a\u{1b}[2J\nvalid";
    let started = sandbox.text(&["init", root, "--title", "Workshop"]);
    fs::write(sandbox.file(&format!("/{root}/\u{1b}[2J\n\u{202e}.md")), "").unwrap();

    let output = sandbox.process(&["-C", root, "validate"]).output().unwrap();
    let shown = started + &String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(shown.contains(r"\u202e.md") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown:?}");
    assert!(!shown.contains("\nvalid"), "{shown:?}");
}
