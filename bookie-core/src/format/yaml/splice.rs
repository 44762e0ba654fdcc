//! Changes one value in YAML text and leaves the rest as it was written.
//!
//! `yaml-edit` makes room for the value and our emitter spells it. Nothing is trusted until the new text has
//! parsed, strictly, to exactly the intended value.

use std::str::FromStr;

use serde_json::Value;
use yaml_edit::{YamlFile, YamlNode};

use super::{emit, parse, scalar};
use crate::format::edit::Step;
use crate::format::limits;

const SLOT: &str = "bookieSlot7f3a91c4";

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    Set(&'a Value),
    Remove,
    Append(&'a Value),
}

/// `None` when the path leads nowhere or the change cannot be written without disturbing something else.
pub(crate) fn apply(text: &str, path: &[Step], change: Change) -> Option<String> {
    let mut intended = Value::Object(parse(text, limits::YAML_DEPTH).ok()?);
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(&mut intended, |value, step| step.select_mut(value))?;
    match change {
        Change::Set(new) => {
            let new = normalized(new)?;
            match (last.select_mut(parent), &new) {
                (Some(old), _) if *old == new => return Some(text.to_owned()),
                // Growing a list item by item keeps the comments between its items.
                (Some(Value::Array(old)), Value::Array(items))
                    if !old.is_empty() && items.len() == old.len() + 1 && items.starts_with(old) =>
                {
                    if let Some(grown) = apply(text, path, Change::Append(items.last()?)) {
                        return Some(grown);
                    }
                }
                _ => {}
            }
            match last {
                Step::Key(key) => drop(parent.as_object_mut()?.insert(key.clone(), new)),
                Step::Index(_) => *last.select_mut(parent)? = new,
            }
        }
        Change::Append(item) => last.select_mut(parent)?.as_array_mut()?.push(normalized(item)?),
        Change::Remove => {
            last.select_mut(parent)?;
            match last {
                Step::Key(key) => drop(parent.as_object_mut()?.shift_remove(key)),
                Step::Index(index) => drop(parent.as_array_mut()?.remove(*index)),
            }
            // A block collection with nothing in it would read as null.
            if *parent == Value::Array(Vec::new()) || parent.as_object().is_some_and(|mapping| mapping.is_empty()) {
                return apply(text, parents, Change::Set(parent));
            }
        }
    }

    let is_crlf = text.contains("\r\n") && !text.replace("\r\n", "").contains('\n');
    let (opened, old_quote) =
        make_room(&if is_crlf { text.replace("\r\n", "\n") } else { text.to_owned() }, parents, last, change)?;
    let candidates = match change {
        Change::Remove => vec![opened],
        Change::Set(value) | Change::Append(value) => spellings(&opened, value, old_quote)?,
    };
    candidates
        .into_iter()
        .map(|candidate| if candidate.ends_with('\n') { candidate } else { candidate + "\n" })
        .map(|candidate| if is_crlf { candidate.replace('\n', "\r\n") } else { candidate })
        .find(|candidate| parse(candidate, limits::YAML_DEPTH).is_ok_and(|got| Some(&got) == intended.as_object()))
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

/// The text with [`SLOT`] where the new value goes, and the first character of the scalar that stood there.
fn make_room(text: &str, parents: &[Step], last: &Step, change: Change) -> Option<(String, Option<char>)> {
    let file = YamlFile::from_str(text).ok()?;
    let root = YamlNode::Mapping(file.document()?.as_mapping()?);
    let parent = parents.iter().try_fold(root, |node, step| child(&node, step))?;
    let old = child(&parent, last);
    let old_quote = old.as_ref().and_then(|old| old.as_scalar()?.to_string().chars().next());
    match (change, last) {
        (Change::Append(_), _) => old?.as_sequence()?.push(SLOT),
        (Change::Set(_), Step::Key(key)) => parent.as_mapping()?.set(key.as_str(), SLOT),
        (Change::Set(_), Step::Index(index)) => drop(parent.as_sequence()?.set(*index, SLOT)),
        (Change::Remove, Step::Key(key)) => drop(parent.as_mapping()?.remove(key.as_str())),
        (Change::Remove, Step::Index(index)) => drop(parent.as_sequence()?.remove(*index)),
    }
    Some((file.to_string(), old_quote))
}

fn child(node: &YamlNode, step: &Step) -> Option<YamlNode> {
    match step {
        Step::Key(key) => node.as_mapping()?.get(key.as_str()),
        Step::Index(index) => node.as_sequence()?.get(*index),
    }
}

/// Ways to put `value` in the slot, the most readable first.
fn spellings(opened: &str, value: &Value, old_quote: Option<char>) -> Option<Vec<String>> {
    let (before, after) = opened.split_once(SLOT)?;
    let (before, after) = before.strip_suffix('"').zip(after.strip_prefix('"')).unwrap_or((before, after));
    let mut spelled = Vec::new();
    match (value, old_quote) {
        (Value::String(text), Some('\'')) => spelled.push(format!("{before}'{}'{after}", text.replace('\'', "''"))),
        (Value::String(text), Some('"')) => spelled.push(format!("{before}{}{after}", emit::double_quoted(text))),
        (Value::Array(_) | Value::Object(_), _) if after.is_empty() || after.starts_with('\n') => {
            let line = before.rsplit('\n').next().unwrap_or_default().trim_end();
            let mut block = before.trim_end_matches(' ').to_owned();
            if line.ends_with('-') {
                emit::block_item(&mut block, value, line.len() - 1);
            } else {
                emit::block_value(&mut block, value, line.len() - line.trim_start_matches([' ', '-']).len());
            }
            spelled.push(block + after.strip_prefix('\n').unwrap_or(after));
        }
        _ => {}
    }
    spelled.extend([false, true].map(|in_flow| format!("{before}{}{after}", emit::inline(value, in_flow))));
    Some(spelled)
}
