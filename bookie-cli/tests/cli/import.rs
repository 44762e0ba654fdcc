use std::fs;

use predicates::str::contains;

use crate::{Sandbox, THEME, token};

#[test]
fn an_import_reports_what_it_skipped_and_still_succeeds() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("sibling/theme.md"), THEME).unwrap();
    fs::write(sandbox.path("sibling/deploy\u{1b}[2J.md"), format!("Deploy with\n{}\n", token())).unwrap();

    assert!(sandbox.text(&["import", "../sibling", "--dry-run"]).ends_with("\nwould add 1 note, 1 skipped\n"));
    assert_eq!(sandbox.text(&["recent"]), "");
    let said = sandbox.text(&["import", "../sibling"]);
    assert!(said.contains(r"/deploy\u001b[2J.md:2: skipped: ") && !said.contains(&token()), "{said}");
    assert!(said.ends_with("\nadded 1 note, 1 skipped\n"), "{said}");
    assert!(sandbox.text(&["search", "maps"]).contains(THEME));
    assert!(sandbox.text(&["import", "../sibling"]).ends_with("\nadded 0 notes, 1 already here, 1 skipped\n"));
    assert_eq!(sandbox.json(&["import", "../sibling"])["alreadyPresent"], 1);
}

#[test]
fn an_import_that_cannot_run_fails() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["import", "nowhere"]).assert().code(1).stderr(contains("nowhere"));
    sandbox.bookie(&["--vault", ".", "import", "../sibling"]).assert().code(2);
}
