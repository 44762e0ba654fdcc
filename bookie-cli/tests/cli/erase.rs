use std::fs;

use bookie_core::{Memory, MemoryOptions, RewriteRequest};
use predicates::str::contains;

use crate::{Sandbox, THEME};

#[test]
fn an_erase_says_that_it_is_final_and_names_each_file_that_quotes_the_note() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[THEME]);
    sandbox.text(&["journal", THEME]);
    let memory = Memory::open(MemoryOptions::folder(sandbox.path("project")).home(sandbox.path("home"))).unwrap();
    memory.rewrite(RewriteRequest::new(THEME).root(true)).unwrap();

    let said = sandbox.text(&["forget", &uid, "--erase"]);
    let (first, quotes) = said.split_once('\n').unwrap();
    assert_eq!(first, format!("erased {uid}; this cannot be undone"));
    let holds_note = |line: &str| fs::read_to_string(&line["still quoted in ".len()..]).unwrap().contains(THEME);
    assert_eq!(quotes.lines().map(holds_note).collect::<Vec<_>>(), [true, true]);
    assert!(!sandbox.text(&["read", &uid]).contains("maps"));
    assert_eq!(sandbox.json(&["forget", &uid, "--erase"])["status"], "erased");
    sandbox.bookie(&["restore", &uid]).assert().code(1).stderr(contains("erased"));
}

#[test]
fn a_record_of_a_vault_is_not_erased() {
    let sandbox = Sandbox::with_vault();
    let task = sandbox.add(&["task", "Print"]);
    sandbox.bookie(&["--vault", ".", "forget", &task, "--erase"]).assert().code(1).stderr(contains("Git"));
    assert_eq!(sandbox.record(&task)["standing"], "current");
}
