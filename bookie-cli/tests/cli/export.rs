use std::fs;

use bookie_core::compat::source_hash;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::{Sandbox, THEME, token};

#[test]
fn a_pipe_and_a_file_get_the_same_exact_bytes() {
    let sandbox = Sandbox::with_vault();
    sandbox.add(&["task", "Print", "--body", "right \u{202e}to left"]);
    let lines = sandbox.text(&["export"]);
    assert!(lines.contains("right \u{202e}to left"), "{lines}");
    assert_eq!(sandbox.text(&["--json", "export"]), lines);

    let summary = sandbox.json(&["export", "--output", "all.jsonl"]);
    assert_eq!(fs::read_to_string(sandbox.file("/all.jsonl")).unwrap(), lines);
    assert_eq!(summary["outputHash"], source_hash(lines.as_bytes()));
    assert_eq!(summary["recordCount"], 2);
}

#[test]
fn a_memory_is_exported_without_its_forgotten_notes() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[THEME]);
    sandbox.text(&["forget", &sandbox.remember(&["The hall seats forty"])]);
    let lines = sandbox.text(&["export"]);
    assert!(lines.contains(THEME) && !lines.contains("forty"), "{lines}");
    let first: Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    assert_eq!((&first["schema_version"], &first["source_commit"]), (&"working-tree/1.0".into(), &Value::Null));
}

#[test]
fn a_refused_export_prints_nothing_and_keeps_the_old_file() {
    let sandbox = Sandbox::with_vault();
    sandbox.edit(&sandbox.add(&["task", "Print", "--body", "Use KEY"]), "KEY", &token());
    fs::write(sandbox.path("sibling/all.jsonl"), "old").unwrap();

    for args in [&["export"][..], &["export", "--output", "../sibling/all.jsonl"]] {
        sandbox.bookie(args).assert().code(1).stdout("").stderr(contains("EXPORT-SECRET"));
    }
    assert_eq!(fs::read_to_string(sandbox.path("sibling/all.jsonl")).unwrap(), "old");
    assert_eq!(fs::read_dir(sandbox.path("sibling")).unwrap().count(), 1);
    assert!(sandbox.text(&["export", "--allow-unchecked"]).contains(&token()));
}

#[test]
fn an_invalid_vault_is_refused_with_every_finding() {
    let sandbox = Sandbox::with_vault();
    fs::write(sandbox.file("/one.md"), "").unwrap();
    fs::write(sandbox.file("/two.md"), "").unwrap();
    sandbox.bookie(&["export"]).assert().code(1).stdout("").stderr(contains("/one.md").and(contains("/two.md")));
}

#[cfg(unix)]
#[test]
fn output_replaces_only_a_regular_file() {
    let sandbox = Sandbox::with_vault();
    std::os::unix::fs::symlink("elsewhere", sandbox.path("link")).unwrap();
    sandbox.bookie(&["export", "--output", "../link"]).assert().code(1).stderr(contains("it is a link"));
    assert!(sandbox.path("link").is_symlink());
}
