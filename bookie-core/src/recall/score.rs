//! BM25 over every record of one source that shares a term with the question.

use std::cmp::Ordering;

use super::forms::Term;
use super::period::Period;
use super::{Reasons, keep_first, newest_first};
use crate::index::entry::Doc;
use crate::index::visible::Visible;

/// Notes are short and rarely repeat a word, so a repeat and a note's length both count for less than is usual.
const K1: f32 = 0.6;
const B: f32 = 0.15;
/// What a note gains for being from the day or month that the question names.
const PERIOD_BOOST: f32 = 6.0;
/// When that time is all that is asked about, its records come before any that merely has the question's words.
const LISTED_GAIN: f32 = 1_000.0;

/// The records of one source that have a term of the question.
pub(super) struct Candidates<'a> {
    pub source: &'a Visible<'a>,
    /// For each term: each record that has it and how often, by rising number.
    holders: Vec<Vec<(u32, u32)>>,
}

impl<'a> Candidates<'a> {
    pub(super) fn gather(source: &'a Visible, terms: &[Term]) -> Self {
        Self { source, holders: terms.iter().map(|term| term.holders(source)).collect() }
    }

    pub(super) fn frequency(&self, term: usize, id: u32) -> f32 {
        let holders = &self.holders[term];
        holders.binary_search_by_key(&id, |holder| holder.0).map_or(0.0, |at| holders[at].1 as f32)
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
            weight * rarity(sources.iter().map(|candidates| candidates.holders[term].len()).sum::<usize>() as f32)
        });
        let length_factor = K1 * B * count as f32 / total_length.max(1) as f32;
        Self { weights: weights.collect(), length_factor, count, unique: rarity(1.0) }
    }
}

pub(super) struct Scorer<'a> {
    pub candidates: &'a Candidates<'a>,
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
        let length = self.candidates.source.length(id) as f32;
        frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B) + self.statistics.length_factor * length)
    }

    pub(super) fn doc(&self, id: u32) -> Option<&'a Doc> {
        self.candidates.source.doc(id)
    }

    /// To the time that the question names.
    pub(super) fn closeness(&self, id: u32) -> f32 {
        self.period.and_then(|period| Some(period.closeness(self.doc(id)?.entry.at))).unwrap_or(0.0)
    }

    pub(super) fn boost(&self, id: u32) -> f32 {
        1.0 + PERIOD_BOOST * self.closeness(id)
    }

    pub(super) fn is_kept(&self, id: u32) -> bool {
        self.keeps.is_none_or(|keeps| self.doc(id).is_some_and(keeps))
    }

    /// Each record's own score. It is 0 for one that shares no term or is not kept.
    pub(super) fn own_scores(&self) -> Vec<f32> {
        let mut scores = vec![0.0; self.candidates.source.number_limit()];
        for (holders, weight) in self.candidates.holders.iter().zip(&self.statistics.weights) {
            for &(id, frequency) in holders {
                scores[id as usize] += weight * self.saturated(id, frequency as f32);
            }
        }
        if self.keeps.is_some() || self.period.is_some() {
            for (id, score) in (0..).zip(&mut scores).filter(|(_, score)| **score > 0.0) {
                *score *= if self.is_kept(id) { self.boost(id) } else { 0.0 };
            }
        }
        scores
    }

    /// "What happened yesterday?" shares no word with what did.
    pub(super) fn list_period(&self, scores: &mut [f32]) {
        let records = self.lists_period.then(|| self.candidates.source.records()).into_iter().flatten();
        for (id, _) in records.filter(|&(id, _)| self.is_listed(id) && self.is_kept(id)) {
            scores[id as usize] += LISTED_GAIN;
        }
    }

    fn is_listed(&self, id: u32) -> bool {
        let period = self.period.filter(|_| self.lists_period);
        period.zip(self.doc(id)).is_some_and(|(period, doc)| period.contains(doc.entry.at))
    }

    pub(super) fn reasons(&self, id: u32) -> Reasons {
        let weights = self.statistics.weights.iter().enumerate();
        let terms = weights.map(|(term, weight)| weight * self.saturated(id, self.candidates.frequency(term, id)));
        Reasons { terms: terms.collect(), period: self.boost(id), is_listed: self.is_listed(id), ..Reasons::default() }
    }

    fn keep_best(&self, scored: &mut Vec<(u32, f32)>, limit: usize) {
        keep_first(scored, limit, |a, b| {
            b.1.total_cmp(&a.1)
                .then_with(|| self.doc(a.0).zip(self.doc(b.0)).map_or(Ordering::Equal, |(a, b)| newest_first(a, b)))
        });
    }

    /// The best `limit` of `scores`. Nearly all are turned away by one comparison with the worst kept so far.
    pub(super) fn best_of(&self, scores: &[f32], limit: usize) -> Vec<(u32, f32)> {
        const BLOCK: usize = 32;
        let (mut best, mut bar) = (Vec::new(), f32::MIN_POSITIVE);
        for (first, block) in (0..).step_by(BLOCK).zip(scores.chunks(BLOCK)) {
            // Not `any`: without an early exit, a whole block is compared at once.
            if block.iter().fold(false, |has_one, &score| has_one | (score >= bar)) {
                best.extend((first..).zip(block.iter().copied()).filter(|&(_, score)| score >= bar));
                if best.len() >= 4 * limit {
                    self.keep_best(&mut best, limit);
                    bar = best.last().map_or(bar, |worst| worst.1);
                }
            }
        }
        self.keep_best(&mut best, limit);
        best
    }
}
