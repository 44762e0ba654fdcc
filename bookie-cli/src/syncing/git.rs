//! Carries a shared folder to a Git remote and back, with the user's own `git` and credentials.
//!
//! The clone holds nothing that cannot be written again. Each round starts from the remote's latest commit and adds this
//! machine's subfolder on top, so nothing is ever merged, and a commit that was not pushed is simply left behind.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::unattended;

const BRANCH: &str = "refs/heads/main";
const FETCHED: &str = "refs/fetched/main";
/// In the Git folder. It names the commit that the files are at, and is missing while they may not be.
const LEVEL_FILE: &str = "bookie-level";
const MAX_OUTPUT_BYTES: u64 = 4 << 10;
const UNATTENDED_TIMEOUT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(10);

/// The remote's files must arrive as they are, and run nothing. No work may be left to the background.
const SETTINGS: [&str; 8] = [
    "core.hooksPath=.git/no-hooks",
    "core.symlinks=false",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "submodule.recurse=false",
    "gc.autoDetach=false",
    "maintenance.auto=false",
    "index.skipHash=true",
];
const ATTRIBUTES: &str = "* -text -eol -filter -ident -working-tree-encoding\n";
/// A Git hook that runs Bookie has these set for its own repository.
const INHERITED: [&str; 5] =
    ["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_NAMESPACE"];
/// What an interrupted `git` leaves. Only one sync runs in a home, so their owners are gone.
const LOCKS: [&str; 5] = ["index.lock", "packed-refs.lock", "refs/fetched/main.lock", "gc.pid.lock", "config.lock"];

type Outcome<T = ()> = Result<T, String>;

pub(super) struct Clone<'a> {
    pub folder: PathBuf,
    pub remote: &'a str,
    pub is_attended: bool,
}

/// The remote's latest commit. A new repository has none.
#[derive(PartialEq)]
pub(super) struct Base(Option<String>);

impl Clone<'_> {
    /// Brings the files to the remote's latest commit. A clone that is damaged is made anew.
    pub(super) fn pull(&self) -> Outcome<Base> {
        for lock in LOCKS {
            let _ = fs::remove_file(self.own_file(lock));
        }
        if self.own_file("info/attributes").exists() {
            match self.fetch() {
                Err(cause) if self.git(&["fsck", "--connectivity-only", "--no-dangling"]).is_ok() => return Err(cause),
                Ok(base) if self.check_out(&base).is_ok() => return Ok(base),
                _ => {}
            }
        }
        self.create()?;
        let base = self.fetch()?;
        self.check_out(&base).map(|()| base)
    }

    fn create(&self) -> Outcome {
        let failed = |cause: io::Error| format!("cannot make {}: {cause}", self.folder.display());
        self.folder.exists().then(|| fs::remove_dir_all(&self.folder)).transpose().map_err(failed)?;
        fs::create_dir_all(self.own_file("info")).map_err(failed)?;
        self.git(&["init", "--quiet", "--template="])?;
        fs::write(self.own_file("info/attributes"), ATTRIBUTES).map_err(failed)
    }

    fn fetch(&self) -> Outcome<Base> {
        // With a star, a missing branch is no error.
        self.git(&["fetch", "--quiet", "--no-tags", "--prune", "--", self.remote, &format!("+{BRANCH}*:{FETCHED}*")])?;
        let commit = self.git(&["for-each-ref", "--format=%(objectname)", FETCHED])?;
        Ok(Base(Some(commit).filter(|commit| !commit.is_empty() && !commit.contains('\n'))))
    }

    /// Leaves the files marked as changing, for the exchange.
    fn check_out(&self, Base(commit): &Base) -> Outcome {
        let level = fs::read_to_string(self.own_file(LEVEL_FILE)).ok();
        let _ = fs::remove_file(self.own_file(LEVEL_FILE));
        match (level.filter(|level| !level.is_empty()), commit) {
            (Some(level), Some(commit)) if level == *commit => Ok(()),
            (Some(level), Some(commit)) if self.git(&["read-tree", "-m", "-u", &level, commit]).is_ok() => Ok(()),
            _ => {
                let tree = commit.clone().map_or_else(|| self.git(&["mktree"]), Ok)?;
                self.git(&["read-tree", "--reset", "-u", &tree])?;
                self.git(&["clean", "-ffdxq"]).map(drop)
            }
        }
    }

    /// Commits and pushes these subfolders, if there are any.
    pub(super) fn push(&self, Base(parent): &Base, subfolders: &BTreeSet<String>) -> Outcome {
        let mut level = parent.clone().unwrap_or_default();
        if let Some(machine) = subfolders.last() {
            let mut add = vec!["add", "--all", "--force", "--"];
            add.extend(subfolders.iter().map(String::as_str));
            self.git(&add)?;
            let (tree, message) = (self.git(&["write-tree"])?, format!("Sync from {machine}"));
            let before =
                parent.as_ref().map(|parent| self.git(&["rev-parse", &format!("{parent}^{{tree}}")])).transpose()?;
            if before.as_ref() != Some(&tree) {
                let mut commit = vec!["commit-tree", "--no-gpg-sign", "-m", &message, &tree];
                commit.extend(parent.iter().flat_map(|parent| ["-p", parent]));
                level = self.git(&commit)?;
                self.git(&["push", "--quiet", "--", self.remote, &format!("{level}:{BRANCH}")])?;
                self.git(&["update-ref", FETCHED, &level])?;
            }
        }
        // Without either, the next sync is only slower.
        let _ = fs::write(self.own_file(LEVEL_FILE), level);
        let _ = self.git(&["gc", "--auto", "--quiet"]);
        Ok(())
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.folder.join(".git").join(name)
    }

    /// Returns what it printed.
    fn git(&self, args: &[&str]) -> Outcome<String> {
        let mut command = Command::new("git");
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(args).current_dir(&self.folder);
        command.env("GIT_DIR", self.own_file("")).env("GIT_WORK_TREE", &self.folder);
        for (role, field) in ["AUTHOR", "COMMITTER"].into_iter().flat_map(|role| [(role, "NAME"), (role, "EMAIL")]) {
            command.env(format!("GIT_{role}_{field}"), if field == "NAME" { "Bookie" } else { "bookie@localhost" });
        }
        for variable in INHERITED {
            command.env_remove(variable);
        }
        if !self.is_attended {
            command.envs(unattended::NO_PROMPTS);
        }
        match run(command, &self.folder, (!self.is_attended).then_some(UNATTENDED_TIMEOUT)) {
            Ok((status, printed, _)) if status.success() => Ok(printed),
            Ok((status, _, said)) if said.is_empty() => Err(format!("git {} ended with {status}", args[0])),
            Ok((_, _, said)) => Err(format!("git {} failed: {said}", args[0])),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err("git is not installed, or not in PATH".into()),
            Err(cause) => Err(format!("git {} failed: {cause}", args[0])),
        }
    }
}

/// Into files with no name, and not pipes, which an `ssh` that stays for later connections would keep open.
fn run(mut command: Command, folder: &Path, timeout: Option<Duration>) -> io::Result<(ExitStatus, String, String)> {
    let (output, errors) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    if let Some(deadline) = timeout.map(|timeout| Instant::now() + timeout) {
        while child.try_wait()?.is_none() {
            if Instant::now() >= deadline {
                unattended::has_stragglers();
                return child.kill().and_then(|()| child.wait()).and(Err(io::ErrorKind::TimedOut.into()));
            }
            thread::sleep(POLL);
        }
    }
    let status = child.wait()?;
    let text_of = |mut file: fs::File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes))?;
        io::Result::Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    };
    Ok((status, text_of(output)?, text_of(errors)?))
}
