//! The ways in which the pipeline is used, and the gate that each puts at its end.

use super::Found;
use super::query::Terms;
use crate::index::entry::Doc;

const BRIEF_CANDIDATES: usize = 12;
const BRIEF_NOTES: usize = 4;
const FILE_CANDIDATES: usize = 24;
const SIMILAR_CANDIDATES: usize = 5;

pub(crate) struct Policy<'a> {
    pub terms: Terms,
    /// Whether a day that the question names counts, and the notes saved around each note.
    pub reads_context: bool,
    /// Narrows the candidates, and changes no statistic.
    pub keeps: Option<&'a dyn Fn(&Doc) -> bool>,
    /// How many of the best reach the gate.
    pub candidates: usize,
    /// The asker has these already.
    known: &'a [Doc],
    /// The least score, as a share of the best.
    least_share: f32,
    most: usize,
}

impl<'a> Policy<'a> {
    /// Someone asked, so whatever shares a word may be shown.
    pub(crate) fn search(limit: usize) -> Self {
        Self {
            terms: Terms::All,
            reads_context: true,
            keeps: None,
            candidates: limit,
            known: &[],
            least_share: 0.0,
            most: limit,
        }
    }

    /// Nobody asked for these, so the bar is higher than a search's.
    pub(crate) fn brief(shown: &'a [Doc]) -> Self {
        Self {
            terms: Terms::Topic,
            reads_context: false,
            keeps: None,
            candidates: BRIEF_CANDIDATES + shown.len(),
            known: shown,
            least_share: 0.5,
            most: BRIEF_NOTES,
        }
    }

    /// The notes that have every term of a file's name. The caller checks that they name the file.
    pub(crate) fn file(is_new: &'a dyn Fn(&Doc) -> bool) -> Self {
        Self { terms: Terms::Name, reads_context: false, keeps: Some(is_new), ..Self::search(FILE_CANDIDATES) }
    }

    /// The notes on the same subject as a new one.
    pub(crate) fn similar(replaced: &'a [Doc]) -> Self {
        Self { terms: Terms::Subject, reads_context: false, known: replaced, ..Self::search(SIMILAR_CANDIDATES) }
    }

    /// `top` is sorted, best first.
    pub(super) fn gate(&self, top: &mut Vec<Found>, needed_terms: usize) {
        let shared_terms = |found: &Found| found.reasons.terms.iter().filter(|&&part| part > 0.0).count();
        let is_known = |doc: &Doc| {
            self.known
                .iter()
                .any(|known| (known.entry.uid, known.entry.body_key) == (doc.entry.uid, doc.entry.body_key))
        };
        top.retain(|found| shared_terms(found) >= needed_terms && !is_known(&found.doc));
        let least = top.first().map_or(0.0, |best| best.score * self.least_share);
        // A plan that came without its delivery would read as still to do.
        top.retain(|found| found.score >= least || found.doc.facets.is_delivery);
        top.truncate(self.most);
    }
}
