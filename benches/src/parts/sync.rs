//! `bookie sync` between two homes, through the real `git` and a bare repository on the same disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use bookie_core::{ImportRequest, Memory, MemoryOptions};
use serde_json::Value;

use crate::fixture::{Fixture, settle};
use crate::report::{Rival, Row, Target};
use crate::{process, timing};

const ROUNDS: usize = 7;
const TWENTIETH: Target = Target::Within(0.05);

struct Machine {
    folder: PathBuf,
    remote: String,
}

impl Machine {
    fn memory(&self) -> Result<Memory> {
        Ok(Memory::open(MemoryOptions::folder(&self.folder).home(self.folder.join("home")))?)
    }

    /// Its seconds. It must have `sent` and `received` that many notes.
    fn sync(&self, sent: usize, received: usize) -> Result<f64> {
        let (mut command, mut report) = (Command::new(process::built("bookie")?), String::new());
        command.args(["--json", "sync", "--name", "benchmark", "--remote", &self.remote]).current_dir(&self.folder);
        command.env("BOOKIE_HOME", self.folder.join("home")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        let seconds = timing::once(|| process::output(&mut command).map(|output| report = output))?;
        let own = &serde_json::from_str::<Value>(&report)?["memories"][1];
        ensure!(own["sent"]["notes"] == sent && own["received"]["notes"] == received, "the sync did other work: {own}");
        Ok(seconds)
    }
}

fn git(remote: &Path, args: &[&str]) -> Result<String> {
    process::output(Command::new("git").arg("-C").arg(remote).args(args).env("GIT_CONFIG_GLOBAL", "/dev/null"))
}

/// What a fetch of the commits in `range` transfers.
fn pack_bytes(remote: &Path, range: &str) -> Result<u64> {
    let bundle = remote.with_extension("bundle");
    git(remote, &["bundle", "create", "--quiet", &bundle.to_string_lossy(), range])?;
    Ok(bundle.metadata()?.len())
}

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let scratch = tempfile::tempdir_in(&fixture.folder)?;
    let remote = dunce::canonicalize(scratch.path())?.join("notes.git");
    let [desktop, laptop] = ["desktop", "laptop"]
        .map(|name| Machine { folder: remote.with_file_name(name), remote: format!("file://{}", remote.display()) });
    [&remote, &desktop.folder, &laptop.folder].into_iter().try_for_each(fs::create_dir)?;
    git(&remote, &["init", "--quiet", "--bare"])?;
    let notes = desktop.memory()?.import(ImportRequest::new(super::import::markdown_files(fixture)?))?.added;
    settle(&remote)?;

    let first_sent = desktop.sync(notes, 0)?;
    let first_bytes = pack_bytes(&remote, "main")?;
    settle(&remote)?;
    let first_received = laptop.sync(0, notes)?;
    settle(&remote)?;
    let [idle, sent, received] = timing::rounds(ROUNDS, |round| {
        let commit = git(&remote, &["rev-parse", "main"])?;
        let idle = desktop.sync(0, 0)?;
        ensure!(commit == git(&remote, &["rev-parse", "main"])?, "a sync with nothing new made a commit");
        desktop.memory()?.remember(format!("Round {round} adds one note"))?;
        Ok([idle, desktop.sync(1, 0)?, laptop.sync(0, 1)?])
    })?;
    let time = |what, seconds, rivals| Row::Time { what, seconds, rivals };
    Ok(vec![
        time("Sync, nothing new", idle, Vec::new()),
        time("Sync, sending one note", sent, vec![Rival::new("the first", first_sent, TWENTIETH)]),
        time("Sync, receiving one note", received, vec![Rival::new("the first", first_received, TWENTIETH)]),
        Row::Size { what: "Git's transfer, first sync", bytes: first_bytes },
        Row::Size { what: "Git's transfer, one note", bytes: pack_bytes(&remote, "main~1..main")? },
    ])
}
