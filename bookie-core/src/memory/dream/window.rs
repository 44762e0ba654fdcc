//! How much one request may hold. Bookie has no model's tokenizer, so it counts on the high side.

use crate::error::{Error, Result};

const LEAST_WINDOW: u64 = 2_048;
/// However short the reply must be.
const LEAST_ROOM: u64 = 256;

pub(super) fn check(context_window: u64) -> Result<()> {
    if context_window < LEAST_WINDOW {
        return Err(Error::input(format!("a dream needs a contextWindow of at least {LEAST_WINDOW} tokens")));
    }
    Ok(())
}

/// The tokens that a request has for stored text. The reply repeats that text, so the request gets half of the window.
pub(crate) fn room(context_window: u64, max_tokens: Option<u64>, frame: usize) -> Result<usize> {
    check(context_window)?;
    let room = (context_window / 2 - frame as u64).min(max_tokens.unwrap_or(u64::MAX).max(LEAST_ROOM));
    Ok(room.min(u32::MAX.into()) as usize)
}

pub(crate) fn tokens(text: &str) -> usize {
    text.chars().map(thirds).sum::<usize>().div_ceil(3)
}

/// The longest start of `text` that has at most `most` tokens. It ends after a word, if it has more than one.
pub(super) fn start_within(text: &str, most: usize) -> &str {
    let mut sum = 0;
    let over = text.char_indices().find(|&(_, c)| {
        sum += thirds(c);
        sum > 3 * most
    });
    over.map_or(text, |(end, _)| &text[..text[..end].rfind(' ').map_or(end, |space| space + 1)])
}

/// In thirds of a token. Many tokenizers spend one on each digit and sign.
fn thirds(c: char) -> usize {
    match c {
        // It is sent as `&lt;`.
        '<' => 9,
        _ if c.is_ascii_alphabetic() || c == ' ' => 1,
        _ if c.is_ascii() => 3,
        _ => 2 * c.len_utf8(),
    }
}
