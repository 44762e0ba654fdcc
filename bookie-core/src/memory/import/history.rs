//! What earlier imports brought that the owner may have undone since, so that the next import leaves it undone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files;
use crate::error::During;
use crate::format::yaml::joined;
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::store::root::Root;
use crate::{Error, Result};

pub(super) const FILE: &str = "imports.json";
const VERSION: u64 = 1;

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
}

impl History {
    /// A damaged file reads as none, which at worst repeats a forget or a line.
    pub(super) fn read(memory_folder: &Path) -> Result<Self> {
        let file = memory_folder.join(FILE);
        let value = files::json(&file);
        match value["version"].as_u64() {
            Some(version) if version > VERSION => Err(Error::newer(&file, version, VERSION)),
            _ => Ok(serde_json::from_value(value).unwrap_or_default()),
        }
    }

    /// Call this only once what it lists is on disk.
    pub(super) fn append(&self, _: &WriteLock, memory_folder: &Path) -> Result<()> {
        if self.forgets.is_empty() && self.lines.is_empty() {
            return Ok(());
        }
        let mut all = Self::read(memory_folder)?;
        all.forgets.extend(self.forgets.clone());
        all.lines.extend(self.lines.iter().cloned());
        let text = format!("{}\n", joined(json!({ "version": VERSION }), json!(all)));
        Root::open(memory_folder, true)
            .and_then(|root| publish::replace_file(&root, &format!("/{FILE}"), text.as_bytes()))
            .during("write", memory_folder.join(FILE))
    }
}
