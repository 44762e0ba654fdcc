//! What the index knows about one record.

use std::num::NonZeroU64;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

use super::languages::Language;
use crate::format::anchor::Anchoring;
use crate::format::code_words::names_a_path;
use crate::format::concept::Concept;
use crate::format::digest::Digest;
use crate::format::expiry::Expiry;
use crate::format::manifest::{Classification, Manifest};
use crate::format::markup;
use crate::format::record::{RecordType, RelationKind};
use crate::format::secrets;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::host::Host;

/// Parts the steps of a title. A colon would make a credential of "Password" and "Rotation2031".
pub(crate) const TITLE_DASH: &str = " — ";
/// Starts the last step of a title, if that is a quote from further down in the text.
pub(crate) const TITLE_QUOTE: &str = " — “";

/// Stands for a path, also for one that the cache [may not hold](Facets::may_cache_text).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PathKey(#[serde(with = "serde_bytes")] [u8; 16]);

impl PathKey {
    pub(crate) fn of(path: &str) -> Self {
        Self(xxh3_128(path.as_bytes()).to_le_bytes())
    }

    pub(super) fn short(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

pub(crate) fn session_key(id: &str) -> NonZeroU64 {
    NonZeroU64::MIN | xxh3_64(id.as_bytes())
}

/// The same for texts that differ only in spacing, ASCII case and a final full stop.
pub(crate) fn text_key(text: &str) -> u64 {
    let mut letters = text.trim_end().trim_end_matches('.').as_bytes().to_ascii_lowercase();
    let mut kept = 0;
    // Without a branch: where words end is as good as random.
    for at in 0..letters.len() {
        let byte = letters[at];
        letters[kept] = byte;
        kept += usize::from(byte > b' ');
    }
    xxh3_64(&letters[..kept])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Target {
    Uid(Uid),
    Path(PathKey),
}

impl Target {
    pub(super) fn key(self) -> u64 {
        match self {
            Self::Uid(uid) => uid.key(),
            Self::Path(path) => path.short(),
        }
    }
}

/// What Bookie itself uses a record for, by the fields that it wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum RecordRole {
    None,
    Memory,
    Journal,
    Choice,
    Answer,
}

impl RecordRole {
    fn of(kind: RecordType, concept: &Concept) -> Self {
        match (kind, concept.bookie_text("role")) {
            (RecordType::Document, Some("memory")) => Self::Memory,
            (RecordType::Document, Some("journal")) => Self::Journal,
            (RecordType::Activity, Some("answer")) => Self::Answer,
            (RecordType::Activity, _) if concept.bookie_text("open_choice").is_some() => Self::Choice,
            _ => Self::None,
        }
    }

    pub(crate) fn is_page(self) -> bool {
        matches!(self, Self::Memory | Self::Journal)
    }
}

/// Where a record's anchors come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Anchored {
    Not,
    /// It has no `files`, and its text has what may be a path.
    ByText,
    ByField,
}

/// The fields that many records share. Visibility is decided on these, once for each distinct set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Facets {
    pub kind: RecordType,
    /// The Project that the record belongs to, or is.
    pub owner: Option<PathKey>,
    pub project: Option<String>,
    pub status: String,
    pub state: Option<String>,
    pub class: Option<String>,
    pub classification: Classification,
    /// The wider class that it had before someone edited its file.
    pub saved_as: Option<Sensitivity>,
    pub role: RecordRole,
    pub anchored: Anchored,
    pub is_delivery: bool,
    pub is_pinned: bool,
    pub is_verified: bool,
    /// Someone typed a credential into the file.
    pub has_secret: bool,
    pub has_conflict: bool,
    /// Only the index works it out.
    pub language: Option<Language>,
}

impl Facets {
    /// Only Activities are saved one after another as work goes on.
    pub(crate) fn is_in_sittings(&self) -> bool {
        self.kind == RecordType::Activity
    }

    pub(crate) fn is_excluded(&self) -> bool {
        self.classification == Classification::Excluded
    }

    /// Whether the cache may hold all that describes it. That includes its path, which has words of its title.
    pub(crate) fn may_cache_text(&self) -> bool {
        !self.is_excluded() && !self.has_secret
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub key: PathKey,
    pub uid: Uid,
    pub hash: Digest,
    pub title: Box<str>,
    pub tags: Box<[Box<str>]>,
    /// When it happened, in milliseconds.
    pub at: i64,
    /// When it was written, in milliseconds.
    pub generated_at: i64,
    pub expiry: Option<Box<Expiry>>,
    pub anchoring: Option<Box<Anchoring>>,
    /// For a day of the journal: the minutes by which its times are ahead of UTC.
    pub utc_offset: Option<i16>,
    pub body_start: u32,
    pub ends_in_question: bool,
    /// The [`text_key`] of the body.
    pub body_key: u64,
    /// The [`session_key`] of the session that saved it.
    pub session: Option<NonZeroU64>,
    /// The record that this one corrects.
    pub corrects: Option<Box<Target>>,
}

impl Entry {
    /// What a correction may name it by.
    pub(super) fn targets(&self) -> [Target; 2] {
        [Target::Uid(self.uid), Target::Path(self.key)]
    }

    /// Stands for these bytes at this path.
    pub(super) fn version(&self) -> u64 {
        xxh3_64_with_seed(&self.hash.0, self.key.short())
    }

    /// Less what was cut from the start of the body, which would only say those words again. That may be all of the
    /// title, or what follows a dash, as in "Staging — The database is…".
    pub(crate) fn own_title(&self, body: &str) -> Option<&str> {
        let starts_body = |end: &str| markup::starts_with(body, end.trim_end_matches('…'));
        let title = &*self.title;
        let dash =
            title.match_indices(TITLE_DASH).map(|(at, _)| at).find(|at| starts_body(&title[at + TITLE_DASH.len()..]));
        (!starts_body(title)).then(|| &title[..dash.unwrap_or(title.len())])
    }
}

/// A record as the catalog hands it out. It stays usable after the catalog has moved on.
#[derive(Clone, Debug)]
pub(crate) struct Doc {
    pub path: Arc<str>,
    pub facets: Arc<Facets>,
    pub entry: Arc<Entry>,
}

impl Doc {
    /// Describes a valid record in full. `None` for a concept that is no record.
    pub(crate) fn describe(path: &str, concept: &Concept, hash: Digest, manifest: &Manifest) -> Option<Self> {
        let kind = concept.record_type()?;
        let key = PathKey::of(path);
        let project = concept.bookie_text("project");
        let correction =
            concept.relations().find(|relation| kind.is_immutable() && relation.kind == RelationKind::Supersedes);
        let entry = Entry {
            key,
            uid: concept.uid()?,
            hash,
            title: concept.title().into(),
            tags: concept.tags().map(Box::from).collect(),
            at: concept.dated_millis()?,
            generated_at: concept.generated_millis()?,
            expiry: Expiry::of(concept).map(Box::new),
            anchoring: Anchoring::of(concept).map(Box::new),
            utc_offset: concept.bookie_value("utc_offset").and_then(|minutes| minutes.as_i64()?.try_into().ok()),
            body_start: concept.body_start().try_into().ok()?,
            ends_in_question: concept.body().trim_end().ends_with(['?', '？']),
            body_key: concept.erased_key().unwrap_or_else(|| text_key(concept.body())),
            session: concept.bookie_text("session_id").map(session_key),
            // By UID where there is one, so that renaming the old note does not revive it.
            corrects: correction
                .map(|edge| Box::new(edge.target_uid.map_or(Target::Path(PathKey::of(&edge.target)), Target::Uid))),
        };
        let (role, has_secret) = (RecordRole::of(kind, concept), concept.has_secret_at(path));
        // What a text gives is kept in the cache, which may hold nothing of these.
        let may_adopt = !has_secret && !role.is_page() && !manifest.excludes(concept.class());
        let anchored = match &entry.anchoring {
            Some(_) => Anchored::ByField,
            None if may_adopt && (names_a_path(concept.title()) || names_a_path(concept.body())) => Anchored::ByText,
            None => Anchored::Not,
        };
        let facets = Facets {
            kind,
            owner: if kind == RecordType::Project { Some(key) } else { project.map(PathKey::of) },
            project: project.map(str::to_owned),
            status: concept.text("status")?.to_owned(),
            state: concept.bookie_text("state").map(str::to_owned),
            class: concept.class().map(str::to_owned),
            classification: manifest.classify(concept.class()),
            saved_as: concept.saved_as(&manifest.vault_uid),
            role,
            anchored,
            is_delivery: concept.bookie_text("delivered_url").is_some(),
            is_pinned: concept.is_pinned(),
            is_verified: concept.frontmatter.contains_key("verified"),
            has_secret,
            has_conflict: concept.has_conflict(),
            language: None,
        };
        Some(Self { path: path.into(), facets: facets.into(), entry: entry.into() })
    }

    pub(crate) fn has_expired(&self, host: &Host) -> bool {
        self.entry.expiry.as_ref().is_some_and(|expiry| expiry.has_passed(host))
    }

    /// Whether its own fields say not to rely on it.
    pub(crate) fn is_outdated(&self, host: &Host) -> bool {
        self.facets.status == "deprecated" || self.has_expired(host)
    }

    pub(crate) fn stale_after(&self) -> Option<&str> {
        self.entry.expiry.as_ref().map(|expiry| &*expiry.day)
    }

    /// Drops what the cache may not hold: the text of an excluded record, and secrets.
    pub(super) fn for_cache(mut self) -> Self {
        if self.facets.is_excluded() {
            let (entry, facets) = (Arc::make_mut(&mut self.entry), Arc::make_mut(&mut self.facets));
            (entry.title, entry.tags, entry.anchoring, facets.project) = Default::default();
            // Its standing depends on this one state.
            facets.state.take_if(|state| state != "superseded");
        } else if self.facets.has_secret {
            let entry = Arc::make_mut(&mut self.entry);
            entry.anchoring = None;
            for text in entry.tags.iter_mut().chain([&mut entry.title]) {
                *text = secrets::mask(text).into();
            }
        }
        self
    }
}
