//! Reads a note together with those saved just before and after it.
//!
//! An agent saves "We picked the venue" and then "It has a step-free entrance". A question about the venue's entrance
//! needs both, so a note borrows a fraction of its neighbours' words. It must still share a word with the question itself.

use super::entry::Doc;
use super::rank::Scorer;

/// Notes further apart than this are from different sittings.
const SITTING_MILLIS: i64 = 3_600_000;
const REACH: usize = 2;
/// The share that is borrowed from each note of the window, in order. What came before sets the subject.
const BORROWED: [f32; 2 * REACH + 1] = [0.175, 0.35, 1.0, 0.2, 0.1];
/// The gain for having all of the question's words itself, so that busy neighbours do not outrank the answer.
const OWN_WORDS_BONUS: f32 = 0.2;
/// A note that ends by asking leaves the answer to a later one.
const QUESTION_FACTOR: f32 = 0.8;

/// A record's place in the order of saves. The path breaks a tie, so that no hidden record can.
pub(super) type Moment = (i64, i64, u64);

pub(super) fn moment_of(doc: &Doc) -> Moment {
    (doc.entry.at, doc.entry.generated_at, doc.entry.key.short())
}

impl Scorer<'_> {
    /// The admitted notes of the same Project around `id`, in order, and its own place among them. Each is within an
    /// hour of the next.
    fn run_around(&self, id: u32, doc: &Doc) -> (Vec<u32>, usize) {
        let (catalog, here) = (self.catalog, (moment_of(doc), id));
        let side = |moments: &mut dyn Iterator<Item = &(Moment, u32)>| {
            let (mut found, mut last_at) = (Vec::with_capacity(4 * REACH + 1), doc.entry.at);
            for &((at, ..), other) in moments {
                if at.abs_diff(last_at) > SITTING_MILLIS as u64 || found.len() == 2 * REACH {
                    break;
                }
                let group = catalog.norms[other as usize].0 as usize;
                if self.admitted[group] && catalog.groups[group].facets.owner == doc.facets.owner {
                    found.push(other);
                    last_at = at;
                }
            }
            found
        };
        let mut run = side(&mut catalog.timeline.range(..here).rev());
        let place = run.len();
        run.reverse();
        run.push(id);
        run.extend(side(&mut catalog.timeline.range(here..).skip(1)));
        (run, place)
    }

    /// Scores the `seeds`, and those of their neighbours that match by themselves, with what they borrow.
    pub(super) fn in_sittings(&self, seeds: &[(u32, f32)], own_scores: &[f32]) -> Vec<(u32, f32)> {
        let whole: f32 = self.terms.iter().map(|term| term.weight).sum();
        let mut scored = foldhash::HashMap::default();
        for &(seed, own_score) in seeds {
            let Some(doc) = self.doc(seed).filter(|doc| doc.facets.is_in_sittings()) else {
                let own: f32 = self.terms.iter().filter(|term| term.count_in(seed) > 0.0).map(|term| term.weight).sum();
                scored.insert(seed, own_score * (1.0 + OWN_WORDS_BONUS * own / whole));
                continue;
            };
            let (run, place) = self.run_around(seed, doc);
            let counts: Vec<f32> = self
                .terms
                .iter()
                .flat_map(|term| {
                    run.iter().map(|&id| if own_scores[id as usize] > 0.0 { term.count_in(id) } else { 0.0 })
                })
                .collect();
            for at in (place.saturating_sub(REACH)..run.len().min(place + REACH + 1))
                .filter(|&at| own_scores[run[at] as usize] > 0.0)
            {
                let (mut score, mut own) = (0.0, 0.0);
                for (term, counts) in self.terms.iter().zip(counts.chunks(run.len())) {
                    let window = BORROWED
                        .iter()
                        .enumerate()
                        .filter_map(|(offset, share)| Some(share * counts.get((at + offset).checked_sub(REACH)?)?));
                    score += term.weight * self.saturated(run[at], window.sum());
                    own += if counts[at] > 0.0 { term.weight } else { 0.0 };
                }
                let asks = self.doc(run[at]).is_some_and(|doc| doc.entry.ends_in_question);
                let factor = self.boost(run[at])
                    * (1.0 + OWN_WORDS_BONUS * own / whole)
                    * if asks { QUESTION_FACTOR } else { 1.0 };
                scored.insert(run[at], score * factor);
            }
        }
        scored.into_iter().collect()
    }
}
