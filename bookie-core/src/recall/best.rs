//! Finds the records that score best by their own words, without scoring those that cannot.
//!
//! A term adds at most its bound to a score. Once enough good records are known, the weakest terms together cannot lift
//! a record to them, so only records with a stronger term are looked at.

use super::score::{Scored, Scorer};
use crate::format::wide::with_wide_instructions;
use crate::index::bits::{Bits, WORD, ones};
use crate::index::visible::Holders;

/// Covers the rounding of a sum that is taken in another order.
const MARGIN: f32 = 1.001;

struct Term<'a> {
    holders: &'a Holders,
    ids: &'a [u64],
    weight: f32,
    bound: f32,
}

impl Scorer<'_> {
    /// Best first.
    pub(super) fn best_by_words(&self, limit: usize) -> Vec<Scored> {
        let ceilings = self.ceilings().map(|ceiling| ceiling * MARGIN);
        let each = self.candidates.holders.iter().zip(&self.statistics.weights).map(|(holders, &weight)| Term {
            holders,
            ids: &holders.ids.0,
            weight,
            bound: weight * ceilings[usize::from(holders.most_often())],
        });
        let mut terms = Vec::from_iter(each);
        terms.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        let (mut best, mut bar) = (Vec::new(), f32::MIN_POSITIVE);
        let (mut strong, mut weak_sum) = (&terms[..], 0.0);
        // The records with the strongest term go first, so that the bar is high before most are looked at.
        let mut parts = [self.matches.clone(), self.matches.clone()];
        let strongest = terms.last().map(|term| &term.holders.ids);
        strongest.iter().for_each(|ids| parts[0].join(ids, |matches, ids| matches & ids));
        strongest.iter().for_each(|ids| parts[1].join(ids, |matches, ids| matches & !ids));
        for (place, Bits(matches)) in parts.iter().enumerate() {
            let (terms, mut next) = (&terms[..terms.len().saturating_sub(place)], 0);
            strong = &strong[..strong.len().saturating_sub(place)];
            while let Some((word, reaching)) = with_wide_instructions(
                #[inline(always)]
                || next_within_reach(terms, strong, matches, next, &ceilings, bar),
            ) {
                let scored =
                    ones(reaching).map(|place| (word * WORD + place) as u32).map(|id| (id, self.own_score(id)));
                best.extend(scored.filter(|&(id, score)| score >= bar && self.is_kept(id)));
                if best.len() >= limit + limit / 2 {
                    self.keep_best(&mut best, limit);
                    bar = best.last().map_or(bar, |worst| worst.1);
                    while let Some((weakest, rest)) = strong.split_first().filter(|(it, _)| weak_sum + it.bound < bar) {
                        (strong, weak_sum) = (rest, weak_sum + weakest.bound);
                    }
                }
                next = word + 1;
            }
        }
        self.keep_best(&mut best, limit);
        best
    }
}

/// The first word of `matches` from `start` on in which some records may score `bar`, and those records.
#[inline(always)]
fn next_within_reach(
    terms: &[Term],
    strong: &[Term],
    matches: &[u64],
    start: usize,
    ceilings: &[f32; 256],
    bar: f32,
) -> Option<(usize, u64)> {
    let mut sums = [0.0; WORD];
    for (word, &matches) in matches.iter().enumerate().skip(start) {
        let some = matches & strong.iter().fold(0, |open, term| open | term.ids[word]);
        if some == 0 {
            continue;
        }
        let most: f32 = terms.iter().map(|term| term.bound * f32::from(term.ids[word] & some != 0)).sum();
        if most < bar {
            continue;
        }
        let mut open = some;
        for Term { ids, bound, .. } in terms {
            // A term that the others cannot make up for.
            open &= if (ids[word] & some != 0) & (most - bound < bar) { ids[word] } else { u64::MAX };
        }
        if open == 0 {
            continue;
        }
        for Term { holders, weight, .. } in terms {
            holders
                .frequencies(word, open, |place, frequency| sums[place] += weight * ceilings[usize::from(frequency)]);
        }
        let mut reaching = 0;
        for place in ones(open) {
            reaching |= u64::from(std::mem::take(&mut sums[place]) >= bar) << place;
        }
        if reaching != 0 {
            return Some((word, reaching));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fastrand::Rng;

    use crate::index::catalog::Catalog;
    use crate::index::entry::{Doc, PathKey};
    use crate::recall::policy::Policy;
    use crate::recall::{Question, recall};
    use crate::{Memory, MemoryOptions};

    #[test]
    fn the_best_few_are_the_start_of_the_ranking_of_all() {
        let home = tempfile::tempdir().unwrap();
        let memory = Memory::open(MemoryOptions::key("test").home(home.path())).unwrap();
        let (path, vault) = (memory.remember("A note").unwrap().path, memory.vault().unwrap().unwrap());
        let note = vault.view().unwrap().catalog().at_path(&path).unwrap().0.clone();
        let mut rng = Rng::with_seed(1);
        let mut text =
            |most| String::from_iter((0..rng.u8(1..most)).map(|_| format!("w{} ", 300f32.powf(rng.f32()) as u32)));
        let records = (0..1_500).map(|number: i64| {
            let mut doc = Doc { path: number.to_string().into(), ..note.clone() };
            let entry = Arc::make_mut(&mut doc.entry);
            (entry.key, entry.at) = (PathKey::of(&doc.path), number / 3 * 2_000_000);
            entry.ends_in_question = number % 4 == 0;
            (doc, text(30))
        });
        let records = Vec::from_iter(records);
        let catalog = Catalog::of_bodies(records.iter().map(|(doc, text)| (doc, text.as_str())));
        for question in (0..40).map(|_| text(9)) {
            let top = |limit| {
                let ranking =
                    recall(&Question::in_words(&question), &[catalog.visible(|_, _| true)], &Policy::search(limit));
                Vec::from_iter(ranking.top.into_iter().map(|found| (found.doc.path, found.score)))
            };
            let all = top(records.len());
            [1, 10, 24, 50]
                .into_iter()
                .for_each(|most| assert_eq!(top(most), all[..most.min(all.len())], "{question}"));
        }
    }
}
