//! A record that stands for something forgotten which is no note of this memory: a line, or a team's record.
//!
//! It is like an erased note, with only hashes of the text, so links, imports and older versions of Bookie carry it along
//! as they do any forgotten note.

use serde_json::json;

use super::erase::mark_erased;
use super::home::PROJECT_PATH;
use crate::error::{During, Result};
use crate::format::concept::Concept;
use crate::format::path;
use crate::format::record::RecordType;
use crate::format::sync_key::Key;
use crate::format::uid::Uid;
use crate::index::entry::{Target, text_key};
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::vault::scaffold::{ACTOR, NewRecord};
use crate::vault::view::View;

pub(super) struct StandIn<'a> {
    pub uid: Uid,
    /// The id of what was forgotten, which names the file.
    pub of: Uid,
    pub title: &'a str,
    pub class: Option<&'a str>,
    pub role: Option<&'a str>,
    /// What a line that repeats the text is known by.
    pub hashes: Vec<u64>,
}

impl View<'_> {
    /// The control goes first, so that the record is never current.
    pub(super) fn write_stand_in(&self, lock: &WriteLock, stand_in: &StandIn) -> Result<()> {
        let &StandIn { uid, of, title, class, role, .. } = stand_in;
        if !self.controls()?.forgets(uid) {
            self.add_controls(lock, vec![self.control_in(PROJECT_PATH, uid, None)?])?;
        }
        self.note_acts(lock, [(Key::Forgotten(uid), true)])?;
        if self.controls()?.forgets(uid) && self.holds_uid(uid) {
            return Ok(());
        }
        let (kind, project, now) = (RecordType::Activity, Some(PROJECT_PATH), self.host.now().as_millisecond());
        let record = NewRecord { kind, uid, title, project, class, actor: ACTOR, at: now, generated_at: now };
        let mut frontmatter = record.frontmatter();
        mark_erased(&mut frontmatter, key_of_stand_in(uid), &stand_in.hashes);
        if let Some(role) = role {
            frontmatter["bookie"]["role"] = json!(role);
        }
        let folder = format!("{}/forgotten", path::split(PROJECT_PATH).0);
        let file = format!("{folder}/{}.md", of.to_string().to_lowercase());
        publish::create_folders(&self.root, &folder)
            .and_then(|()| publish::replace_file(&self.root, &file, Concept::compose(&frontmatter, "").as_bytes()))
            .during("write", self.root.absolute(&file))
    }

    /// Returns whether there was one.
    pub(super) fn remove_stand_in(&self, lock: &WriteLock, uid: Uid) -> Result<bool> {
        if !self.controls()?.forgets(uid) {
            return Ok(false);
        }
        self.restore_stand_in(lock, uid)?;
        self.note_acts(lock, [(Key::Forgotten(uid), false)]).map(|()| true)
    }

    pub(crate) fn restore_stand_in(&self, lock: &WriteLock, uid: Uid) -> Result<()> {
        // The record goes first: without its control it would be recalled as a note.
        for (record, _) in self.catalog().find(Target::Uid(uid)) {
            publish::remove_file(&self.root, &record.path).during("delete", self.root.absolute(&record.path))?;
        }
        self.remove_forgets(lock, &[uid])
    }
}

/// What its record has in the place of an erased text's key, by which an import would take a note with the same words for erased.
pub(crate) fn key_of_stand_in(uid: Uid) -> u64 {
    text_key(&uid.to_string())
}
