//! What a prompt asks. People paste a log or a stack trace, and put their question before it or after it.

use std::borrow::Cow;
use std::ops::Range;

use super::Ranking;
use super::policy::BRIEF_NOTES;
use super::query::{Query, topic_terms};
use crate::format::{excerpt, limits};

/// Up to this size, a prompt is one question.
const SHORT_BYTES: usize = 400;
/// How much of each end of a prompt is read.
const END_BYTES: usize = limits::QUERY_BYTES / 2;

/// One ranking from those of the prompt's questions, and then that of a long prompt as a whole.
///
/// `rank` is told whether its text is a question. A model makes little of a pasted log, but its words may be in a note.
pub(crate) fn for_prompt(prompt: &str, mut rank: impl FnMut(&str, bool) -> Ranking) -> Ranking {
    let mut rankings: Vec<Ranking> =
        questions_in(prompt).into_iter().map(|question| rank(&prompt[question], true)).collect();
    rankings.extend((prompt.trim().len() > SHORT_BYTES).then(|| rank(&within_limit(prompt), false)));
    let mut joined = Ranking::default();
    // Each one's best comes before any one's second.
    for place in 0..BRIEF_NOTES {
        for found in rankings.iter().filter_map(|ranking| ranking.top.get(place)) {
            let is_new = joined
                .top
                .iter()
                .all(|taken| (taken.source, taken.doc.entry.key) != (found.source, found.doc.entry.key));
            joined.top.extend((is_new && joined.top.len() < BRIEF_NOTES).then(|| found.clone()));
        }
    }
    let telling = rankings.into_iter().filter(|ranking| !ranking.top.is_empty());
    Ranking { weighted: Query::of(telling.flat_map(|ranking| ranking.weighted.0).collect()), ..joined }
}

/// What may be asked in `prompt`: all of a short one. Of a long one, the last line that ends in a question mark, and the
/// last and the first that have a topic.
pub(crate) fn questions_in(prompt: &str) -> Vec<Range<usize>> {
    let range_of = |part: &str| {
        let start = part.as_ptr().addr() - prompt.as_ptr().addr();
        start..start + part.len()
    };
    let whole = prompt.trim();
    if whole.len() <= SHORT_BYTES {
        return vec![range_of(whole)];
    }
    let ends = match whole.len() {
        ..=limits::QUERY_BYTES => [whole, ""],
        _ => [excerpt::prefix(whole, END_BYTES), suffix(whole, END_BYTES)],
    };
    let lines: Vec<&str> = ends.into_iter().flat_map(unwrapped_lines).collect();
    let has_topic = |line: &&&str| topic_terms(line).next().is_some();
    let chosen = [
        lines.iter().filter(|line| line.ends_with(['?', '？'])).rfind(has_topic).map(|line| end_of(line)),
        lines.iter().rfind(has_topic).map(|line| end_of(line)),
        lines.iter().find(has_topic).map(|line| excerpt::prefix(line, SHORT_BYTES)),
    ];
    let mut questions: Vec<_> = chosen.into_iter().flatten().map(range_of).collect();
    questions.sort_by_key(|question| std::cmp::Reverse((question.start, question.end)));
    questions.dedup();
    questions
}

/// A line that starts with a small word goes on from the one before, if that ends with a word or a comma.
fn unwrapped_lines(text: &str) -> impl Iterator<Item = &str> {
    let goes_on = |at: usize| {
        let next = text[at + 1..].split([' ', '\r', '\n', '?', '.', ',']).next().unwrap_or_default();
        !next.is_empty()
            && next.chars().all(char::is_lowercase)
            && text[..at].trim_end_matches([' ', '\r']).ends_with(|c: char| c.is_alphabetic() || c == ',')
    };
    let ends = text.match_indices('\n').map(|(at, _)| at).filter(move |&at| !goes_on(at)).chain([text.len()]);
    ends.scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].trim()))
}

/// All of a short line, and of a long one its last sentence, or else its last words.
fn end_of(line: &str) -> &str {
    let end = suffix(line, SHORT_BYTES);
    let after_break =
        || end.trim_end_matches(['.', ' ']).rsplit_once(". ").or(end.split_once(' ')).map(|(_, rest)| rest);
    if end.len() < line.len() { after_break().unwrap_or(end) } else { line }
}

/// `prompt`, less its middle if it is longer than a query may be.
pub(crate) fn within_limit(prompt: &str) -> Cow<'_, str> {
    match prompt.len() {
        ..=limits::QUERY_BYTES => prompt.into(),
        _ => [excerpt::prefix(prompt, END_BYTES), suffix(prompt, END_BYTES - 1)].join("\n").into(),
    }
}

fn suffix(text: &str, max: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max))..]
}
