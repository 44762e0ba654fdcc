//! Repository scope, which comes with the first host and goes with the last.

use bookie_core::{Edit, EditConfigRequest, Memory, MemoryScope, Result};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use super::diff;
use super::document::Document;
use super::record::Record;
use crate::hosts::Host;

const KEY: [&str; 2] = ["memory", "scope"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ScopeChange {
    Set,
    Unset,
    /// The owner has chosen `folder`.
    KeptFolder,
    Unchanged,
}

pub(super) struct Scope {
    config: Document,
    /// Whether the setting is there because `setup` put it there.
    pub is_ours: bool,
}

impl Scope {
    pub(super) fn read() -> Result<Self> {
        let config = Document::read(&super::config_file()?)?;
        let mut records = Host::value_variants().iter().filter_map(|&host| Record::read(host).ok()?);
        let is_repository = config.get(&KEY).and_then(Value::as_str) == Some(MemoryScope::Repository.as_str());
        Ok(Self { is_ours: is_repository && records.any(|(record, _)| record.set_scope), config })
    }

    pub(super) fn on_setup(&self) -> ScopeChange {
        match self.config.get(&KEY) {
            None => ScopeChange::Set,
            Some(scope) if scope == MemoryScope::Folder.as_str() => ScopeChange::KeptFolder,
            Some(_) => ScopeChange::Unchanged,
        }
    }

    pub(super) fn diff(&self, change: ScopeChange) -> Result<Option<String>> {
        let Some(value) = change.value() else { return Ok(None) };
        let own = json!(MemoryScope::Repository.as_str());
        let edit = diff::Edit::new(&KEY.map(String::from), self.config.get(&KEY), value.as_ref(), &[&own]);
        diff::of(&self.config.path, [&edit]).map(Some)
    }
}

impl ScopeChange {
    pub(super) fn apply(self, memory: &Memory) -> Result<()> {
        let Some(value) = self.value() else { return Ok(()) };
        let edit = value.map_or_else(|| Edit::remove(KEY), |value| Edit::set(KEY, value));
        memory.edit_config(EditConfigRequest::new([edit])).map(drop)
    }

    /// What the key is to hold, if it changes.
    fn value(self) -> Option<Option<Value>> {
        match self {
            Self::Set => Some(Some(json!(MemoryScope::Repository.as_str()))),
            Self::Unset => Some(None),
            Self::KeptFolder | Self::Unchanged => None,
        }
    }
}
