//! What is kept in the work folder for one size. Each piece is made when it is first needed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use bookie_core::{Memory, MemoryOptions};
use sha2::{Digest, Sha256};

use crate::corpus::Corpus;
use crate::job::Job;
use crate::{generate, process};

/// From this size on, slow steps run once and MiniSearch not at all.
pub const HUGE: usize = 500_000;
pub const SEED: u64 = 1;
/// Bookie reads a file again while its time is too recent to trust.
const SETTLE: Duration = Duration::from_secs(2);
const GENERATOR: &str = concat!(include_str!("vocabulary.rs"), include_str!("corpus.rs"), include_str!("generate.rs"));

pub struct Fixture {
    pub size: usize,
    pub corpus: Corpus,
    pub queries: Vec<String>,
    pub folder: PathBuf,
    pub vault: PathBuf,
}

impl Fixture {
    pub fn prepare(work: &Path, size: usize) -> Result<Self> {
        // Named after the generator's source, so that a change to it never meets an old vault.
        let folder = work.join(format!("{size}-{}", hex::encode(&Sha256::digest(GENERATOR)[..4])));
        let corpus = Corpus::new(SEED, size);
        let fixture = Self { size, queries: corpus.queries(50), corpus, vault: folder.join("vault"), folder };
        fixture.kept("vault", |root| generate::vault(&fixture.corpus, root).and_then(|()| settle(root)))?;
        Ok(fixture)
    }

    /// How many times to run a step that reads every file.
    pub fn runs(&self) -> usize {
        if self.size < HUGE { 3 } else { 1 }
    }

    /// The folder `name`, which `make` fills unless an earlier run finished doing so.
    pub fn kept(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let (folder, done) = (self.folder.join(name), self.folder.join(format!("{}.done", name.replace('/', "-"))));
        if !(done.exists() && folder.exists()) {
            eprintln!("making {}", folder.display());
            remove(&folder)?;
            fs::create_dir_all(&folder)?;
            make(&folder)?;
            fs::write(done, "")?;
        }
        Ok(folder)
    }

    /// A home that holds the vault's index.
    pub fn indexed_home(&self) -> Result<PathBuf> {
        let home = self.folder.join("home");
        drop_cache_of_other_build(&home)?;
        Job::Build.run(&self.vault, &home, &self.queries)?;
        Ok(home)
    }

    /// A memory that holds the same notes.
    pub fn memory(&self) -> Result<Memory> {
        let open = |home: &Path| Memory::open(MemoryOptions::key("benchmark").home(home));
        let home = self.kept("memory", |home| {
            let memory = open(home)?;
            memory.remember("The first save makes the vault")?;
            let root = memory.vault_path().context("the memory has no vault")?;
            generate::records(&self.corpus, &root)?;
            settle(&root)
        })?;
        drop_cache_of_other_build(&home)?;
        Ok(open(&home)?)
    }

    /// Makes the vault a repository with one packed commit.
    pub fn commit(&self) -> Result<()> {
        self.kept("vault/.git", |_| {
            for step in ["init", "add .", "commit -m Benchmark", "gc"] {
                let mut git = Command::new("git");
                git.current_dir(&self.vault).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_DIR", ".git");
                for setting in ["user.name=Benchmark", "user.email=benchmark@example.invalid", "gc.auto=0"] {
                    git.args(["-c", setting]);
                }
                process::output(git.env("GIT_WORK_TREE", ".").args(step.split(' ')))?;
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// Also flushes the new files, whose write-back would otherwise slow what is measured next.
pub fn settle(root: &Path) -> Result<()> {
    process::output(Command::new("sync").arg("--file-system").arg(root))?;
    thread::sleep(SETTLE);
    Ok(())
}

/// An index that other code laid out would not measure this code.
fn drop_cache_of_other_build(home: &Path) -> Result<()> {
    let (stamp, build) = (home.with_extension("build"), format!("{:?}", env::current_exe()?.metadata()?.modified()?));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&build) {
        remove(&home.join("cache"))?;
        fs::write(stamp, build)?;
    }
    Ok(())
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
