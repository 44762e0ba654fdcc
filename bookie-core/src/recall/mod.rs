//! Which records answer this question?
//!
//! Search, the brief and `similar` are three [policies](policy::Policy) of the one pipeline, which is [`recall`].

pub(crate) mod passage;
mod period;
pub(crate) mod policy;
pub(crate) mod query;
pub(crate) mod quotes;
mod score;
mod sitting;

use std::cmp::Ordering;

use self::period::Period;
use self::policy::Policy;
use self::query::Query;
use self::score::{Candidates, Scorer, Statistics};
use crate::index::catalog::Standing;
use crate::index::entry::Doc;
use crate::index::visible::Visible;

#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// Its source's place among those that were asked.
    pub source: usize,
    pub doc: Doc,
    pub standing: Standing,
    pub score: f32,
    pub reasons: Reasons,
}

/// What a score is made of: the sum of `terms`, times `period`, times what the record's sitting changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reasons {
    /// What each term of the question gave, in the question's order.
    pub terms: Vec<f32>,
    pub period: f32,
}

#[derive(Default)]
pub(crate) struct Ranking {
    /// Best first.
    pub top: Vec<Found>,
    /// How many records share a term with the question.
    pub matched: usize,
    /// The question, each term weighted by how rare it is.
    pub weighted: Query,
}

pub(crate) fn recall(question: &str, sources: &[Visible], policy: &Policy) -> Ranking {
    let (query, needed_terms) = policy.terms.of(question, sources);
    let has_period = policy.reads_context && Period::is_named_in(question);
    let period = has_period.then(|| Period::named_in(question, &jiff::ZonedDateTime::now())).flatten();
    let candidates: Vec<Candidates> = sources.iter().map(|source| Candidates::gather(source, &query)).collect();
    let statistics = Statistics::pooled(&query, &candidates);

    let (mut top, mut matched) = (Vec::new(), 0);
    for (source, candidates) in candidates.iter().enumerate() {
        let scorer = Scorer { candidates, statistics: &statistics, period: period.as_ref() };
        let mut scores = scorer.own_scores(policy.keeps);
        if policy.reads_context {
            scorer.rerank_in_sittings(&mut scores);
        }
        matched += scores.iter().map(|&score| u32::from(score > 0.0)).sum::<u32>() as usize;
        top.extend(scorer.best_of(&scores, policy.candidates).into_iter().filter_map(|(id, score)| {
            let (doc, standing) = candidates.source.get(id)?;
            Some(Found { source, doc: doc.clone(), standing, score, reasons: scorer.reasons(id) })
        }));
    }
    // The statistics were pooled, so the sources' scores compare.
    keep_first(&mut top, policy.candidates, |a, b| {
        b.score.total_cmp(&a.score).then_with(|| newest_first(&a.doc, &b.doc)).then(a.source.cmp(&b.source))
    });
    policy.gate(&mut top, needed_terms);
    let weighted = Query(query.0.into_iter().map(|(term, _)| term).zip(statistics.weights).collect());
    Ranking { top, matched, weighted }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Memory, MemoryOptions};

    #[test]
    fn notes_score_the_same_in_two_sources_as_in_one() {
        let home = tempfile::tempdir().unwrap();
        let [whole, left, right] =
            ["whole", "left", "right"].map(|key| Memory::open(MemoryOptions::key(key).home(home.path())).unwrap());
        let notes =
            ["crane harbour tide", "crane", "harbour lamp crane rope", "tide tables", "lamp oil", "harbour fees"];
        for (number, note) in notes.into_iter().enumerate() {
            whole.remember(note).unwrap();
            if number < 2 { &left } else { &right }.remember(note).unwrap();
        }
        let scores = |memories: &[&Memory]| {
            let vaults: Vec<_> = memories.iter().map(|memory| memory.vault().unwrap().unwrap()).collect();
            let views: Vec<_> = vaults.iter().map(|vault| vault.view().unwrap()).collect();
            let sources: Vec<_> =
                views.iter().map(|view| view.catalog().visible(|facets, _| facets.is_in_sittings())).collect();
            let ranking = recall("crane in the harbour", &sources, &Policy::brief(&[]));
            ranking.top.iter().map(|found| (found.doc.entry.title.to_string(), found.score)).collect::<Vec<_>>()
        };
        assert_eq!(scores(&[&left, &right]), scores(&[&whole]));
        assert_eq!(scores(&[&whole]).len(), 4);
    }
}
