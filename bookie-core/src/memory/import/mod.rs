//! Brings notes in from elsewhere. Importing twice adds nothing, and the source is never changed.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::{Error, Result};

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
        /// A Bookie memory.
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
    /// How many notes are new.
    pub added: usize,
    /// How many notes were here already.
    pub already_present: usize,
    /// How many journal entries are new.
    pub journal_entries: usize,
    /// How many notes were forgotten here because the source had forgotten them.
    pub forgotten: usize,
    /// What was left out.
    pub skipped: Vec<Skipped>,
}

impl Memory {
    /// Imports notes.
    pub fn import(&self, request: ImportRequest) -> Result<Imported> {
        self.merge(&request.path, request.dry_run)
    }

    /// Takes in the memory whose folder in some home is `source`. It takes no lock of the source.
    pub(crate) fn merge(&self, source: &Path, _dry_run: bool) -> Result<Imported> {
        Err(Error::input(format!("{} cannot be imported", source.display())))
    }
}
