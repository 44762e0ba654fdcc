//! Real repositories, and the manual's recipe for a team's CI.

use std::path::Path;
use std::{env, fs, process};

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::prelude::*;
use predicates::str::contains;

use crate::{Sandbox, token};

impl Sandbox {
    /// Runs a script in `project`, with `bookie` on the path and none of the user's Git settings.
    pub(crate) fn shell(&self, script: &str) -> Assert {
        let built = Path::new(env!("CARGO_BIN_EXE_bookie")).parent().unwrap().to_owned();
        let path = env::join_paths([built].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        let mut shell = process::Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.path("project")).env_clear().env("PATH", path.unwrap());
        shell.env("BOOKIE_HOME", self.path("home")).env("GIT_CONFIG_NOSYSTEM", "1").env("TARGET_BRANCH", "main");
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        shell.assert()
    }

    fn commit(&self) {
        self.shell("git add -A && git commit -qm Change").success();
    }

    fn merge(&self) {
        self.commit();
        self.shell("git push -q origin HEAD:main").success();
    }
}

/// The first shell block below a heading of the manual.
fn commands_under(heading: &str) -> &'static str {
    let (_, section) = include_str!("../../../docs/vaults.md").split_once(&format!("# {heading}\n")).unwrap();
    section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0
}

/// A clone whose `main` has a vault in a subfolder, and the path of the Activity in it.
fn team() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.shell("git init -q --bare ../sibling; git init -qb work; git remote add origin ../sibling").success();
    sandbox.shell(commands_under("Set up once")).success();
    let activity = sandbox.add(&["--vault", "knowledge", "activity", "Booked", "--body", "The hall, for May"]);
    sandbox.merge();
    (sandbox, format!("/knowledge{activity}"))
}

fn check(sandbox: &Sandbox) -> Assert {
    sandbox.shell(commands_under("Check each pull request"))
}

#[test]
fn the_first_example_of_the_manual_runs() {
    Sandbox::new().shell(commands_under("Working with a vault")).success().stdout(contains("\nvalid: 3 records"));
}

#[test]
fn a_new_record_passes_even_when_the_target_has_moved_on() {
    let (sandbox, _) = team();
    sandbox.add(&["--vault", "knowledge", "activity", "Paid"]);
    sandbox.merge();
    sandbox.shell("git checkout -qb other HEAD~").success();
    sandbox.add(&["--vault", "knowledge", "task", "Print"]);
    sandbox.commit();
    check(&sandbox).success().stdout("valid: 3 records, 0 errors, 0 warnings\n");
}

#[test]
fn a_rewritten_activity_fails() {
    let (sandbox, activity) = team();
    sandbox.edit(&activity, "for May", "for June");
    sandbox.commit();
    check(&sandbox).code(1).stdout(contains("ACTIVITY-IMMUTABLE"));
}

#[test]
fn a_secret_fails() {
    let (sandbox, _) = team();
    let task = sandbox.add(&["--vault", "knowledge", "task", "Print", "--body", "Use KEY"]);
    sandbox.edit(&format!("/knowledge{task}"), "KEY", &token());
    sandbox.commit();
    check(&sandbox).code(1).stdout(contains("WRITE-SECRET").and(contains(token()).not()));
}

#[test]
fn an_untracked_sidecar_passes_and_an_untracked_record_does_not() {
    let (sandbox, activity) = team();
    sandbox.text(&["--vault", "knowledge", "forget", activity.strip_prefix("/knowledge").unwrap()]);
    assert!(sandbox.file("/knowledge/bookie-recall.json").is_file());
    sandbox.shell("git status --porcelain").success().stdout("");
    check(&sandbox).success();

    sandbox.add(&["--vault", "knowledge", "task", "Print"]);
    check(&sandbox).code(1).stdout(contains("error: GIT-BASE"));
}

#[test]
fn mending_an_invalid_base_passes_unless_the_base_must_be_valid() {
    let (sandbox, activity) = team();
    sandbox.edit(&activity, "status: stable", "status: firm");
    sandbox.merge();
    sandbox.edit(&activity, "status: firm", "status: stable");
    sandbox.commit();
    check(&sandbox).success().stdout(contains("warning: GIT-BASE"));

    let strict = ["--vault", "knowledge", "validate", "--base", "origin/main", "--strict-base"];
    sandbox.bookie(&strict).assert().code(1).stdout(contains("error: GIT-BASE"));
}

#[test]
fn export_of_a_ref_ignores_the_working_tree() {
    let (sandbox, activity) = team();
    fs::write(sandbox.file(&activity), "broken").unwrap();
    let lines = sandbox.text(&["--vault", "knowledge", "export", "--ref", "HEAD"]);
    assert!(lines.contains("for May") && lines.contains(r#""schema_version":"1.0""#), "{lines}");
    let drifting = ["--vault", "knowledge", "export", "--ref", "HEAD~1"];
    sandbox.bookie(&drifting).assert().code(1).stdout("").stderr(contains("EXPORT-SOURCE"));
}
