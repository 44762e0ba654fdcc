//! Finds the part of a text that answers a question best.

use std::ops::Range;

use super::query::Query;
use crate::index::{english, words};

/// The shortest stretch of at most `max_bytes` whose distinct terms weigh the most. `None` when no term occurs.
pub(crate) fn best_match(text: &str, query: &Query, max_bytes: usize) -> Option<Range<usize>> {
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    words::scan(text, |word| {
        if !english::may_match(word.text, query.0.iter().map(|(term, _)| term.as_str())) {
            return;
        }
        let term = words::term(word.text)
            .and_then(|term| query.0.binary_search_by(|(known, _)| known.as_str().cmp(&term)).ok());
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
