//! Reads a note together with those saved just before and after it.
//!
//! An agent saves "We picked the venue" and then "It has a step-free entrance". A question about the venue's entrance
//! needs both, so a note borrows a fraction of its neighbours' words. It must still share a word with the question itself.

use super::likeness::Likeness;
use super::score::{Scored, Scorer, Scores};

/// How many of the best records are scored again. It does not follow the limit, so every page is cut from one order.
pub(super) const SEEDS: usize = 24;
/// Notes further apart than this are from different sittings.
const SITTING_MILLIS: u64 = 3_600_000;
const REACH: usize = 2;
/// The share that is borrowed from each note of the window, in order. What came before sets the subject.
const BORROWED: [f32; 2 * REACH + 1] = [0.175, 0.35, 1.0, 0.2, 0.1];
/// The gain for having all of the question's words itself, so that busy neighbours do not outrank the answer.
const OWN_WORDS_BONUS: f32 = 0.2;
/// A note that ends by asking leaves the answer to a later one.
const QUESTION_FACTOR: f32 = 0.8;

impl Scorer<'_> {
    /// The first of `best` with what they borrow, and those of their neighbours that match by themselves.
    pub(super) fn reranked_in_sittings(&self, best: &[Scored]) -> Scores {
        let (candidates, weights) = (self.candidates, &self.statistics.weights);
        let whole: f32 = weights.iter().sum();
        let (matches, mut rescored) = (|id| self.is_match(id), Vec::new());
        for &(seed, own_score) in best.iter().take(SEEDS) {
            let Some(doc) = self.doc(seed).filter(|doc| doc.facets.is_in_sittings()) else {
                let own_terms = (0..weights.len()).filter(|&term| candidates.frequency(term, seed) > 0.0);
                let own: f32 = own_terms.map(|term| weights[term]).sum();
                rescored.push((seed, own_score * (1.0 + OWN_WORDS_BONUS * own / whole)));
                continue;
            };
            let (run, place) = candidates.source.run_around(seed, doc, 2 * REACH, SITTING_MILLIS);
            let count = |term, id| if matches(id) { candidates.frequency(term, id) } else { 0.0 };
            let counts: Vec<f32> =
                (0..weights.len()).flat_map(|term| run.iter().map(move |&id| count(term, id))).collect();
            for at in (place.saturating_sub(REACH)..run.len().min(place + REACH + 1)).filter(|&at| matches(run[at])) {
                let (mut score, mut own) = (0.0, 0.0);
                for (weight, counts) in weights.iter().zip(counts.chunks(run.len())) {
                    let window = BORROWED
                        .iter()
                        .enumerate()
                        .filter_map(|(offset, share)| Some(share * counts.get((at + offset).checked_sub(REACH)?)?));
                    score += weight * self.saturated(run[at], window.sum());
                    own += if counts[at] > 0.0 { *weight } else { 0.0 };
                }
                let asks = self.doc(run[at]).is_some_and(|doc| doc.entry.ends_in_question);
                let factor = self.boost(run[at])
                    * (1.0 + OWN_WORDS_BONUS * own / whole)
                    * if asks { QUESTION_FACTOR } else { 1.0 };
                rescored.push((run[at], score * factor));
            }
        }
        rescored.into_iter().collect()
    }

    /// The runs around the best records, each with the place of its own.
    pub(super) fn sittings(&self, scores: &Scores) -> Vec<(Vec<u32>, usize)> {
        let each = self.best_of(scores, SEEDS).into_iter().filter_map(|(seed, _)| {
            let doc = self.doc(seed).filter(|doc| doc.facets.is_in_sittings())?;
            Some(self.candidates.source.run_around(seed, doc, 2 * REACH, SITTING_MILLIS))
        });
        each.collect()
    }
}

/// Lifts the best records and their neighbours towards those around them that are closer in meaning.
pub(super) fn blend(sittings: &[(Vec<u32>, usize)], scores: &mut Scores, likeness: &Likeness) {
    let mut rescored = Vec::new();
    for (run, place) in sittings {
        for at in place.saturating_sub(REACH)..run.len().min(place + REACH + 1) {
            let (id, score) = (run[at], scores.get(&run[at]).copied().unwrap_or(0.0));
            let gains = BORROWED.iter().enumerate().filter_map(|(offset, share)| {
                let other = *run.get((at + offset).checked_sub(REACH)?)?;
                Some(share * (likeness.of(other)? - likeness.of(id)?).max(0.0))
            });
            rescored.extend((score > 0.0).then(|| (id, score + gains.sum::<f32>())));
        }
    }
    scores.extend(rescored);
}
