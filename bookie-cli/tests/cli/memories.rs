#[cfg(unix)]
use std::fs;

use predicates::str::contains;

use crate::{Sandbox, THEME};

fn real(sandbox: &Sandbox, name: &str) -> String {
    dunce::canonicalize(sandbox.path(name)).unwrap().to_str().unwrap().to_owned()
}

#[test]
fn a_link_merges_two_memories_and_the_list_shows_one() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["list"]).assert().success().stdout("").stderr("No memories yet.\n");
    sandbox.remember(&["The workshop needs twelve chairs"]);
    sandbox.text(&["-C", "../sibling", "remember", THEME]);
    assert_eq!(sandbox.json(&["list"])["memories"].as_array().unwrap().len(), 2);

    let vault = sandbox.vault().display().to_string();
    assert_eq!(sandbox.text(&["-C", "../sibling", "link", "."]), format!("linked; 1 note merged into {vault}\n"));
    assert!(sandbox.text(&["search", "maps"]).contains(THEME));
    let (project, sibling) = (real(&sandbox, "project"), real(&sandbox, "sibling"));
    assert_eq!(sandbox.text(&["list"]), format!("{project}\n  linked  {sibling}\n  vault   {vault}\n"));
    assert_eq!(sandbox.json(&["link", "../sibling"])["added"], 0);
    sandbox.bookie(&["link", "nowhere"]).assert().code(1).stderr(contains("bookie list"));
}

#[cfg(unix)]
#[test]
fn the_list_marks_a_folder_that_is_gone_and_keeps_its_name_harmless() {
    let sandbox = Sandbox::new();
    let name = "old\u{1b}[2J\nname";
    fs::create_dir(sandbox.path("project").join(name)).unwrap();
    sandbox.text(&["-C", name, "remember", THEME]);
    fs::remove_dir(sandbox.path("project").join(name)).unwrap();
    let listed = sandbox.text(&["list"]);
    assert!(listed.contains("/old\\u001b[2J name  (folder is gone)\n"), "{listed}");
}

#[cfg(unix)]
#[test]
fn status_names_a_related_memory_with_a_command_that_links_it() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.file("/Ana's shop/docs")).unwrap();
    sandbox.text(&["-C", "Ana's shop", "remember", THEME]);
    let status = || sandbox.text(&["-C", "Ana's shop/docs", "status"]);

    let said = status();
    let line = said.lines().find(|line| line.starts_with("related memory")).unwrap();
    sandbox.shell(&format!("cd Ana*/docs && {}", line.split_once("in this folder: ").unwrap().1)).success();
    assert!(sandbox.text(&["-C", "Ana's shop/docs", "search", "maps"]).contains(THEME));
    assert!(!status().contains("related memory"));
}
