//! What a sync did.

use schemars::JsonSchema;
use serde::Serialize;

use super::fact::Value;
use super::ledger::Ledger;
use crate::format::sync_key::Key;
use crate::transfer::import::Skipped;

/// What went one way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SyncChanges {
    /// Notes that are new or changed. A correction is a new note.
    pub notes: usize,
    /// Tags and pins that were put on or taken off.
    pub labels: usize,
    /// Notes and lines that were forgotten.
    pub forgotten: usize,
    /// Notes and lines that were restored.
    pub restored: usize,
    /// Notes that were erased.
    pub erased: usize,
    /// Notes that became `local` or `private` or got such a correction, and lines that were withheld or left the journal.
    pub withdrawn: usize,
    /// New journal entries.
    pub journal_entries: usize,
    /// Lines of `MEMORY.md` that came or went.
    pub memory_lines: usize,
}

impl SyncChanges {
    pub(super) fn of(facts: impl IntoIterator<Item = (Key, Value)>, ledger: &Ledger) -> Self {
        let (mut changes, mut notes) = (Self::default(), foldhash::HashSet::default());
        let is_erased = |uid| ledger.value(Key::Note(uid)) == Value::Erased;
        let mut facts = Vec::from_iter(facts);
        facts.sort_by_key(|(key, _)| *key);
        for (key, value) in facts {
            *match (key, value) {
                (_, Value::Yielded) => continue,
                (Key::Note(uid), Value::Narrowed(_)) if notes.insert(uid) => &mut changes.withdrawn,
                (Key::Replaced(uid), _) if ledger.value(Key::Note(uid)) == Value::Withheld => &mut changes.withdrawn,
                (Key::Line(..), Value::Withheld) | (Key::Line(Some(_), _), Value::No) => &mut changes.withdrawn,
                (Key::Layout, _) if changes.memory_lines + changes.withdrawn == 0 => &mut changes.memory_lines,
                (Key::Note(_), Value::Erased) => &mut changes.erased,
                (Key::Note(uid), Value::Text(_)) if notes.insert(uid) => &mut changes.notes,
                (Key::Tag(uid, _) | Key::Pin(uid), _) if !notes.contains(&uid) && !is_erased(uid) => {
                    &mut changes.labels
                }
                (Key::Forgotten(uid), Value::Yes) if !is_erased(uid) => &mut changes.forgotten,
                (Key::Forgotten(_), Value::No) => &mut changes.restored,
                (Key::Line(Some(_), _), _) => &mut changes.journal_entries,
                (Key::Line(None, _), _) => &mut changes.memory_lines,
                _ => continue,
            } += 1;
        }
        changes
    }

    pub(super) fn add(&mut self, other: Self) {
        self.notes += other.notes;
        self.labels += other.labels;
        self.forgotten += other.forgotten;
        self.restored += other.restored;
        self.erased += other.erased;
        self.withdrawn += other.withdrawn;
        self.journal_entries += other.journal_entries;
        self.memory_lines += other.memory_lines;
    }
}

/// What a sync did for one memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SyncedMemory {
    /// What it is matched by. The root memory's is `global`.
    pub name: String,
    /// What came from other machines.
    pub received: SyncChanges,
    /// What went to them.
    pub sent: SyncChanges,
    /// The subfolders and notes that were left out, and the texts that gave way to another machine's.
    pub skipped: Vec<Skipped>,
    /// Why its sync did not finish. The next one catches up.
    pub failure: Option<String>,
}

/// What a sync did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Synced {
    /// The root memory comes first.
    pub memories: Vec<SyncedMemory>,
}
