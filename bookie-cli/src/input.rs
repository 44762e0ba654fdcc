//! Text that comes as an argument, in a file or on standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use bookie_core::{Error, ErrorCode, Result, wire};
use serde::de::DeserializeOwned;

use crate::output::{self, Output};
use crate::terminal::one_line;

/// Above what any command accepts. It only keeps an endless pipe from filling memory.
const MAX_INPUT_BYTES: usize = 8 << 20;

/// The argument itself, or standard input when it is `-`.
pub(crate) fn text_or_stdin(argument: String) -> Result<String> {
    if argument == "-" { read("standard input", Ok(io::stdin())) } else { Ok(argument) }
}

/// The JSON request in a file, or on standard input when the name is `-`.
pub(crate) fn request<T: DeserializeOwned>(file: &Path) -> Result<T> {
    wire::decode(&if file == "-" {
        read("standard input", Ok(io::stdin()))
    } else {
        read(&one_line(&file.to_string_lossy()), File::open(file))
    }?)
}

pub(crate) fn read(name: &str, source: io::Result<impl Read>) -> Result<String> {
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::new(ErrorCode::Io, format!("cannot read {name}: {cause}")))?;
    if bytes.len() > MAX_INPUT_BYTES {
        let message = format!("{name} is over the limit of {MAX_INPUT_BYTES} bytes; shorten or split it");
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    String::from_utf8(bytes)
        .map_err(|_| Error::new(ErrorCode::InvalidInput, format!("{name} is not UTF-8; convert the text to UTF-8")))
}

/// A host's JSON, less the flaws that need not cost it an answer.
pub(crate) fn mended_json(bytes: &[u8]) -> String {
    without_lone_surrogates(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim())
}

/// JavaScript cuts text in the middle of an emoji, and writes the half as an escape that Rust's strings cannot hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = match unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => (12, None),
            Some(0xD800..=0xDFFF) => (6, Some("\u{fffd}")),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        mended.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    mended + rest
}

/// Whether a person is there to answer.
pub(crate) fn can_ask(output: &Output) -> bool {
    !output.json && io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Anything but a yes is a no.
pub(crate) fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(answer(&format!("{question} [y/N]"))?.as_deref(), Some("y" | "yes")))
}

/// In lower case. `None` once the input has ended.
pub(crate) fn answer(question: &str) -> Result<Option<String>> {
    output::ask(&format!("{question} "));
    let mut answer = String::new();
    let size = io::stdin()
        .read_line(&mut answer)
        .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot read the answer: {cause}")))?;
    Ok((size > 0).then(|| answer.trim().to_lowercase()))
}
