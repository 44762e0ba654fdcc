//! A batch of records with their terms, while it is built or merged.

use super::entry::Doc;
use super::postings::TermTable;
use crate::store::parallel;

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
    pub slots: Vec<Slot>,
    pub terms: TermTable,
}

impl Draft {
    pub(super) fn merge(mut parts: Vec<Self>) -> Self {
        if let [only] = &mut parts[..] {
            return std::mem::take(only);
        }
        let numbered = parts.iter().scan(0, |next, part| {
            let after = *next + part.slots.len() as u32;
            Some((&part.terms, std::mem::replace(next, after)))
        });
        let terms = TermTable::merge(&Vec::from_iter(numbered));
        Self { slots: parts.into_iter().map(|part| part.slots).fold(Vec::new(), parallel::joined), terms }
    }
}
