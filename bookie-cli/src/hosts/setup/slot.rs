//! One place in a host's file that `setup` may fill.

use std::path::{Path, PathBuf};

use bookie_core::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::diff::Edit;
use super::document::{Document, below};
use super::launch::Launch;
use super::server;

/// The slots of a file are found by what they hold, since the owner and the host rearrange it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Slot {
    pub file: PathBuf,
    pub path: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Kind {
    /// The MCP server at the path.
    Server,
    /// Bookie's hook in the list at the path.
    Hook,
    /// The same, where trust is tied to a hook's place in the list, so that those after it must not move.
    NumberedHook,
    /// This rule in the list at the path.
    Rule(String),
    /// The value at the path, which allows the tools.
    Approval,
    /// A key that the file needs for as long as it holds anything else.
    Header,
    /// The whole file.
    Script,
}

impl Slot {
    pub(super) fn new(file: &Path, path: &[&str], kind: Kind) -> Self {
        Self { file: file.to_owned(), path: path.iter().map(|&key| key.to_owned()).collect(), kind }
    }

    /// What a person would call it.
    pub(super) fn label(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Server if self.path.len() > 2 => Some("a project's MCP server"),
            Kind::Server => Some("MCP server"),
            Kind::Hook | Kind::NumberedHook | Kind::Script => Some("hooks"),
            Kind::Rule(_) | Kind::Approval => Some("permission for the tools"),
            Kind::Header => None,
        }
    }

    pub(super) fn get(&self, document: &Document) -> Option<Value> {
        if !self.is_in_list() {
            return document.get(&self.path).cloned();
        }
        let mut item = document.get(&self.find(document)?)?.clone();
        if let Some(handlers) = item.get_mut("hooks").and_then(Value::as_array_mut) {
            handlers.retain(|handler| launch_of_handler(handler).is_some());
        }
        Some(item)
    }

    /// Returns the paths of the tables and lists that it had to make.
    pub(super) fn fill(&self, document: &mut Document, value: &Value) -> Result<Vec<Vec<String>>> {
        let mut made = document.make_parents(&self.path)?;
        if !self.is_in_list() {
            document.put(&self.path, Some(value))?;
        } else if let Some(item) = self.find(document) {
            match handler_among_others(document, &item) {
                // The group's matcher is the other handlers' too, so it stays.
                Some(handler) => document.put(&handler, value.pointer("/hooks/0"))?,
                None => document.put(&item, Some(value))?,
            }
        } else {
            match document.get(&self.path).map(|list| list.as_array().map(Vec::len)) {
                Some(Some(length)) => document.put(&below(&self.path, length), Some(value))?,
                Some(None) => return Err(document.invalid(&format!("`{}` should be a list", self.path.join(".")))),
                None => {
                    document.put(&self.path, Some(&json!([value])))?;
                    made.push(self.path.clone());
                }
            }
        }
        Ok(made)
    }

    pub(super) fn clear(&self, document: &mut Document) -> Result<()> {
        if !self.is_in_list() {
            return document.put(&self.path, None);
        }
        let Some(item) = self.find(document) else { return Ok(()) };
        if let Some(handler) = handler_among_others(document, &item) {
            return document.put(&handler, None);
        }
        let length = document.get(&self.path).and_then(Value::as_array).map_or(0, Vec::len);
        let holds_place = self.kind == Kind::NumberedHook && item != below(&self.path, length - 1);
        document.put(&item, holds_place.then(|| json!({"hooks": []})).as_ref())
    }

    /// How a dry run shows a change from `old` to `new`. `own` is what `setup` writes here, or once wrote.
    pub(super) fn edit(&self, old: Option<&Value>, new: Option<&Value>, own: &[&Value]) -> Edit {
        let placed = |value: &Value| if self.is_in_list() { json!([value]) } else { value.clone() };
        let own: Vec<Value> = own.iter().copied().map(placed).collect();
        Edit::new(&self.path, old.map(placed).as_ref(), new.map(placed).as_ref(), &own.iter().collect::<Vec<_>>())
    }

    /// How `value` starts Bookie, if this slot is of a kind that does.
    pub(super) fn launch(&self, value: &Value) -> Option<Launch> {
        match self.kind {
            Kind::Server => server::launch(value),
            Kind::Hook | Kind::NumberedHook => launch_of_hook(value),
            _ => None,
        }
    }

    pub(super) fn starts_bookie(&self) -> bool {
        self.kind == Kind::Server || self.is_hook()
    }

    pub(super) fn is_hook(&self) -> bool {
        matches!(self.kind, Kind::Hook | Kind::NumberedHook | Kind::Script)
    }

    fn is_in_list(&self) -> bool {
        matches!(self.kind, Kind::Hook | Kind::NumberedHook | Kind::Rule(_))
    }

    fn find(&self, document: &Document) -> Option<Vec<String>> {
        let index = document.get(&self.path)?.as_array()?.iter().position(|item| match &self.kind {
            Kind::Rule(rule) => item == rule,
            _ => launch_of_hook(item).is_some(),
        });
        Some(below(&self.path, index?))
    }
}

/// An item is a group of handlers, or in Cursor a handler.
fn launch_of_hook(item: &Value) -> Option<Launch> {
    item["hooks"].as_array().map_or_else(|| launch_of_handler(item), |group| group.iter().find_map(launch_of_handler))
}

fn launch_of_handler(handler: &Value) -> Option<Launch> {
    super::shell::launch_of(handler["command"].as_str()?)
}

/// The path of Bookie's handler, in a group to which the owner has added others.
fn handler_among_others(document: &Document, group: &[String]) -> Option<Vec<String>> {
    let path = below(group, "hooks");
    let handlers = document.get(&path)?.as_array().filter(|handlers| handlers.len() > 1)?;
    Some(below(&path, handlers.iter().position(|handler| launch_of_handler(handler).is_some())?))
}
