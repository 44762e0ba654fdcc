//! How close each record is to the question in meaning, and how that joins what its words gave.

use foldhash::HashMap;

use super::gate::Scale;
use super::score::Scorer;
use super::{Question, keep_first};
use crate::format::vector::{Calibration, Centre, Meaning};
use crate::index::bits::Bits;
use crate::index::entry::Doc;
use crate::index::languages;
use crate::index::visible::Visible;

/// All notes of a project are alike, and so is any question about it. This share of their mean is taken off the question.
const CENTRING: f32 = 0.5;
/// The mean of a few notes says little, so it is taken as if this many more pointed nowhere.
const PRIOR_RECORDS: usize = 10;
/// Up to this many records are all compared in full.
const FEW_RECORDS: u32 = 2_000;
/// Of more, the mean is that of a sample of this size.
const SAMPLE_RECORDS: u32 = 250;
/// And this many are compared in full, which their signs pick.
const SHORTLIST: usize = 600;

/// What the words count for. See [`Scale`] for their unit.
const WORDS_WEIGHT: f32 = 0.4;
const PERIOD_GAIN: f32 = 0.2;
/// A record that has no vector is taken to be as close as its words suggest.
const GUESSED_PER_WORDS: f32 = 0.5;
const MOST_GUESSED: f32 = 0.7;
/// The closest record is set against this many after it.
const RUNNERS_UP: usize = 9;

/// For the records of one source that were measured.
pub(super) struct Likeness<'a> {
    source: &'a Visible<'a>,
    /// The question, less part of the centre.
    centred: Meaning,
    share: f32,
    /// The records that may have a likeness, and were not measured yet.
    waiting: Bits,
    /// About the cosine of its closest part, and that part's number.
    closest: HashMap<u32, (f32, u8)>,
}

impl<'a> Likeness<'a> {
    /// Measures the records that may be close, of those that `narrow` leaves.
    ///
    /// `None` unless the question and some visible record have vectors from one model.
    pub(super) fn of_sources(
        question: &Question,
        sources: &'a [Visible],
        count: u32,
        is_exact: bool,
        narrow: impl Fn(&Visible, &mut Bits),
    ) -> Option<Vec<Self>> {
        let meaning = question.meaning.as_ref()?;
        // Such a model would find the question close to every record in its language.
        let skips_other_languages = meaning.calibration.is_english_only
            && sources.iter().any(|source| source.languages().next().is_some())
            && !languages::is_plainly_english(question.text);
        let is_large = count > FEW_RECORDS;
        let (mut centre, stride) = (Centre::like(&meaning.vector), if is_large { count / SAMPLE_RECORDS } else { 1 });
        sources.iter().for_each(|source| source.add_to_centre(&mut centre, meaning, stride));
        let share = CENTRING * centre.count as f32 / (centre.count + PRIOR_RECORDS) as f32;
        let centred = Meaning { vector: meaning.vector.less(&centre, share), ..*meaning };
        let each = sources.iter().map(|source| {
            let waiting = source.ids_with(|facets| !skips_other_languages || facets.language.is_none());
            let mut wanted = waiting.clone();
            if is_large && !is_exact {
                narrow(source, &mut wanted);
                wanted = source.likely_close(&centred, &wanted, SHORTLIST);
            }
            let mut likeness = Self { source, centred: centred.clone(), share, waiting, closest: HashMap::default() };
            likeness.measure(wanted.iter());
            likeness
        });
        Some(each.collect::<Vec<_>>()).filter(|all| all.iter().any(|one| !one.closest.is_empty()))
    }

    pub(super) fn measure(&mut self, ids: impl Iterator<Item = u32>) {
        let mut wanted = Bits(vec![0; self.waiting.0.len()]);
        ids.for_each(|id| wanted.set(id, self.waiting.has(id)));
        self.waiting.join(&wanted, |waiting, wanted| waiting & !wanted);
        let Calibration { floor, .. } = self.centred.calibration;
        let cosines = if wanted.count() > 0 { self.source.cosines(&self.centred, &wanted) } else { Vec::new() };
        self.closest.reserve(cosines.len());
        for (id, part, cosine) in cosines {
            let cosine = (cosine - floor * (1.0 - self.share)) / (1.0 - floor);
            let best = self.closest.entry(id).or_insert((cosine, part));
            if cosine > best.0 || (cosine == best.0 && part < best.1) {
                *best = (cosine, part);
            }
        }
    }

    pub(super) fn measured(&self) -> impl Iterator<Item = u32> {
        self.closest.keys().copied()
    }

    /// The mean of those that come after the closest. It is high in a memory whose notes are all alike.
    pub(super) fn of_runners_up(sources: &[Self]) -> f32 {
        let mut all: Vec<f32> = sources.iter().flat_map(|source| source.closest.values().map(|best| best.0)).collect();
        keep_first(&mut all, 1 + RUNNERS_UP, |a, b| b.total_cmp(a));
        all.iter().skip(1).sum::<f32>() / RUNNERS_UP as f32
    }

    pub(super) fn of(&self, id: u32) -> Option<f32> {
        self.closest.get(&id).map(|&(likeness, _)| likeness)
    }

    /// The part to show, if the record's meaning counted for more than its `words`.
    pub(super) fn telling_part(&self, id: u32, words: f32) -> Option<u8> {
        self.closest.get(&id).filter(|&&(likeness, _)| likeness > WORDS_WEIGHT * words).map(|&(_, part)| part)
    }
}

/// The `limit` records that are closest in meaning. `is_exact` compares every vector in full.
pub(crate) fn closest<'a>(question: &Question, source: &Visible<'a>, limit: usize, is_exact: bool) -> Vec<&'a Doc> {
    let each = Likeness::of_sources(question, std::slice::from_ref(source), source.totals().0, is_exact, |_, _| {});
    let mut all = Vec::from_iter(each.into_iter().flatten().flat_map(|likeness| likeness.closest));
    keep_first(&mut all, limit, |a, b| b.1.0.total_cmp(&a.1.0).then(a.0.cmp(&b.0)));
    all.into_iter().filter_map(|(id, _)| source.doc(id)).collect()
}

impl Scorer<'_> {
    /// Turns a measured record's score by words into one by words and meaning.
    pub(super) fn fused(&self, id: u32, by_words: f32, likeness: &Likeness, scale: &Scale) -> f32 {
        let (words, known) = (by_words / scale.unit(), likeness.of(id));
        if words > 0.0 || (known >= Some(scale.least_likeness()) && self.is_kept(id)) {
            let likeness = known.unwrap_or((GUESSED_PER_WORDS * words).min(MOST_GUESSED));
            return likeness.max(0.0) + WORDS_WEIGHT * words + PERIOD_GAIN * self.closeness(id);
        }
        0.0
    }
}
