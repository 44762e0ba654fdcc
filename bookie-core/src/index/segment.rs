//! A batch of records with their terms: the unit that is built, merged and cached.

use super::entry::Doc;
use super::postings::TermTable;

#[derive(Clone)]
pub(super) struct Slot {
    pub doc: Doc,
    /// In terms.
    pub length: u32,
    /// The file's stamp when it was read.
    pub stamp: u64,
    /// Whether an equal stamp proves equal bytes.
    pub is_settled: bool,
}

#[derive(Default)]
pub(super) struct Segment {
    /// `None` once the file has changed or gone.
    pub slots: Vec<Option<Slot>>,
    pub terms: TermTable,
    /// The cache file that holds it.
    pub file: Option<String>,
}

impl Segment {
    pub(super) fn merge(mut parts: Vec<Self>) -> Self {
        if let [only] = &mut parts[..]
            && only.slots.iter().all(Option::is_some)
        {
            return Self { file: None, ..std::mem::take(only) };
        }
        let mut numbers = 0..;
        let renumbered: Vec<_> = parts
            .iter()
            .map(|part| {
                (&part.terms, part.slots.iter().map(|slot| slot.as_ref().and_then(|_| numbers.next())).collect())
            })
            .collect();
        let terms = TermTable::merge(&renumbered);
        Self {
            slots: parts.into_iter().flat_map(|part| part.slots).filter(Option::is_some).collect(),
            terms,
            file: None,
        }
    }
}
