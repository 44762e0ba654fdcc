//! A few events about each agent session. It holds no transcript.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::Memory;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::grammar::timestamp_text;
use crate::format::yaml::joined;
use crate::format::{path, version};
use crate::store::publish;
use crate::store::root::{ReadFailure, Root};

pub(crate) const FOLDER: &str = "/sessions";
const VERSION: u64 = 1;
pub(crate) const MAX_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 512;
const LOCAL_TEXT_SHOWN: &str = "local_text_shown";

/// One session's log. The id is hashed, because it comes from the host and may be any text.
pub(crate) struct SessionLog<'a> {
    memory: &'a Memory,
    session_id: &'a str,
    file: String,
}

pub(crate) fn check_id(id: &str) -> Result<()> {
    if id.is_empty() || id.len() > MAX_ID_BYTES || id.contains(char::is_control) {
        return Err(Error::input(format!(
            "sessionId must have from 1 to {MAX_ID_BYTES} bytes, and no control character"
        )));
    }
    crate::format::secrets::refuse("sessionId", id)
}

pub(crate) fn refuse_newer(file: &Path, events: &[Value]) -> Result<()> {
    version::refuse_newer(file, events.iter().filter_map(|event| event["version"].as_u64()).max(), VERSION)
}

impl Memory {
    /// The events of every log that can be read.
    pub(super) fn session_logs(&self) -> impl Iterator<Item = Vec<Value>> {
        self.stored_logs().filter_map(|log| log.events().ok())
    }

    pub(super) fn damaged_session_logs(&self) -> impl Iterator<Item = std::path::PathBuf> {
        self.stored_logs().filter(|log| log.events().is_err()).map(|log| self.folder().join(&log.file[1..]))
    }

    fn stored_logs(&self) -> impl Iterator<Item = SessionLog<'_>> {
        let names = std::fs::read_dir(self.folder().join(&FOLDER[1..]))
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        names.filter(|name| name.ends_with(".jsonl") && !path::is_litter(name)).map(|name| SessionLog {
            memory: self,
            session_id: "",
            file: format!("{FOLDER}/{name}"),
        })
    }

    pub(crate) fn session_log<'a>(&'a self, session_id: &'a str) -> SessionLog<'a> {
        SessionLog { memory: self, session_id, file: format!("{FOLDER}/{}.jsonl", &Digest::of(session_id).hex()[..32]) }
    }
}

impl SessionLog<'_> {
    pub(crate) fn events(&self) -> Result<Vec<Value>> {
        // Finds the folder, which a rename or a link may have moved.
        self.memory.vault()?;
        let folder = &self.memory.folder();
        let damaged =
            |cause: &str| Error::new(ErrorCode::InvalidState, format!("{}{} {cause}", folder.display(), self.file));
        let bytes =
            match Root::open(folder, true).map_err(ReadFailure::from).and_then(|root| root.read(&self.file, MAX_BYTES))
            {
                Ok(contents) => contents.bytes,
                Err(ReadFailure::Missing) => return Ok(Vec::new()),
                Err(_) => return Err(damaged("cannot be read; check it, or use a new session id")),
            };
        let events = serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<Vec<Value>, _>>();
        let events = events.map_err(|_| damaged("is damaged; restore it, or use a new session id"))?;
        refuse_newer(&folder.join(&self.file[1..]), &events)?;
        Ok(events)
    }

    /// Adds an event unless `is_needed` says otherwise of those before it. The memory must exist.
    pub(crate) fn append(
        &self,
        kind: &str,
        fields: Value,
        is_needed: impl FnOnce(&[Value]) -> bool,
    ) -> Result<Option<Value>> {
        let _lock = self.memory.vault_or_create()?.lock()?;
        let mut events = self.events()?;
        if !is_needed(&events) {
            return Ok(None);
        }
        let at = timestamp_text(self.memory.host().now().as_millisecond());
        let event = json!({ "version": VERSION, "type": kind, "seq": events.len() + 1, "at": at, "sessionId": self.session_id });
        events.push(joined(event, fields));
        let text: String = events.iter().map(|event| format!("{event}\n")).collect();
        if text.len() > MAX_BYTES {
            return Err(Error::too_large("the session's log", MAX_BYTES, "bytes"));
        }
        let write = || -> io::Result<()> {
            let root = Root::open(&self.memory.folder(), true)?;
            publish::create_folders(&root, FOLDER)?;
            publish::replace_file(&root, &self.file, text.as_bytes())
        };
        write().during("write a session log in", self.memory.folder())?;
        Ok(events.pop())
    }

    /// A resumed conversation still holds what its model was shown, so this outlives the process.
    pub(crate) fn was_shown_local(&self) -> Result<bool> {
        Ok(has_local_mark(&self.events()?))
    }

    pub(crate) fn mark_shown_local(&self) -> Result<()> {
        self.append(LOCAL_TEXT_SHOWN, json!({}), |events| !has_local_mark(events)).map(drop)
    }
}

fn has_local_mark(events: &[Value]) -> bool {
    events.iter().any(|event| event["type"] == LOCAL_TEXT_SHOWN)
}
