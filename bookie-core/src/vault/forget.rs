//! Takes a record out of recall, and puts it back. The file itself is not touched.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::controls::version_of;
use super::read::{RecordId, Selector};
use super::view::View;
use crate::error::{Error, ErrorCode, Result};
use crate::format::recall_state::{Control, ControlTarget, Disposition, RecordVersion};
use crate::format::record::RecordType;
use crate::index::catalog::Standing;
use crate::index::entry::Doc;
use crate::store::lock::WriteLock;

/// What to forget.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ForgetRequest {
    /// A UID or a concept path.
    #[setters(skip)]
    pub id: String,
    /// Also removes the text for good, and ends the last dream's undo. Only for the notes of a memory.
    #[serde(default)]
    pub erase: bool,
}

impl ForgetRequest {
    /// Forgets the record with this UID or path.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), erase: false }
    }
}

from_text!(ForgetRequest);

named_enum! {
    /// What a forget or a restore did.
    pub enum ControlStatus {
        /// The record has left recall.
        Forgotten = "forgotten",
        /// It had left already.
        AlreadyForgotten = "already forgotten",
        /// It has left recall, and its text is gone.
        Erased = "erased",
        /// It is no longer forgotten.
        Restored = "restored",
        /// There was nothing to restore.
        NotForgotten = "not forgotten",
    }
}

/// The outcome of a forget or a restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Controlled {
    /// What happened.
    pub status: ControlStatus,
    /// The record's UID.
    pub uid: String,
    /// The record's path.
    pub path: String,
    /// After a memory's forget, the absolute paths of the journal and memory files that still repeat the note. Edit them by hand.
    pub quoted_in: Vec<String>,
}

impl Controlled {
    fn new(status: ControlStatus, doc: &Doc) -> Self {
        Self { status, uid: doc.entry.uid.to_string(), path: doc.path.to_string(), quoted_in: Vec::new() }
    }
}

impl Vault {
    /// Takes a record out of every search at once. It stays on disk, and [`restore`](Self::restore) undoes this.
    ///
    /// # Errors
    /// As [`read`](Self::read), `locked`, and `invalid-input` for a record that belongs to no Project.
    pub fn forget(&self, request: impl Into<ForgetRequest>) -> Result<Controlled> {
        let ForgetRequest { id, erase } = request.into();
        if erase {
            return Err(Error::input("only the notes of a memory can be erased; here, Git would keep the text"));
        }
        let selector = Selector::parse(&id)?;
        let (lock, mut view) = self.view_to_write()?;
        let opened = view.open_as_owner(&selector)?;
        view.forget(&lock, &opened.doc, opened.standing)
    }

    /// Undoes a forget.
    ///
    /// # Errors
    /// As [`read`](Self::read), `locked`, and `conflict` for a note that was erased.
    pub fn restore(&self, id: impl Into<RecordId>) -> Result<Controlled> {
        let selector = Selector::parse(&id.into().id)?;
        let (lock, mut view) = self.view_to_write()?;
        let controls = view.controls()?.clone();
        let opened = view.open_as_owner(&selector)?;
        if opened.concept.erased_key().is_some() {
            return Err(Error::new(ErrorCode::Conflict, "the note was erased, so there is no text to restore"));
        }
        if !controls.forgets(opened.doc.entry.uid) {
            return Ok(Controlled::new(ControlStatus::NotForgotten, &opened.doc));
        }
        let forgets_it = |row: &Control| {
            row.disposition == Disposition::Suppressed && row.concept_uid() == Some(opened.doc.entry.uid)
        };
        controls.update(&lock, &view.root, |state| state.controls.retain(|row| !forgets_it(row)))?;
        Ok(Controlled::new(ControlStatus::Restored, &opened.doc))
    }
}

impl View<'_> {
    pub(crate) fn forget(&self, lock: &WriteLock, doc: &Doc, standing: Standing) -> Result<Controlled> {
        self.controls()?;
        if standing == Standing::Forgotten {
            return Ok(Controlled::new(ControlStatus::AlreadyForgotten, doc));
        }
        self.add_control(lock, doc, None)?;
        Ok(Controlled::new(ControlStatus::Forgotten, doc))
    }

    /// Takes `doc` out of recall in favour of the record at `path`, which may have been written just now.
    pub(crate) fn supersede(&mut self, lock: &WriteLock, doc: &Doc, path: &str) -> Result<()> {
        self.reread(vec![path.into()])?;
        let replacement = self.open_as_owner(&Selector::Path(path.to_owned()))?;
        self.add_control(lock, doc, Some(version_of(&replacement.doc)))
    }

    fn add_control(&self, lock: &WriteLock, doc: &Doc, replacement: Option<RecordVersion>) -> Result<()> {
        let Some(project_path) = doc.facets.project.as_deref().filter(|_| doc.facets.kind != RecordType::Project)
        else {
            return Err(Error::input(
                "only a record that belongs to a Project can be forgotten; give this one an excluded class instead",
            ));
        };
        let project =
            self.catalog().at_path(project_path).filter(|(project, _)| project.facets.kind == RecordType::Project);
        let (project, _) = project.ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidVault,
                format!("the record's Project, {project_path}, is missing or broken; mend it first"),
            )
        })?;
        let control = Control {
            target: ControlTarget::Concept { uid: doc.entry.uid.to_string() },
            disposition: if replacement.is_some() { Disposition::Superseded } else { Disposition::Suppressed },
            replacement,
            project: version_of(project),
        };
        self.controls()?.update(lock, &self.root, |state| state.controls.push(control)).map(drop)
    }
}
