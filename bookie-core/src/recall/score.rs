//! BM25 for the records of one source that share a term with the question.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::forms::Term;
use super::period::Period;
use super::{Reasons, keep_first, newest_first};
use crate::index::bits::Bits;
use crate::index::entry::Doc;
use crate::index::visible::{Holders, Visible};

/// Notes are short and rarely repeat a word, so a repeat and a note's length both count for less than is usual.
const K1: f32 = 0.6;
const B: f32 = 0.15;
/// What a note gains for being from the day or month that the question names.
const PERIOD_BOOST: f32 = 6.0;
/// When that time is all that is asked about, its records come before any that merely has the question's words.
pub(super) const LISTED_GAIN: f32 = 1_000.0;

/// A record's number and its score.
pub(super) type Scored = (u32, f32);
/// Those of the records that may be among the best.
pub(super) type Scores = HashMap<u32, f32>;

/// The records of one source that have a term of the question.
pub(super) struct Candidates<'a> {
    pub source: &'a Visible<'a>,
    /// For each term.
    pub holders: Vec<Holders>,
}

impl<'a> Candidates<'a> {
    pub(super) fn gather(source: &'a Visible, terms: &[Term]) -> Self {
        Self { source, holders: terms.iter().map(|term| source.holders(&term.forms)).collect() }
    }

    #[inline]
    pub(super) fn frequency(&self, term: usize, id: u32) -> f32 {
        self.holders[term].frequency(id).into()
    }

    /// The records that have some of the terms, or all.
    pub(super) fn matches(&self, needs_all: bool) -> Bits {
        let mut each = self.holders.iter().map(|holders| &holders.ids);
        let mut ids = each.next().cloned().unwrap_or_default();
        each.for_each(|other| if needs_all { ids.join(other, |a, b| a & b) } else { ids.join(other, |a, b| a | b) });
        ids
    }
}

/// All that a score takes from other records.
pub(super) struct Statistics {
    /// For each term: its weight in the question, times its rarity.
    pub weights: Vec<f32>,
    length_factor: f32,
    /// How many records there are.
    pub count: u32,
    /// The rarity of a term that one record has.
    pub unique: f32,
}

impl Statistics {
    /// Rarities are those among at least `fewest` records.
    pub(super) fn pooled(terms: &[Term], sources: &[Candidates], fewest: u32) -> Self {
        let totals = sources.iter().map(|candidates| candidates.source.totals());
        let (count, total_length) = totals.fold((0, 0), |sum, (count, length)| (sum.0 + count, sum.1 + length));
        let rarity = |holders: f32| (1.0 + (count.max(fewest) as f32 - holders + 0.5).max(0.5) / (holders + 0.5)).ln();
        let weights = terms.iter().enumerate().map(|(term, Term { weight, .. })| {
            weight * rarity(sources.iter().map(|candidates| candidates.holders[term].ids.count()).sum::<usize>() as f32)
        });
        let length_factor = K1 * B * count as f32 / total_length.max(1) as f32;
        Self { weights: weights.collect(), length_factor, count, unique: rarity(1.0) }
    }
}

pub(super) struct Scorer<'a> {
    pub candidates: &'a Candidates<'a>,
    /// Those of them that may score by their words.
    pub matches: Bits,
    pub statistics: &'a Statistics,
    pub period: Option<&'a Period>,
    /// Whether the question asks for nothing but that period.
    pub lists_period: bool,
    pub keeps: Option<&'a dyn Fn(&Doc) -> bool>,
}

impl<'a> Scorer<'a> {
    /// What `frequency` occurrences in this record are worth: about 1 for one, and never much more.
    #[inline]
    pub(super) fn saturated(&self, id: u32, frequency: f32) -> f32 {
        self.saturated_at(self.candidates.source.length(id), frequency)
    }

    #[inline]
    fn saturated_at(&self, length: u32, frequency: f32) -> f32 {
        frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B) + self.statistics.length_factor * length as f32)
    }

    /// By frequency: the most that it can be worth in any record.
    pub(super) fn ceilings(&self) -> [f32; 256] {
        let boost = if self.period.is_some() { 1.0 + PERIOD_BOOST } else { 1.0 };
        std::array::from_fn(|frequency| boost * self.saturated_at(0, frequency as f32))
    }

    pub(super) fn doc(&self, id: u32) -> Option<&'a Doc> {
        self.candidates.source.doc(id)
    }

    /// To the time that the question names.
    pub(super) fn closeness(&self, id: u32) -> f32 {
        self.period.map_or(0.0, |period| period.closeness(self.candidates.source.time(id)))
    }

    pub(super) fn boost(&self, id: u32) -> f32 {
        1.0 + PERIOD_BOOST * self.closeness(id)
    }

    pub(super) fn is_kept(&self, id: u32) -> bool {
        self.keeps.is_none_or(|keeps| self.doc(id).is_some_and(keeps))
    }

    pub(super) fn is_match(&self, id: u32) -> bool {
        self.matches.has(id) && self.is_kept(id)
    }

    /// By its own words, whether or not it is a match.
    pub(super) fn own_score(&self, id: u32) -> f32 {
        let length = self.candidates.source.length(id);
        let terms = self.candidates.holders.iter().zip(&self.statistics.weights).filter(|(it, _)| it.ids.has(id));
        let parts = terms.map(|(holders, weight)| weight * self.saturated_at(length, holders.frequency(id).into()));
        parts.fold(0.0, |sum, part| sum + part) * self.boost(id)
    }

    /// "What happened yesterday?" shares no word with what did.
    pub(super) fn listed(&self) -> Vec<u32> {
        let all = self.lists_period.then(|| self.candidates.source.ids().iter()).into_iter().flatten();
        all.filter(|&id| self.is_listed(id) && self.is_kept(id)).collect()
    }

    fn is_listed(&self, id: u32) -> bool {
        self.period.is_some_and(|period| self.lists_period && period.contains(self.candidates.source.time(id)))
    }

    pub(super) fn reasons(&self, id: u32) -> Reasons {
        let weights = self.statistics.weights.iter().enumerate();
        let terms = weights.map(|(term, weight)| weight * self.saturated(id, self.candidates.frequency(term, id)));
        Reasons { terms: terms.collect(), period: self.boost(id), is_listed: self.is_listed(id), ..Reasons::default() }
    }

    pub(super) fn keep_best(&self, scored: &mut Vec<Scored>, limit: usize) {
        let time = |id| self.candidates.source.time(id);
        let by_record = |a, b| self.doc(a).zip(self.doc(b)).map_or(Ordering::Equal, |(a, b)| newest_first(a, b));
        keep_first(scored, limit, |&(a, of_a), &(b, of_b)| {
            of_b.total_cmp(&of_a).then_with(|| time(b).cmp(&time(a))).then_with(|| by_record(a, b))
        });
    }

    pub(super) fn best_of(&self, scores: &Scores, limit: usize) -> Vec<Scored> {
        let mut best = Vec::from_iter(scores.iter().map(|(&id, &score)| (id, score)).filter(|it| it.1 > 0.0));
        self.keep_best(&mut best, limit);
        best
    }
}
