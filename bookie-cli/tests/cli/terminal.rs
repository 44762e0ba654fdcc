//! What the command does only on a terminal.

use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use crate::Sandbox;

/// Reads until `wanted` has appeared, the terminal has closed, or far too much else has come.
pub(crate) fn read_until(screen: &mut File, wanted: &str) -> String {
    let (mut shown, mut byte) = (Vec::new(), [0]);
    while shown.len() < 16_000 && !shown.ends_with(wanted.as_bytes()) && screen.read_exact(&mut byte).is_ok() {
        shown.extend(byte);
    }
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_long_run_shows_progress_and_wipes_it() {
    let sandbox = Sandbox::with_vault();
    // Evidence is the last stage that counts files.
    sandbox.text(&["capture", "bookie.yaml", "--supports", "projects/project/project.md", "--title", "Manifest"]);
    // Opening a FIFO waits, so the run lasts until this test has seen the progress line.
    sandbox.shell("git init -q; git add -A; git commit -qm Start; mv .git/index ..; mkfifo .git/index").success();
    let terminal = rustix_openpty::openpty(None, None).unwrap();
    let args = ["--json", "validate", "--base", "HEAD"];
    let child = sandbox.process(&args).stderr(terminal.user).stdout(Stdio::piped()).spawn().unwrap();
    let mut screen = File::from(terminal.controller);
    let progress = read_until(&mut screen, "Read 1 of 1 files");

    let fifo = File::options().read(true).write(true).open(sandbox.file("/.git/index")).unwrap();
    fs::rename(sandbox.path("index"), sandbox.file("/.git/index")).unwrap();
    drop(fifo);
    let blank = format!("\r{:40}\r", "");
    let rest = read_until(&mut screen, &blank);
    let result: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();

    assert!(progress.ends_with("\rRead 1 of 1 files"), "{progress:?}");
    assert!(rest.ends_with(&blank), "{rest:?}");
    assert_eq!(result["recordCount"], 2);
}

#[test]
fn an_export_to_a_terminal_is_escaped() {
    let sandbox = Sandbox::with_vault();
    sandbox.add(&["task", "Print", "--body", "\u{9b}2J \u{202e} end"]);
    let terminal = rustix_openpty::openpty(None, None).unwrap();
    let mut child = sandbox.process(&["--json", "export"]).stdout(terminal.user).spawn().unwrap();
    let mut screen = File::from(terminal.controller);
    let shown = read_until(&mut screen, " end");
    assert!(child.wait().unwrap().success());
    assert!(shown.ends_with(r"\u009b2J \u202e end"), "{shown:?}");
}
