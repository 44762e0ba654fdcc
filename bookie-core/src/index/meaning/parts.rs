//! Cuts a text into parts that a small model can take in whole.
//!
//! Spacing decides nothing, so a note has the same parts in its file, in an excerpt and on one line.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::{excerpt, secrets};
use crate::index::entry::Doc;

/// Sizes count no spaces. This is about 100 tokens, and a text that fits is not cut at all.
const MAX_PART_BYTES: usize = 400;
/// A part ends with the first sentence that reaches this size. The more that one vector covers, the less it says.
const USUAL_PART_BYTES: usize = 100;
/// One for each bit of a `u128`. What comes after them is found by its words.
pub(crate) const MAX_PARTS: usize = 128;
/// With spaces. About 64 tokens: more would take longer, and find no more.
const MAX_QUESTION_BYTES: usize = 280;
const MAX_TITLE_BYTES: usize = 120;

pub(crate) fn ranges(text: &str) -> Vec<Range<usize>> {
    let size: usize = text.split_whitespace().map(str::len).sum();
    let enough = if size <= MAX_PART_BYTES { size } else { USUAL_PART_BYTES.max(size / MAX_PARTS) };
    let mut parts = Vec::new();
    let mut rest = text.len() - text.trim_start().len();
    while rest < text.len() && parts.len() < MAX_PARTS {
        let end = rest + first_part(&text[rest..], enough).trim_end().len();
        parts.push(rest..end);
        rest = text.len() - text[end..].trim_start().len();
    }
    parts
}

/// Up to the first end of a sentence that has `enough` before it. Failing that, as many words as fit.
fn first_part(text: &str, enough: usize) -> &str {
    let (mut size, mut previous, mut is_after_space, mut word_end) = (0, ' ', false, None);
    for (at, c) in text.char_indices() {
        if c.is_whitespace() {
            is_after_space = true;
            continue;
        }
        // A heading or an item of a list need not follow a full stop.
        let starts_block = || matches!(c, '#' | '-' | '*') && text[at + 1..].starts_with([' ', '#']);
        let starts_sentence = matches!(previous, '。' | '？' | '！')
            || (is_after_space && (matches!(previous, '.' | '?' | '!') || starts_block()));
        if size >= enough && starts_sentence {
            return &text[..at];
        }
        word_end = if is_after_space && size >= USUAL_PART_BYTES { Some(at) } else { word_end };
        size += c.len_utf8();
        if size > MAX_PART_BYTES {
            return &text[..word_end.unwrap_or(at)];
        }
        (previous, is_after_space) = (c, false);
    }
    text
}

/// What to embed for each part of a record. There is always one.
pub(crate) fn texts(doc: &Doc, body: &str) -> Vec<String> {
    let body = if doc.facets.has_secret { secrets::mask(body) } else { Cow::Borrowed(body) };
    let mut texts: Vec<String> = ranges(&body).into_iter().map(|part| spaced(&body[part])).collect();
    let title = |title| spaced(excerpt::prefix(title, MAX_TITLE_BYTES));
    match (texts.first_mut(), doc.entry.own_title(&body)) {
        (None, _) => texts.push(title(&doc.entry.title)),
        (Some(first), Some(own)) => *first = format!("{}: {first}", title(own)),
        (Some(_), None) => {}
    }
    texts
}

/// What to embed of a question.
pub(crate) fn of_question(question: &str) -> Option<String> {
    let start = spaced(first_part(question, MAX_PART_BYTES));
    let start = &start[excerpt::whole_words_around(&start, 0..0, MAX_QUESTION_BYTES)];
    start.contains(char::is_alphanumeric).then(|| start.to_owned())
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> Vec<String> {
        ranges(text).into_iter().map(|part| spaced(&text[part])).collect()
    }

    #[test]
    fn parts_end_with_a_sentence_and_lose_nothing_however_the_text_is_spaced() {
        let sentences = (0..40).map(|number| format!("Crate {number} goes to the north pier at dawn."));
        let text = sentences.collect::<Vec<_>>().join("\r\n\r\n  ");
        let found = parts(&text);
        assert!(found.len() > 2 && found.iter().all(|part| part.ends_with("dawn.")));
        assert_eq!(found.join(" "), spaced(&text));
        assert_eq!(parts(&spaced(&text)), found);
    }

    #[test]
    fn text_without_breaks_is_cut_anywhere_and_only_so_often() {
        assert_eq!(parts(&"海".repeat(200)).concat(), "海".repeat(200));
        assert_eq!(parts(&"x".repeat(1 << 20)).len(), MAX_PARTS);
        assert!(parts(" \n").is_empty());
    }
}
