//! What a Markdown file's frontmatter means for its notes.

use serde_json::Value;

use super::super::document::{Document, Fields};
use super::super::kind::{self, Kind};
use super::frontmatter::{Frontmatter, is_among};
use super::{dates, globs};
use crate::format::anchor::MAX_ANCHORS;
use crate::format::excerpt;
use crate::format::record::items;
use crate::format::yaml::Mapping;
use crate::host::Host;
use crate::memory::note::{MAX_TAG_BYTES, MAX_TAGS, one_line};

/// 0.1.0 knew these.
pub(super) const FIRST_DATE_KEYS: [&str; 5] = ["date", "created", "created_at", "date created", "at"];
const MORE_DATE_KEYS: [&str; 3] = ["creation date", "date_created", "timestamp"];
/// These tell a program how to file or show a note, and answer no question.
const HOUSEKEEPING: &str = "type permalink slug id uid uuid layout template cssclass cssclasses weight sidebar_position \
    nav_order parent modified updated updated_at lastmod originsessionid okf_version globs paths alwaysapply";
const MAX_SAID_BYTES: usize = 2_000;

/// Takes out of `front` what it uses. `leave_out` is told of a key that cannot be used, and why.
pub(super) fn take(
    front: &mut Frontmatter,
    (document, kind): (&Document, Kind),
    host: &Host,
    mut leave_out: impl FnMut(&Frontmatter, &str, String),
) -> Fields {
    let mut fields = Fields { description: front.take_text("description"), ..Fields::default() };
    let mut tags = front.take_tags();
    front.keep_numbers_as_written();
    if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.len() > MAX_TAG_BYTES) {
        leave_out(front, "tags", format!("the note was taken with at most {MAX_TAGS} tags of {MAX_TAG_BYTES} bytes"));
        tags = tags.into_iter().filter(|tag| tag.len() <= MAX_TAG_BYTES).take(MAX_TAGS).collect();
    }
    fields.given.tags = tags;
    fields.given.pinned = front.fields.shift_remove("pinned").is_some_and(|it| is_among(&it, &["true", "yes", "on"]));

    let generated = front.fields.get("generated").and_then(|stamp| dates::parse(stamp["at"].as_str()?, host));
    let mut take_date = |key: &str| {
        let date = dates::parse(&front.text(key)?, host);
        match date {
            Some(_) => drop(front.fields.shift_remove(key)),
            None => leave_out(front, key, without_date(key)),
        }
        date
    };
    fields.date = FIRST_DATE_KEYS.into_iter().chain(MORE_DATE_KEYS).find_map(&mut take_date).or(generated);
    fields.given.stale_after = take_date("stale_after").map(|(_, at)| host.local(at).date().to_string());

    let folder = document.inside.as_deref().map(kind::folder_ruled_by).unwrap_or_default();
    match kind {
        Kind::Instructions => fields.given.folder = Some(folder.to_owned()).filter(|folder| !folder.is_empty()),
        Kind::Rule => {
            // A loose rule's patterns start from the top.
            let is_filed = kind::RULE_FOLDERS.iter().any(|known| kind::above(&document.place, known).is_some());
            for (key, written) in ["globs", "paths"].into_iter().filter_map(|key| Some((key, front.fields.get(key)?))) {
                let (globs, is_cut) = globs::patterns(written, if is_filed { folder } else { "" }, key == "globs");
                fields.globs.extend(globs);
                if is_cut {
                    let rule =
                        format!("at most {MAX_ANCHORS} count, and none that excludes files or leaves the project");
                    leave_out(front, key, format!("the note was taken without some of these patterns: {rule}"));
                }
            }
        }
        _ => {}
    }
    fields
}

pub(super) fn without_date(key: &str) -> String {
    format!("the note was taken without this {key}, which is not written like 2031-04-11 or 11 April 2031")
}

/// The properties as lines of text, so that they are found and shown. Without `is_all`, only those that say something.
pub(super) fn said_by(properties: &Mapping, is_all: bool) -> String {
    let spelled = |value: &Value| match value {
        Value::String(text) => Some(one_line(text)).filter(|text| !text.is_empty()),
        Value::Number(_) => Some(value.to_string()),
        Value::Bool(_) => is_all.then(|| value.to_string()),
        _ => None,
    };
    let telling = properties.iter().filter(|(key, _)| is_all || !HOUSEKEEPING.split_whitespace().any(|it| it == *key));
    let lines = telling.filter_map(|(key, value)| {
        let values = Vec::from_iter(items(Some(value)).chain([value]).filter_map(spelled));
        (!values.is_empty()).then(|| format!("{}: {}", one_line(key), values.join(", ")))
    });
    excerpt::prefix(&Vec::from_iter(lines).join("\n"), MAX_SAID_BYTES).trim_end().to_owned()
}
