//! What earlier imports brought that the owner may have undone since, so that the next import leaves it undone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::lock::WriteLock;
use crate::store::state_file;

pub(super) const FILE: &str = "/imports.json";

/// A vault's record of what was forgotten, at one revision.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Revision {
    pub vault: String,
    pub sequence: u64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct History {
    /// Where each imported forget came from, by the note's UID here.
    pub forgets: BTreeMap<String, Revision>,
    /// Hashes of lines of the journal and of `MEMORY.md`.
    pub lines: BTreeSet<String>,
    /// The fingerprint that each record which can be amended had on both sides. While it has that here, it follows its source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, String>,
}

impl History {
    /// A damaged file reads as none, which at worst repeats a forget or a line.
    pub(super) fn read(memory_folder: &Path) -> Result<Self> {
        Ok(state_file::read(memory_folder, FILE)?.unwrap_or_default())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.forgets.is_empty() && self.lines.is_empty() && self.records.is_empty()
    }

    /// Call this only once what it lists is on disk.
    pub(super) fn append(&self, lock: &WriteLock, memory_folder: &Path) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut all = Self::read(memory_folder)?;
        all.forgets.extend(self.forgets.clone());
        all.lines.extend(self.lines.iter().cloned());
        all.records.extend(self.records.clone());
        state_file::write(lock, memory_folder, FILE, &all)
    }
}
