//! How alike a model finds texts that have nothing in common.
//!
//! For most that is about 0, and for some over 0.7. Recall takes it off, so that the same bars serve every model.

use crate::format::vector::Vector;

pub(crate) const UNRELATED_TEXTS: [&str; 8] = [
    "The ferry leaves the island at dawn.",
    "Which index does this query use?",
    "Add two eggs and stir.",
    "Her violin needs new strings.",
    "Interest rates rose again in spring.",
    "Why does the login form reject my name?",
    "Glaciers carve deep valleys.",
    "The defender was sent off.",
];
/// Below this, the figure is no more than the chance of these few texts.
const LEAST_FLOOR: f32 = 0.15;
const HIGHEST_FLOOR: f32 = 0.9;

/// From the vectors of [`UNRELATED_TEXTS`].
pub(crate) fn floor_of(vectors: &[Vector]) -> f32 {
    let pairs = vectors.iter().enumerate().flat_map(|(at, a)| vectors[..at].iter().map(move |b| (a, b)));
    let cosines: Vec<f32> = pairs.map(|(a, b)| a.cosine_with(&b.bytes, b.scale)).collect();
    let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
    if mean >= LEAST_FLOOR { mean.min(HIGHEST_FLOOR) } else { 0.0 }
}
