//! Changes one value in YAML text and leaves the rest as it was written.
//!
//! Nothing is trusted until the new text has parsed, strictly, to exactly the intended value.

use std::ops::Range;

use serde_json::{Value, json};

use super::layout::{self, Entry, Form, Node, line_end, line_start, next_line, skip_trivia};
use super::{emit, parse, scalar};
use crate::format::edit::PathStep;
use crate::format::limits;

const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    Set(&'a Value),
    Remove,
}

/// `None` when the path leads nowhere or the change cannot be written without disturbing something else.
pub(crate) fn apply(text: &str, path: &[PathStep], change: Change) -> Option<String> {
    let mut intended = Value::Object(parse(text, limits::YAML_DEPTH).ok()?);
    let (last, parents) = path.split_last()?;
    let siblings = parents.iter().try_fold(&mut intended, |value, step| step.select_mut(value))?;
    let root = layout::root(text)?;
    let parent = parents.iter().try_fold(&root, |node, step| Some(&node.entries[position(node, step)?].value))?;
    let page = Page { text, is_json: serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() };

    let candidates = match (change, position(parent, last), last) {
        (Change::Set(new), Some(index), _) => {
            let (new, entry) = (normalized(new)?, &parent.entries[index]);
            let candidates = match (&*last.select_mut(siblings)?, &new) {
                (old, _) if *old == new => return Some(text.to_owned()),
                // Growing a list item by item keeps the comments between its items.
                (Value::Array(old), Value::Array(items))
                    if !old.is_empty() && items.len() == old.len() + 1 && items.starts_with(old) =>
                {
                    page.add(&entry.value, None, items.last()?)
                }
                _ => page.replace(parent, entry, &new),
            };
            *last.select_mut(siblings)? = new;
            candidates
        }
        (Change::Set(new), None, PathStep::Key(key)) => {
            let new = normalized(new)?;
            siblings.as_object_mut()?.insert(key.clone(), new.clone());
            page.add(parent, Some(key), &new)
        }
        (Change::Remove, Some(index), _) => {
            match last {
                PathStep::Key(key) => drop(siblings.as_object_mut()?.shift_remove(key)),
                PathStep::Index(_) => drop(siblings.as_array_mut()?.remove(index)),
            }
            vec![if parent.form == Form::Block { page.remove_lines(parent, index) } else { page.remove(parent, index) }]
        }
        _ => return None,
    };
    let braced = (parent.form == Form::Pair).then(|| page.with(parent.start..parent.end, &page.in_flow(siblings)));
    candidates
        .into_iter()
        .chain(braced)
        .map(|candidate| page.with_last_line_ended(candidate))
        .find(|candidate| parse(candidate, limits::YAML_DEPTH).is_ok_and(|got| Some(&got) == intended.as_object()))
}

fn position(node: &Node, step: &PathStep) -> Option<usize> {
    match step {
        PathStep::Key(key) => node.entries.iter().position(|entry| entry.key.as_ref() == Some(key)),
        PathStep::Index(index) => (*index < node.entries.len()).then_some(*index),
    }
}

/// `value` with its numbers as the parser would give them.
fn normalized(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Number(number) => Value::Number(scalar::exact(number.as_f64()?).ok()?),
        Value::Array(items) => items.iter().map(normalized).collect::<Option<_>>()?,
        Value::Object(mapping) => Value::Object(
            mapping.iter().map(|(key, value)| Some((key.clone(), normalized(value)?))).collect::<Option<_>>()?,
        ),
        other => other.clone(),
    })
}

/// Makes new texts. Where there are several ways, the most faithful comes first.
struct Page<'a> {
    text: &'a str,
    /// Frontmatter that is JSON stays JSON.
    is_json: bool,
}

impl Page<'_> {
    /// `new` takes the line breaks of the line that it starts on.
    fn with(&self, bytes: Range<usize>, new: &str) -> String {
        let newline = if self.text[line_end(self.text, bytes.start)..].starts_with('\r') { "\r\n" } else { "\n" };
        [&self.text[..bytes.start], &new.replace('\n', newline), &self.text[bytes.end..]].concat()
    }

    /// The closing fence follows the text, and must keep a line of its own.
    fn with_last_line_ended(&self, mut new: String) -> String {
        if self.text.ends_with('\n') && !new.ends_with('\n') {
            new += if self.text.ends_with("\r\n") { "\r\n" } else { "\n" };
        }
        new
    }

    fn column(&self, at: usize) -> usize {
        at - line_start(self.text, at)
    }

    fn begins_line(&self, at: usize) -> bool {
        self.text[line_start(self.text, at)..at].trim_matches(BLANKS).is_empty()
    }

    fn in_flow(&self, value: &Value) -> String {
        if self.is_json { emit::json(value) } else { emit::inline(value, true) }
    }

    fn replace(&self, parent: &Node, entry: &Entry, new: &Value) -> Vec<String> {
        let (text, old, is_block) = (self.text, &entry.value, parent.form == Form::Block);
        let is_tall = is_block && (new.is_array() || new.is_object()) && old.entries.is_empty();
        let written = &text[old.start..old.end];
        let spelled = match new {
            Value::String(new) if written.starts_with('\'') && emit::is_printable(new) => {
                format!("'{}'", new.replace('\'', "''"))
            }
            Value::String(new) if written.starts_with('"') => emit::double_quoted(new),
            _ if is_block => emit::inline(new, false),
            _ => self.in_flow(new),
        };
        // The second leaves out a tag that no longer fits, and the third serves a key that had no colon.
        let in_place = [
            self.with(old.start..old.end, &format!("{}{spelled}", if written.is_empty() { " " } else { "" })),
            self.with(skip_trivia(text, old.lead).min(old.start)..old.end, &spelled),
            self.with(old.lead..old.end, &format!(": {spelled}")),
        ];
        match old.form {
            Form::Block | Form::Lines => self.replace_lines(entry, new),
            _ if is_tall && old.start <= line_end(text, old.lead) => self.replace_lines(entry, new),
            _ => in_place.into(),
        }
    }

    /// Writes all that follows a block's colon or dash anew, but for the comment on that line.
    fn replace_lines(&self, entry: &Entry, new: &Value) -> Vec<String> {
        let (text, old, indent) = (self.text, &entry.value, self.column(entry.start));
        let mut spellings = Vec::new();
        if let (Form::Lines, Value::String(new)) = (old.form, new) {
            spellings.extend([&text[old.start..=old.start], "|"].map(|mark| emit::lines(mark, new, indent)));
        }
        spellings.push(Some(block(entry.key.is_none(), new, indent)));

        let before_comment = match old.form {
            Form::Lines => text[old.start..].find(char::is_whitespace).map_or(text.len(), |length| old.start + length),
            Form::Block if line_end(text, old.lead) < old.start => old.lead,
            Form::Block => line_end(text, old.end),
            _ => old.end,
        };
        let rest = &text[before_comment..line_end(text, before_comment)];
        let comment = rest.find(" #").map_or("", |at| &rest[rest[..at].trim_end_matches(BLANKS).len()..]);
        let placed = spellings.into_iter().flatten().map(|spelled| spelled.replacen('\n', &format!("{comment}\n"), 1));
        placed.map(|spelled| self.with(old.lead..next_line(text, old.end), &spelled)).collect()
    }

    /// Adds an entry after the last.
    fn add(&self, parent: &Node, key: Option<&str>, new: &Value) -> Vec<String> {
        let text = self.text;
        let after_line = |last: &Entry, lines: &str| {
            let at = line_end(text, last.value.end);
            self.with(at..at, &format!("\n{:1$}{lines}", "", self.column(last.start)))
        };
        if let (Form::Block, Some(last)) = (parent.form, parent.entries.last()) {
            let head = key.map_or("-".into(), |key| emit::string(key, false) + ":");
            return vec![after_line(
                last,
                (head + &block(key.is_none(), new, self.column(last.start))).trim_end_matches('\n'),
            )];
        }
        let gap = if self.is_json { "" } else { " " };
        let item =
            key.map(|key| format!("{}:{gap}", self.in_flow(&json!(key)))).unwrap_or_default() + &self.in_flow(new);
        let Some(last) = parent.entries.last() else {
            return vec![self.with(parent.start + 1..parent.start + 1, &item)];
        };
        let end = last.value.end;
        let on_same_line = self.with(end..end, &format!(",{gap}{item}"));
        if !self.begins_line(last.start) || parent.end <= line_end(text, end) {
            return vec![on_same_line];
        }
        let has_comma = text[skip_trivia(text, end)..].starts_with(',');
        let mut on_own_line = after_line(last, &(item + if has_comma { "," } else { "" }));
        on_own_line.insert_str(end, if has_comma { "" } else { "," });
        vec![on_own_line, on_same_line]
    }

    /// Removes an entry of a block, with the comment at the end of its line.
    fn remove_lines(&self, parent: &Node, index: usize) -> String {
        let (text, entry) = (self.text, &parent.entries[index]);
        let after = next_line(text, entry.value.end);
        // A block with nothing in it would read as null.
        let empty = if entry.key.is_some() { "{}" } else { "[]" };
        match parent.entries.get(index + 1) {
            _ if self.begins_line(entry.start) && parent.lead > 0 => {
                let mut rest = self.with(line_start(text, entry.start)..after, "");
                if parent.entries.len() == 1 {
                    rest.insert_str(parent.opening, &format!(" {empty}"));
                }
                rest
            }
            None if index == 0 => self.with(entry.start..line_end(text, entry.value.end), empty),
            _ if self.begins_line(entry.start) => self.with(line_start(text, entry.start)..after, ""),
            // It shares its line with a dash, which passes to the next entry.
            Some(next) if after == line_start(text, next.start) => self.with(entry.start..next.start, ""),
            _ => self.with(parent.lead..line_end(text, entry.value.end), ""),
        }
    }

    /// Removes an entry between brackets, and one comma.
    fn remove(&self, parent: &Node, index: usize) -> String {
        let (text, entry) = (self.text, &parent.entries[index]);
        let comma_after =
            |entry: &Entry| Some(skip_trivia(text, entry.value.end)).filter(|&at| text[at..].starts_with(','));
        let comma = comma_after(entry).or_else(|| comma_after(parent.entries.get(index.checked_sub(1)?)?));
        let rest = text[entry.value.end..].trim_start_matches([' ', '\t', ',']);
        let bytes = if !rest.starts_with(['#', '\r', '\n']) {
            let is_last = index + 1 == parent.entries.len() && !self.begins_line(entry.start);
            if is_last {
                text[..entry.start].trim_end_matches(BLANKS).len()..entry.value.end
            } else {
                entry.start..text.len() - rest.len()
            }
        } else if self.begins_line(entry.start) {
            line_start(text, entry.start)..next_line(text, entry.value.end)
        } else {
            text[..entry.start].trim_end_matches(BLANKS).len()..entry.value.end
        };
        let mut shorter = self.with(bytes.clone(), "");
        match comma {
            Some(at) if at < bytes.start => drop(shorter.remove(at)),
            Some(at) if at >= bytes.end => drop(shorter.remove(at - bytes.len())),
            _ => {}
        }
        shorter
    }
}

/// What follows a dash or a colon, up to and including the last newline.
fn block(is_item: bool, value: &Value, indent: usize) -> String {
    let mut out = String::new();
    if is_item {
        emit::block_item(&mut out, value, indent);
    } else {
        emit::block_value(&mut out, value, indent);
    }
    out
}
