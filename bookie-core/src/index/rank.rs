//! Ranks the records that the caller admits. No other record touches a score.
//!
//! BM25 scores every record that shares a term with the question. The best are then scored again together with the
//! notes saved around them, which is in [`super::sitting`].

use std::cmp::Ordering;

use super::catalog::{Catalog, Standing};
use super::entry::{Doc, Facets};
use super::period::Period;
use super::words;

/// Notes are short and rarely repeat a word, so a repeat and a note's length both count for less than is usual.
const K1: f32 = 0.6;
const B: f32 = 0.15;
/// What a note gains for being from the day or month that the question names.
const PERIOD_BOOST: f32 = 6.0;
/// How many of the best records are scored again in their sittings.
const SEEDS: usize = 24;
const FRAGMENT_WEIGHT: f32 = 0.3;
const COMMON_TERM_HOLDERS: usize = 1_000;
const FEWEST_TELLING_TERMS: usize = 4;

/// A question as distinct terms, each with its weight, in sorted order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query(pub Vec<(String, f32)>);

impl Query {
    pub(crate) fn parse(text: &str) -> Self {
        let mut terms: Vec<(String, f32)> = Vec::new();
        words::scan(text, |word| {
            let weight = if word.is_fragment { FRAGMENT_WEIGHT } else { 1.0 };
            terms.extend(words::term(word.text).map(|term| (term.into_owned(), weight)));
        });
        Self::of(terms)
    }

    /// A repeated term keeps its greatest weight.
    pub(super) fn of(mut terms: Vec<(String, f32)>) -> Self {
        terms.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        terms.dedup_by(|next, kept| next.0 == kept.0);
        Self(terms)
    }
}

/// What a ranking looks at besides the words of each record.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'a> {
    /// Narrows the results, and changes no statistic.
    pub keeps: Option<&'a dyn Fn(&Doc) -> bool>,
    pub period: Option<Period>,
    /// Whether a note is read together with those saved around it.
    pub uses_sittings: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub doc: Doc,
    pub standing: Standing,
    pub score: f32,
    /// How many of the question's terms it has.
    pub shared_terms: usize,
}

#[derive(Default)]
pub(crate) struct Ranking {
    pub top: Vec<Scored>,
    pub matched: usize,
    /// The question, each term weighted by how rare it is.
    pub weighted: Query,
}

/// The order of records that are otherwise equal. It depends on nothing but the records themselves.
pub(crate) fn newest_first(a: &Doc, b: &Doc) -> Ordering {
    (b.entry.at, b.entry.generated_at).cmp(&(a.entry.at, a.entry.generated_at)).then_with(|| a.path.cmp(&b.path))
}

/// Keeps the first `limit` of `items` under `order`, sorted.
pub(crate) fn keep_first<T>(items: &mut Vec<T>, limit: usize, order: impl Fn(&T, &T) -> Ordering) {
    if items.len() > limit {
        items.select_nth_unstable_by(limit, &order);
        items.truncate(limit);
    }
    items.sort_unstable_by(order);
}

/// One term of a question, among the admitted records.
pub(super) struct Term {
    /// Its weight in the question, times its rarity.
    pub weight: f32,
    /// Each record that has it and how often, by rising id.
    holders: Vec<(u32, u32)>,
}

impl Term {
    pub(super) fn count_in(&self, id: u32) -> f32 {
        self.holders.binary_search_by_key(&id, |holder| holder.0).map_or(0.0, |at| self.holders[at].1 as f32)
    }
}

/// One question against one set of admitted records.
pub(super) struct Scorer<'a> {
    pub catalog: &'a Catalog,
    pub admitted: Vec<bool>,
    pub terms: Vec<Term>,
    pub hints: Hints<'a>,
    length_factor: f32,
}

impl<'a> Scorer<'a> {
    fn new(catalog: &'a Catalog, query: &Query, admitted: Vec<bool>, hints: Hints<'a>) -> Self {
        let groups = catalog.groups.iter().zip(&admitted).filter(|&(_, &admitted)| admitted);
        let (count, total_length) =
            groups.fold((0, 0), |sum, (group, _)| (sum.0 + group.count, sum.1 + group.total_length));
        let terms = query.0.iter().map(|(term, weight)| {
            let mut holders = Vec::new();
            for part in &catalog.parts {
                let Some(postings) = part.segment.terms.get(term) else { continue };
                let norms = &catalog.norms[part.first..][..part.length];
                let mut length = holders.len();
                holders.resize(length + postings.most(), (0, 0));
                // Without a branch: which records are admitted is as good as random.
                for (doc, frequency) in postings {
                    holders[length] = (doc.wrapping_add(part.first as u32), frequency);
                    length += usize::from(
                        norms.get(doc as usize).is_some_and(|norm| admitted.get(norm.0 as usize) == Some(&true)),
                    );
                }
                holders.truncate(length);
            }
            let rarity =
                (1.0 + (count as f32 - holders.len() as f32 + 0.5).max(0.5) / (holders.len() as f32 + 0.5)).ln();
            Term { weight: weight * rarity, holders }
        });
        let terms = terms.collect();
        Self { catalog, admitted, terms, hints, length_factor: K1 * B * count as f32 / total_length.max(1) as f32 }
    }

    /// What `frequency` occurrences in this record are worth: about 1 for one, and never much more.
    #[inline]
    pub(super) fn saturated(&self, id: u32, frequency: f32) -> f32 {
        frequency * (K1 + 1.0)
            / (frequency + K1 * (1.0 - B) + self.length_factor * self.catalog.norms[id as usize].1 as f32)
    }

    pub(super) fn doc(&self, id: u32) -> Option<&'a Doc> {
        self.catalog.slot(id).map(|slot| &slot.doc)
    }

    pub(super) fn boost(&self, id: u32) -> f32 {
        self.hints
            .period
            .and_then(|period| Some(1.0 + PERIOD_BOOST * period.closeness(self.doc(id)?.entry.at)))
            .unwrap_or(1.0)
    }

    /// Each record's own score. It is 0 for one that shares no term or is filtered out.
    fn own_scores(&self) -> Vec<f32> {
        let mut scores = vec![0.0; self.catalog.norms.len()];
        for term in &self.terms {
            for &(id, frequency) in &term.holders {
                scores[id as usize] += term.weight * self.saturated(id, frequency as f32);
            }
        }
        if self.hints.keeps.is_some() || self.hints.period.is_some() {
            for (id, score) in (0..).zip(&mut scores).filter(|(_, score)| **score > 0.0) {
                let is_kept = self.hints.keeps.is_none_or(|keeps| self.doc(id).is_some_and(keeps));
                *score *= if is_kept { self.boost(id) } else { 0.0 };
            }
        }
        scores
    }

    fn keep_best(&self, scored: &mut Vec<(u32, f32)>, limit: usize) {
        keep_first(scored, limit, |a, b| {
            b.1.total_cmp(&a.1)
                .then_with(|| self.doc(a.0).zip(self.doc(b.0)).map_or(Ordering::Equal, |(a, b)| newest_first(a, b)))
        });
    }

    /// The best `limit` of `scores`. Nearly all are turned away by one comparison with the worst kept so far.
    fn best_of(&self, scores: &[f32], limit: usize) -> Vec<(u32, f32)> {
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

impl Catalog {
    /// A long question without the terms that many admitted records have, which cost the most and say the least.
    pub(crate) fn telling_terms(&self, query: Query, admits: impl Fn(&Facets, Standing) -> bool) -> Query {
        let admitted = self.admitted_groups(admits);
        let is_rare = |(term, _): &&(String, f32)| {
            let lists = self.parts.iter().filter_map(|part| Some((part.first, part.segment.terms.get(term)?)));
            let lists: Vec<_> = lists.collect();
            if lists.iter().map(|(_, postings)| postings.most()).sum::<usize>() <= COMMON_TERM_HOLDERS {
                return true;
            }
            let mut holders = 0;
            lists.into_iter().all(|(first, mut postings)| {
                postings.all(|(doc, _)| {
                    let group = self.norms.get(first + doc as usize).map(|norm| norm.0 as usize);
                    holders += usize::from(group.and_then(|group| admitted.get(group)) == Some(&true));
                    holders <= COMMON_TERM_HOLDERS
                })
            })
        };
        let rare: Vec<_> = query.0.iter().filter(is_rare).cloned().collect();
        if rare.len() < FEWEST_TELLING_TERMS { query } else { Query(rare) }
    }

    /// `admits` says which records exist as far as this search knows.
    pub(crate) fn rank(
        &self,
        query: &Query,
        admits: impl Fn(&Facets, Standing) -> bool,
        hints: Hints,
        limit: usize,
    ) -> Ranking {
        let scorer = Scorer::new(self, query, self.admitted_groups(admits), hints);
        let mut scores = scorer.own_scores();
        if hints.uses_sittings {
            // The seeds do not depend on `limit`, so every page is cut from one order.
            for (id, score) in scorer.in_sittings(&scorer.best_of(&scores, SEEDS), &scores) {
                scores[id as usize] = score;
            }
        }
        let best = scorer.best_of(&scores, limit);
        let top = best.into_iter().filter_map(|(id, score)| {
            let (doc, standing) = self.get(id)?;
            Some(Scored {
                doc: doc.clone(),
                standing,
                score,
                shared_terms: scorer.terms.iter().filter(|term| term.count_in(id) > 0.0).count(),
            })
        });
        Ranking {
            top: top.collect(),
            matched: scores.iter().map(|&score| u32::from(score > 0.0)).sum::<u32>() as usize,
            weighted: Query(
                query.0.iter().zip(&scorer.terms).map(|((text, _), term)| (text.clone(), term.weight)).collect(),
            ),
        }
    }
}
