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

fn with_a_subject() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.remember(&["The Zebra launch is in May"]);
    sandbox.remember(&["The zebra crossing is wet", "--local"]);
    sandbox.text(&["journal", "Agreed on launching Zebra before summer"]);
    sandbox
}

#[test]
fn without_a_terminal_a_subject_is_only_listed_until_yes_is_given() {
    let sandbox = with_a_subject();
    sandbox
        .bookie(&["forget", "--about", "zebra launch"])
        .assert()
        .success()
        .stdout(contains("LIN-"))
        .stderr(contains("--yes"));
    assert!(sandbox.text(&["brief", "zebra launch"]).contains("in May"));

    let done = sandbox.json(&["forget", "--about", "zebra launch", "--yes"]);
    assert_eq!(done["forgotten"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.text(&["brief", "zebra launch"]), "");
    assert!(sandbox.text(&["lines"]).ends_with("forgotten\n"));
    sandbox.text(&["forget", "--about", "zebra launch", "--yes", "--erase"]);
    assert_eq!(sandbox.text(&["lines"]), "");
    assert!(sandbox.text(&["search", "crossing"]).ends_with("  local\n"));
    sandbox.bookie(&["export"]).assert().success().stderr(contains("1 local record"));
    assert!(!sandbox.text(&["export", "--without-local"]).contains("zebra"));
}

/// Runs the command on a terminal on which `answers` are typed, and returns its standard output.
#[cfg(unix)]
pub(crate) fn answering(sandbox: &Sandbox, args: &[&str], answers: &str) -> String {
    let terminal = rustix_openpty::openpty(None, None).unwrap();
    let mut keyboard = fs::File::from(terminal.controller);
    std::io::Write::write_all(&mut keyboard, answers.as_bytes()).unwrap();
    let output =
        sandbox.process(args).stdin(terminal.user.try_clone().unwrap()).stderr(terminal.user).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn on_a_terminal_only_what_is_confirmed_goes() {
    let sandbox = with_a_subject();
    let said = answering(&sandbox, &["forget", "--about", "zebra launch"], "n\n\ny\n");
    assert!(said.starts_with("forgotten LIN-") && said.lines().count() == 1, "{said}");

    let old = sandbox.remember(&["The walrus sleeps in the shed"]);
    let new = sandbox.remember(&["The walrus moved out", "--replaces", &old]);
    assert!(answering(&sandbox, &["forget", &new, "--erase"], "n\n").contains(&format!("remains: {old}")));
    assert!(sandbox.text(&["read", &old]).contains("shed"));
    answering(&sandbox, &["forget", &new, "--erase"], "y\n");
    assert!(!sandbox.text(&["read", &old]).contains("shed"));
}
