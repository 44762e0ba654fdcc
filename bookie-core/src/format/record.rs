//! The eight record types, and typed access to the fields that rules depend on.

use serde_json::Value;

use super::concept::Concept;
use super::grammar::timestamp_millis;
use super::uid::Uid;

named_enum! {
    /// The type of a record.
    pub enum RecordType {
        /// What other records belong to.
        Project = "Project",
        /// A piece of work.
        Task = "Task",
        /// Maintained text.
        Document = "Document",
        /// Findings, for one project or shared.
        Research = "Research",
        /// A choice that was proposed or made.
        Decision = "Decision",
        /// Something that happened. A memory's notes are Activities.
        Activity = "Activity",
        /// A captured file and its digest.
        Evidence = "Evidence",
        /// Someone.
        Person = "Person",
    }
}

impl RecordType {
    pub(crate) const NAMES: [&str; 8] =
        ["Project", "Task", "Document", "Research", "Decision", "Activity", "Evidence", "Person"];

    pub(crate) const fn uid_prefix(self) -> [u8; 3] {
        *match self {
            Self::Project => b"PRJ",
            Self::Task => b"TSK",
            Self::Document => b"DOC",
            Self::Research => b"RSC",
            Self::Decision => b"DSN",
            Self::Activity => b"ACT",
            Self::Evidence => b"EVD",
            Self::Person => b"PER",
        }
    }

    /// The `bookie` field that dates a record of this type.
    pub(crate) const fn time_field(self) -> &'static str {
        match self {
            Self::Activity => "occurred_at",
            Self::Evidence => "captured_at",
            _ => "created_at",
        }
    }

    /// The values of `bookie.state`; the first is that of a new record. Empty when the type has none.
    pub(crate) const fn states(self) -> &'static [&'static str] {
        match self {
            Self::Project => &["active", "paused", "completed", "archived"],
            Self::Task => &["proposed", "ready", "in_progress", "blocked", "done", "cancelled"],
            Self::Decision => &["proposed", "accepted", "rejected", "superseded"],
            _ => &[],
        }
    }

    pub(crate) const fn needs_project(self) -> bool {
        !matches!(self, Self::Project | Self::Research | Self::Person)
    }

    /// Activities and Evidence are never rewritten; a newer record corrects them.
    pub(crate) const fn is_immutable(self) -> bool {
        matches!(self, Self::Activity | Self::Evidence)
    }
}

named_enum! {
    /// How one record relates to another.
    pub enum RelationKind {
        /// It is a part of the target.
        PartOf = "part_of",
        /// It needs the target.
        DependsOn = "depends_on",
        /// It backs the target.
        Supports = "supports",
        /// The target owns it.
        OwnedBy = "owned_by",
        /// Paired with itself.
        RelatesTo = "relates_to",
        /// Paired with `blocked_by`.
        Blocks = "blocks",
        /// Paired with `blocks`.
        BlockedBy = "blocked_by",
        /// It replaces the target. On Decisions, paired with `superseded_by`.
        Supersedes = "supersedes",
        /// Paired with `supersedes`.
        SupersededBy = "superseded_by",
    }
}

impl RelationKind {
    pub(crate) const NAMES: [&str; 9] = [
        "part_of",
        "depends_on",
        "supports",
        "owned_by",
        "relates_to",
        "blocks",
        "blocked_by",
        "supersedes",
        "superseded_by",
    ];

    /// The edge that the target must hold back, for a relation that starts at a record of type `from`.
    pub(crate) fn inverse(self, from: Option<RecordType>) -> Option<Self> {
        let is_decision = from == Some(RecordType::Decision);
        match self {
            Self::RelatesTo => Some(Self::RelatesTo),
            Self::Blocks => Some(Self::BlockedBy),
            Self::BlockedBy => Some(Self::Blocks),
            Self::Supersedes if is_decision => Some(Self::SupersededBy),
            Self::SupersededBy if is_decision => Some(Self::Supersedes),
            _ => None,
        }
    }

    pub(crate) fn is_supersession(self) -> bool {
        matches!(self, Self::Supersedes | Self::SupersededBy)
    }

    /// An item of `bookie.relations`.
    pub(crate) fn edge(self, target: &str, target_uid: Uid) -> Value {
        serde_json::json!({ "kind": self, "target": target, "target_uid": target_uid.to_string() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Relation<Path = String> {
    /// Its place in `bookie.relations`.
    pub index: usize,
    pub kind: RelationKind,
    pub target: Path,
    pub target_uid: Option<Uid>,
}

/// Each getter gives what is well typed, so that it also serves records that break other rules.
impl Concept {
    pub(crate) fn record_type(&self) -> Option<RecordType> {
        self.text("type")?.parse().ok()
    }

    pub(crate) fn uid(&self) -> Option<Uid> {
        Uid::parse(self.bookie_text("uid")?)
    }

    /// What is left of an erased note's text: enough to know it again, and no more.
    pub(crate) fn erased_key(&self) -> Option<u64> {
        u64::from_str_radix(self.bookie_text("erased")?, 16).ok()
    }

    pub(crate) fn title(&self) -> &str {
        self.text("title").unwrap_or_default()
    }

    pub(crate) fn class(&self) -> Option<&str> {
        self.bookie_text("sensitivity")
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = &str> {
        texts(self.frontmatter.get("tags"))
    }

    /// No field rule covers this key, so the other ways in which people and YAML 1.1 tools say `true` count too.
    pub(crate) fn is_pinned(&self) -> bool {
        match self.bookie_value("pinned") {
            Some(Value::String(word)) => ["true", "yes", "on"].iter().any(|yes| word.eq_ignore_ascii_case(yes)),
            value => value == Some(&Value::Bool(true)),
        }
    }

    /// Whether Git has left both sides of a merge in the body.
    pub(crate) fn has_conflict(&self) -> bool {
        let has_marker = |marker: &str| self.source().contains(marker);
        has_marker("\n<<<<<<< ") && has_marker("\n=======") && has_marker("\n>>>>>>> ")
    }

    pub(crate) fn generated_millis(&self) -> Option<i64> {
        timestamp_millis(self.frontmatter.get("generated")?.get("at")?.as_str()?)
    }

    pub(crate) fn dated_millis(&self) -> Option<i64> {
        timestamp_millis(self.bookie_text(self.record_type()?.time_field())?)
    }

    pub(crate) fn relations(&self) -> impl Iterator<Item = Relation> {
        items(self.bookie_value("relations")).enumerate().filter_map(|(index, relation)| {
            let text = |key| relation.get(key)?.as_str();
            Some(Relation {
                index,
                kind: text("kind")?.parse().ok()?,
                target: text("target")?.to_owned(),
                target_uid: text("target_uid").and_then(Uid::parse),
            })
        })
    }
}

pub(crate) fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}

pub(crate) fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}
