//! TOML. A list is set whole.

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table, TomlError};

use super::Syntax;

pub(super) struct Toml(DocumentMut);

impl Toml {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        // The parser's own rendering would quote the line, and the line may hold a key.
        text.parse().map(Self).map_err(|error: TomlError| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            format!("it is not valid TOML: {} on line {line}", error.message())
        })
    }

    /// The parser gives a table the comments above its header, though they may be about something else.
    fn keep_comments_above(&mut self, removed: &Item) {
        let above = removed.as_table().and_then(|table| table.decor().prefix()?.as_str());
        if let Some(comments) = above.filter(|above| above.contains('#')) {
            let trailing = format!("{comments}{}", self.0.trailing().as_str().unwrap_or_default());
            self.0.set_trailing(trailing);
        }
    }
}

impl Syntax for Toml {
    fn value(&self) -> Result<Value, String> {
        toml_edit::de::from_document(self.0.clone()).map_err(|error| error.message().to_owned())
    }

    fn put(&mut self, path: &[String], value: Option<&Value>) -> Result<(), String> {
        let misfit = || format!("`{}` cannot be changed", path.join("."));
        let (last, parents) = path.split_last().ok_or_else(misfit)?;
        let parent = parents.iter().try_fold(self.0.as_item_mut(), |item, key| item.get_mut(key)).ok_or_else(misfit)?;
        let is_inline = parent.is_inline_table();
        let table = parent.as_table_like_mut().ok_or_else(misfit)?;
        let Some(value) = value else {
            let removed = table.remove(last).unwrap_or_default();
            self.keep_comments_above(&removed);
            return Ok(());
        };
        let mut new = item(value, is_inline).ok_or_else(misfit)?;
        let old = table.entry(last).or_insert(Item::None);
        if let Some((old, new)) = old.as_value().zip(new.as_value_mut()) {
            *new.decor_mut() = old.decor().clone();
        }
        *old = new;
        Ok(())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn item(value: &Value, is_inline: bool) -> Option<Item> {
    let Some(keys) = value.as_object().filter(|_| !is_inline) else {
        return value.serialize(ValueSerializer::new()).ok().map(Item::Value);
    };
    let mut table = Table::new();
    // No header of its own while it holds only tables.
    table.set_implicit(true);
    for (key, value) in keys {
        table.insert(key, item(value, true)?);
    }
    Some(Item::Table(table))
}
