//! Whether a line repeats a text, told from hashes alone, so that it works for a text that was erased.
//!
//! The hashes are stored in erased notes' records, so how they are made is part of the vault format.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::query::topic_terms;
use crate::format::page::{bare, parts_of};
use crate::index::entry::{Doc, RecordRole, text_key};

/// A longer text is known by runs of this many words, so a line that has only its start still repeats it.
const RUN_WORDS: usize = 12;
/// A text of this length is also known with a word left out. A longer one has runs enough.
const NEAR_WORDS: RangeInclusive<usize> = 4..=40;
const MAX_GAP: usize = 6;

/// Texts to look for in pages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Quotes {
    anywhere: HashSet<u64>,
    /// A forgotten entry goes from `MEMORY.md`, where a dream may have put it, and takes no other entry with it.
    in_memory: HashSet<u64>,
    revision: u64,
}

/// A page, parted.
pub(crate) struct Screened<'a> {
    pub kept: Cow<'a, str>,
    /// The lines that repeat a text, as they were written.
    pub withheld: Vec<&'a str>,
}

impl Quotes {
    pub(crate) fn add(&mut self, hashes: impl IntoIterator<Item = u64>, only_in_memory: bool) {
        let set = if only_in_memory { &mut self.in_memory } else { &mut self.anywhere };
        for hash in hashes.into_iter().filter(|&hash| set.insert(hash)) {
            self.revision ^= extended(only_in_memory.into(), hash);
        }
    }

    pub(crate) fn joined(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.add(other.anywhere.iter().copied(), false);
        both.add(other.in_memory.iter().copied(), true);
        both
    }

    /// The same for the same texts.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.anywhere.is_empty() && self.in_memory.is_empty()
    }

    /// Any record but a page is kept whole.
    pub(crate) fn screen<'a>(&self, page: &Doc, body: &'a str) -> Screened<'a> {
        let whole = Screened { kept: body.into(), withheld: Vec::new() };
        if self.is_empty() || !page.facets.role.is_page() {
            return whole;
        }
        let is_memory = page.facets.role == RecordRole::Memory;
        let has = |hash: u64| self.anywhere.contains(&hash) || (is_memory && self.in_memory.contains(&hash));
        let lines: Vec<&str> = body.split_inclusive('\n').collect();
        let repeats = repeating(&lines, has, |line| self.has(of_line(page, line)));
        if !repeats.contains(&true) {
            return whole;
        }
        let (withheld, kept): (Vec<_>, Vec<_>) = lines.into_iter().zip(repeats).partition(|&(_, repeats)| repeats);
        Screened {
            kept: kept.into_iter().map(|(line, _)| line).collect(),
            withheld: withheld.into_iter().map(|(line, _)| line).collect(),
        }
    }

    /// Whether each of these lines, which are no page's, repeats a text.
    pub(crate) fn are_on(&self, lines: &[&str]) -> Vec<bool> {
        repeating(lines, |hash| self.anywhere.contains(&hash), |_| false)
    }

    /// For a file that is no page.
    pub(crate) fn are_in(&self, text: &str) -> bool {
        has_run(text, |hash| self.anywhere.contains(&hash))
    }

    /// For what a model wrote, which may be where a forgotten entry came from.
    pub(crate) fn are_repeated_by(&self, text: &str) -> bool {
        let has = |hash: u64| self.has(hash);
        !self.is_empty()
            && (text.lines().any(|line| !line.trim().is_empty() && states(line, has)) || has_run(text, has))
    }

    fn has(&self, hash: u64) -> bool {
        self.anywhere.contains(&hash) || self.in_memory.contains(&hash)
    }
}

fn repeating(lines: &[&str], is_known: impl Fn(u64) -> bool, is_listed: impl Fn(&str) -> bool) -> Vec<bool> {
    let is_quote = |line: &&str| !line.trim().is_empty() && (states(line, &is_known) || is_listed(line));
    let mut repeats: Vec<bool> = lines.iter().map(is_quote).collect();
    // Across lines, since an editor may have wrapped the text.
    find_runs(lines, is_known, |found| repeats[found].fill(true));
    repeats
}

/// Every run of words that `text` has, sorted.
pub(crate) fn runs_in(text: &str) -> Vec<u64> {
    let (words, mut all) = (words(text), Vec::new());
    for start in 0..words.len() {
        all.extend(words[start..].iter().take(RUN_WORDS).scan(0, |run, &word| {
            *run = extended(*run, word);
            Some(*run)
        }));
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Of a short text as it is, and with each one of its words left out.
pub(crate) fn without_a_word(text: &str) -> Vec<u64> {
    let words = words(text);
    if NEAR_WORDS.contains(&words.len()) { with_gaps(&words, 1) } else { Vec::new() }
}

/// These meet those of a text in which a word was changed or taken out, or a few were put in.
pub(crate) fn without_some_words(text: &str) -> Vec<u64> {
    let words = words(text);
    if words.len() <= NEAR_WORDS.end() + MAX_GAP { with_gaps(&words, MAX_GAP) } else { Vec::new() }
}

fn with_gaps(words: &[u64], longest: usize) -> Vec<u64> {
    let gaps =
        (0..words.len()).flat_map(|start| (start + 1..=words.len().min(start + longest)).map(move |end| (start, end)));
    let rest =
        |(start, end): (usize, usize)| words[..start].iter().chain(&words[end..]).fold(0, |run, &it| extended(run, it));
    let mut hashes = Vec::from_iter(gaps.chain([(0, 0)]).map(rest));
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

fn has_run(text: &str, is_known: impl Fn(u64) -> bool) -> bool {
    let mut is_found = false;
    find_runs(&[text], is_known, |_| is_found = true);
    is_found
}

/// A short text counts as a line's whole statement, or as a whole item that names something.
fn states(line: &str, is_known: impl Fn(u64) -> bool) -> bool {
    let parts = parts_of(line);
    let mut items = parts.iter().flat_map(|part| part.split("; "));
    [parts[0], unadorned(parts[0])].into_iter().any(|all| is_known(text_key(all)))
        || items.any(|item| is_known(text_key(item)) && weight(item) >= 4)
}

/// Reports the lines that each known run of words lies on.
fn find_runs(lines: &[&str], is_known: impl Fn(u64) -> bool, mut report: impl FnMut(RangeInclusive<usize>)) {
    let numbered =
        lines.iter().enumerate().flat_map(|(number, line)| words(line).into_iter().map(move |word| (number, word)));
    let all: Vec<(usize, u64)> = numbered.collect();
    // Every run grows by a word at a time, so that no hash waits for the one before it.
    let mut runs = vec![0; all.len()];
    for more in 0..RUN_WORDS.min(all.len()) {
        runs.iter_mut().zip(&all[more..]).for_each(|(run, &(_, word))| *run = extended(*run, word));
        for ((&run, first), last) in runs.iter().zip(&all).zip(&all[more..]) {
            if is_known(run) {
                report(first.0..=last.0);
            }
        }
    }
}

/// Without the marks of a heading, a numbered list, a check box, emphasis or an exclamation.
fn unadorned(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = numbered.strip_prefix(". ").or(numbered.strip_prefix(") ")).unwrap_or(line);
    line.strip_prefix("[x] ").unwrap_or(line).trim_matches(|c: char| !c.is_alphanumeric())
}

/// Stands for this one line of this day, or of `MEMORY.md`.
pub(crate) fn of_line(page: &Doc, line: &str) -> u64 {
    text_key(&format!("{} {}", page.entry.title, bare(line)))
}

/// The runs of `text` and of its sentences that are too particular to turn up by chance.
pub(crate) fn of_text(text: &str) -> Vec<u64> {
    let ends_sentence = |c: char| "\n。！？".contains(c);
    let sentences = text.split(ends_sentence).flat_map(|line| line.split(". ")).flat_map(|part| part.split("; "));
    let sentences = sentences.flat_map(|part| part.split("! ")).flat_map(|part| part.split("? "));
    let is_particular = weight(text) >= if text.split_whitespace().count() >= 3 { 4 } else { 6 };
    let particular = sentences.filter(|sentence| weight(sentence) >= 6).chain(is_particular.then_some(text));
    let mut hashes: Vec<u64> = particular.flat_map(runs).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// How much a text says: 2 for each word of substance, 2 more for a long number, and 1 for a pair of unspaced characters.
fn weight(text: &str) -> usize {
    let weigh = |term: String| match term.chars().filter(char::is_ascii_digit).count() {
        _ if term.starts_with(is_unspaced) => 1,
        3.. => 4,
        _ => 2,
    };
    topic_terms(text).map(weigh).sum()
}

/// The last run overlaps the one before it, so that none is short.
fn runs(text: &str) -> Vec<u64> {
    let words = words(text);
    let starts = (0..words.len()).step_by(RUN_WORDS).map(|start| start.min(words.len().saturating_sub(RUN_WORDS)));
    starts.map(|start| words[start..].iter().take(RUN_WORDS).fold(0, |run, &word| extended(run, word))).collect()
}

/// The hash of each word, whatever its case and the punctuation around it. An unspaced character is a word.
fn words(text: &str) -> Vec<u64> {
    if text.is_ascii() {
        let lower = text.as_bytes().to_ascii_lowercase();
        return lower
            .split(|byte| !byte.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(xxh3_64)
            .collect();
    }
    let mut spaced = String::with_capacity(text.len());
    // By way of capitals, in which ß is SS and both sigmas are one.
    for c in text.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase) {
        match c {
            _ if !c.is_alphanumeric() => spaced.push(' '),
            _ if is_unspaced(c) => spaced.extend([' ', c, ' ']),
            _ => spaced.push(c),
        }
    }
    spaced.split_whitespace().map(|word| xxh3_64(word.as_bytes())).collect()
}

/// From Thai to Khmer, and Chinese, Japanese and Korean.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{17ff}' | '\u{2e80}'..)
}

fn extended(run: u64, word: u64) -> u64 {
    xxh3_64_with_seed(&word.to_le_bytes(), run)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hashes_that_erased_notes_store_never_change() {
        assert_eq!(super::of_text("The spare key is under the blue pot"), [15_749_911_821_649_557_652]);
        let near = super::without_a_word("The spare key is under the blue pot");
        assert!(near.len() == 9 && near.contains(&15_749_911_821_649_557_652));
    }
}
