//! Finds the part of a text that answers a question best.

use std::ops::Range;

use super::query::Query;
use crate::format::excerpt;
use crate::index::english::Sieve;
use crate::index::languages::Language;
use crate::index::meaning::parts;
use crate::index::words;

/// All of a short text, and of a long one the `max_bytes` that answer best. `part` is the one that it was found by.
pub(crate) fn best(text: &str, query: &Query, part: Option<u8>, max_bytes: usize) -> Range<usize> {
    let focus = if text.len() > max_bytes { focus(text, query, part, max_bytes) } else { 0..0 };
    excerpt::whole_words_around(text, focus, max_bytes)
}

fn focus(text: &str, query: &Query, part: Option<u8>, max_bytes: usize) -> Range<usize> {
    let part = part.and_then(|part| parts::ranges(text).into_iter().nth(part.into()));
    let within = match part {
        Some(part) if part.len() <= max_bytes => return part,
        Some(part) => part,
        None => return best_match(text, query, max_bytes).unwrap_or_default(),
    };
    let best = best_match(&text[within.clone()], query, max_bytes);
    best.map_or(within.clone(), |best| within.start + best.start..within.start + best.end)
}

/// The shortest stretch of at most `max_bytes` whose distinct terms weigh the most. `None` when no term occurs.
fn best_match(text: &str, query: &Query, max_bytes: usize) -> Option<Range<usize>> {
    let mut languages: Vec<Language> = query.0.iter().filter_map(|(term, _)| Language::of_term(term)).collect();
    languages.dedup();
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    let sieve = Sieve::new(query.0.iter().map(|(term, _)| term.as_str()));
    words::scan(text, |word| {
        let in_english = sieve.passes(word.text).then(|| query.place_of(word.text)).flatten();
        let term = in_english
            .or_else(|| languages.iter().find_map(|language| query.place_of_term(&language.term(text, &word)?)));
        found.extend(term.map(|term| (word.bytes, term)));
    });
    found.sort_by_key(|(bytes, _)| (bytes.end, bytes.start));

    // Whole numbers, so that equal sets of terms tie exactly.
    let weight_of = |term: usize| (query.0[term].1 * 1024.0) as u64;
    let mut in_window = vec![0u32; query.0.len()];
    let (mut first, mut weight) = (0, 0);
    let mut best: Option<(u64, Range<usize>)> = None;
    for (last, (bytes, term)) in found.iter().enumerate() {
        in_window[*term] += 1;
        weight += if in_window[*term] == 1 { weight_of(*term) } else { 0 };
        while let (oldest, term) = &found[first]
            && first < last
            && (in_window[*term] > 1 || bytes.end - oldest.start > max_bytes)
        {
            in_window[*term] -= 1;
            weight -= if in_window[*term] == 0 { weight_of(*term) } else { 0 };
            first += 1;
        }
        let window = found[first].0.start.min(bytes.start)..bytes.end;
        if best
            .as_ref()
            .is_none_or(|(most, shortest)| weight > *most || (weight == *most && window.len() < shortest.len()))
        {
            best = Some((weight, window));
        }
    }
    best.map(|(_, window)| window)
}
