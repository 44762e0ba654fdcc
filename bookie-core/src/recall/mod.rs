//! Which records answer this question?
//!
//! Search, the brief and `similar` are three [policies](policy::Policy) of the one pipeline, which is [`recall`].

mod best;
pub(crate) mod forms;
mod gate;
pub(crate) mod likeness;
pub(crate) mod passage;
mod period;
pub(crate) mod policy;
pub(crate) mod prompt;
pub(crate) mod query;
pub(crate) mod quotes;
mod score;
mod sitting;
mod spelling;

use std::cmp::Ordering;

use self::gate::Scale;
use self::likeness::Likeness;
use self::policy::Policy;
use self::query::{Query, Terms};
use self::score::{Candidates, LISTED_GAIN, Scorer, Scores, Statistics};
use crate::format::vector::Meaning;
use crate::host::Host;
use crate::index::bits::Bits;
use crate::index::catalog::Standing;
use crate::index::entry::Doc;
use crate::index::visible::Visible;

/// How many of the best by words get a likeness, besides the closest.
const MEASURED_FOR_WORDS: usize = 200;

pub(crate) struct Question<'a> {
    pub text: &'a str,
    pub meaning: Option<Meaning>,
    /// Whose clock and zone its dates go by. Without one they are only words.
    pub host: Option<&'a Host>,
}

impl<'a> Question<'a> {
    pub(crate) fn in_words(text: &'a str) -> Self {
        Self { text, meaning: None, host: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// Its source's place among those that were asked.
    pub source: usize,
    pub doc: Doc,
    pub standing: Standing,
    pub score: f32,
    pub reasons: Reasons,
}

/// What a score is made of. By words, it is the sum of `terms`, times `period`, times what the record's sitting changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reasons {
    /// What each of the ranking's terms gave.
    pub terms: Vec<f32>,
    pub period: f32,
    /// How close it is in meaning, if the question and the record both have a vector.
    pub likeness: Option<f32>,
    /// The part of its text that it was found by, if that was by meaning more than by words.
    pub part: Option<u8>,
    /// It is from the time that is all the question asks about.
    pub is_listed: bool,
}

impl Reasons {
    pub(crate) fn words(&self) -> f32 {
        self.terms.iter().sum()
    }
}

#[derive(Default)]
pub(crate) struct Ranking {
    /// Best first.
    pub top: Vec<Found>,
    /// How many records share a term with the question, or are close to it in meaning. Only a search counts them.
    pub matched: usize,
    /// The question, each term weighted by how rare it is.
    pub weighted: Query,
    /// The terms that were looked for.
    pub terms: Vec<String>,
}

pub(crate) fn recall(question: &Question, sources: &[Visible], policy: &Policy) -> Ranking {
    let sought = policy.terms.of(question.text, sources);
    let (period, lists_period) = policy.period_in(question).unzip();
    let candidates: Vec<Candidates> = sources.iter().map(|source| Candidates::gather(source, &sought.terms)).collect();
    let statistics = Statistics::pooled(&sought.terms, &candidates, policy.fewest_records);
    let filter = |source: &Visible, ids: &mut Bits| {
        let filters = policy.keeps.filter(|_| policy.counts_matches);
        filters.iter().for_each(|keeps| ids.retain(|id| source.doc(id).is_some_and(keeps)));
    };
    let mut likeness = Likeness::of_sources(question, sources, statistics.count, false, filter);
    let scale = Scale::new(&sought, &statistics, likeness.as_deref());

    let (mut top, mut matched) = (Vec::new(), 0);
    for (source, candidates) in candidates.iter().enumerate() {
        let (period, lists_period) = (period.as_ref(), lists_period == Some(true));
        let mut matches = candidates.matches(matches!(policy.terms, Terms::Name));
        filter(candidates.source, &mut matches);
        let scorer = Scorer { candidates, matches, statistics: &statistics, period, lists_period, keeps: policy.keeps };
        let mut likeness = likeness.as_mut().map(|each| &mut each[source]);
        let scores = scorer.scores(likeness.as_deref_mut(), &scale, policy);
        if policy.counts_matches {
            let others = scores.iter().filter(|&(&id, &score)| score > 0.0 && !scorer.matches.has(id));
            matched += scorer.matches.count() + others.count();
        }
        let likeness = likeness.as_deref();
        top.extend(scorer.best_of(&scores, policy.candidates).into_iter().filter_map(|(id, score)| {
            let ((doc, standing), mut reasons) = (candidates.source.get(id)?, scorer.reasons(id));
            reasons.likeness = likeness.and_then(|likeness| likeness.of(id));
            reasons.part = likeness.and_then(|likeness| likeness.telling_part(id, reasons.words() / scale.unit()));
            Some(Found { source, doc: doc.clone(), standing, score, reasons })
        }));
    }
    // The statistics were pooled, so the sources' scores compare.
    keep_first(&mut top, policy.candidates, |a, b| {
        b.score.total_cmp(&a.score).then_with(|| newest_first(&a.doc, &b.doc)).then(a.source.cmp(&b.source))
    });
    policy.gate(&mut top, &scale);
    let terms = sought.terms.iter().zip(statistics.weights);
    let weighted = terms.flat_map(|(term, weight)| term.forms.iter().map(move |form| (form.clone(), weight)));
    let terms = sought.terms.iter().map(|term| term.forms[0].clone()).collect();
    Ranking { top, matched, weighted: Query::of(weighted.collect()), terms }
}

impl Scorer<'_> {
    fn scores(&self, likeness: Option<&mut Likeness>, scale: &Scale, policy: &Policy) -> Scores {
        let wanted = policy.candidates.max(if likeness.is_some() { MEASURED_FOR_WORDS } else { 0 });
        let by_words = if policy.reads_context {
            self.in_context(wanted)
        } else {
            self.best_by_words(wanted).into_iter().collect()
        };
        let of_words =
            |id| by_words.get(&id).copied().unwrap_or_else(|| if self.is_match(id) { self.own_score(id) } else { 0.0 });
        let listed = self.listed();
        let ids = by_words.keys().chain(&listed).copied();
        let mut scores: Scores = match likeness {
            None => ids.map(|id| (id, of_words(id))).collect(),
            Some(likeness) => {
                likeness.measure(ids.clone());
                let fused = |id, likeness: &Likeness| (id, self.fused(id, of_words(id), likeness, scale));
                let mut scores: Scores = likeness.measured().chain(ids).map(|id| fused(id, likeness)).collect();
                if policy.reads_context {
                    let sittings = self.sittings(&scores);
                    let around = sittings.iter().flat_map(|(run, _)| run).copied();
                    likeness.measure(around.clone());
                    scores.extend(around.map(|id| fused(id, likeness)));
                    sitting::blend(&sittings, &mut scores, likeness);
                }
                scores
            }
        };
        listed.into_iter().for_each(|id| *scores.entry(id).or_default() += LISTED_GAIN);
        scores
    }

    /// At least the best `wanted` by words, once the very best have been read with their neighbours.
    fn in_context(&self, wanted: usize) -> Scores {
        let asked = wanted.max(sitting::SEEDS);
        let mut best = self.best_by_words(asked);
        let rescored = self.reranked_in_sittings(&best);
        let lowered = best.iter().filter(|(id, own)| rescored.get(id).is_some_and(|now| now < own)).count();
        if best.len() == asked && asked - lowered < wanted {
            best = self.best_by_words(wanted + rescored.len());
        }
        best.into_iter().chain(rescored).collect()
    }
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
            let ranking = recall(&Question::in_words("crane in the harbour"), &sources, &Policy::brief(&[]));
            ranking.top.iter().map(|found| (found.doc.entry.title.to_string(), found.score)).collect::<Vec<_>>()
        };
        assert_eq!(scores(&[&left, &right]), scores(&[&whole]));
        assert_eq!(scores(&[&whole]).len(), 4);
    }
}
