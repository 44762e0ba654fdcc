//! A note's UID follows from what it says, which makes a retried save harmless.

use serde_json::json;

use super::concept::{Concept, plain_text};
use super::digest::Digest;
use super::record::{RecordType, RelationKind};
use super::sensitivity::Sensitivity;
use super::uid::Uid;

/// How many spent UIDs a note is taken to have passed over, when its own is worked out again.
const ATTEMPTS: u32 = 3;

pub(crate) struct NoteIdentity<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub url: Option<&'a str>,
    pub is_choice: bool,
    pub is_answer: bool,
    pub class: Sensitivity,
    pub replaced: Option<Uid>,
    /// In milliseconds, if a time was given.
    pub at: Option<i64>,
}

impl NoteIdentity<'_> {
    /// `attempt` moves on from a UID that is spent.
    pub(crate) fn uid(&self, vault_uid: &str, attempt: u32) -> Uid {
        // With its kind, so that text which only reads like a delivery or an answer is another note.
        let text = (self.body, self.url, self.is_choice, self.is_answer);
        let replaced = self.replaced.map(|uid| uid.to_string());
        let identity = json!([vault_uid, self.title, text, self.class, replaced, self.at, attempt]);
        Uid::derived(RecordType::Activity.uid_prefix(), Digest::of(identity.to_string()))
    }
}

impl Concept {
    /// The wider class that this note had before someone edited it. Its UID is the proof, or a field once that is lost.
    pub(crate) fn saved_as(&self, vault_uid: &str) -> Option<Sensitivity> {
        let now = Sensitivity::named(self.class());
        if now == Sensitivity::Internal || self.record_type()? != RecordType::Activity {
            return None;
        }
        if let Some(stated) = self.bookie_text("saved_as") {
            return stated.parse().ok().filter(|&stated| stated < now);
        }
        let (uid, body) = (self.uid()?, plain_text(self.body()));
        let replaced =
            self.relations().find(|edge| edge.kind == RelationKind::Supersedes).and_then(|edge| edge.target_uid);
        let has_uid = |class, at| {
            let identity = NoteIdentity {
                title: self.title(),
                body: &body,
                url: self.bookie_text("delivered_url"),
                is_choice: self.bookie_text("open_choice").is_some(),
                is_answer: self.bookie_text("role") == Some("answer"),
                class,
                replaced,
                at,
            };
            (0..ATTEMPTS).any(|attempt| identity.uid(vault_uid, attempt) == uid)
        };
        let mut wider = [Sensitivity::Internal, Sensitivity::Local].into_iter().filter(|&class| class < now);
        wider.find(|&class| has_uid(class, None) || has_uid(class, self.dated_millis()))
    }
}
