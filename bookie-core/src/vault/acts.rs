//! When a synced memory's notes were last forgotten, restored, pinned, tagged or narrowed, and its lines erased.
//!
//! A sync finds every change by comparing, but that tells neither its time nor that it was undone and made again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::error::Result;
use crate::format::sync_key::{Key, Mark};
use crate::store::lock::WriteLock;
use crate::store::state_file;

/// Beside a memory's vault, from its first enrolment on.
pub(crate) const SYNC_FOLDER: &str = "sync";
const FILE: &str = "/acts.json";

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Act {
    /// Tells it from the same act at the same time.
    pub id: u64,
    pub at: i64,
    pub is_on: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Acts {
    acts: BTreeMap<String, Act>,
}

pub(crate) fn in_folder(sync_folder: &Path) -> Result<BTreeMap<Key, Act>> {
    let acts = state_file::read::<Acts>(sync_folder, FILE)?.unwrap_or_default().acts.into_iter();
    Ok(acts.filter_map(|(key, act)| Some((Key::parse(&key)?, act))).collect())
}

impl View<'_> {
    fn sync_folder(&self) -> Option<PathBuf> {
        Some(self.root.path().with_file_name(SYNC_FOLDER)).filter(|folder| self.root.is_private && folder.is_dir())
    }

    /// Call it once they are done.
    pub(crate) fn note_acts(&self, lock: &WriteLock, done: impl IntoIterator<Item = (Key, bool)>) -> Result<()> {
        let mut done = done.into_iter().peekable();
        let Some(folder) = done.peek().and_then(|_| self.sync_folder()) else { return Ok(()) };
        let (mut all, at): (Acts, _) =
            (state_file::read(&folder, FILE)?.unwrap_or_default(), self.host.now().as_millisecond());
        all.acts.extend(done.map(|(key, is_on)| (key.to_string(), Act { id: Mark::random().0, at, is_on })));
        state_file::write(lock, &folder, FILE, &all)
    }
}
