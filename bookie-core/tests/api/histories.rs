//! Random histories, checked after every step against a model of what each text has become.
//!
//! `HISTORY_SEEDS=200 cargo test --test api histories` runs more of them.

mod routes;
mod steps;

use std::collections::BTreeMap;
use std::path::PathBuf;

use bookie_core::*;
use fastrand::Rng;
use tempfile::TempDir;

use crate::session_fixture::saving;

const STEPS: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Live,
    Forgotten,
    Narrowed,
    Erased,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Note,
    Question,
    Answered,
    /// A note that was saved a second time, under another title.
    Copied,
    Entry,
}

/// One text, in however many notes and lines it stands.
#[derive(Clone, Debug)]
struct Fact {
    marker: String,
    kind: Kind,
    state: State,
    /// The first is what it was saved as, and the last its answer or its copy.
    ids: Vec<String>,
    forgotten_as: String,
    corrected_by: Option<usize>,
    /// Whether it is still in the memory that it was saved in.
    is_native: bool,
    /// Once erased: the starts of the names of the files that may still have it.
    named_files: Vec<String>,
    /// For an entry: the private note that has its text too, and is no part of it.
    twin_file: Option<String>,
}

impl Fact {
    fn text(&self) -> String {
        format!("The {} crane nests by the north pier", self.marker)
    }
}

struct World {
    scratch: TempDir,
    folder: usize,
    memory: Memory,
    /// Outlives every step.
    session: Session,
    /// All that it was given.
    given: Vec<String>,
    facts: Vec<Fact>,
    conflict_copies: Vec<PathBuf>,
}

impl World {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let memory = open(&scratch, "home", 0);
        let session = memory.session(saving().follow_memory(true)).unwrap();
        Self { scratch, folder: 0, memory, session, given: Vec::new(), facts: Vec::new(), conflict_copies: Vec::new() }
    }

    /// The fact and then its corrections.
    fn chain(&self, fact: usize) -> Vec<usize> {
        std::iter::successors(Some(fact), |&at| self.facts[at].corrected_by).collect()
    }

    fn is_hidden(&self, fact: usize) -> bool {
        [fact, *self.chain(fact).last().unwrap()].iter().any(|&at| self.facts[at].state != State::Live)
    }

    fn is_current(&self, fact: usize) -> bool {
        self.facts[fact].state == State::Live && self.facts[fact].corrected_by.is_none()
    }

    fn facts_that(&self, is_wanted: impl Fn(usize, &Fact) -> bool) -> Vec<usize> {
        (0..self.facts.len()).filter(|&at| is_wanted(at, &self.facts[at])).collect()
    }
}

fn open(scratch: &TempDir, home: &str, folder: usize) -> Memory {
    let folder = scratch.path().join(format!("folder-{folder}"));
    std::fs::create_dir_all(&folder).unwrap();
    Memory::open(MemoryOptions::folder(folder).home(scratch.path().join(home))).unwrap()
}

#[test]
fn no_history_brings_hidden_text_back_or_loses_a_visible_note() {
    let seeds = std::env::var("HISTORY_SEEDS").map_or(2, |count| count.parse().unwrap());
    let mut taken: BTreeMap<&str, usize> = steps::STEPS.iter().map(|(name, _)| (*name, 0)).collect();
    for seed in 0..seeds {
        let (mut world, mut rng, mut history) = (World::new(), Rng::with_seed(seed), Vec::new());
        while history.len() < STEPS {
            let (name, step) = *rng.choice(steps::STEPS).unwrap();
            if step(&mut world, &mut rng).is_some() {
                history.push(name);
                *taken.get_mut(name).unwrap() += 1;
                world.check(&mut rng, &format!("seed {seed}, after {history:?}"));
            }
        }
    }
    assert!(taken.values().all(|&count| count >= 1), "the run proves little: {taken:?}");
}
