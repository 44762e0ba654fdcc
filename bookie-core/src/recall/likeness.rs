//! How close each record is to the question in meaning, and how that joins what its words gave.

use super::gate::Scale;
use super::score::Scorer;
use super::{Question, keep_first};
use crate::format::vector::{Calibration, Centre, Meaning};
use crate::index::languages;
use crate::index::visible::Visible;

/// All notes of a project are alike, and so is any question about it. This share of their mean is taken off the question.
const CENTRING: f32 = 0.5;
/// The mean of a few notes says little, so it is taken as if this many more pointed nowhere.
const PRIOR_RECORDS: usize = 10;
/// The mean of more is that of a sample.
const SAMPLE_RECORDS: u32 = 2_000;

/// What the words count for. See [`Scale`] for their unit.
const WORDS_WEIGHT: f32 = 0.4;
const PERIOD_GAIN: f32 = 0.2;
/// A record that has no vector is taken to be as close as its words suggest.
const GUESSED_PER_WORDS: f32 = 0.5;
const MOST_GUESSED: f32 = 0.7;
/// The closest record is set against this many after it.
const RUNNERS_UP: usize = 9;

/// For each record of one source: about the cosine of its closest part, and that part's number.
pub(super) struct Likeness(Vec<Option<(f32, u8)>>);

impl Likeness {
    /// `None` unless the question and some visible record have vectors from one model.
    pub(super) fn of_sources(question: &Question, sources: &[Visible], count: u32) -> Option<Vec<Self>> {
        let meaning = question.meaning.as_ref()?;
        let Calibration { floor, is_english_only } = meaning.calibration;
        // Such a model would find the question close to every record in its language.
        let skips_other_languages = is_english_only
            && sources.iter().any(|source| source.languages().next().is_some())
            && !languages::is_plainly_english(question.text);
        let mut centre = Centre::like(&meaning.vector);
        sources.iter().for_each(|source| source.add_to_centre(&mut centre, meaning, count.div_ceil(SAMPLE_RECORDS)));
        let share = CENTRING * centre.count as f32 / (centre.count + PRIOR_RECORDS) as f32;
        let centred = Meaning { vector: meaning.vector.less(&centre, share), ..*meaning };
        let above_floor = |cosine: f32| (cosine - floor * (1.0 - share)) / (1.0 - floor);
        let each = sources.iter().map(|source| {
            let mut closest = vec![None; source.number_limit()];
            let counts = |id| !skips_other_languages || source.doc(id).is_some_and(|doc| doc.facets.language.is_none());
            for (id, part, cosine) in source.cosines(&centred).filter(|row| counts(row.0)) {
                let (cosine, best): (_, &mut Option<(f32, u8)>) = (above_floor(cosine), &mut closest[id as usize]);
                if best.is_none_or(|best| cosine > best.0 || (cosine == best.0 && part < best.1)) {
                    *best = Some((cosine, part));
                }
            }
            Self(closest)
        });
        Some(each.collect::<Vec<_>>()).filter(|all| all.iter().any(|one| one.0.iter().any(Option::is_some)))
    }

    /// The mean of those that come after the closest. It is high in a memory whose notes are all alike.
    pub(super) fn of_runners_up(sources: &[Self]) -> f32 {
        let mut all: Vec<f32> =
            sources.iter().flat_map(|source| source.0.iter().flatten().map(|best| best.0)).collect();
        keep_first(&mut all, 1 + RUNNERS_UP, |a, b| b.total_cmp(a));
        all.iter().skip(1).sum::<f32>() / RUNNERS_UP as f32
    }

    pub(super) fn of(&self, id: u32) -> Option<f32> {
        self.0[id as usize].map(|(likeness, _)| likeness)
    }

    /// The part to show, if the record's meaning counted for more than its `words`.
    pub(super) fn telling_part(&self, id: u32, words: f32) -> Option<u8> {
        self.0[id as usize].filter(|&(likeness, _)| likeness > WORDS_WEIGHT * words).map(|(_, part)| part)
    }
}

impl Scorer<'_> {
    /// Turns scores by words into scores by words and meaning.
    pub(super) fn fuse(&self, scores: &mut [f32], likeness: &Likeness, scale: &Scale) {
        let (unit, least) = (scale.unit(), scale.least_likeness());
        for (id, score) in (0..).zip(scores) {
            let (words, known) = (*score / unit, likeness.of(id));
            if words > 0.0 || (known >= Some(least) && self.is_kept(id)) {
                let likeness = known.unwrap_or((GUESSED_PER_WORDS * words).min(MOST_GUESSED));
                *score = likeness.max(0.0) + WORDS_WEIGHT * words + PERIOD_GAIN * self.closeness(id);
            }
        }
    }
}
