//! Saves a note about each definition at one commit, and checks them all at later ones.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bookie_core::{FileState, Memory, MemoryOptions, RememberRequest};
use tempfile::TempDir;

use super::{definitions, git};

const COMMITS_APART: usize = 20;

pub struct Subject {
    pub name: String,
    pub path: String,
    pub text: String,
    uid: String,
    /// Its file when the note was saved.
    source: String,
}

/// A clone of this repository, and a memory of it.
pub struct Noted {
    scratch: TempDir,
    start: String,
    pub memory: Memory,
    pub subjects: Vec<Subject>,
}

/// How many of some notes were flagged.
#[derive(Clone, Copy, Default)]
struct Tally {
    notes: usize,
    by_anchors: usize,
    by_hash: usize,
}

impl Tally {
    fn add(&mut self, by_anchors: bool, by_hash: bool) {
        self.notes += 1;
        self.by_anchors += usize::from(by_anchors);
        self.by_hash += usize::from(by_hash);
    }

    fn cells(self) -> String {
        let share = |count| 100.0 * count as f64 / self.notes.max(1) as f64;
        format!("{} | {:.1}% | {:.1}%", self.notes, share(self.by_anchors), share(self.by_hash))
    }
}

impl Noted {
    /// A name that is defined twice is left out, since nobody could say later which of the two has gone.
    pub fn at(start: &str, work: &Path) -> Result<Self> {
        let scratch = tempfile::tempdir_in(work)?;
        let (folder, home) = (scratch.path().join("clone"), scratch.path().join("home"));
        git(scratch.path(), &["clone", "--quiet", concat!(env!("CARGO_MANIFEST_DIR"), "/.."), "clone"])?;
        git(&folder, &["checkout", "--quiet", start])?;
        let memory = Memory::open(MemoryOptions::folder(&folder).home(home))?;
        let mut subjects = Vec::new();
        for same_name in definitions::in_checkout(&folder)?.into_values() {
            let [definition] = &same_name[..] else { continue };
            if definition.is_subject() {
                let source = fs::read_to_string(folder.join(&definition.path))?;
                let (text, file) = definition.note(subjects.len(), &source);
                let uid = memory.remember(RememberRequest::new(&text).files(file))?.uid;
                subjects.push(Subject {
                    name: definition.name.clone(),
                    path: definition.path.clone(),
                    text,
                    uid,
                    source,
                });
            }
        }
        ensure!(!subjects.is_empty(), "{start} defines nothing");
        Ok(Self { scratch, start: start.into(), memory, subjects })
    }

    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("clone")
    }

    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    pub fn print_replay(&self) -> Result<()> {
        let folder = self.folder();
        let later =
            git(&folder, &["rev-list", "--reverse", "--abbrev-commit", &format!("{}..origin/HEAD", self.start)])?;
        let later: Vec<&str> = later.lines().collect();
        println!("\n## {} notes saved at {}\n", self.subjects.len(), self.start);
        println!(
            "| Commits later | Subject gone | Flagged | By a hash | The rest | Called changed or gone | By a hash |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|");
        let mut all = [Tally::default(); 2];
        for (count, commit) in
            (1..).zip(&later).filter(|(count, _)| count % COMMITS_APART == 0 || *count == later.len())
        {
            git(&folder, &["checkout", "--quiet", commit])?;
            let (defined, doubted) = (definitions::in_checkout(&folder)?, self.memory.review()?.results);
            let doubted: HashMap<_, _> = doubted.iter().map(|hit| (&hit.info.uid, &hit.info.files)).collect();
            let mut here = [Tally::default(); 2];
            for subject in &self.subjects {
                let mut states = doubted.get(&subject.uid).into_iter().flat_map(|files| *files).map(|file| file.state);
                let is_flagged = states.any(|state| matches!(state, FileState::Changed | FileState::Gone));
                let differs = fs::read_to_string(folder.join(&subject.path)).ok().as_ref() != Some(&subject.source);
                let kind = usize::from(defined.contains_key(&subject.name));
                [&mut here, &mut all].into_iter().for_each(|tallies| tallies[kind].add(is_flagged, differs));
            }
            println!("| {count} ({commit}) | {} | {} |", here[0].cells(), here[1].cells());
        }
        println!("| All | {} | {} |", all[0].cells(), all[1].cells());
        Ok(())
    }
}
