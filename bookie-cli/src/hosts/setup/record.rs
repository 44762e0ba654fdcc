//! What `setup` did in a host, kept so that `--remove` takes back that and no more.

use std::path::PathBuf;

use bookie_core::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::slot::{Kind, Slot};
use super::{disk, server};
use crate::hosts::Host;

const VERSION: u64 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Record {
    version: u64,
    /// Whether user-level hooks were registered. The plugin's hooks speak only if not.
    pub hooks: bool,
    /// Whether repository scope is `setup`'s doing.
    pub set_scope: bool,
    pub changes: Vec<Change>,
    /// Tables and lists, by file. They go when they are empty again, as do the next three.
    pub made_keys: Vec<(PathBuf, Vec<String>)>,
    pub made_files: Vec<PathBuf>,
    pub made_folders: Vec<PathBuf>,
    pub empty_files: Vec<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Change {
    #[serde(flatten)]
    pub slot: Slot,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl Change {
    /// What the slot would hold had `setup` never run, given that it holds `found`.
    pub(super) fn without_setup(&self, found: Option<&Value>) -> Option<Value> {
        let (before, after) = (self.before.as_ref(), self.after.as_ref());
        if self.slot.kind == Kind::Server && before.is_some() && found.is_some() {
            server::with_edits(before, after, found)
        } else {
            before.cloned()
        }
    }
}

impl Record {
    /// The record, and the text that it was read from.
    pub(super) fn read(host: Host) -> Result<Option<(Self, String)>> {
        let path = host.setup_record()?;
        let Some(text) = disk::read(&path)? else { return Ok(None) };
        let refusal = |cause: &str| Error::new(ErrorCode::InvalidState, format!("{} {cause}", path.display()));
        let damaged = |_| refusal(&format!("is damaged; delete it, and run `bookie setup {}`", host.id()));
        let value: Value = serde_json::from_str(&text).map_err(damaged)?;
        if value["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(refusal("was written by a newer Bookie; upgrade this one"));
        }
        Ok(Some((serde_json::from_value(value).map_err(damaged)?, text)))
    }

    pub(super) fn text(&self) -> Result<String> {
        let text = serde_json::to_string_pretty(&Self { version: VERSION, ..self.clone() });
        text.map(|text| text + "\n")
            .map_err(|cause| Error::new(ErrorCode::InvalidInput, format!("cannot record the changes: {cause}")))
    }
}
