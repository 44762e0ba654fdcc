//! Text that comes as an argument or on standard input.

use std::io::{self, Read};

use bookie_core::{Error, ErrorCode, Result};

/// Above what any command accepts. It only keeps an endless pipe from filling memory.
const MAX_INPUT_BYTES: usize = 8 << 20;

/// The argument itself, or standard input when it is `-`.
pub(crate) fn text_or_stdin(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::new(ErrorCode::Io, format!("cannot read standard input: {cause}")))?;
    if bytes.len() > MAX_INPUT_BYTES {
        let message = format!("standard input is over the limit of {MAX_INPUT_BYTES} bytes; shorten or split it");
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    String::from_utf8(bytes)
        .map_err(|_| Error::new(ErrorCode::InvalidInput, "standard input is not UTF-8; convert the text to UTF-8"))
}
