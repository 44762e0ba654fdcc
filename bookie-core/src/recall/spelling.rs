//! What a word that no record has may have been meant as.

use foldhash::HashMap;

use super::forms::is_held;
use crate::index::visible::Visible;
use crate::index::words;

/// Shorter words are too often one slip away from another word.
const MIN_LETTERS: usize = 4;
/// Below this, a letter that differs or is too many mostly makes another word: `line`, `live`.
const MIN_LETTERS_TO_CHANGE: usize = 5;
const MAX_LETTERS: usize = 32;
const MAX_COMPLETIONS: usize = 3;

/// The shortest terms of visible records that start with `start`, for a name that was typed in part.
pub(super) fn completions(start: &str, sources: &[Visible]) -> Vec<String> {
    let sources = if start.chars().count() < MIN_LETTERS { &[] } else { sources };
    let mut longer: Vec<&str> =
        sources.iter().flat_map(|source| source.indexed_terms(start)).map(|row| row.0).collect();
    longer.sort_unstable_by_key(|term| (term.len(), *term));
    longer.dedup();
    longer.into_iter().filter(|term| is_held(term, sources)).take(MAX_COMPLETIONS).map(Into::into).collect()
}

/// The terms of visible records that `word` gives after one slip is undone: a letter added, dropped or changed, or two
/// swapped. `term` is its own.
///
/// The index has stems, and a slip in an ending hides the stem. So the slips are undone on the word, and then it is stemmed.
pub(super) fn corrections(word: &str, term: &str, sources: &[Visible]) -> Vec<String> {
    // The stemmer takes the `s` of `ibis` for a plural's, so `ibis` and `ibises` do not meet.
    let other_number = if word.ends_with("ses") { words::term(term) } else { Some(word.into()) };
    let other_number = other_number.filter(|other| is_held(other, sources)).map(String::from);
    let letters: Vec<char> = word.chars().collect();
    if !(MIN_LETTERS..=MAX_LETTERS).contains(&letters.len()) || !letters.iter().all(|c| c.is_alphabetic()) {
        return Vec::from_iter(other_number);
    }
    // People seldom miss the first letter, and a word with another is mostly another word.
    let first = letters[0].to_string();
    let mut near: Vec<&str> = sources.iter().flat_map(|source| source.indexed_terms(&first)).map(|row| row.0).collect();
    near.retain(|known| may_give(word, known));
    near.sort_unstable();
    near.dedup();
    near.retain(|known| is_held(known, sources));
    // Terms that differ only in their last letter lead to the same words, and stemming those is the slow step.
    let mut stems = HashMap::<_, Vec<String>>::default();
    near.retain(|known| {
        let (start, last) = (without_last(known), known.chars().next_back().filter(|last| !last.is_ascii_lowercase()));
        let stem = |mended: String| words::term(&mended).map(String::from);
        let mended = || slips_towards(&letters, start, last).filter_map(stem).collect();
        stems.entry((start, last)).or_insert_with(mended).iter().any(|stem| stem == known)
    });
    near.into_iter().map(Into::into).chain(other_number).collect()
}

/// A stem is its word's start, but for its last letter. This turns away nearly every term, and costs next to nothing.
fn may_give(word: &str, stem: &str) -> bool {
    let same = word.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let (word, stem_start) = (&word[same..], without_last(&stem[same..]));
    let (after_one, stem_after_one) = (without_first(word), without_first(stem_start));
    stem.len() > 2
        && (word.starts_with(stem_after_one)
            || after_one.starts_with(stem_start)
            || after_one.starts_with(stem_after_one)
            || without_first(after_one).starts_with(without_first(stem_after_one)))
}

fn without_first(text: &str) -> &str {
    &text[text.ceil_char_boundary(1)..]
}

fn without_last(text: &str) -> &str {
    &text[..text.floor_char_boundary(text.len().saturating_sub(1))]
}

/// Each word that is one slip from `letters` and has this `start`. An ending may have a letter from a to z, or `other`.
fn slips_towards<'a>(letters: &'a [char], start: &str, other: Option<char>) -> impl Iterator<Item = String> + 'a {
    let start: Vec<char> = start.chars().collect();
    let same = letters.iter().zip(&start).take_while(|(a, b)| a == b).count();
    // A slip within the stem is where the two part, and the stem has the letter. One in the ending may be anywhere.
    let (places, tried): (_, Vec<char>) = match start.get(same) {
        Some(&letter) => (same..=same, vec![letter]),
        None => (same..=letters.len(), ('a'..='z').chain(other).collect()),
    };
    places.flat_map(move |at| {
        let (before, rest) = letters.split_at(at);
        let mended = |middle: &[char], skipped: usize| {
            let word = || before.iter().chain(middle).chain(rest.get(skipped..).unwrap_or_default());
            word().take(start.len()).eq(&start).then(|| String::from_iter(word()))
        };
        let mut all = Vec::from_iter(tried.iter().filter_map(|&letter| mended(&[letter], 0)));
        all.extend(rest.first_chunk().and_then(|&[a, b]| mended(&[b, a], 2)));
        if letters.len() >= MIN_LETTERS_TO_CHANGE {
            all.extend(tried.iter().filter_map(|&letter| mended(&[letter], 1)));
            all.extend(mended(&[], 1));
        }
        all
    })
}
