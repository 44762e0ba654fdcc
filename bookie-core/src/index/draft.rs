//! A batch of records with their terms, while it is built or merged.

use super::entry::Doc;
use super::postings::TermTable;

/// A file as it was when it was read.
#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Reading {
    pub stamp: u64,
    /// Whether an equal stamp proves equal bytes.
    pub is_settled: bool,
}

impl Reading {
    /// Equals the file's stamp only if the file need not be read again.
    pub(super) fn trusted_stamp(self) -> u64 {
        if self.is_settled { self.stamp } else { !self.stamp }
    }
}

pub(super) struct Slot {
    pub doc: Doc,
    /// In terms.
    pub length: u32,
    /// The key of the folder that its file is in.
    pub folder: u64,
    pub reading: Reading,
}

#[derive(Default)]
pub(super) struct Draft {
    /// `None` for one whose file has changed or gone.
    pub slots: Vec<Option<Slot>>,
    pub terms: TermTable,
}

impl Draft {
    /// The result has no empty slot.
    pub(super) fn merge(mut parts: Vec<Self>) -> Self {
        if let [only] = &mut parts[..]
            && only.slots.iter().all(Option::is_some)
        {
            return std::mem::take(only);
        }
        let mut numbers = 0..;
        let renumbered: Vec<_> = parts
            .iter()
            .map(|part| {
                (&part.terms, part.slots.iter().map(|slot| slot.as_ref().and_then(|_| numbers.next())).collect())
            })
            .collect();
        let terms = TermTable::merge(&renumbered);
        Self { slots: parts.into_iter().flat_map(|part| part.slots).filter(Option::is_some).collect(), terms }
    }
}
