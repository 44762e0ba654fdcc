//! What the last imports found, kept in the cache, so that one of unchanged files need not read a note.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::known::Listed;
use crate::code::codebase::key;
use crate::host::Host;
use crate::index::freshness::RECEIPTS_FORMAT;
use crate::index::shelf::Shelf;
use crate::transfer::import::Skipped;

const MAX_KEPT: usize = 16;

#[derive(Serialize, Deserialize)]
pub(in super::super) struct Receipt {
    /// Of the paths of the source's files, and of what else decides what becomes of them.
    pub subject: u64,
    /// Of the files' bytes.
    pub digest: u64,
    /// The revision of what was forgotten.
    pub sequence: u64,
    /// The keys of the paths of the notes that they came to.
    pub notes: Vec<u64>,
    pub count: usize,
    pub skipped: Vec<(String, Option<usize>, String)>,
}

impl Receipt {
    pub(super) fn key_of(path: &str) -> u64 {
        xxh3_64(path.as_bytes())
    }

    /// The one for this subject, if the vault still has its notes and nothing was forgotten or restored since.
    pub(super) fn find(subject: u64, listed: &Listed, host: &Host) -> Option<Self> {
        let shelf = shelf(listed.vault_uid.as_ref()?, host);
        let receipt = shelf.read::<Self>(shelf.names().iter().find(|name| name.ends_with(&suffix(subject)))?)?;
        let there: HashSet<u64> = listed.files.iter().map(|path| Self::key_of(path)).collect();
        let holds = receipt.sequence == listed.controls.sequence() && receipt.notes.iter().all(|it| there.contains(it));
        holds.then_some(receipt)
    }

    pub(super) fn row_of(Skipped { file, line, reason }: Skipped) -> (String, Option<usize>, String) {
        (file, line, reason)
    }

    pub(super) fn skipped(self) -> impl Iterator<Item = Skipped> {
        self.skipped.into_iter().map(|(file, line, reason)| Skipped { file, line, reason })
    }

    pub(super) fn keep(&self, vault_uid: &str, host: &Host) {
        let (shelf, suffix) = (shelf(vault_uid, host), suffix(self.subject));
        let old = shelf.names().into_iter().enumerate().filter(|(at, name)| *at >= MAX_KEPT || name.ends_with(&suffix));
        old.for_each(|(_, name)| shelf.remove(&name));
        let _ = shelf.store(self, &[], &suffix);
    }

    /// Before an import writes, since it may change a note that another's receipt counts on.
    pub(in super::super) fn drop_all(vault_uid: &str, host: &Host) {
        let shelf = shelf(vault_uid, host);
        shelf.names().iter().for_each(|name| shelf.remove(name));
    }
}

fn suffix(subject: u64) -> String {
    format!(".{subject:016x}")
}

/// Another version may read the same files otherwise.
fn shelf(vault_uid: &str, host: &Host) -> Shelf {
    Shelf::new(host.caches().join(RECEIPTS_FORMAT).join(vault_uid), key(env!("CARGO_PKG_VERSION")))
}
