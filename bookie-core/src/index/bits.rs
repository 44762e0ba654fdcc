//! A set of record numbers, a bit for each. Counting and joining such sets takes 64 records a step.

use crate::format::wide::with_wide_instructions;

pub(crate) const WORD: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Bits(pub Vec<u64>);

impl Bits {
    /// Empty, with room for the numbers below `limit`.
    pub(crate) fn below(limit: usize) -> Self {
        Self(vec![0; limit.div_ceil(WORD)])
    }

    #[inline]
    pub(crate) fn has(&self, id: u32) -> bool {
        self.0.get(id as usize / WORD).is_some_and(|word| word >> (id as usize % WORD) & 1 == 1)
    }

    /// A number that it has no room for stays out.
    #[inline]
    pub(crate) fn set(&mut self, id: u32, is_in: bool) {
        if let Some(word) = self.0.get_mut(id as usize / WORD) {
            let place = id as usize % WORD;
            *word = *word & !(1 << place) | u64::from(is_in) << place;
        }
    }

    pub(crate) fn count(&self) -> usize {
        with_wide_instructions(
            #[inline(always)]
            || self.0.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }

    /// By rising number.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        (0..).step_by(WORD).zip(&self.0).flat_map(|(first, &word)| ones(word).map(move |place| first + place as u32))
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(u32) -> bool) {
        for (first, word) in (0..).step_by(WORD).zip(&mut self.0) {
            ones(*word).filter(|&place| !keeps(first + place as u32)).for_each(|place| *word ^= 1 << place);
        }
    }

    /// Joins each of its words with that of `other`.
    pub(crate) fn join(&mut self, other: &Self, join: impl Fn(u64, u64) -> u64) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = join(*own, other));
    }
}

/// The places of the bits that are set.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}
