//! The file that a note becomes: its UID, its name and its text.

use jiff::Timestamp;
use serde_json::json;

use super::anchors::Conditions;
use super::home::PROJECT_PATH;
use super::note::{Note, Purpose};
use crate::format::choice::Question;
use crate::format::concept::Concept;
use crate::format::note_uid::NoteIdentity;
use crate::format::record::{RecordType, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::{path, secrets};
use crate::index::entry::Doc;
use crate::vault::scaffold::{ACTOR, NewRecord};

/// A note with everything that decides its identity.
pub(crate) struct NewNote<'a> {
    pub note: &'a Note,
    pub class: Sensitivity,
    pub replaced: Option<&'a Doc>,
}

impl NewNote<'_> {
    /// The same note always gets the same UIDs. `attempt` moves on from one that is spent.
    pub(crate) fn uid(&self, vault_uid: &str, attempt: u32) -> Uid {
        let Note { title, at, url, purpose, .. } = self.note;
        let identity = NoteIdentity {
            title,
            body: &self.note.body(),
            url: url.as_deref(),
            is_choice: matches!(purpose, Purpose::Choice(_)),
            is_answer: matches!(purpose, Purpose::Answer { .. }),
            class: self.class,
            replaced: self.replaced.map(|doc| doc.entry.uid),
            at: at.map(Timestamp::as_millisecond),
        };
        identity.uid(vault_uid, attempt)
    }

    pub(crate) fn path(&self, uid: Uid, day: jiff::civil::Date) -> String {
        note_path(&self.note.title, uid, day)
    }

    pub(super) fn source(&self, uid: Uid, at: i64, generated_at: i64, conditions: &Conditions) -> String {
        let note = self.note;
        let (project, class) = (Some(PROJECT_PATH), Some(self.class.as_str()));
        let record = NewRecord {
            kind: RecordType::Activity,
            uid,
            title: &note.title,
            project,
            class,
            actor: ACTOR,
            at,
            generated_at,
        };
        let mut frontmatter = record.frontmatter();
        let mut tags: Vec<&str> = note.tags.iter().map(String::as_str).collect();
        let bookie = &mut frontmatter["bookie"];
        let tag = match &note.purpose {
            Purpose::Plain => None,
            Purpose::Choice(Question { text, guidance }) => {
                bookie["open_choice"] = json!(text);
                if !guidance.options.is_empty() {
                    bookie["choice_guidance"] = json!(guidance);
                }
                Some(Purpose::CHOICE_TAG)
            }
            Purpose::Answer { .. } => {
                bookie["role"] = json!("answer");
                Some(Purpose::ANSWER_TAG)
            }
        };
        if let Some(url) = &note.url {
            bookie["delivered_url"] = json!(url);
        }
        tags.extend(tag.filter(|tag| !note.tags.iter().any(|known| known == tag)));
        if !tags.is_empty() {
            frontmatter.shift_insert(2, "tags".into(), json!(tags));
        }
        // Correcting a pinned note should not drop it from view.
        if note.pinned.unwrap_or(self.replaced.is_some_and(|doc| doc.facets.is_pinned)) {
            frontmatter["bookie"]["pinned"] = true.into();
        }
        if let Some(id) = &note.session_id {
            frontmatter["bookie"]["session_id"] = json!(id);
        }
        if let Some(host) = &note.host {
            frontmatter["bookie"]["host"] = json!(host);
        }
        conditions.write_to(&mut frontmatter);
        if let Some(doc) = self.replaced {
            let edge = RelationKind::Supersedes.edge(&doc.path, doc.entry.uid);
            frontmatter["bookie"]["relations"] = json!([edge]);
        }
        Concept::compose(&frontmatter, &format!("{}\n", note.body()))
    }
}

/// The end of the UID is always in the name, so that the name depends on no other note.
pub(crate) fn note_path(title: &str, uid: Uid, day: jiff::civil::Date) -> String {
    let uid = uid.to_string().to_lowercase();
    let day = day.to_string();
    let slug = Some(path::slug(title)).filter(|slug| !slug.is_empty() && secrets::find(slug).is_none());
    let words = slug.as_deref().unwrap_or("note");
    format!("{}/notes/{}/{day}-{words}-{}.md", path::split(PROJECT_PATH).0, &day[..7], &uid[uid.len() - 6..])
}
