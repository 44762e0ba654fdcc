//! What a prompt asks. People paste a log or a stack trace, and put their question before it or after it.

use std::borrow::Cow;

use super::Ranking;
use super::policy::BRIEF_NOTES;
use super::query::Query;
use crate::format::{excerpt, limits};

/// Up to this size, a prompt is one question.
const SHORT_BYTES: usize = 400;

/// One ranking from those of the prompt's questions, and then that of a long prompt as a whole.
///
/// `rank` is told whether its text is a question. A model makes little of a pasted log, but its words may be in a note.
pub(crate) fn for_prompt(prompt: &str, mut rank: impl FnMut(&str, bool) -> Ranking) -> Ranking {
    let mut rankings: Vec<Ranking> = questions_in(prompt).into_iter().map(|question| rank(question, true)).collect();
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

/// What may be asked in `prompt`: all of a short one, and of a long one its last line and its first.
pub(crate) fn questions_in(prompt: &str) -> Vec<&str> {
    let prompt = prompt.trim();
    if prompt.len() <= SHORT_BYTES {
        return vec![prompt];
    }
    let lines = || prompt.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
    let last = lines().next_back().map(end_of);
    let mut ends: Vec<&str> =
        last.into_iter().chain(lines().next().map(|line| excerpt::prefix(line, SHORT_BYTES))).collect();
    ends.dedup();
    ends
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
    const HALF: usize = limits::QUERY_BYTES / 2;
    match prompt.len() {
        ..=limits::QUERY_BYTES => prompt.into(),
        _ => [excerpt::prefix(prompt, HALF), suffix(prompt, HALF - 1)].join("\n").into(),
    }
}

fn suffix(text: &str, max: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max))..]
}
