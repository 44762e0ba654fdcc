//! Global notes and a team's vault, from the terminal.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;

use crate::{Sandbox, THEME};

#[test]
fn a_vault_is_pointed_out_attached_searched_shared_to_and_detached() {
    let sandbox = Sandbox::new();
    sandbox.text(&["init", "team"]);
    sandbox.text(&["--vault", "team", "new", "decision", "The workshop is in May", "--state", "accepted"]);
    assert!(sandbox.text(&["status"]).contains("to recall it, run: bookie attach"));
    assert_eq!(sandbox.text(&["search", "workshop"]), "");
    assert!(sandbox.text(&["attach", "team"]).contains("1 record of /projects/team/project.md"));
    assert!(sandbox.text(&["search", "workshop"]).ends_with("  team  accepted Decision\n"));
    assert_eq!(sandbox.json(&["status"])["teams"]["attached"][0]["records"], 1);

    let uid = sandbox.remember(&[THEME]);
    assert!(sandbox.text(&["share", &uid]).starts_with(&format!("shared {uid} in ")));
    sandbox.text(&["--vault", "team", "validate"]);
    assert!(sandbox.text(&["search", "theme"]).ends_with("  shared\n"));
    sandbox.bookie(&["edit", &uid, &format!("{THEME} again")]).assert().success().stderr(contains("bookie share"));
    let local = sandbox.remember(&["The workshop key is under the mat", "--local"]);
    sandbox.bookie(&["share", &local]).assert().failure().stderr(contains("it is local"));

    fs::remove_dir_all(sandbox.file("/team")).unwrap();
    for args in [&["search", "theme"][..], &["brief", "workshop theme"]] {
        sandbox
            .bookie(args)
            .assert()
            .success()
            .stdout(contains(THEME))
            .stderr(contains("warning: the team's vault team"));
    }
    sandbox.bookie(&["doctor"]).assert().failure().stdout(contains("bookie detach"));
    sandbox.text(&["detach", "team"]);
    sandbox.bookie(&["status"]).assert().success().stdout(contains("team").not());
}

#[test]
fn a_search_of_all_names_the_folder_and_marks_global_notes() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["-C", "../sibling", THEME]);
    sandbox.remember(&["-C", "../sibling", "I want pnpm", "--global"]);
    assert!(sandbox.text(&["search", "pnpm"]).ends_with("  global\n"));
    assert_eq!(sandbox.text(&["search", "theme"]), "");
    assert!(sandbox.text(&["search", "theme", "--all"]).trim_end().ends_with("sibling"));

    sandbox.text(&["link", "../sibling"]);
    assert!(sandbox.text(&["search", "theme"]).contains(THEME));
    assert!(sandbox.text(&["unlink"]).contains("project starts empty"));
    assert_eq!(sandbox.text(&["search", "theme"]), "");
}
