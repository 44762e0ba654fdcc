use std::fs;

use predicates::str::contains;
use serde_json::json;

use crate::{Sandbox, THEME};

#[test]
fn a_new_process_recalls_the_note_in_that_folder_alone() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["The workshop needs twelve chairs"]);
    assert!(sandbox.text(&["remember", THEME]).starts_with("saved ACT-"));
    assert!(sandbox.text(&["remember", THEME]).starts_with("already saved ACT-"));

    let question = "What workshop theme did I choose?";
    assert_eq!(sandbox.text(&["search", question]).lines().next(), Some(THEME));
    sandbox.bookie(&["-C", "../sibling", "search", question]).assert().success().stdout("").stderr("No notes found.\n");
    assert_eq!(fs::read_dir(sandbox.path("project")).unwrap().count(), 0);
}

#[test]
fn a_search_that_finds_nothing_inside_a_vault_names_the_vault() {
    let sandbox = Sandbox::new();
    sandbox.text(&["init", "team"]);
    sandbox.bookie(&["-C", "team/projects", "search", "maps"]).assert().success().stderr(contains("team' with no -C"));
    sandbox.bookie(&["-C", "team", "search", "--all", "maps"]).assert().success().stderr("No notes found.\n");
    sandbox.bookie(&["--vault", "team", "search", "maps"]).assert().success().stderr("No notes found.\n");
}

#[test]
fn every_option_of_remember_reaches_the_note() {
    let sandbox = Sandbox::new();
    let old = sandbox.remember(&["Meet at the pier"]);
    let options = ["--title", "Place", "--tag", "a", "--tag", "b", "--at", "2031-04-11", "--pin", "--local"];
    let new = sandbox.remember(&[&["Meet at the mill", "--replaces", &old], &options[..]].concat());

    assert_eq!(
        sandbox.text(&["recent"]),
        format!("Place\n  Meet at the mill\n  2031-04-11  {new}  pinned  local  #a  #b\n")
    );
    assert_eq!(sandbox.json(&["read", &new])["sensitivity"]["value"], "local");
    sandbox
        .bookie(&["read", &old])
        .assert()
        .success()
        .stdout(contains("Meet at the pier"))
        .stderr(contains("corrected"));
}

#[test]
fn a_dash_reads_the_note_from_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["remember", "-"]).write_stdin("Packing list\n- tent\n- stove\n").assert().success();
    assert_eq!(sandbox.json(&["search", "stove"])["results"][0]["title"], "Packing list");
}

#[test]
fn search_takes_loose_words_a_limit_and_exact() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[THEME]);
    sandbox.remember(&["Maps that are old fade"]);

    sandbox.bookie(&["search", "old", "maps", "--limit", "1"]).assert().success().stderr(contains("Showing 1 of 2."));
    let exact = sandbox.json(&["search", "--exact", "old maps"]);
    assert_eq!((&exact["matchedCount"], &exact["results"][0]["title"]), (&json!(1), &json!(THEME)));
}

#[test]
fn forget_and_restore_work_on_a_memory_and_on_a_vault() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[THEME]);
    let vault = sandbox.vault();

    for target in [["-C", "."], ["--vault", vault.to_str().unwrap()]] {
        let run = |command: [&str; 2]| sandbox.text(&[target, command].concat());
        assert_eq!(run(["forget", &uid]), format!("forgotten {uid}\n"));
        assert_eq!(run(["search", "maps"]), "");
        assert_eq!(run(["restore", &uid]), format!("restored {uid}\n"));
        assert!(run(["search", "maps"]).contains(&uid));
    }
}

#[test]
fn a_broken_file_is_a_warning_and_hides_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[THEME]);
    fs::write(sandbox.vault().join("broken.md"), "---\ntitle: [\n---\nmaps\n").unwrap();
    sandbox
        .bookie(&["search", "maps"])
        .assert()
        .success()
        .stdout(contains(THEME))
        .stderr(contains("warning: /broken.md"));
}

#[test]
fn a_short_note_with_markup_is_listed_once() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Use `pnpm` here"]);
    assert_eq!(sandbox.text(&["search", "pnpm"]).matches("pnpm").count(), 1);
}
