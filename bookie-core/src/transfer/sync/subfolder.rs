//! Reads what one writer has put in the shared folder. None of it is trusted.
//!
//! Its index names the files of facts by their marks, and a fact names its text by its mark. So a subfolder that is
//! half copied is always told from one in which something was deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::fact::{Fact, Row, Value, Writer};
use super::ledger::{Ledger, News};
use super::shared_note;
use super::snapshot::line_key;
use crate::cancel::CancelToken;
use crate::error::{During, Error, Result};
use crate::format::concept::Concept;
use crate::format::sync_key::{Key, Mark};
use crate::format::{limits, path, version};
use crate::store::parallel;
use crate::store::root::{ReadFailure, Root};
use crate::transfer::import::Skipped;
use crate::transfer::import::haul::{Fault, MAX_RECORDS};
use crate::transfer::page_lines::{Line, lines_in, text_of};

pub(super) const VERSION: u64 = 1;
pub(super) const INDEX_FILE: &str = "/index.json";
const MAX_WRITERS: usize = 256;
const MAX_INDEX_BYTES: usize = 1 << 20;
const MAX_FACTS_BYTES: usize = 4 << 20;
/// Of one writer's facts in one sync.
const MAX_NEWS_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    pub version: u64,
    /// The memory's name, for a person who looks.
    pub memory: String,
    pub facts: Vec<String>,
}

pub(super) fn facts_file(mark: Mark) -> String {
    format!("/facts/{mark}.jsonl")
}

/// The folder that each machine has for the memory with this name.
pub(super) fn memory_folder(name: &str) -> String {
    let label = path::slug(&name.rsplit('/').next().unwrap_or(name).replace(|c: char| !c.is_ascii(), " "));
    format!("{}-{}", if label.is_empty() { "memory" } else { &label }, Mark::of(name))
}

#[derive(Clone)]
pub(super) struct Subfolder<'a> {
    shared: &'a Root,
    /// `/MACHINE/MEMORY/WRITER`.
    pub path: String,
    pub writer: Writer,
}

impl<'a> Subfolder<'a> {
    pub(super) fn of(shared: &'a Root, machine: &str, name: &str, writer: Writer) -> Self {
        Self { shared, path: format!("/{machine}/{}/{writer}", memory_folder(name)), writer }
    }

    /// Every writer of the memory with this name.
    pub(super) fn all(shared: &'a Root, name: &str) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for machine in shared.children(|name| !name.starts_with('.')).during("list", shared.path())? {
            let Ok(folder) = shared.folder(&format!("{machine}/{}", memory_folder(name))) else { continue };
            let names = folder.entries().during("list", shared.absolute(&machine))?.flatten().map(|it| it.file_name());
            let writers = names.filter_map(|name| Mark::parse(name.to_str()?)).collect::<BTreeSet<_>>();
            all.extend(writers.into_iter().map(|writer| Self::of(shared, &machine[1..], name, writer)));
            if all.len() > MAX_WRITERS {
                return Err(Error::too_large(
                    &shared.path().to_string_lossy(),
                    MAX_WRITERS,
                    "subfolders for one memory",
                ));
            }
        }
        // A sync tool's copy of a machine's folder has something added to its name.
        all.sort_by_key(|subfolder| (subfolder.writer, subfolder.path.len()));
        all.dedup_by_key(|subfolder| subfolder.writer);
        Ok(all)
    }

    pub(super) fn absolute(&self, file: &str) -> PathBuf {
        self.shared.absolute(&format!("{}{file}", self.path))
    }

    pub(super) fn bytes(&self, file: &str, max_bytes: usize) -> Result<Vec<u8>, Fault> {
        self.shared.read(&format!("{}{file}", self.path), max_bytes).map(|contents| contents.bytes).map_err(|failure| {
            Fault::new(match failure {
                ReadFailure::Missing | ReadFailure::Changed => format!("{} is missing", &file[1..]),
                ReadFailure::Unsafe => format!("{} is a link or a special file", &file[1..]),
                ReadFailure::TooLarge(limit) => format!("{} is over the limit of {limit} bytes", &file[1..]),
                ReadFailure::Io(cause) => format!("{} cannot be read: {cause}", &file[1..]),
            })
        })
    }

    /// The mark of the index itself, and those of the files of facts.
    pub(super) fn index(&self) -> Result<(Mark, BTreeSet<Mark>), Fault> {
        let bytes = self.bytes(INDEX_FILE, MAX_INDEX_BYTES)?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|_| damaged(INDEX_FILE))?;
        if let Some(found) = json["version"].as_u64().filter(|&found| found > VERSION) {
            return Err(Fault::new(format!("{} {}", &INDEX_FILE[1..], version::mismatch(found, VERSION))));
        }
        let index = Index::deserialize(json).map_err(|_| damaged(INDEX_FILE))?;
        let marks = index.facts.iter().map(|mark| Mark::parse(mark)).collect::<Option<BTreeSet<_>>>();
        let marks = marks.ok_or_else(|| damaged(INDEX_FILE))?;
        Ok((mark_of_index(&marks), marks))
    }

    pub(super) fn facts(&self, marks: impl IntoIterator<Item = Mark>) -> Result<News, Fault> {
        let (mut facts, mut size) = (News::new(), 0);
        for mark in marks {
            let file = facts_file(mark);
            let mut bytes = self.bytes(&file, MAX_FACTS_BYTES)?;
            // A checkout on Windows may have added them, and JSON has none of its own.
            bytes.retain(|&byte| byte != b'\r');
            size += bytes.len();
            if size > MAX_NEWS_BYTES {
                return Err(Fault::new(format!("its facts are over the limit of {MAX_NEWS_BYTES} bytes")));
            } else if Mark::of(&bytes) != mark {
                return Err(damaged(&file));
            }
            for row in serde_json::Deserializer::from_slice(&bytes).into_iter::<Row>() {
                let row = row.map_err(|_| damaged(&file))?;
                let Some(key) = row.key() else { continue };
                facts.push((key, row.into_fact(key, self.writer).ok_or_else(|| damaged(&file))?));
            }
        }
        Ok(facts)
    }

    /// Fails unless each fact that the ledger lacks has its text.
    pub(super) fn check_texts(&self, news: &News, ledger: &Ledger, cancel: &CancelToken) -> Result<(), Fault> {
        let new = news.iter().filter(|(key, fact)| fact.file(*key).is_some() && !ledger.knows(*key, fact));
        let (notes, mut lines): (Vec<_>, Vec<_>) = new.partition(|(key, _)| matches!(key, Key::Note(_)));
        if notes.len() > MAX_RECORDS {
            return Err(Fault::new(format!("it has over {MAX_RECORDS} new notes")));
        }
        lines.sort_by_key(|(_, fact)| &fact.detail);
        for same in lines.chunk_by(|a, b| a.1.detail == b.1.detail) {
            let file = same[0].1.detail.as_deref().unwrap_or_default();
            let page = self.page(file)?;
            same.iter().all(|(key, fact)| page.has(*key, fact.value)).then_some(()).ok_or_else(|| damaged(file))?;
        }
        cancel.start_stage(notes.len());
        let check = |notes: &[&(Key, Fact)]| {
            let mut notes = notes.iter().take_while(|_| cancel.next_file().is_ok());
            notes.try_for_each(|(key, fact)| self.note(*key, fact).map(drop))
        };
        parallel::in_shares(&notes, check).into_iter().collect()
    }

    pub(super) fn note(&self, key: Key, fact: &Fact) -> Result<Concept, Fault> {
        let file = fact.file(key).unwrap_or(INDEX_FILE);
        let bytes = self.bytes(file, limits::CONCEPT_BYTES)?;
        key.uid().and_then(|uid| shared_note::parsed_as(bytes, uid, fact.value)).ok_or_else(|| damaged(file))
    }

    pub(super) fn page(&self, file: &str) -> Result<SharedPage, Fault> {
        let text = String::from_utf8(self.bytes(file, limits::CONCEPT_BYTES)?).map_err(|_| damaged(file))?;
        Ok(SharedPage::of(lines_in(text.trim_start_matches('\u{feff}'), 1)))
    }

    pub(super) fn skipped(&self, fault: Fault) -> Skipped {
        let advice =
            "Nothing was taken from this subfolder. It is read again once it is whole, or its machine has synced";
        Fault::new(format!("{}. {advice}", fault.reason)).of_file(Path::new(&self.absolute("")))
    }
}

/// It does not depend on how the index is laid out.
pub(super) fn mark_of_index(facts: &BTreeSet<Mark>) -> Mark {
    Mark::of(Vec::from_iter(facts.iter().flat_map(|mark| mark.0.to_be_bytes())))
}

fn damaged(file: &str) -> Fault {
    Fault::new(format!("{} is damaged, or not the version that its machine wrote", &file[1..]))
}

/// A writer's `MEMORY.md`, or its entries of one day.
pub(super) struct SharedPage {
    pub lines: Vec<Line>,
    marks: HashSet<Key>,
}

impl SharedPage {
    pub(super) fn of(lines: Vec<Line>) -> Self {
        Self { marks: lines.iter().map(|line| line_key(None, line)).collect(), lines }
    }

    pub(super) fn has(&self, key: Key, value: Value) -> bool {
        match key {
            Key::Line(_, mark) => self.marks.contains(&Key::Line(None, mark)),
            _ => value == Value::Text(Mark::of(text_of(&self.lines))),
        }
    }
}
