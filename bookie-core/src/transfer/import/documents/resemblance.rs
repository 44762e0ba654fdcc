//! Finds the earlier texts that a new one is most like, without comparing it with each.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::index::{english, words};

/// A word that more texts have than this picks none of them.
const MAX_HOLDERS: usize = 32;
const MAX_COMPARED: usize = 8;

/// How many distinct words two texts have, each and in common.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub new: usize,
    pub old: usize,
    pub shared: usize,
}

impl Overlap {
    pub(super) fn of(new: &[u64], old: &[u64]) -> Self {
        let shared = new.iter().filter(|word| old.binary_search(word).is_ok()).count();
        Self { new: new.len(), old: old.len(), shared }
    }

    /// From 0 to 1.
    pub(super) fn likeness(self) -> f32 {
        (2 * self.shared) as f32 / (self.new + self.old).max(1) as f32
    }
}

/// The hashes of its words of substance, sorted.
pub(super) fn words_of(text: &str) -> Vec<u64> {
    let words = words::distinct(text);
    let mut hashes = Vec::from_iter(words.iter().filter_map(|word| Some(xxh3_64(english::term(word)?.as_bytes()))));
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

#[derive(Default)]
pub(super) struct Resemblance {
    texts: HashMap<usize, Vec<u64>>,
    holders: HashMap<u64, Vec<usize>>,
}

impl FromIterator<(usize, Vec<u64>)> for Resemblance {
    /// Each text has an id and its sorted hashes.
    fn from_iter<T: IntoIterator<Item = (usize, Vec<u64>)>>(texts: T) -> Self {
        let mut all = Self::default();
        for (id, words) in texts {
            words.iter().for_each(|&word| all.holders.entry(word).or_default().push(id));
            all.texts.insert(id, words);
        }
        all
    }
}

impl Resemblance {
    pub(super) fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// The ids of the nearest few, the likeliest first.
    pub(super) fn nearest(&self, words: &[u64]) -> Vec<(usize, Overlap)> {
        let mut votes: HashMap<usize, usize> = HashMap::default();
        let holders = words.iter().filter_map(|word| self.holders.get(word)).filter(|ids| ids.len() <= MAX_HOLDERS);
        holders.flatten().for_each(|&id| *votes.entry(id).or_default() += 1);
        let mut votes = Vec::from_iter(votes);
        votes.sort_unstable_by_key(|&(id, count)| (std::cmp::Reverse(count), id));
        let mut nearest =
            Vec::from_iter(votes.iter().take(MAX_COMPARED).map(|&(id, _)| (id, Overlap::of(words, &self.texts[&id]))));
        nearest.sort_by(|a, b| b.1.likeness().total_cmp(&a.1.likeness()));
        nearest
    }
}
