//! Brings notes in from elsewhere. Importing again brings what has changed, and the source is never changed.
//!
//! `documents/` is for the files of people and other tools. The rest merges Bookie's own records.

mod controls;
mod documents;
mod evidence;
mod export;
mod files;
mod gain;
pub(super) mod haul;
mod here;
mod history;
mod locate;
mod matching;
mod outline;
mod pages;
mod pi_notes;
mod pi_store;
mod plan;
mod sessions;
pub(super) mod settled;
mod stored;
pub(super) mod turns;
mod write;

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::documents::Importable;
use self::haul::Haul;
use self::here::Here;
use self::locate::Source;
use self::plan::Plan;
use crate::error::Result;
use crate::format::imported::is_default;
use crate::memory::Memory;
use crate::vault::read::Selector;

/// What to import.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportRequest {
    /// A Markdown file or folder, the MCP memory server's file, a JSONL export, another Bookie home or one memory in it, or pi-bookie's store.
    #[setters(skip)]
    pub path: PathBuf,
    /// Reports what would happen, and writes nothing.
    #[serde(default)]
    pub dry_run: bool,
}

impl ImportRequest {
    /// Imports what is at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), dry_run: false }
    }
}

/// How to look for what can be imported.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ImportFoundRequest {
    /// Lists what is there and reports what would happen, and writes nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// The folder that has the hosts' folders, such as `.claude`. Default: the user's home, or where a host's variable says.
    pub user_folder: Option<PathBuf>,
}

/// What was found, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundImported {
    /// Also what was left out.
    pub found: Vec<Importable>,
    /// For all of it together.
    pub imported: Imported,
}

named_enum! {
    /// What an import found at its path.
    pub enum ImportSource {
        /// Markdown files.
        Markdown = "markdown",
        /// A JSONL export.
        Export = "export",
        /// A Bookie memory or vault.
        Memory = "memory",
        /// A memory of pi-bookie.
        PiBookie = "pi-bookie",
        /// The MCP memory server's file.
        KnowledgeGraph = "knowledge-graph",
    }
}

/// Something that an import left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// The absolute path of its file.
    pub file: String,
    /// The line, from 1, where one is at fault.
    pub line: Option<usize>,
    /// Why, and what to do.
    pub reason: String,
}

/// What an import did, or in a dry run would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Imported {
    /// What was at the path.
    pub source: ImportSource,
    /// How many notes and other records are new, corrected and forgotten ones included.
    pub added: usize,
    /// How many notes were here already.
    pub already_present: usize,
    /// How many notes and other records were changed, or have a new version, because the source has changed them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub updated: usize,
    /// How many notes have left recall because the source no longer has them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: usize,
    /// How many journal entries are new.
    pub journal_entries: usize,
    /// How many notes were forgotten here because the source had forgotten them.
    pub forgotten: usize,
    /// How many notes were erased here because the source had erased them. That cannot be undone.
    pub erased: usize,
    /// What was left out.
    pub skipped: Vec<Skipped>,
}

impl Imported {
    fn nothing(source: ImportSource) -> Self {
        let skipped = Vec::new();
        Self {
            source,
            added: 0,
            already_present: 0,
            updated: 0,
            removed: 0,
            journal_entries: 0,
            forgotten: 0,
            erased: 0,
            skipped,
        }
    }

    fn skip(&mut self, more: impl IntoIterator<Item = Skipped>) {
        self.skipped.extend(more);
        self.skipped.sort_by(|a, b| (&a.file, a.line, &a.reason).cmp(&(&b.file, b.line, &b.reason)));
        self.skipped.dedup();
    }

    fn add(&mut self, other: Self) {
        self.added += other.added;
        self.already_present += other.already_present;
        self.updated += other.updated;
        self.removed += other.removed;
        self.journal_entries += other.journal_entries;
        self.forgotten += other.forgotten;
        self.erased += other.erased;
        self.skip(other.skipped);
    }
}

impl Memory {
    /// Imports notes, or brings those that came from there up to date. After a failure or a cancellation, the same call finishes the work.
    ///
    /// # Errors
    /// `not-found` for a missing path, and for a home or a store that has no memory for this one; `ambiguous` when it
    /// has several; `invalid-state` when the source's record of what was forgotten is damaged; `invalid-input`,
    /// `too-large`, `locked`, `io` and `cancelled`. One bad file is no error: it is listed in `skipped`.
    pub fn import(&self, request: ImportRequest) -> Result<Imported> {
        self.vault()?;
        let haul = match locate::source_at(&request.path, &self.owner())? {
            Source::Documents(path, source) => return self.import_documents(&path, source, request.dry_run),
            Source::Export(file) => export::read(&file, &self.cancel)?,
            Source::Memory(folder) => stored::read_memory(&folder, self, false)?,
            Source::Vault(root) => stored::read_vault(&root, ImportSource::Memory, self)?,
            Source::PiBookie(root) => stored::read_vault(&root, ImportSource::PiBookie, self)?,
        };
        self.take_in(haul, request.dry_run)
    }

    /// Imports what agents and other tools keep about this project, in it and in the hosts' folders. It leaves out what
    /// a host sends with every request. Show the owner a dry run first.
    ///
    /// # Errors
    /// As [`import`](Self::import).
    pub fn import_found(&self, request: ImportFoundRequest) -> Result<FoundImported> {
        self.vault()?;
        self.import_discovered(&request)
    }

    /// Takes in the memory whose folder in some home is `source`. It takes no lock of the source.
    ///
    /// When nothing is skipped, only the source's settings and the undo of its last dream are lost by deleting it.
    pub(crate) fn merge(&self, source: &Path, dry_run: bool) -> Result<Imported> {
        self.take_in(stored::read_memory(source, self, true)?, dry_run)
    }

    fn take_in(&self, haul: Haul, dry_run: bool) -> Result<Imported> {
        self.take_in_beside(haul, Here::read(self)?, dry_run)
    }

    fn take_in_beside(&self, mut haul: Haul, here: Here, dry_run: bool) -> Result<Imported> {
        let plan = Plan::new(&mut haul, &here, &self.cancel)?;
        drop(here);
        let has_work = !dry_run && plan.changes_anything();
        if has_work {
            self.carry_out(&plan)?;
        }
        // The index takes as much memory again.
        let (erased, report) = plan.into_outcome();
        drop(haul);
        if let Some(vault) = self.vault()?.filter(|_| !dry_run) {
            turns::finish(&vault, has_work)?;
        }
        for uid in erased.iter().filter(|_| !dry_run) {
            self.erase(self, &Selector::Uid(*uid), false)?;
        }
        Ok(report)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Memory, MemoryOptions};

    #[test]
    fn a_merge_works_under_the_sources_lock_and_names_all_that_it_leaves() {
        let home = tempfile::tempdir().unwrap();
        let [source, target] = ["a", "b"].map(|key| Memory::open(MemoryOptions::key(key).home(home.path())).unwrap());
        source.remember("The room is 4").unwrap();
        let vault = source.vault_or_create().unwrap();
        let (_lock, folder) = (vault.lock().unwrap(), vault.root().parent().unwrap());
        let merged = target.merge(folder, false).unwrap();
        assert_eq!((merged.added, merged.skipped), (1, Vec::new()));

        std::fs::create_dir(folder.join("vault/.trash")).unwrap();
        let left = ["notes.txt", "vault/.trash/old.md", "vault/ideas.md", "vault/index.md"]
            .map(|name| crate::store::root::below(folder, name));
        left.iter().for_each(|file| std::fs::write(file, "By hand\n".repeat(5)).unwrap());
        let named = target.merge(folder, false).unwrap().skipped.into_iter().map(|skipped| skipped.file);
        assert_eq!(named.collect::<Vec<_>>(), left.map(|file| file.display().to_string()));
    }
}
