//! Finds text that is shaped like a credential. A finding has a kind and a place, never the value.
//!
//! What [`find`] finds hides a stored record from models. A rule added there would hide notes that an earlier version
//! accepted, so stricter rules go in [`find_new`], which judges only text that is being saved.

mod assignments;
mod defaults;
mod sentence;
mod signatures;
mod stated;
#[cfg(test)]
mod tests;
mod values;

use std::{borrow::Cow, ops::Range};

use serde_json::Value;

use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::yaml::Mapping;
use crate::error::{Error, ErrorCode, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Secret {
    /// Such as "a GitHub token".
    pub kind: &'static str,
    pub bytes: Range<usize>,
}

pub(crate) fn find(text: impl AsRef<[u8]>) -> Option<Secret> {
    find_all(text.as_ref()).next()
}

/// As [`find`], and also a credential that a sentence states, unless `stored` has its value already.
pub(crate) fn find_new(text: &str, stored: impl FnOnce() -> String) -> Option<Secret> {
    let stored = std::cell::LazyCell::new(stored);
    find(text).or_else(|| stated::find_all(text).find(|secret| !stored.contains(&text[secret.bytes.clone()])))
}

/// All that [`find_new`] could find, in order.
pub(crate) fn find_all_new(text: &str) -> Vec<Secret> {
    let mut all = Vec::from_iter(find_all(text.as_bytes()).chain(stated::find_all(text)));
    all.sort_by_key(|secret| secret.bytes.start);
    all
}

fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    signatures::find_all(text).chain(assignments::find_all(text))
}

impl Secret {
    /// A finding that points into `source` without quoting it.
    pub(crate) fn diagnostic(&self, file: &str, source: &str) -> Diagnostic {
        finding(self.kind, file).at(source, self.bytes.clone())
    }
}

pub(crate) fn finding(kind: &str, file: &str) -> Diagnostic {
    Diagnostic::new(DiagnosticCode::WriteSecret, file).because(format!("It looks like {kind}."))
}

/// Scans bytes that arrive in chunks.
#[derive(Default)]
pub(crate) struct Scanner {
    window: Vec<u8>,
    /// A match that starts before this was judged with the last chunk, in its full context.
    judged: usize,
    found: Option<&'static str>,
}

const _: () = assert!(Scanner::CONTEXT > assignments::REACH + 2 * defaults::REACH);

impl Scanner {
    /// More than any rule looks ahead or behind.
    const CONTEXT: usize = 2_048;

    pub(crate) fn feed(&mut self, chunk: &[u8]) {
        self.window.extend_from_slice(chunk);
        if self.window.len() > 8 * Self::CONTEXT {
            self.judge(self.window.len() - Self::CONTEXT);
            self.window.drain(..self.window.len() - 2 * Self::CONTEXT);
            self.judged = Self::CONTEXT;
        }
    }

    /// The kind of the first secret.
    pub(crate) fn finish(mut self) -> Option<&'static str> {
        self.judge(self.window.len());
        self.found
    }

    fn judge(&mut self, until: usize) {
        let first = || find_all(&self.window).find(|secret| (self.judged..until).contains(&secret.bytes.start));
        self.found = self.found.or_else(|| first().map(|secret| secret.kind));
    }
}

/// The kind of the first secret among decoded keys and values, which escapes in the file could hide from [`find`].
pub(crate) fn find_in_mapping(mapping: &Mapping) -> Option<&'static str> {
    // One search of them all rules out most records, at a fraction of the cost of one search each.
    let mut texts = Vec::with_capacity(1_024);
    gather_mapping(mapping, &mut texts);
    (signatures::may_match(&texts) || assignments::may_match(&texts)).then(|| in_mapping(mapping, None))?
}

/// Appends each key and text and a NUL, which every rule takes as it does the start or end of a text.
fn gather_mapping(mapping: &Mapping, texts: &mut Vec<u8>) {
    fn gather(value: &Value, texts: &mut Vec<u8>) {
        match value {
            Value::String(text) => texts.extend(text.bytes().chain([0])),
            Value::Array(items) => items.iter().for_each(|item| gather(item, texts)),
            Value::Object(mapping) => gather_mapping(mapping, texts),
            _ => {}
        }
    }
    for (key, value) in mapping {
        texts.extend(key.bytes().chain([0]));
        gather(value, texts);
    }
}

pub(crate) fn find_in_value(value: &Value) -> Option<&'static str> {
    in_value(value, None)
}

fn in_mapping(mapping: &Mapping, under: Option<assignments::Key>) -> Option<&'static str> {
    mapping.iter().find_map(|(key, value)| {
        find(key).map(|secret| secret.kind).or_else(|| in_value(value, assignments::Key::classify(key).max(under)))
    })
}

fn in_value(value: &Value, under: Option<assignments::Key>) -> Option<&'static str> {
    match value {
        Value::String(text) if under.is_some_and(|key| key.holds_secret(text, assignments::Written::Quoted)) => {
            Some(assignments::KIND)
        }
        Value::String(text) => find(text).map(|secret| secret.kind),
        Value::Array(items) => items.iter().find_map(|item| in_value(item, under)),
        Value::Object(mapping) => in_mapping(mapping, under),
        _ => None,
    }
}

/// Refuses `text` if it would hide its record. Part of it may have been stored before.
pub(crate) fn refuse(field: &str, text: &str) -> Result<()> {
    refuse_found(field, text, find(text))
}

/// Refuses text that someone has just written, if it holds a secret.
pub(crate) fn refuse_new(field: &str, text: &str) -> Result<()> {
    refuse_found(field, text, find_new(text, String::new))
}

/// The error names `field`, the kind and the line.
pub(crate) fn refuse_found(field: &str, text: &str, found: Option<Secret>) -> Result<()> {
    let Some(secret) = found else { return Ok(()) };
    let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..secret.bytes.start]).count();
    let message = format!(
        "line {line} of the {field} holds what looks like {}; nothing was saved. Remove it, and say where it is kept instead",
        secret.kind
    );
    Err(Error::new(ErrorCode::SecretDetected, message))
}

/// `text` with every secret overwritten by asterisks.
pub(crate) fn mask(text: &str) -> Cow<'_, str> {
    overwritten(text, find_all(text.as_bytes()))
}

/// As [`mask`], by the rules of [`find_new`].
pub(crate) fn mask_new(text: &str) -> Cow<'_, str> {
    overwritten(text, find_all(text.as_bytes()).chain(stated::find_all(text)))
}

/// Every other byte keeps its place.
fn overwritten(text: &str, secrets: impl Iterator<Item = Secret>) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for secret in secrets {
        let bytes = text.floor_char_boundary(secret.bytes.start)..text.ceil_char_boundary(secret.bytes.end);
        masked.to_mut().replace_range(bytes.clone(), &"*".repeat(bytes.len()));
    }
    masked
}
