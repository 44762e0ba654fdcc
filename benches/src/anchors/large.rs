//! The same costs in a generated repository of 100,000 files and as many commits.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use bookie_core::{BriefRequest, Memory, MemoryOptions};

use super::cost::{print_heading, print_row, settle};
use super::{git, git_command};
use crate::timing;

const SIZE: usize = 100_000;
const NOTES: usize = 5;

fn path_of(number: usize) -> String {
    format!("area{}/part{}/unit{number}.ts", number / 2_000, number / 25 % 80)
}

/// Each commit adds one file.
fn generate(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    git(folder, &["init", "--quiet", "--initial-branch=main"])?;
    let mut import = git_command(folder).args(["fast-import", "--quiet", "--force"]).stdin(Stdio::piped()).spawn()?;
    let mut input = BufWriter::new(import.stdin.take().context("git has no input")?);
    for number in 0..SIZE {
        let steps: String = (0..30).map(|step| format!("  total += weigh(input, {number}, {step});\n")).collect();
        let source = format!("export function compute{number}(input) {{\n{steps}}}\n");
        writeln!(input, "commit refs/heads/main\ncommitter Test <test@example.invalid> {number} +0000\ndata 0")?;
        writeln!(input, "M 100644 inline {}\ndata {}\n{source}", path_of(number), source.len())?;
    }
    drop(input.into_inner()?);
    ensure!(import.wait()?.success(), "git fast-import failed");
    Ok(())
}

pub fn print(work: &Path) -> Result<()> {
    let (folder, home) = (work.join("large-repository"), tempfile::tempdir_in(work)?);
    if git(work, &["--git-dir=large-repository/.git", "rev-parse", "--verify", "main"]).is_err() {
        generate(&folder)?;
    }
    // The notes are saved at an old commit, so that a search has as much history to go through as it ever will.
    let checkout = |commit| git(&folder, &["checkout", "--quiet", "--force", "--detach", commit]);
    checkout("main~5000")?;
    let [memory, plain] =
        [MemoryOptions::folder(&folder), MemoryOptions::key("plain")].map(|it| Memory::open(it.home(home.path())));
    let (memory, plain) = (memory?, plain?);
    let number = |round: usize| round % NOTES * 10_000;
    let [saving] = timing::rounds(NOTES, |round| {
        let text = format!("compute{0} in unit{0}.ts must stay pure", number(round));
        plain.remember(&text)?;
        Ok([timing::once(|| Ok(memory.remember(&text).map(drop)?))?])
    })?;
    checkout("main")?;

    let row = |what, rounds| {
        print_row(what, [&memory, &plain], &folder, rounds, |round| {
            BriefRequest::new(format!("compute{}", number(round)))
        })
    };
    print_heading("Checking anchors, in a repository of 100,000 files and commits");
    row(("When no file has moved", "(ACT-"), 200)?;
    for round in 0..NOTES {
        git(&folder, &["mv", &path_of(number(round)), &format!("area49/moved{round}.ts")])?;
    }
    row(("When its file has just moved", "[moved"), NOTES)?;
    settle(&memory)?;
    row(("The same, later", "[moved"), 200)?;
    (0..NOTES).try_for_each(|round| {
        git(&folder, &["rm", "--quiet", "--force", &format!("area49/moved{round}.ts")]).map(drop)
    })?;
    row(("When its file has just been deleted", "[gone"), NOTES)?;
    println!("\nA save that names a file without its folder takes {:.0} ms.", saving * 1e3);
    Ok(())
}
