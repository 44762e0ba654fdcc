//! An import of the notes as plain Markdown files and as an export, each by the `bookie` command into a new home.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bookie_core::{ExportRequest, Vault, VaultOptions};
use serde_json::Value;

use crate::fixture::{Fixture, settle};
use crate::report::{Rival, Row, Target};
use crate::{process, timing};

const FILES_A_FOLDER: usize = 1_000;
const MAX_MIB: f64 = 158.0;

pub(super) fn markdown_files(fixture: &Fixture) -> Result<PathBuf> {
    fixture.kept("markdown", |folder| {
        for note in (0..fixture.size).map(|id| fixture.corpus.note(id)) {
            let folder = folder.join((note.id / FILES_A_FOLDER).to_string());
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(format!("{}.md", note.id)), format!("# {}\n\n{}", note.title, note.body))?;
        }
        settle(folder)
    })
}

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let files = markdown_files(fixture)?;
    let export = fixture.kept("export", |folder| {
        let vault = Vault::open(VaultOptions::new(&fixture.vault).home(folder.join("home")))?;
        vault.export(ExportRequest::default())?.write_to(File::create(folder.join("all.jsonl"))?)?;
        settle(folder)
    })?;
    // All are deleted at the end, since ext4 is slow to make files just after many have gone.
    let homes = tempfile::tempdir_in(&fixture.folder)?;
    let [first, cpu, mib, second] = timing::rounds(fixture.runs(), |round| {
        let home = homes.path().join(format!("files-{round}"));
        let [first, cpu, mib] = import(&files, &home, "added")?;
        Ok([first, cpu, mib, import(&files, &home, "alreadyPresent")?[0]])
    })?;
    let [_, export_cpu, export_mib] = timing::rounds(fixture.runs(), |round| {
        import(&export.join("all.jsonl"), &homes.path().join(format!("export-{round}")), "added")
    })?;
    let rivals = vec![Rival::new("the first", first, Target::Within(0.1))];
    Ok(vec![
        Row::Time { what: "Import of the same files again", seconds: second, rivals },
        Row::Time { what: "Import of files, CPU", seconds: cpu, rivals: Vec::new() },
        Row::Memory { what: "Peak memory, import of files", mib, limit: Some(MAX_MIB) },
        Row::Time { what: "Import of an export, CPU", seconds: export_cpu, rivals: Vec::new() },
        Row::Memory { what: "Peak memory, import of an export", mib: export_mib, limit: Some(MAX_MIB) },
    ])
}

/// Its seconds, its seconds of CPU and its peak MiB. Its report must have a `count`.
fn import(source: &Path, home: &Path, count: &str) -> Result<[f64; 3]> {
    fs::create_dir_all(home)?;
    settle(home)?;
    let (mut command, usage, mut report) = (Command::new("time"), home.join("usage"), String::new());
    command.args(["--format", "%U %S %M", "--output"]).arg(&usage).arg(process::built("bookie")?);
    command.args(["--json", "import"]).arg(source).current_dir(home).env("BOOKIE_HOME", home.join("home"));
    let seconds = timing::once(|| process::output(&mut command).map(|output| report = output))?;
    let report: Value = serde_json::from_str(&report)?;
    ensure!(report[count].as_u64() > Some(0), "the import has no {count}: {report}");
    let usage = fs::read_to_string(usage)?.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [user, system, kib] = *usage.as_array().context("GNU time gave other figures")?;
    Ok([seconds, user + system, kib / 1024.0])
}
