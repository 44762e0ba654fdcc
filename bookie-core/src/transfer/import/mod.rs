//! Brings notes in from elsewhere. Importing twice adds nothing, and the source is never changed.

mod controls;
mod evidence;
mod export;
mod files;
mod frontmatter;
mod haul;
mod here;
mod history;
mod locate;
mod markdown;
mod matching;
mod outline;
mod pages;
mod pi_notes;
mod pi_store;
mod plan;
mod sessions;
mod split;
mod stored;
mod write;

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::haul::Haul;
use self::here::Here;
use self::locate::Source;
use self::plan::Plan;
use crate::error::Result;
use crate::memory::Memory;
use crate::vault::read::Selector;

/// What to import.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportRequest {
    /// A Markdown file or folder, a JSONL export, another Bookie home or one memory in it, or pi-bookie's store.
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
    /// How many journal entries are new.
    pub journal_entries: usize,
    /// How many notes were forgotten here because the source had forgotten them.
    pub forgotten: usize,
    /// How many notes were erased here because the source had erased them. That cannot be undone.
    pub erased: usize,
    /// What was left out.
    pub skipped: Vec<Skipped>,
}

impl Memory {
    /// Imports notes. After a failure or a cancellation, the same call finishes the work.
    ///
    /// # Errors
    /// `not-found` for a missing path, and for a home or a store that has no memory for this one; `ambiguous` when it
    /// has several; `invalid-state` when the source's record of what was forgotten is damaged; `invalid-input`,
    /// `too-large`, `locked`, `io` and `cancelled`. One bad file is no error: it is listed in `skipped`.
    pub fn import(&self, request: ImportRequest) -> Result<Imported> {
        self.vault()?;
        let haul = match locate::source_at(&request.path, &self.owner())? {
            Source::Markdown(path) => markdown::read(&path, self.host(), &self.cancel)?,
            Source::Export(file) => export::read(&file, &self.cancel)?,
            Source::Memory(folder) => stored::read_memory(&folder, self, false)?,
            Source::Vault(root) => stored::read_vault(&root, ImportSource::Memory, self)?,
            Source::PiBookie(root) => stored::read_vault(&root, ImportSource::PiBookie, self)?,
        };
        self.take_in(haul, request.dry_run)
    }

    /// Takes in the memory whose folder in some home is `source`. It takes no lock of the source.
    ///
    /// When nothing is skipped, only the source's settings and the undo of its last dream are lost by deleting it.
    pub(crate) fn merge(&self, source: &Path, dry_run: bool) -> Result<Imported> {
        self.take_in(stored::read_memory(source, self, true)?, dry_run)
    }

    fn take_in(&self, haul: Haul, dry_run: bool) -> Result<Imported> {
        let plan = Plan::new(haul, &Here::read(self)?, &self.cancel)?;
        if !dry_run && plan.changes_anything() {
            self.carry_out(&plan)?;
        } else if !dry_run && let Some(vault) = self.vault()? {
            // A killed import may have written it all and not synced it. Clearing its lock does.
            drop(vault.lock()?);
        }
        for uid in plan.erased.iter().filter(|_| !dry_run) {
            self.erase(self, &Selector::Uid(*uid), false)?;
        }
        Ok(plan.report)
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
        let left =
            ["notes.txt", "vault/.trash/old.md", "vault/ideas.md", "vault/index.md"].map(|name| folder.join(name));
        left.iter().for_each(|file| std::fs::write(file, "By hand\n".repeat(5)).unwrap());
        let named = target.merge(folder, false).unwrap().skipped.into_iter().map(|skipped| skipped.file);
        assert_eq!(named.collect::<Vec<_>>(), left.map(|file| file.display().to_string()));
    }
}
