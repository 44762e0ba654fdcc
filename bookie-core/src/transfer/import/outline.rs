//! What a merge compares of a record, on either side.

use serde_json::Value;

use super::haul::Fault;
use crate::format::anchor::Anchoring;
use crate::format::concept::{Concept, plain_text};
use crate::format::digest::Digest;
use crate::format::imported::ImportedFrom;
use crate::format::record::{RecordType, Relation, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::{fields, imported, jsonl};
use crate::memory::note::{Note, is_undated};

/// The `bookie` fields that two copies of one note need not share, or that are compared by themselves.
const INCIDENTAL: [&str; 9] =
    ["uid", "saved_as", "occurred_at", "session_id", "project", "sensitivity", "pinned", "relations", "supports"];

pub(super) fn is_incidental(key: &str) -> bool {
    INCIDENTAL.iter().chain(&Anchoring::FIELDS).chain(&imported::FIELDS).any(|field| *field == key)
}

pub(super) struct Outline {
    pub uid: Uid,
    pub path: String,
    pub kind: RecordType,
    pub class: Sensitivity,
    /// Of the text and every field that is not incidental.
    pub fingerprint: Digest,
    /// For a Decision: the same without its status and its state.
    pub wording: Option<Digest>,
    pub is_superseded: bool,
    /// See [`ImportedFrom::revision`].
    pub revision: u32,
    /// See [`Note::key_of`].
    pub text_key: Option<u64>,
    pub is_erased: bool,
    pub at: i64,
    pub generated_at: i64,
    pub tags: Vec<String>,
    /// `Some(false)` once the owner has taken the pin off.
    pub pinned: Option<bool>,
    pub edges: Vec<Relation>,
}

impl Outline {
    pub(super) fn of(path: &str, concept: &Concept) -> Result<Self, Fault> {
        if let Some(finding) = concept.locate(fields::record_violations(concept), path).into_iter().next() {
            return Err(finding.into());
        }
        Self::of_valid(path, concept).ok_or_else(|| Fault::new("it is not a complete record"))
    }

    fn of_valid(path: &str, concept: &Concept) -> Option<Self> {
        let kind = concept.record_type()?;
        let mut fields = concept.frontmatter.clone();
        fields.retain(|key, _| !["generated", "tags"].contains(&key.as_str()));
        fields.get_mut("bookie")?.as_object_mut()?.retain(|key, _| !is_incidental(key));
        if kind == RecordType::Evidence {
            fields.remove("resource");
        }
        let mut compared = Value::from(vec![fields.into(), Value::from(plain_text(concept.body()))]);
        let fingerprint = Digest::of(jsonl::canonical(&compared));
        let wording = (kind == RecordType::Decision).then(|| {
            (compared[0]["status"], compared[0]["bookie"]["state"]) = (Value::Null, Value::Null);
            Digest::of(jsonl::canonical(&compared))
        });
        Some(Self {
            uid: concept.uid()?,
            path: path.to_owned(),
            kind,
            class: Sensitivity::named(concept.class()),
            fingerprint,
            wording,
            revision: ImportedFrom::of(concept).map_or(0, |from| from.revision),
            is_superseded: concept.bookie_text("state") == Some("superseded"),
            text_key: Note::key_of(concept).filter(|_| kind == RecordType::Activity),
            is_erased: concept.erased_key().is_some(),
            at: concept.dated_millis()?,
            generated_at: concept.generated_millis()?,
            tags: concept.tags().map(str::to_owned).collect(),
            pinned: concept.bookie_value("pinned").and_then(Value::as_bool),
            edges: concept.relations().collect(),
        })
    }

    /// The same words about two days are two notes.
    pub(super) fn may_share_time_with(&self, other: &Self) -> bool {
        self.at == other.at || [self, other].iter().all(|note| is_undated(note.at, note.generated_at))
    }

    pub(super) fn correction(&self) -> Option<&Relation> {
        self.edges.iter().find(|edge| self.kind.is_immutable() && edge.kind == RelationKind::Supersedes)
    }
}

/// Higher for a class that fewer models may see.
pub(super) fn narrowness(class: Sensitivity) -> u8 {
    class as u8
}
