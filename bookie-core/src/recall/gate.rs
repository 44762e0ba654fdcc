//! Drops what is too weak for the purpose. docs/performance.md has what these bars let through.

use super::Found;
use super::likeness::Likeness;
use super::query::Sought;
use super::score::Statistics;

/// The size of memory at which the bars were set. Among more records, some record matches by chance more often.
pub(super) const USUAL_RECORDS: u32 = 70;

const WORDS_BAR: f32 = 0.6;
const WORDS_BAR_SLOPE: f32 = 0.018;
/// A longer prompt needs no more shared words than one of this size.
const LONG_PROMPT: f32 = 6.0;
/// Past this size it needs more again: something was pasted.
const PASTED_PROMPT: f32 = 24.0;
/// A note that has this share of a prompt's words is about the same thing, however common they are.
const COVERED: f32 = 0.75;
const LEAST_SHARE_OF_BEST: f32 = 0.5;

const MEANING_BAR: f32 = 0.38;
const MEANING_BAR_SLOPE: f32 = 0.015;
const WORDS_BESIDE_MEANING: f32 = 0.35;
const MOST_BELOW_BEST: f32 = 0.15;

/// For a record that shares no word with the question.
const LEAST_LIKENESS: f32 = 0.2;
const LEAST_LIKENESS_SLOPE: f32 = 0.02;

const SAME_SUBJECT: f32 = 0.35;
const ABOVE_RUNNERS_UP: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// Someone asked, so whatever matches may be shown.
    Open,
    /// Nobody asked. Nothing is shown unless some record stands out.
    Unasked,
    /// Enough of the words, or much the same meaning.
    SameSubject,
}

/// What a score by words is measured against, so that one bar serves any question and any memory.
pub(super) struct Scale<'a> {
    sought: &'a Sought,
    statistics: &'a Statistics,
    /// When the scores have meaning in them: the likeness of the records after the closest.
    runners_up: Option<f32>,
    unit: f32,
    crowding: f32,
}

impl<'a> Scale<'a> {
    pub(super) fn new(sought: &'a Sought, statistics: &'a Statistics, likeness: Option<&[Likeness]>) -> Self {
        let unit = statistics.unique * sought.size().sqrt();
        let crowding = (statistics.count as f32 / USUAL_RECORDS as f32).ln();
        Self { sought, statistics, runners_up: likeness.map(Likeness::of_runners_up), unit, crowding }
    }

    /// What a word that one record has is worth, times the square root of the question's size.
    pub(super) fn unit(&self) -> f32 {
        self.unit
    }

    pub(super) fn least_likeness(&self) -> f32 {
        LEAST_LIKENESS + LEAST_LIKENESS_SLOPE * self.crowding.max(0.0)
    }

    fn has_needed_terms(&self, found: &Found) -> bool {
        found.reasons.is_listed || found.reasons.terms.iter().filter(|&&part| part > 0.0).count() >= self.sought.needed
    }

    fn stands_out(&self, found: &Found) -> bool {
        let (Self { sought, statistics, .. }, reasons) = (self, &found.reasons);
        let words = if self.has_needed_terms(found) { reasons.words() } else { 0.0 };
        let typed = sought.terms.iter().zip(&reasons.terms).take(sought.typed);
        let covered: f32 = typed.filter(|&(_, &part)| part > 0.0 && words > 0.0).map(|(term, _)| term.weight).sum();
        covered >= COVERED * sought.size()
            || match reasons.likeness {
                // One shared noun raises both a little, and a sum would count it twice.
                Some(likeness) => {
                    likeness.max(0.0).hypot(WORDS_BESIDE_MEANING * words / self.unit())
                        >= MEANING_BAR + MEANING_BAR_SLOPE * self.crowding
                }
                None => {
                    let size = sought.size().min(LONG_PROMPT) + (sought.size() - PASTED_PROMPT).max(0.0);
                    words / (statistics.unique * size.sqrt()) >= WORDS_BAR + WORDS_BAR_SLOPE * self.crowding
                }
            }
    }
}

impl Gate {
    /// `top` is sorted, best first.
    pub(super) fn pass(self, top: &mut Vec<Found>, scale: &Scale) {
        let is_fused = scale.runners_up.is_some();
        match self {
            Self::Open => top.retain(|found| is_fused || scale.has_needed_terms(found)),
            Self::SameSubject => {
                let bar = SAME_SUBJECT.max(scale.runners_up.unwrap_or(0.0) + ABOVE_RUNNERS_UP);
                top.retain(|found| scale.has_needed_terms(found) || found.reasons.likeness >= Some(bar));
            }
            Self::Unasked if top.iter().any(|found| found.reasons.is_listed) => {
                top.retain(|found| found.reasons.is_listed)
            }
            Self::Unasked => {
                top.retain(|found| is_fused || scale.has_needed_terms(found));
                let Some(best) = top.first().filter(|_| top.iter().any(|found| scale.stands_out(found))) else {
                    return top.clear();
                };
                let least = if is_fused { best.score - MOST_BELOW_BEST } else { best.score * LEAST_SHARE_OF_BEST };
                // A plan that came without its delivery would read as still to do.
                top.retain(|found| {
                    found.score >= least || (found.doc.facets.is_delivery && found.reasons.words() > 0.0)
                });
            }
        }
    }
}
