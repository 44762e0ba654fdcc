//! BM25 over the records that the caller admits. No other record touches a score.

use std::cmp::Ordering;

use super::catalog::{Catalog, Standing};
use super::entry::{Doc, Facets};
use super::words;

/// Notes are short and rarely repeat a word, so a repeat and a note's length both count for less than is usual.
const K1: f32 = 0.9;
const B: f32 = 0.4;
const FRAGMENT_WEIGHT: f32 = 0.3;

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
        terms.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        terms.dedup_by(|next, kept| next.0 == kept.0);
        Self(terms)
    }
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

impl Catalog {
    /// `admits` says which records exist as far as this search knows. `keeps` only narrows the results.
    pub(crate) fn rank(
        &self,
        query: &Query,
        admits: impl Fn(&Facets, Standing) -> bool,
        keeps: Option<&dyn Fn(&Doc) -> bool>,
        limit: usize,
    ) -> Ranking {
        let admitted = self.admitted_groups(admits);
        let groups = self.groups.iter().zip(&admitted).filter(|&(_, &admitted)| admitted);
        let (count, total_length) =
            groups.fold((0, 0), |sum, (group, _)| (sum.0 + group.count, sum.1 + group.total_length));
        let length_factor = K1 * B * count as f32 / total_length.max(1) as f32;

        // Each document's score, and how many terms it has.
        let mut sums = vec![(0.0f32, 0u32); self.norms.len()];
        let (mut matched, mut holders, mut weighted) = (Vec::new(), Vec::new(), Query::default());
        for (term, weight) in &query.0 {
            holders.clear();
            for part in &self.parts {
                let norms = &self.norms[part.first..][..part.length];
                for (doc, frequency) in part.segment.terms.get(term).into_iter().flatten() {
                    if let Some(&(group, length)) = norms.get(doc as usize)
                        && admitted.get(group as usize) == Some(&true)
                    {
                        let frequency = frequency as f32;
                        let saturated =
                            frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B) + length_factor * length as f32);
                        holders.push((part.first as u32 + doc, saturated));
                    }
                }
            }
            let weight =
                weight * (1.0 + (count as f32 - holders.len() as f32 + 0.5) / (holders.len() as f32 + 0.5)).ln();
            for &(id, saturated) in &holders {
                let sum = &mut sums[id as usize];
                if sum.1 == 0 {
                    matched.push(id);
                }
                *sum = (sum.0 + weight * saturated, sum.1 + 1);
            }
            weighted.0.push((term.clone(), weight));
        }

        if let Some(keeps) = keeps {
            matched.retain(|&id| self.slot(id).is_some_and(|slot| keeps(&slot.doc)));
        }
        let matched_count = matched.len();
        keep_first(&mut matched, limit, |&a, &b| {
            let tie = || self.slot(a).zip(self.slot(b)).map_or(Ordering::Equal, |(a, b)| newest_first(&a.doc, &b.doc));
            sums[b as usize].0.total_cmp(&sums[a as usize].0).then_with(tie)
        });
        let top = matched.into_iter().filter_map(|id| {
            let ((doc, standing), (score, shared)) = (self.get(id)?, sums[id as usize]);
            Some(Scored { doc: doc.clone(), standing, score, shared_terms: shared as usize })
        });
        Ranking { top: top.collect(), matched: matched_count, weighted }
    }
}
