//! Cutting text to a byte budget without splitting a character.

use std::ops::Range;

/// The start of `text`, at most `max` bytes of it.
pub(crate) fn prefix(text: &str, max: usize) -> &str {
    &text[..text.floor_char_boundary(max)]
}

/// The start of `text`, at most `max` UTF-16 units of it, which is how JavaScript hosts count characters.
pub(crate) fn prefix_in_chars(text: &str, max: usize) -> &str {
    let mut units = 0;
    let past = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > max
    });
    &text[..past.map_or(text.len(), |(at, _)| at)]
}

pub(crate) fn fits(text: &str, max_chars: usize) -> bool {
    prefix_in_chars(text, max_chars).len() == text.len()
}

/// Grows `focus` by one character to the left, then one to the right, until `max` bytes are full.
pub(crate) fn around(text: &str, focus: Range<usize>, max: usize) -> Range<usize> {
    if text.len() <= max {
        return 0..text.len();
    }
    if focus.len() > max {
        return focus.start..text.floor_char_boundary(focus.start + max);
    }
    let Range { mut start, mut end } = focus;
    loop {
        let before = end - start;
        let left = text.floor_char_boundary(start.saturating_sub(1));
        if end - left <= max {
            start = left;
        }
        let right = text.ceil_char_boundary(end + 1);
        if right - start <= max {
            end = right;
        }
        if end - start == before {
            return start..end;
        }
    }
}

/// As [`around`], less any half word at either end.
pub(crate) fn whole_words_around(text: &str, focus: Range<usize>, max: usize) -> Range<usize> {
    // Unspaced scripts have no break nearby, and should not lose their context looking for one.
    const REACH: usize = 24;
    let Range { mut start, mut end } = around(text, focus.clone(), max);
    let bytes = text.as_bytes();
    if start > 0 {
        let mut candidates = start - 1..focus.start.min(start + REACH);
        start = candidates.find(|&at| bytes[at].is_ascii_whitespace()).map_or(start, |at| at + 1);
    }
    if end < text.len() {
        let mut candidates = focus.end.max(end.saturating_sub(REACH))..=end;
        end = candidates.rfind(|&at| bytes[at].is_ascii_whitespace()).unwrap_or(end);
    }
    start..end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_grows_left_first_and_never_splits_a_character() {
        let cut = |text: &'static str, focus, max| &text[around(text, focus, max)];
        assert_eq!(cut("abcXdef", 3..4, 4), "bcXd");
        assert_eq!(cut("Xabcdef", 0..1, 3), "Xab");
        assert_eq!(cut("海报X颜色", 6..7, 6), "报X");
        assert_eq!(cut("海报颜色", 3..12, 5), "报");
        assert_eq!(
            &"alpha beta X gamma delta"[whole_words_around("alpha beta X gamma delta", 11..12, 17)],
            "beta X gamma"
        );
    }
}
