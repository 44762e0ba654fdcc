//! Finds one record by UID or path.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::info::RecordInfo;
use super::sources::Scope;
use super::view::{View, confirmed_source};
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::uid::{Uid, UidStart};
use crate::format::yaml::Mapping;
use crate::format::{limits, path, secrets};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Target};
use crate::index::intake;
use crate::index::visible::Visibility;

/// Names one record.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RecordId {
    /// A UID, 6 or more characters that start only one, or a concept path.
    pub id: String,
}

impl RecordId {
    /// The record with this UID or path.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

from_text!(RecordId);

/// A whole record.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WholeRecord {
    /// Its identity and signals.
    #[serde(flatten)]
    pub info: RecordInfo,
    /// Whether searches return it.
    pub standing: Standing,
    /// The UID of the note or Evidence that it corrects.
    pub replaces: Option<String>,
    /// The UID of its newest correction.
    pub replaced_by: Option<String>,
    /// The absolute path of its file.
    pub file: Option<String>,
    /// Every field, decoded.
    pub frontmatter: Mapping,
    /// What follows the frontmatter.
    pub body_text: String,
    /// The whole file.
    pub source_text: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Selector {
    Uid(Uid),
    Start(UidStart),
    Path(String),
}

impl Selector {
    /// A path may lack its leading `/`, as it does in a write request.
    pub(crate) fn parse(id: &str) -> Result<Self> {
        let path = || Some(if id.starts_with('/') { id.to_owned() } else { format!("/{id}") });
        Uid::parse(id.trim())
            .map(Self::Uid)
            .or_else(|| UidStart::parse(id.trim()).map(Self::Start))
            .or_else(|| {
                path().filter(|path| path.len() <= limits::QUERY_BYTES && path::is_concept_path(path)).map(Self::Path)
            })
            .ok_or_else(|| {
                refusal(
                    ErrorCode::InvalidInput,
                    DiagnosticCode::InspectInput,
                    "the id is neither a UID, 6 or more characters that start one, nor a concept path",
                )
            })
    }

    pub(crate) fn not_found(&self) -> Error {
        let id = match self {
            Self::Uid(uid) => uid.to_string(),
            Self::Start(start) => start.to_string(),
            Self::Path(path) => secrets::mask(path).into_owned(),
        };
        refusal(ErrorCode::NotFound, DiagnosticCode::InspectNotFound, &format!("no record has the id {id}"))
    }
}

fn refusal(code: ErrorCode, rule: DiagnosticCode, cause: &str) -> Error {
    let finding = Diagnostic::new(rule, "/");
    Error::new(code, format!("{cause}. {}", finding.remediation)).with_diagnostics(vec![finding])
}

pub(crate) fn ambiguous(selector: &Selector) -> Error {
    match selector {
        Selector::Start(start) => {
            Error::new(ErrorCode::Ambiguous, format!("more than one id starts with {start}; give more of it"))
        }
        _ => refusal(ErrorCode::Ambiguous, DiagnosticCode::InspectAmbiguous, "more than one file has this UID"),
    }
}

/// A record whose file has just been read.
pub(crate) struct Opened {
    /// In full, even when the class is excluded.
    pub doc: Doc,
    pub standing: Standing,
    pub concept: Concept,
}

impl Vault {
    /// Reads one record, whatever its class or standing.
    ///
    /// # Errors
    /// `not-found`, `ambiguous` when two files share the UID, and `invalid-vault` when the file is broken.
    pub fn read(&self, id: impl Into<RecordId>) -> Result<WholeRecord> {
        let selector = Selector::parse(&id.into().id)?;
        let mut view = self.view()?;
        if view.named(&selector, &|_, _| true)?.len() > 1 {
            return Err(ambiguous(&selector));
        }
        view.read(&selector, None, &|_, _| true)
    }
}

impl View<'_> {
    pub(crate) fn read(
        &mut self,
        selector: &Selector,
        scope: Option<Scope>,
        is_visible: Visibility,
    ) -> Result<WholeRecord> {
        let opened = self.open(selector, is_visible)?;
        let Opened { doc, standing, concept } = opened.ok_or_else(|| self.missing(selector))?;
        let older = doc.entry.corrects.as_ref().and_then(|target| self.catalog().find(**target).next());
        let newer = self.catalog().corrections_of(&doc).max_by_key(|newer| (newer.entry.generated_at, newer.entry.uid));
        Ok(WholeRecord {
            info: RecordInfo::of(&doc, scope, self),
            file: Some(self.root.absolute(&doc.path).to_string_lossy().into_owned()),
            standing,
            replaces: older.map(|(older, _)| older.entry.uid.to_string()),
            replaced_by: newer.map(|newer| newer.entry.uid.to_string()),
            body_text: concept.body().to_owned(),
            source_text: concept.source().to_owned(),
            frontmatter: concept.frontmatter,
        })
    }

    /// As [`open`](Self::open), and says so when the record is there but broken.
    pub(crate) fn open_as_owner(&mut self, selector: &Selector) -> Result<Opened> {
        self.open(selector, &|_, _| true)?.ok_or_else(|| self.missing(selector))
    }

    fn missing(&self, selector: &Selector) -> Error {
        let mut strays = self.index.strays.values();
        let stray = match selector {
            Selector::Uid(uid) => strays.find(|stray| stray.uid == Some(*uid)),
            Selector::Start(start) => strays.find(|stray| stray.uid.is_some_and(|uid| start.starts(uid))),
            Selector::Path(path) => self.index.strays.get(path.as_str()),
        };
        match stray.filter(|stray| !stray.findings.is_empty()) {
            Some(stray) => Error::diagnosed(ErrorCode::InvalidVault, stray.findings.clone()),
            None => selector.not_found(),
        }
    }

    /// The visible files of the one record that `selector` names.
    pub(crate) fn named(&self, selector: &Selector, is_visible: Visibility) -> Result<Vec<(&Doc, Standing)>> {
        let catalog = self.catalog();
        let mut found: Vec<_> = match selector {
            Selector::Uid(uid) => catalog.find(Target::Uid(*uid)).collect(),
            Selector::Start(start) => {
                catalog.select(is_visible).filter(|(doc, _)| start.starts(doc.entry.uid)).collect()
            }
            Selector::Path(path) => catalog.at_path(path).into_iter().collect(),
        };
        found.retain(|(doc, standing)| is_visible(&doc.facets, *standing));
        if found.iter().all(|(doc, _)| doc.entry.uid == found[0].0.entry.uid) {
            Ok(found)
        } else {
            Err(ambiguous(selector))
        }
    }

    /// Every visible record, oldest first. For the few that share a role or a pin.
    pub(crate) fn open_all(&mut self, is_visible: Visibility) -> Result<Vec<Opened>> {
        let mut docs: Vec<Doc> = self.select(is_visible).map(|(doc, _)| doc.clone()).collect();
        docs.sort_by(|a, b| {
            (a.entry.at, a.entry.generated_at, &a.path).cmp(&(b.entry.at, b.entry.generated_at, &b.path))
        });
        docs.iter().filter_map(|doc| self.open(&Selector::Path(doc.path.to_string()), is_visible).transpose()).collect()
    }

    /// A record that is not visible reads exactly like one that does not exist.
    pub(crate) fn open(&mut self, selector: &Selector, is_visible: Visibility) -> Result<Option<Opened>> {
        for _ in 0..3 {
            let mut found = self.named(selector, is_visible)?;
            if found.len() > 1 && self.catalog().merges_copies {
                found.sort_by_key(|(doc, _)| (self.catalog().original_of(doc).is_some(), doc.path.len(), &doc.path));
                found.truncate(1);
            }
            let (doc, standing) = match found[..] {
                [] => return Ok(None),
                [only] => only,
                _ => return Err(ambiguous(selector)),
            };
            let parse = |source: String| match doc.facets.may_cache_text() {
                true => Some((doc.clone(), Concept::parse(source.into(), &doc.path, Rules::LENIENT).ok()?)),
                false => intake::parse_record(&doc.path, source.into(), doc.entry.hash, &self.manifest).ok(),
            };
            match confirmed_source(&mut self.root.reader(), doc).and_then(parse) {
                Some((doc, concept)) => return Ok(Some(Opened { doc, standing, concept })),
                None => self.reread(vec![Arc::clone(&doc.path)])?,
            }
        }
        Err(Error::new(ErrorCode::Conflict, "the file keeps changing while it is read; try again"))
    }
}
