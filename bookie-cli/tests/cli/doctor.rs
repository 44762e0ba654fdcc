use std::fs;

use predicates::str::{contains, ends_with};

use crate::{Sandbox, THEME};

const TORN: &str = "---\ntype: Activity\ntitle: Step: two\n---\n";

#[test]
fn the_doctor_fails_while_a_problem_is_left() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.text(&["doctor"]), "healthy\n");
    sandbox.remember(&[THEME]);
    let leftover = sandbox.vault().join(".bookie-00000000-0000-4000-8000-000000000000.tmp");
    let torn = sandbox.vault().join("torn.md");
    fs::write(&leftover, "half a note").unwrap();
    fs::write(&torn, TORN).unwrap();

    let found = sandbox.bookie(&["doctor"]).assert().code(1).stdout(ends_with("\n2 problems; --fix mends 1\n"));
    found.stdout(contains(format!("{}:3: ", torn.display()))).stdout(contains("\n  fix: Check indents"));
    sandbox.bookie(&["--json", "doctor"]).assert().code(1).stdout(contains(r#""healthy":false"#));
    assert!(leftover.exists());
    sandbox.bookie(&["doctor", "--fix"]).assert().code(1).stdout(ends_with("\n1 problem; 1 fixed\n"));
    assert!(!leftover.exists());

    fs::rename(torn, leftover).unwrap();
    assert!(sandbox.text(&["doctor", "--fix"]).ends_with("\n  fixed\nhealthy; 1 fixed\n"));
}

#[test]
fn the_doctor_takes_a_vault_by_option_or_by_its_manifest() {
    let sandbox = Sandbox::with_vault();
    fs::write(sandbox.file("/torn.md"), TORN).unwrap();
    for args in [&["doctor"][..], &["--vault", ".", "doctor"]] {
        sandbox.bookie(args).assert().code(1).stdout(contains("torn.md:3: "));
    }
    assert_eq!(sandbox.text(&["-C", "../sibling", "doctor"]), "healthy\n");

    fs::write(sandbox.file("/bookie.yaml"), "profile: [\n").unwrap();
    sandbox.bookie(&["doctor"]).assert().code(1).stdout(contains("bookie.yaml"));
}
