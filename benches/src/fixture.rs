//! What is kept in the work folder for one shape and size. Each piece is made when it is first needed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use bookie_core::{Memory, MemoryOptions};
use clap::ValueEnum;
use sha2::{Digest, Sha256};

use crate::corpus::Corpus;
use crate::job::Job;
use crate::lived::Lived;
use crate::{generate, process};

/// From this size on, slow steps run once and MiniSearch not at all.
pub const HUGE: usize = 500_000;
pub const SEED: u64 = 1;
/// Bookie reads a file again while its time is too recent to trust.
const SETTLE: Duration = Duration::from_secs(2);
const GENERATOR: &str = concat!(
    include_str!("vocabulary.rs"),
    include_str!("corpus.rs"),
    include_str!("generate.rs"),
    include_str!("lived.rs")
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    /// Notes of 1 KB in made-up words, in five projects.
    Generated,
    /// Short English notes, with anchors, corrections, forgotten notes and a journal.
    Lived,
}

pub struct Fixture {
    pub shape: Shape,
    pub size: usize,
    /// Empty unless the shape is `Generated`.
    pub corpus: Corpus,
    pub lived: Lived,
    pub queries: Vec<String>,
    pub folder: PathBuf,
    pub vault: PathBuf,
}

impl Fixture {
    pub fn prepare(work: &Path, shape: Shape, size: usize) -> Result<Self> {
        // Named after the generator's source, so that a change to it never meets an old vault.
        let folder = work.join(format!("{shape:?}-{size}-{}", hex::encode(&Sha256::digest(GENERATOR)[..4])));
        let (corpus, lived) = (Corpus::new(SEED, if shape == Shape::Generated { size } else { 0 }), Lived::new(size)?);
        let queries = if shape == Shape::Generated { corpus.queries(50) } else { lived.queries(50) };
        let mut fixture = Self { shape, size, corpus, lived, queries, vault: folder.join("vault"), folder };
        match shape {
            Shape::Generated => {
                fixture.kept("vault", |root| generate::vault(&fixture.corpus, root).and_then(|()| settle(root)))?;
            }
            Shape::Lived => fixture.vault = fixture.memory()?.vault_path().context("the memory has no vault")?,
        }
        Ok(fixture)
    }

    /// How many times to run a step that reads every file.
    pub fn runs(&self) -> usize {
        if self.size < HUGE { 3 } else { 1 }
    }

    /// The one of `goals` that is set for this size.
    pub fn goal(&self, goals: &[(usize, f64)]) -> Option<f64> {
        goals.iter().find(|(size, _)| *size == self.size).map(|&(_, goal)| goal)
    }

    /// All that is indexed of each note that is not private.
    #[cfg_attr(not(feature = "peers"), expect(dead_code, reason = "only the peers need it"))]
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let generated = self.corpus.searchable_ids().map(|id| self.corpus.note(id));
        let lived = (0..self.size).filter(|&id| self.shape == Shape::Lived && Lived::class(id) != "private");
        let generated = generated.map(|note| format!("{}\n{}\n{}", note.title, note.tags.join(" "), note.body));
        generated.chain(lived.map(|id| self.lived.text(id)))
    }

    /// The folder `name`, which `make` fills unless an earlier run finished doing so.
    pub fn kept(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let (folder, done) = (self.folder.join(name), self.folder.join(format!("{name}.done")));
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
        drop_index_of_other_build(&home)?;
        Job::Build.run(&self.vault, &home, &self.queries)?;
        Ok(home)
    }

    /// A repository, whose memory is [`memory`](Self::memory).
    pub fn project(&self) -> Result<PathBuf> {
        self.kept("project", |folder| self.lived.write_project(folder).and_then(|()| commit(folder)))
    }

    pub fn memory_home(&self) -> PathBuf {
        self.folder.join("memory")
    }

    /// A memory that holds the notes.
    pub fn memory(&self) -> Result<Memory> {
        let options = MemoryOptions::folder(self.project()?).home(self.memory_home()).time_zone("UTC");
        let home = self.kept("memory", |home| {
            if self.shape == Shape::Lived {
                return self.lived.fill(&options).and_then(|()| settle(home));
            }
            let memory = Memory::open(options.clone())?;
            memory.remember("The first save makes the vault")?;
            generate::notes_of_memory(&self.corpus, &memory.vault_path().context("the memory has no vault")?)?;
            settle(home)
        })?;
        drop_index_of_other_build(&home)?;
        Ok(Memory::open(options)?)
    }

    /// Makes the vault a repository with one packed commit.
    pub fn commit(&self) -> Result<()> {
        self.kept("committed", |_| remove(&self.vault.join(".git")).and_then(|()| commit(&self.vault))).map(drop)
    }
}

fn commit(folder: &Path) -> Result<()> {
    for step in ["init", "add .", "commit -m Benchmark", "gc"] {
        let mut git = Command::new("git");
        git.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null");
        for setting in ["user.name=Benchmark", "user.email=benchmark@example.invalid", "gc.auto=0"] {
            git.args(["-c", setting]);
        }
        process::output(git.args(step.split(' ')))?;
    }
    settle(folder)
}

/// Also flushes the new files, whose write-back would otherwise slow what is measured next.
pub fn settle(root: &Path) -> Result<()> {
    process::output(Command::new("sync").arg("--file-system").arg(root))?;
    thread::sleep(SETTLE);
    Ok(())
}

/// An index that other code laid out would not measure this code. Vectors stay, since they take minutes to make.
fn drop_index_of_other_build(home: &Path) -> Result<()> {
    let (stamp, build) = (home.with_extension("build"), format!("{:?}", env::current_exe()?.metadata()?.modified()?));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&build) {
        let caches = home.join("cache").read_dir().into_iter().flatten().flatten();
        let mut indexes = caches.filter(|cache| !cache.file_name().to_string_lossy().starts_with("vectors"));
        indexes.try_for_each(|index| remove(&index.path()))?;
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
