//! The words of a line, each with the punctuation that tells its part in the sentence.

use std::ops::Range;

use super::values::is_among;

pub(super) const MAX_VALUE_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// Without the punctuation and markup around it.
    pub text: &'a str,
    pub at: usize,
    /// Its line, from where its punctuation starts.
    pub rest: &'a str,
    rest_at: usize,
    pub ends_clause: bool,
    pub has_colon: bool,
}

impl Word<'_> {
    pub(super) fn is(&self, list: &str) -> bool {
        is_among(self.text, list)
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

/// `line` starts at the offset `at`.
pub(super) fn words_of(line: &str, mut at: usize) -> Vec<Word<'_>> {
    let (mut words, line_at) = (Vec::<Word>::new(), at);
    for piece in line.split_inclusive(char::is_whitespace) {
        let opened = piece.trim_start_matches(['(', '*', '"', '\'', '`', '“', '‘']);
        let text =
            opened.trim_end().trim_end_matches([')', '*', '"', '\'', '`', '”', '’', '.', ',', ';', ':', '!', '?']);
        let end = &opened[text.len()..];
        if text.contains(char::is_alphanumeric) {
            words.push(Word {
                text,
                at: at + piece.len() - opened.len(),
                rest: &line[at - line_at..],
                rest_at: at,
                ends_clause: end.contains(['.', ',', ';', '!', '?', ')']),
                has_colon: end.contains(':'),
            });
        } else if let Some(last) = words.last_mut().filter(|_| !piece.trim().is_empty()) {
            last.has_colon |= piece.trim() == "=";
            last.ends_clause |= piece.trim() != "=";
        }
        at += piece.len();
    }
    words.last_mut().into_iter().for_each(|last| last.ends_clause = true);
    words
}

/// The text in the quotes that open at `word`, where it is, and whether they are backticks.
pub(super) fn quoted<'a>(word: &Word<'a>) -> Option<(Range<usize>, &'a str, bool)> {
    let rest = &word.rest[..word.rest.floor_char_boundary(MAX_VALUE_BYTES)];
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let (open, close) = pairs.into_iter().find(|(open, _)| rest.starts_with(*open))?;
    let (value, _) = rest[open.len_utf8()..].split_once(close)?;
    let start = word.rest_at + open.len_utf8();
    Some((start..start + value.len(), value, open == '`'))
}
