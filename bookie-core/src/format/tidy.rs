//! What a person or an editor meant by a field that is not written as the profile wants it.

use jiff::{Timestamp, civil, tz::TimeZone};
use serde_json::Value;

use super::concept::Concept;
use super::edit::Edit;
use super::grammar::{is_date, is_timestamp, timestamp_text};

/// Gives the profile's form of a text, or `None` when it has that form already or its meaning is not plain.
type Reading = fn(&str) -> Option<String>;

const FIELDS: &[(&[&str], Reading)] = &[
    (&["title"], |_| None),
    (&["description"], |_| None),
    (&["status"], name),
    (&["stale_after"], date),
    (&["generated", "at"], time),
    (&["verified", "at"], time),
    (&["bookie", "sensitivity"], name),
    (&["bookie", "state"], name),
    (&["bookie", "created_at"], time),
    (&["bookie", "occurred_at"], time),
    (&["bookie", "captured_at"], time),
];

/// Left without a value, these say nothing. An empty class is not among them, since it may have been a narrow one.
const OPTIONAL: [&str; 5] = ["tags", "description", "stale_after", "sources", "verified"];

/// The edits that would put a record's fields in the profile's form.
pub(super) fn edits(concept: &Concept) -> Vec<Edit> {
    if concept.bookie().is_none() {
        return Vec::new();
    }
    let reread = FIELDS.iter().filter_map(|&(path, reading)| {
        let first = concept.frontmatter.get(path[0])?;
        let text = match path[1..].iter().try_fold(first, |value, key| value.get(key))? {
            Value::String(text) => reading(text)?,
            other => {
                let text = scalar_text(concept, &format!("/{}", path.join("/")), other)?;
                reading(&text).unwrap_or(text)
            }
        };
        Some(Edit::set(path.iter().copied(), text))
    });
    let blank = OPTIONAL.into_iter().filter(|&key| concept.frontmatter.get(key).is_some_and(Value::is_null));
    let retagged = tags(concept).map(|tags| Edit::set(["tags"], tags));
    reread.chain(retagged).chain(blank.map(|key| Edit::remove([key]))).collect()
}

fn name(text: &str) -> Option<String> {
    let is_untidy = text.trim() != text || text.bytes().any(|byte| byte.is_ascii_uppercase());
    is_untidy.then(|| text.trim().to_ascii_lowercase())
}

/// One without an offset is in UTC, so that a file means the same on every machine.
fn time(text: &str) -> Option<String> {
    if is_timestamp(text) {
        return None;
    }
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.trim().parse::<civil::DateTime>()?);
    let time = text.trim().replace(" +", "+").replace(" -", "-").parse::<Timestamp>().or_else(in_utc).ok()?;
    Some(timestamp_text(time.as_millisecond()))
}

fn date(text: &str) -> Option<String> {
    if is_date(text) {
        None
    } else {
        time(text).as_deref().unwrap_or(text).get(..10).filter(|day| is_date(day)).map(Into::into)
    }
}

/// A number as it was typed, since `1.10` and `007` are not `1.1` and `7` to their writer.
fn scalar_text(concept: &Concept, pointer: &str, value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => {
            // A field's span starts at its key, and an item's at the item.
            let rest = concept.span_of(pointer).map_or("", |span| &concept.source()[span.start..]);
            let mut words =
                rest.split(|c: char| c.is_whitespace() || ":,]}".contains(c)).filter(|it| !it.is_empty()).take(2);
            let typed = words.find(|word| word.parse().ok() == number.as_f64());
            Some(typed.map_or_else(|| number.to_string(), Into::into))
        }
        _ => None,
    }
}

fn tags(concept: &Concept) -> Option<Vec<String>> {
    let mut tags: Vec<String> = match concept.frontmatter.get("tags")? {
        Value::Array(items) => {
            let mut seen = foldhash::HashSet::default();
            if items.iter().all(|item| item.as_str().is_some_and(|tag| !tag.is_empty() && seen.insert(tag))) {
                return None;
            }
            // Finding how one was typed parses the frontmatter again, which a long list must not multiply.
            let text = |(index, item): (usize, &Value)| match item {
                Value::Number(number) if index >= 32 => Some(number.to_string()),
                _ => scalar_text(concept, &format!("/tags/{index}"), item),
            };
            items.iter().enumerate().filter(|(_, item)| !item.is_null()).map(text).collect::<Option<_>>()?
        }
        one => scalar_text(concept, "/tags", one)?.split(',').map(|tag| tag.trim().to_owned()).collect(),
    };
    let mut seen = foldhash::HashSet::default();
    tags.retain(|tag| !tag.is_empty() && seen.insert(tag.clone()));
    Some(tags)
}
