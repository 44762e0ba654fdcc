//! A host's file in memory: read as plain values, and changed without disturbing the rest of its text.

mod json;
mod toml;

use std::path::{Path, PathBuf};

use bookie_core::{Error, ErrorCode, Result};
use serde_json::{Value, json};

use super::disk;

const BOM: &str = "\u{feff}";

/// A path is a list of keys. In a list, a key is an index, and the list's length appends.
trait Syntax {
    fn value(&self) -> Result<Value, String>;
    /// All above the last key exists, and has the right kind.
    fn put(&mut self, path: &[String], value: Option<&Value>) -> Result<(), String>;
    fn text(&self) -> String;
}

pub(super) struct Document {
    pub path: PathBuf,
    /// As it was read. `None` if there was no file.
    pub original: Option<String>,
    syntax: Box<dyn Syntax>,
    value: Value,
    is_changed: bool,
}

impl Document {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let original = disk::read(path)?;
        let text = original.as_deref().unwrap_or_default();
        let text = text.strip_prefix(BOM).unwrap_or(text);
        let parse = || -> Result<(Value, Box<dyn Syntax>), String> {
            let syntax: Box<dyn Syntax> = match path.extension().and_then(|extension| extension.to_str()) {
                Some("toml") => Box::new(toml::Toml::parse(text)?),
                Some("json" | "jsonc") => Box::new(json::Json::parse(text)?),
                _ => Box::new(Plain(original.clone())),
            };
            Ok((syntax.value()?, syntax))
        };
        let (value, syntax) = parse().map_err(|cause| invalid(path, &cause))?;
        Ok(Self { path: path.to_owned(), original, syntax, value, is_changed: false })
    }

    pub(super) fn get(&self, path: &[impl AsRef<str>]) -> Option<&Value> {
        let found = path.iter().try_fold(&self.value, |value, key| match value {
            Value::Array(items) => items.get(key.as_ref().parse::<usize>().ok()?),
            _ => value.get(key.as_ref()),
        });
        found.filter(|value| !value.is_null())
    }

    /// Makes the tables above `path`, and returns the paths of those that were missing.
    pub(super) fn make_parents(&mut self, path: &[String]) -> Result<Vec<Vec<String>>> {
        let mut made = Vec::new();
        for parent in (1..path.len()).map(|length| &path[..length]) {
            match self.get(parent) {
                Some(Value::Object(_)) => {}
                Some(_) => return Err(self.invalid(&format!("`{}` should hold keys", parent.join(".")))),
                None => {
                    self.put(parent, Some(&json!({})))?;
                    made.push(parent.to_vec());
                }
            }
        }
        Ok(made)
    }

    /// Sets or removes a value. Only the parts that differ are rewritten, so comments inside it stay.
    pub(super) fn put(&mut self, path: &[String], value: Option<&Value>) -> Result<()> {
        match (self.get(path).cloned(), value) {
            (old, new) if old.as_ref() == new => Ok(()),
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                let mut keys = new.keys().chain(old.keys());
                keys.try_for_each(|key| self.put(&below(path, key), new.get(key)))
            }
            _ => {
                self.syntax.put(path, value).map_err(|cause| self.invalid(&cause))?;
                self.value = self.syntax.value().map_err(|cause| self.invalid(&cause))?;
                self.is_changed = true;
                Ok(())
            }
        }
    }

    /// Whether it holds nothing, not even a comment.
    pub(super) fn is_blank(&self) -> bool {
        self.syntax.text().chars().all(|character| character.is_whitespace() || "{}".contains(character))
    }

    pub(super) fn text(&self) -> Option<String> {
        if !self.is_changed {
            return self.original.clone();
        }
        let (original, mut text) = (self.original.as_deref().unwrap_or_default(), self.syntax.text());
        if original.contains("\r\n") && original.matches('\n').count() == original.matches("\r\n").count() {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let bom = if original.starts_with(BOM) && !text.starts_with(BOM) { BOM } else { "" };
        (!self.value.is_null()).then(|| format!("{bom}{text}"))
    }

    pub(super) fn invalid(&self, cause: &str) -> Error {
        invalid(&self.path, cause)
    }
}

pub(super) fn below(path: &[String], key: impl ToString) -> Vec<String> {
    [path, &[key.to_string()]].concat()
}

fn invalid(path: &Path, cause: &str) -> Error {
    Error::new(ErrorCode::InvalidState, format!("{}: {cause}", path.display()))
}

/// A file that is one string.
struct Plain(Option<String>);

impl Syntax for Plain {
    fn value(&self) -> Result<Value, String> {
        Ok(json!(self.0))
    }

    fn put(&mut self, _: &[String], value: Option<&Value>) -> Result<(), String> {
        self.0 = value.and_then(Value::as_str).map(str::to_owned);
        Ok(())
    }

    fn text(&self) -> String {
        self.0.clone().unwrap_or_default()
    }
}
