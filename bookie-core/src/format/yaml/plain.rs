//! Reads the YAML that [`emit`](super::emit) writes, several times as fast as the full parser. It gives up on all else.

use serde_json::Value;

use super::{Mapping, emit, scalar};

const STEP: usize = 2;
const MAX_KEY_BYTES: usize = 64;

pub(super) fn parse(text: &str, max_depth: usize) -> Option<Mapping> {
    let is_odd = |byte: u8| (byte < b' ' && byte != b'\n') | (byte == 0x7f);
    // Not `any`: without an early exit, many bytes are compared at once.
    let has_odd_byte = text.bytes().fold(false, |has_one, byte| has_one | is_odd(byte));
    if has_odd_byte || (!text.is_ascii() && !text.split('\n').all(emit::is_printable)) {
        return None;
    }
    let mut reader = Reader { rest: text, max_depth };
    let first = reader.line_at(0)?;
    reader.mapping(first, 0, 1).filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    max_depth: usize,
}

impl<'a> Reader<'a> {
    /// Takes the next line, if it starts at that column. One that starts further right stays, and fails the whole.
    fn line_at(&mut self, indent: usize) -> Option<&'a str> {
        let (padding, rest) = self.rest.split_at_checked(indent)?;
        if padding.bytes().any(|byte| byte != b' ') || rest.starts_with(' ') {
            return None;
        }
        let end = memchr::memchr(b'\n', rest.as_bytes())?;
        self.rest = &rest[end + 1..];
        Some(&rest[..end])
    }

    fn mapping(&mut self, first: &'a str, indent: usize, depth: usize) -> Option<Mapping> {
        let (mut entries, mut next) = (Mapping::with_capacity(if depth <= 2 { 7 } else { 0 }), Some(first));
        while let Some(line) = next {
            let (key, rest) = split_key(line).filter(|_| depth <= self.max_depth)?;
            let value = match rest.strip_prefix(' ') {
                Some(text) => self.scalar(text, depth + 1)?,
                None => self.block(indent + STEP, depth + 1)?,
            };
            if entries.insert(key.to_owned(), value).is_some() {
                return None;
            }
            next = self.line_at(indent);
        }
        Some(entries)
    }

    fn block(&mut self, indent: usize, depth: usize) -> Option<Value> {
        let first = self.line_at(indent).filter(|_| depth <= self.max_depth)?;
        if !first.starts_with("- ") {
            return self.mapping(first, indent, depth).map(Value::Object);
        }
        let (mut items, mut next) = (Vec::new(), Some(first));
        while let Some(line) = next {
            let item = line.strip_prefix("- ")?;
            items.push(match split_key(item) {
                Some(_) => Value::Object(self.mapping(item, indent + STEP, depth + 1)?),
                None => self.scalar(item, depth + 1)?,
            });
            next = self.line_at(indent);
        }
        Some(Value::Array(items))
    }

    fn scalar(&self, text: &str, depth: usize) -> Option<Value> {
        if let Some(quoted) = text.strip_prefix('"') {
            return unescaped(quoted.strip_suffix('"')?).map(Value::String);
        }
        if text == "[]" {
            return (depth <= self.max_depth).then(|| Value::Array(Vec::new()));
        }
        let bytes = text.as_bytes();
        let ends_it = |at: usize| {
            if bytes[at] == b':' { bytes.get(at + 1).is_none_or(|&it| it == b' ') } else { bytes[at - 1] == b' ' }
        };
        let is_plain = text.starts_with(|first: char| first.is_alphanumeric() || first == '/')
            && !text.ends_with(' ')
            && !memchr::memchr2_iter(b':', b'#', bytes).any(ends_it);
        is_plain.then(|| scalar::resolve(text).ok())?.map(|typed| typed.unwrap_or_else(|| text.into()))
    }
}

/// The key, and what follows its colon.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let length = line.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    let rest = line[length..].strip_prefix(':').filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    (1..=MAX_KEY_BYTES).contains(&length).then_some((&line[..length], rest))
}

/// `None` for any escape but that of a quote or a backslash.
fn unescaped(mut text: &str) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = memchr::memchr2(b'"', b'\\', text.as_bytes()) {
        let escaped = text[at..].strip_prefix('\\').filter(|rest| rest.starts_with(['"', '\\']))?;
        plain.extend([&text[..at], &escaped[..1]]);
        text = &escaped[1..];
    }
    Some(plain + text)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::json;

    use super::super::{mapping, parse::in_full};
    use super::*;

    const PIECES: [&str; 40] = [
        " ", "  ", "\n", "\n  ", "\n    ", "- ", "-", ":", ": ", " #", "#", "\"", "\\", "\\\"", "'", "[]", "[", "]",
        "{", ",", "&", "*", "!", "|", ">", "?", "%", "@", "---", "...", "\t", "\r", "\u{85}", "\u{a0}", "\u{feff}",
        "é海", "1", "0x1", "null", "a",
    ];

    fn note(text: &str) -> Mapping {
        mapping(
            json!({"type": "Activity", "title": text, "tags": ["tide", text], "generated": {"at": "2031-01-01T00:00:00Z"},
            "bookie": {"profile": "1.0", "pinned": true, "files": [{"path": "/a b.rs", "defines": [text]}, {"path": text}],
            "globs": [], "utc_offset": 60}}),
        )
    }

    #[test]
    fn it_reads_what_bookie_writes() {
        for text in ["Plain words", "Cache: \"always\" in C:\\tmp", "海报, [draft] a#b", "12", "true"] {
            assert_eq!(parse(&emit(&note(text)), 64), Some(note(text)));
        }
    }

    #[test]
    fn whatever_it_reads_the_full_parser_reads_alike() {
        let (mut rng, mut read) = (Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let piece = |rng: &mut Rng| PIECES[rng.usize(..PIECES.len())];
            let mut text =
                emit(&note(&String::from_iter(["x"].into_iter().chain((0..rng.u8(..3)).map(|_| piece(&mut rng))))));
            for _ in 0..rng.u8(..3) {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.ceil_char_boundary(start + rng.usize(..3) * rng.usize(..8));
                text.replace_range(start..end, if rng.u8(..4) == 0 { "" } else { piece(&mut rng) });
            }
            let max_depth = if rng.u8(..8) == 0 { rng.usize(..7) } else { 64 };
            if let Some(plain) = parse(&text, max_depth) {
                let full = in_full(&text, max_depth).map_err(|fault| fault.cause);
                assert_eq!(Ok(json!(plain).to_string()), full.map(|full| json!(full).to_string()), "{text:?}");
                read += 1;
            }
        }
        assert!(read > 5_000, "{read}");
    }
}
