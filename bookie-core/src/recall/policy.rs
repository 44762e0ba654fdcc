//! The ways in which the pipeline is used, and the gate that each puts at its end.

use super::gate::{Gate, Scale, USUAL_RECORDS};
use super::period::Period;
use super::query::Terms;
use super::{Found, Question};
use crate::index::entry::Doc;

const BRIEF_CANDIDATES: usize = 12;
pub(super) const BRIEF_NOTES: usize = 4;
const FILE_CANDIDATES: usize = 24;
const SIMILAR_CANDIDATES: usize = 5;

pub(crate) struct Policy<'a> {
    pub terms: Terms,
    /// Whether a day that the question names counts, and the notes saved around each note.
    pub reads_context: bool,
    /// Narrows the candidates, and changes no statistic.
    pub keeps: Option<&'a dyn Fn(&Doc) -> bool>,
    /// Takes a look at every match where there is something that it `keeps`.
    pub(super) counts_matches: bool,
    /// How many of the best reach the gate.
    pub candidates: usize,
    /// The asker has these already.
    known: &'a [Doc],
    /// Words are as rare as they would be among this many records, if there are fewer.
    pub(super) fewest_records: u32,
    gate: Gate,
    most: usize,
}

impl<'a> Policy<'a> {
    pub(crate) fn search(limit: usize) -> Self {
        Self {
            terms: Terms::All,
            reads_context: true,
            keeps: None,
            counts_matches: true,
            candidates: limit,
            known: &[],
            fewest_records: 0,
            gate: Gate::Open,
            most: limit,
        }
    }

    pub(crate) fn brief(shown: &'a [Doc]) -> Self {
        Self {
            terms: Terms::Topic,
            reads_context: false,
            keeps: None,
            counts_matches: false,
            candidates: BRIEF_CANDIDATES + shown.len(),
            known: shown,
            // Three notes on one topic do not make its name a common word.
            fewest_records: USUAL_RECORDS,
            gate: Gate::Unasked,
            most: BRIEF_NOTES,
        }
    }

    /// The notes that have every term of a file's name. The caller checks that they name the file.
    pub(crate) fn file(is_new: &'a dyn Fn(&Doc) -> bool) -> Self {
        let (terms, keeps) = (Terms::Name, Some(is_new));
        Self { terms, reads_context: false, keeps, counts_matches: false, ..Self::search(FILE_CANDIDATES) }
    }

    /// The notes on the same subject as a new one.
    pub(crate) fn similar(replaced: &'a [Doc]) -> Self {
        let (terms, gate) = (Terms::Subject, Gate::SameSubject);
        Self {
            terms,
            reads_context: false,
            counts_matches: false,
            known: replaced,
            gate,
            ..Self::search(SIMILAR_CANDIDATES)
        }
    }

    /// The time that counts, and whether the question is about nothing else.
    pub(super) fn period_in(&self, Question { text, host, .. }: &Question) -> Option<(Period, bool)> {
        let may_count = self.reads_context || (matches!(self.gate, Gate::Unasked) && Period::may_be_recapped_in(text));
        let now = host.filter(|_| may_count && Period::is_named_in(text))?.local_now();
        let period = Period::named_in(text, &now)?;
        if period.is_all_that_is_asked(text) {
            return Some((period.with_its_preposition(text, now.datetime()), true));
        }
        // In "the talk before 6 May", the notes around that day are the likeliest.
        self.reads_context.then_some((period, false))
    }

    pub(crate) fn knows(&self, doc: &Doc) -> bool {
        self.known.iter().any(|known| (known.entry.uid, known.entry.body_key) == (doc.entry.uid, doc.entry.body_key))
    }

    /// `top` is sorted, best first.
    pub(super) fn gate(&self, top: &mut Vec<Found>, scale: &Scale) {
        top.retain(|found| !self.knows(&found.doc));
        self.gate.pass(top, scale);
        top.truncate(self.most);
    }
}
