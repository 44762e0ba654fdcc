//! Which notes each conversation was shown and why, and what it saved. A log has ids and no text.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use derive_setters::Setters;
use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::remember::NoteLink;
use crate::error::{During, Result};
use crate::format::digest::Digest;
use crate::format::grammar::timestamp_text;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::Target;
use crate::store::{publish, root};

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3_600);
const MAX_CONVERSATIONS: usize = 100;
/// A log stops growing here.
const FULL_BYTES: u64 = 1 << 20;

named_enum! {
    /// What a conversation had to do with some notes.
    pub enum ActivityKind {
        /// They were in the standing brief: pinned, an open choice, `MEMORY.md` or the journal.
        Standing = "standing",
        /// Their titles were listed.
        Titles = "titles",
        /// They matched a prompt.
        Prompt = "prompt",
        /// They are about a file that the model read or changed.
        File = "file",
        /// They had changed since it was shown them.
        Change = "change",
        /// A tool gave them, such as a search.
        Tool = "tool",
        /// It saved them.
        Saved = "saved",
        /// It wrote a journal entry. There are no notes.
        Journaled = "journaled",
        /// It forgot them.
        Forgot = "forgot",
    }
}

/// Says whose activity to give.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ActivityRequest {
    /// One conversation, with its events. Default: the latest 100, without.
    pub session_id: Option<String>,
}

/// What agents have done with a memory in the last 30 days.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Activity {
    /// The latest first.
    pub conversations: Vec<ConversationActivity>,
}

/// One conversation's use of a memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConversationActivity {
    /// Its id.
    pub session_id: String,
    /// Its title, if it has one.
    pub title: Option<String>,
    /// The name that its host gave itself.
    pub host: String,
    /// Its last event, in UTC.
    pub at: String,
    /// How many notes and pages it was shown.
    pub shown: usize,
    /// How many notes and journal entries it saved.
    pub saved: usize,
    /// Oldest first. Empty unless it was asked for by its id.
    pub events: Vec<ActivityEvent>,
}

/// One thing that happened in a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ActivityEvent {
    /// When, in UTC.
    pub at: String,
    /// What it was.
    pub kind: ActivityKind,
    /// Under their present titles. A `private` one has none, and one whose file is gone is left out.
    pub notes: Vec<NoteLink>,
    /// The UIDs of those that are no longer recalled.
    pub retired: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    session_id: String,
    host: String,
    at: i64,
    kind: ActivityKind,
    notes: Vec<String>,
}

impl Memory {
    /// Which host was shown which notes and why, and what it saved. A session is logged if it has a `sessionId` and its
    /// host a `name`. For the owner: never for a model.
    pub fn activity(&self, request: ActivityRequest) -> Result<Activity> {
        self.vault()?;
        let Some(id) = request.session_id else {
            let mut logs = logs_in(&self.activity_folder());
            logs.sort_by_key(|(_, age)| *age);
            let latest = logs.iter().filter(|(_, age)| *age <= LIFETIME).take(MAX_CONVERSATIONS);
            return Ok(Activity { conversations: latest.filter_map(|(log, _)| self.summary(&rows_in(log))).collect() });
        };
        let rows = rows_in(&self.activity_log(&id));
        let (mut conversation, mut sources) = (self.summary(&rows), self.sources()?);
        let views = sources.views()?;
        for Row { at, kind, notes, .. } in &rows {
            let find = |uid| views.iter().find_map(|(_, view)| view.catalog().find(Target::Uid(uid)).next());
            let found = Vec::from_iter(notes.iter().filter_map(|uid| find(Uid::parse(uid)?)));
            let retired = found.iter().filter(|(_, standing)| *standing != Standing::Current);
            let event = ActivityEvent {
                at: timestamp_text(*at),
                kind: *kind,
                notes: found.iter().map(|(doc, _)| NoteLink::of(doc)).collect(),
                retired: retired.map(|(doc, _)| doc.entry.uid.to_string()).collect(),
            };
            conversation.iter_mut().for_each(|conversation| conversation.events.push(event.clone()));
        }
        Ok(Activity { conversations: Vec::from_iter(conversation) })
    }

    fn summary(&self, rows: &[Row]) -> Option<ConversationActivity> {
        let Row { session_id, host, at, .. } = rows.last()?;
        let count = |is_meant: fn(ActivityKind) -> bool| {
            HashSet::from_iter(rows.iter().filter(|row| is_meant(row.kind)).flat_map(|row| &row.notes)).len()
        };
        let entries = rows.iter().filter(|row| row.kind == ActivityKind::Journaled).count();
        Some(ConversationActivity {
            title: self.title_of(session_id).ok().flatten(),
            session_id: session_id.clone(),
            host: host.clone(),
            at: timestamp_text(*at),
            shown: count(|kind| !matches!(kind, ActivityKind::Saved | ActivityKind::Forgot)),
            saved: count(|kind| kind == ActivityKind::Saved) + entries,
            events: Vec::new(),
        })
    }

    /// One write to the end of the file, so it needs no lock. Not synced, since every prompt waits for it.
    pub(crate) fn log_activity(&self, id: &str, host: &str, events: Vec<(ActivityKind, Vec<Uid>)>) -> Result<()> {
        let (folder, log, at) = (self.activity_folder(), self.activity_log(id), self.host().now().as_millisecond());
        let mut text = String::new();
        for (kind, notes) in events {
            let notes = notes.iter().map(Uid::to_string).collect();
            text +=
                &format!("{}\n", serde_json::json!(Row { session_id: id.into(), host: host.into(), at, kind, notes }));
        }
        let append = || {
            match log.metadata() {
                Ok(old) if old.len() >= FULL_BYTES => return Ok(()),
                Ok(_) => {}
                Err(_) => {
                    publish::create_root(&folder, true)?;
                    let mut expired = logs_in(&folder).into_iter().filter(|(_, age)| *age > LIFETIME);
                    // The next new conversation tries again.
                    let _ = expired.try_for_each(|(old, _)| fs::remove_file(old));
                }
            }
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.create(true).append(true).open(&log)?.write_all(text.as_bytes())
        };
        append().during("write", &log)
    }

    /// Outside the memory's own folder, since a conversation may be shown global notes before that exists.
    pub(super) fn activity_folder(&self) -> PathBuf {
        self.host().home.join("activity").join(self.folder().file_name().unwrap_or_default())
    }

    fn activity_log(&self, session_id: &str) -> PathBuf {
        self.activity_folder().join(format!("{}.jsonl", &Digest::of(session_id).hex()[..32]))
    }
}

/// Each with the time since it was last written.
fn logs_in(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let files = folder.read_dir().into_iter().flatten().flatten();
    let age = |file: &fs::DirEntry| Some(file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default());
    files.filter_map(|file| Some((file.path(), age(&file)?))).collect()
}

/// A line that is torn, or that a newer Bookie wrote, is passed over.
fn rows_in(log: &Path) -> Vec<Row> {
    let bytes = root::read_any_file(log, 2 * FULL_BYTES as usize).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}
