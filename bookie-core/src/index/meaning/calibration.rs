//! How alike a model finds texts that have nothing in common.
//!
//! For most that is about 0, and for some over 0.7. A model that knows only English finds any two texts of another
//! language alike.

use crate::format::vector::{Calibration, Vector};

/// The first five are English.
pub(crate) const UNRELATED_TEXTS: [&str; 8] = [
    "The ferry leaves the island at dawn.",
    "Which index does this query use?",
    "Add two eggs and stir.",
    "Her violin needs new strings.",
    "Interest rates rose again in spring.",
    "Ледники вырезают глубокие долины.",
    "Защитника удалили с поля.",
    "Почему форма входа не принимает моё имя?",
];
const ENGLISH_TEXTS: usize = 5;
/// Below this, a figure is no more than the chance of these few texts.
const LEAST_TELLING: f32 = 0.15;
const HIGHEST_FLOOR: f32 = 0.9;

/// From the vectors of [`UNRELATED_TEXTS`].
pub(crate) fn calibrated(vectors: &[Vector]) -> Calibration {
    let (english, other) = vectors.split_at(ENGLISH_TEXTS);
    let (english, other) = (mean_cosine(english).clamp(0.0, HIGHEST_FLOOR), mean_cosine(other));
    Calibration {
        floor: if english >= LEAST_TELLING { english } else { 0.0 },
        is_english_only: (other - english) / (1.0 - english) >= 2.0 * LEAST_TELLING,
    }
}

fn mean_cosine(vectors: &[Vector]) -> f32 {
    let pairs = vectors.iter().enumerate().flat_map(|(at, a)| vectors[..at].iter().map(move |b| (a, b)));
    let cosines: Vec<f32> = pairs.map(|(a, b)| a.cosine_with(&b.bytes, b.scale)).collect();
    cosines.iter().sum::<f32>() / cosines.len() as f32
}
