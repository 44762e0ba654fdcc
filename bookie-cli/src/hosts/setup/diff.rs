//! What a dry run shows. It is built from the changed values and never from a file's text, since that may hold keys.

use std::path::Path;

use bookie_core::Result;
use serde_json::Value;
use similar::TextDiff;

use super::document::Document;

const MASK: &str = "...";

/// The change at one path of a file, fit to be shown.
pub(super) struct Edit {
    path: Vec<String>,
    old: Option<Value>,
    new: Option<Value>,
}

impl Edit {
    /// `own` is what `setup` writes there, or once wrote. Any other value is masked.
    pub(super) fn new(path: &[String], old: Option<&Value>, new: Option<&Value>, own: &[&Value]) -> Self {
        let side = |value: Option<&Value>, other| value.map(|value| masked(&unlike(value, other), own));
        Self { path: path.to_owned(), old: side(old, new), new: side(new, old) }
    }
}

/// Compares two files that hold nothing but `edits`, so it has no line numbers.
pub(super) fn of<'a>(file: &Path, edits: impl IntoIterator<Item = &'a Edit>) -> Result<String> {
    let (mut old, mut new) = (Document::parse(file, None)?, Document::parse(file, None)?);
    for edit in edits {
        for (document, value) in [(&mut old, &edit.old), (&mut new, &edit.new)] {
            if value.is_some() {
                document.make_parents(&edit.path)?;
                document.put(&edit.path, value.as_ref())?;
            }
        }
    }
    let (old, new) = (old.text().unwrap_or_default(), new.text().unwrap_or_default());
    let diff = TextDiff::from_lines(&old, &new);
    let lines = diff.iter_all_changes().map(|line| format!("{}{}\n", line.tag(), line.value().trim_end()));
    Ok(format!("--- {0}\n+++ {0}\n{1}", file.display(), lines.collect::<String>()))
}

/// Without the keys that are the same in `other`.
fn unlike(value: &Value, other: Option<&Value>) -> Value {
    let (Value::Object(keys), Some(Value::Object(other))) = (value, other) else { return value.clone() };
    let changed = keys.iter().filter(|&(key, value)| other.get(key) != Some(value));
    changed.map(|(key, value)| (key.clone(), unlike(value, other.get(key)))).collect()
}

fn masked(value: &Value, own: &[&Value]) -> Value {
    match value {
        Value::Object(keys) => {
            let below = |key: &str| own.iter().filter_map(|own| own.get(key)).collect::<Vec<_>>();
            keys.iter().map(|(key, value)| (key.clone(), masked(value, &below(key)))).collect()
        }
        Value::Array(items) => {
            let own: Vec<&Value> = own.iter().filter_map(|own| own.as_array()).flatten().collect();
            items.iter().map(|item| masked(item, &own)).collect()
        }
        // By line, since a script is one string.
        Value::String(text) => {
            let own: Vec<&str> = own.iter().filter_map(|own| own.as_str()).flat_map(str::lines).collect();
            text.lines().map(|line| if own.contains(&line) { line } else { MASK }).collect::<Vec<_>>().join("\n").into()
        }
        _ if own.contains(&value) => value.clone(),
        _ => MASK.into(),
    }
}
