//! A direction, in one byte for each dimension.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::wide::with_wide_instructions;
use crate::error::{Error, Result};

const MAX_DIMENSIONS: usize = 4_096;

/// Stands for whatever made a vector. Those of two models cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ModelId(pub u64);

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Vector {
    /// Each is an `i8`.
    pub(crate) bytes: Box<[u8]>,
    /// What each is multiplied by. An embedder's vector then has a length of 1.
    pub(crate) scale: f32,
}

impl Vector {
    pub(crate) fn new(values: &[f32]) -> Result<Self> {
        if values.len() > MAX_DIMENSIONS {
            return Err(Error::too_large("a vector", MAX_DIMENSIONS, "numbers"));
        }
        if values.is_empty() || !values.iter().all(|value| value.is_finite()) {
            return Err(Error::input("a vector must have at least one number, and only finite ones"));
        }
        let Self { bytes, .. } = Self::rounded(values);
        Ok(Self { scale: (dot(&bytes, &bytes).max(1) as f32).sqrt().recip(), bytes })
    }

    fn rounded(values: &[f32]) -> Self {
        let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let bytes = values.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect();
        Self { bytes, scale: largest / 127.0 }
    }

    /// This, less a `share` of the mean of `centre`.
    pub(crate) fn less(&self, centre: &Centre, share: f32) -> Self {
        let factor = share / centre.count.max(1) as f32 / Centre::ONE;
        let each = self.bytes.iter().zip(&centre.sums);
        Self::rounded(
            &each.map(|(&own, &sum)| f32::from(own as i8) * self.scale - factor * sum as f32).collect::<Vec<_>>(),
        )
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn cosine_with(&self, bytes: &[u8], scale: f32) -> f32 {
        dot(&self.bytes, bytes) as f32 * self.scale * scale
    }
}

/// How many bytes [`signs_of`] gives.
pub(crate) fn sign_bytes(dimensions: usize) -> usize {
    dimensions.div_ceil(64) * 8
}

/// A bit for each negative number of a vector.
pub(crate) fn signs_of(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bits_of(bytes, |value| value < 0).flat_map(u64::to_le_bytes)
}

fn bits_of(bytes: &[u8], is_set: impl Fn(i8) -> bool) -> impl Iterator<Item = u64> {
    let word = move |values: &[u8]| values.iter().rev().fold(0, |word, &it| word << 1 | u64::from(is_set(it as i8)));
    bytes.chunks(64).map(word)
}

/// A vector in two bits for each dimension: its sign, and whether it is among the larger half.
pub(crate) struct Outline(Vec<(u64, u64)>);

impl Outline {
    /// What a sign that differs counts for in a large dimension, beyond what it does in a small one.
    const LARGE: u32 = 3;

    pub(crate) fn of(Vector { bytes, .. }: &Vector) -> Self {
        let mut sizes = Vec::from_iter(bytes.iter().map(|&value| (value as i8).unsigned_abs()));
        let (_, &mut median, _) = sizes.select_nth_unstable(bytes.len() / 2);
        Self(bits_of(bytes, |value| value < 0).zip(bits_of(bytes, |value| value.unsigned_abs() >= median)).collect())
    }

    pub(crate) fn farthest(&self) -> usize {
        self.0.len() * 64 * (1 + Self::LARGE as usize)
    }

    /// How far it is from each vector of which `signs` has the [signs](signs_of).
    pub(crate) fn distances(&self, signs: &[u8]) -> Vec<u16> {
        let rows = signs.as_chunks().0;
        let mut distances = vec![0; rows.len() / self.0.len()];
        with_wide_instructions(
            #[inline(always)]
            || match <[_; 6]>::try_from(&self.0[..]) {
                // With the default model's size known, a row takes no loop.
                Ok(own) => fill_distances(&mut distances, rows, &own),
                Err(_) => fill_distances(&mut distances, rows, &self.0),
            },
        );
        distances
    }
}

#[inline(always)]
fn fill_distances(distances: &mut [u16], rows: &[[u8; 8]], outline: &[(u64, u64)]) {
    for (distance, row) in distances.iter_mut().zip(rows.chunks_exact(outline.len())) {
        let (mut all, mut large) = (0, 0);
        for (&word, &(own, is_large)) in row.iter().zip(outline) {
            let differing = u64::from_le_bytes(word) ^ own;
            (all, large) = (all + differing.count_ones(), large + (differing & is_large).count_ones());
        }
        *distance = (all + Outline::LARGE * large) as u16;
    }
}

/// A sum of vectors. It is in whole numbers, so that the order in which they come changes no bit of it.
pub(crate) struct Centre {
    sums: Vec<i64>,
    pub count: usize,
}

impl Centre {
    const ONE: f32 = (1 << 24) as f32;

    /// Empty, with the dimensions of `vector`.
    pub(crate) fn like(vector: &Vector) -> Self {
        Self { sums: vec![0; vector.dimensions()], count: 0 }
    }

    pub(crate) fn add(&mut self, bytes: &[u8], scale: f32) {
        let scale = (scale * Self::ONE) as i32;
        with_wide_instructions(
            #[inline(always)]
            || self.sums.iter_mut().zip(bytes).for_each(|(sum, &it)| *sum += i64::from(scale) * i64::from(it as i8)),
        );
        self.count += 1;
    }
}

/// What recall must allow for, so that the same bars serve every model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Calibration {
    /// The cosine that it gives to texts with nothing in common.
    pub floor: f32,
    pub is_english_only: bool,
}

/// What a question means to one model.
#[derive(Clone, Debug)]
pub(crate) struct Meaning {
    pub model: ModelId,
    pub calibration: Calibration,
    pub vector: Vector,
}

fn dot(a: &[u8], b: &[u8]) -> i32 {
    with_wide_instructions(
        #[inline(always)]
        || a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cosine_survives_rounding_at_any_length() {
        let mut rng = fastrand::Rng::with_seed(1);
        let a: Vec<f32> = (0..384).map(|_| rng.f32() - 0.5).collect();
        let b: Vec<f32> = a.iter().map(|value| 1e6 * (value + rng.f32() - 0.5)).collect();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let exact = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        let b = Vector::new(&b).unwrap();
        assert!((Vector::new(&a).unwrap().cosine_with(&b.bytes, b.scale) - exact).abs() < 0.002);
    }
}
