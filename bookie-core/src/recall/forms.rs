//! The terms to look for: those of the question, their stems in the records' languages, and what slips were meant as.

use super::query::Query;
use super::spelling::{completions, corrections};
use crate::index::languages::Language;
use crate::index::visible::Visible;
use crate::index::words;

/// A pasted log is full of words that no note has, and none of them is a slip.
const MAX_CORRECTED: usize = 16;
/// In a longer question, an unknown word is more often just that.
const FEW_TERMS: usize = 4;
/// A word of this length is seldom one slip from another real word.
const LONG_WORD_LETTERS: usize = 8;
const GUESS_WEIGHT: f32 = 0.5;

pub(super) struct Term {
    pub weight: f32,
    /// The term itself comes first. A record has it as often as it has its commonest form.
    pub forms: Vec<String>,
}

impl Term {
    pub(super) fn new((term, weight): (String, f32)) -> Self {
        Self { weight, forms: vec![term] }
    }
}

/// The terms of `query`, which was made from `text`, each with its stems in `languages`.
pub(super) fn in_languages(query: &Query, text: &str, languages: &[Language]) -> Vec<Term> {
    let mut terms: Vec<Term> = query.0.iter().cloned().map(Term::new).collect();
    if !languages.is_empty() {
        words::scan(text, |word| {
            let Some(place) = query.place_of(word.text) else { return };
            terms[place].forms.extend(languages.iter().filter_map(|language| language.term(text, &word)));
        });
    }
    terms
}

/// For each of those terms that no record has: what it may be a slip for, or else, if it is a name from the code, the
/// start of.
pub(super) fn guesses(query: &Query, terms: &[Term], text: &str, sources: &[Visible]) -> Vec<(String, f32)> {
    let mut unknown: Vec<(usize, String, bool)> = Vec::new();
    let mut is_open = vec![true; terms.len()];
    words::scan(text, |word| {
        let place = query.place_of(word.text).filter(|&place| unknown.len() < MAX_CORRECTED && is_open[place]);
        if let Some(place) = place {
            is_open[place] = false;
            let is_known = terms[place].forms.iter().any(|form| is_held(form, sources));
            let is_name =
                text[word.bytes.clone()].chars().skip(1).any(|c| c.is_uppercase() || matches!(c, '_' | '-' | '.'));
            unknown.extend((!is_known).then(|| (place, word.text.to_owned(), is_name)));
        }
    });
    let each = unknown.into_iter().map(|(place, word, is_name)| {
        let Term { weight, forms } = &terms[place];
        let corrected = corrections(&word, &forms[0], sources);
        let completed = if corrected.is_empty() && is_name { completions(&forms[0], sources) } else { Vec::new() };
        (*weight, word.chars().count() >= LONG_WORD_LETTERS, corrected, completed)
    });
    let each: Vec<_> = each.collect();
    // If another word is unknown too, the question is more likely about something that no record has.
    let is_explained = each.iter().all(|(weight, _, corrected, _)| *weight < 1.0 || !corrected.is_empty());
    let weighted = each.into_iter().flat_map(|(weight, is_long, corrected, completed)| {
        let trust = if terms.len() <= FEW_TERMS && (is_long || is_explained) { 1.0 } else { GUESS_WEIGHT };
        let corrected = corrected.into_iter().map(move |term| (term, weight * trust));
        corrected.chain(completed.into_iter().map(move |term| (term, weight * GUESS_WEIGHT)))
    });
    weighted.collect()
}

/// The terms of `sources` that a word of `text` may be a slip for, whether or not some record has that word.
/// Only the words whose own terms pass `is_unknown` count.
pub(crate) fn near_terms(text: &str, sources: &[Visible], is_unknown: impl Fn(&str) -> bool) -> Vec<String> {
    let (mut near, mut left) = (Vec::new(), MAX_CORRECTED);
    words::scan(text, |word| {
        if let Some(term) = words::term(word.text).filter(|term| left > 0 && is_unknown(term)) {
            left -= 1;
            near.extend(corrections(word.text, &term, sources));
        }
    });
    near
}

/// Every guess passes this, so none depends on a hidden record.
pub(super) fn is_held(term: &str, sources: &[Visible]) -> bool {
    sources.iter().any(|source| source.has_holder(term))
}
