//! Merges session logs, which hold titles and the mark that a conversation was shown `local` text.

use std::path::Path;

use serde_json::{Value, json};

use super::haul::{Fault, Haul, Origin};
use super::here::Here;
use super::{Skipped, files};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::secrets;
use crate::memory::session_log::{FOLDER, MAX_BYTES, refuse_newer};
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::store::root::{ReadFailure, Root};

pub(super) struct SourceLog {
    origin: Origin,
    path: String,
    events: Vec<Value>,
}

pub(super) fn read(memory_folder: &Path, haul: &mut Haul) -> Result<()> {
    for file in files::children(&files::below(memory_folder, FOLDER))? {
        let path = format!("{FOLDER}/{}", files::name(&file));
        match events_in(&file) {
            _ if publish::is_temporary(&path) => {}
            Ok(events) => haul.logs.push(SourceLog { origin: Origin::file(&file), path, events }),
            Err(fault) => haul.skip(&file, fault),
        }
    }
    Ok(())
}

/// Without their numbers, which differ from one copy of a log to the next.
fn events_in(file: &Path) -> Result<Vec<Value>, Fault> {
    let bytes = match files::bytes(file, MAX_BYTES) {
        Err(ReadFailure::Missing) => Vec::new(),
        read => read?,
    };
    let events = serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<Vec<Value>, _>>().ok();
    let mut events = events
        .filter(|events| events.iter().all(Value::is_object) && secrets::find(&bytes).is_none())
        .ok_or_else(|| Fault::new(format!("{} is not a sound session log", file.display())))?;
    refuse_newer(file, &events).map_err(|error| Fault::new(error.to_string()))?;
    events.iter_mut().for_each(|event| event["seq"] = Value::Null);
    Ok(events)
}

/// The logs that have an event which is not here.
pub(super) fn with_news(mut logs: Vec<SourceLog>, here: &Here, skipped: &mut Vec<Skipped>) -> Vec<SourceLog> {
    logs.retain(|log| match here.folder.as_ref().map(|folder| log.merged(folder)) {
        None => !log.events.is_empty(),
        Some(merged) => {
            merged.map_err(|fault| skipped.push(log.origin.skipped(fault))).is_ok_and(|text| text.is_some())
        }
    });
    logs
}

impl SourceLog {
    /// `None` when it has nothing new.
    fn merged(&self, memory_folder: &Path) -> Result<Option<String>, Fault> {
        let mut events = events_in(&files::below(memory_folder, &self.path))?;
        let known: foldhash::HashSet<&Value> = events.iter().collect();
        let new: Vec<Value> = self.events.iter().filter(|event| !known.contains(event)).cloned().collect();
        if new.is_empty() {
            return Ok(None);
        }
        events.extend(new);
        events.sort_by_key(|event| event["at"].as_str().and_then(crate::format::grammar::timestamp_millis));
        (1..).zip(&mut events).for_each(|(number, event)| event["seq"] = json!(number));
        let text: String = events.iter().map(|event| format!("{event}\n")).collect();
        if text.len() > MAX_BYTES { Err(ReadFailure::TooLarge(MAX_BYTES).into()) } else { Ok(Some(text)) }
    }

    pub(super) fn write(&self, _: &WriteLock, memory_folder: &Path) -> Result<()> {
        let merged = self.merged(memory_folder).map_err(|fault| Error::new(ErrorCode::Conflict, fault.reason))?;
        let Some(text) = merged else { return Ok(()) };
        let write = |root: Root| {
            publish::create_folders(&root, FOLDER)?;
            publish::replace_file(&root, &self.path, text.as_bytes())
        };
        Root::open(memory_folder, true).and_then(write).during("write a session log in", memory_folder)
    }
}
