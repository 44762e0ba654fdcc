//! Takes a record out of recall, and puts it back. The file itself is not touched.

use std::collections::BTreeSet;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::controls::version_of;
use super::read::{Opened, RecordId, Selector};
use super::view::View;
use crate::error::{Error, ErrorCode, Result};
use crate::format::recall_state::{Control, ControlTarget, Disposition, RecordVersion};
use crate::format::record::RecordType;
use crate::format::sync_key::Key;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};
use crate::store::lock::WriteLock;

/// What to forget.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ForgetRequest {
    /// A UID, a concept path, or the id of a memory's line.
    #[setters(skip)]
    pub id: String,
    /// Also removes the text for good, and ends the last dream's undo. Only for the notes and lines of a memory.
    #[serde(default)]
    pub erase: bool,
    /// With `erase`: also erases the note's other versions and copies, and the lines of the journal and `MEMORY.md` that repeat it.
    #[serde(default)]
    pub everywhere: bool,
}

impl ForgetRequest {
    /// Forgets the record with this UID or path.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), erase: false, everywhere: false }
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
    /// After a memory's forget, the absolute paths of the files that still repeat the note. No model is shown a line that does.
    pub quoted_in: Vec<String>,
    /// The UIDs of the notes that went or came back with it: its copies, its answer, and with `everywhere` its versions.
    pub along: Vec<String>,
    /// After an erase, the UIDs of the note's other versions and copies whose files still have their text.
    pub remaining: Vec<String>,
    /// The absolute paths of the records that have the note's text and were not touched: a folder's or a global note that
    /// says the same, and after an erase the copies in teams' vaults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<String>,
    /// After an erase in a memory that is or was synced: where the text may still be, as a sentence for the owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sync_notice: Option<String>,
}

impl Controlled {
    pub(crate) fn new(status: ControlStatus, uid: Uid, path: &str) -> Self {
        let [quoted_in, along, remaining, elsewhere] = Default::default();
        let (uid, path) = (uid.to_string(), path.to_owned());
        Self { status, uid, path, quoted_in, along, remaining, elsewhere, sync_notice: None }
    }
}

impl Vault {
    /// Takes a record out of every search at once. It stays on disk, and [`restore`](Self::restore) undoes this.
    ///
    /// # Errors
    /// As [`read`](Self::read), `locked`, and `invalid-input` for a record that belongs to no Project.
    pub fn forget(&self, request: impl Into<ForgetRequest>) -> Result<Controlled> {
        let ForgetRequest { id, erase, everywhere } = request.into();
        if erase || everywhere {
            return Err(Error::input("only the notes of a memory can be erased; here, Git would keep the text"));
        }
        let selector = Selector::parse(&id)?;
        let (lock, mut view) = self.view_to_write()?;
        let opened = view.open_as_owner(&selector)?;
        view.forget(&lock, &opened, &[])
    }

    /// Undoes a forget.
    ///
    /// # Errors
    /// As [`read`](Self::read), `locked`, and `conflict` for a note that was erased.
    pub fn restore(&self, id: impl Into<RecordId>) -> Result<Controlled> {
        let selector = Selector::parse(&id.into().id)?;
        let (lock, mut view) = self.view_to_write()?;
        view.controls()?;
        let opened = view.open_as_owner(&selector)?;
        view.restore(&lock, &opened, &[])
    }
}

impl View<'_> {
    /// `along` goes in the same write.
    pub(crate) fn forget(
        &self,
        lock: &WriteLock,
        Opened { doc, standing, .. }: &Opened,
        along: &[Doc],
    ) -> Result<Controlled> {
        self.controls()?;
        if *standing == Standing::Forgotten {
            // It may be forgotten only in a conflict copy, which its owner could delete.
            self.controls()?.absorb_copies(lock, &self.root)?;
            self.note_acts(lock, [(Key::Forgotten(doc.entry.uid), true)])?;
            return Ok(Controlled::new(ControlStatus::AlreadyForgotten, doc.entry.uid, &doc.path));
        }
        let controls = [doc].into_iter().chain(along).map(|doc| self.control(doc.entry.uid, &doc.facets, None));
        self.add_controls(lock, controls.collect::<Result<_>>()?)?;
        self.note_acts(lock, [doc].into_iter().chain(along).map(|doc| (Key::Forgotten(doc.entry.uid), true)))?;
        Ok(Controlled { along: uids(along), ..Controlled::new(ControlStatus::Forgotten, doc.entry.uid, &doc.path) })
    }

    pub(crate) fn restore(
        &self,
        lock: &WriteLock,
        Opened { doc, concept, .. }: &Opened,
        along: &[Doc],
    ) -> Result<Controlled> {
        if concept.erased_key().is_some() {
            return Err(Error::new(ErrorCode::Conflict, "the note was erased, so there is no text to restore"));
        }
        if !self.controls()?.forgets(doc.entry.uid) {
            return Ok(Controlled::new(ControlStatus::NotForgotten, doc.entry.uid, &doc.path));
        }
        let restored = Vec::from_iter([doc].into_iter().chain(along).map(|doc| doc.entry.uid));
        self.remove_forgets(lock, &restored)?;
        self.note_acts(lock, restored.into_iter().map(|uid| (Key::Forgotten(uid), false)))?;
        Ok(Controlled { along: uids(along), ..Controlled::new(ControlStatus::Restored, doc.entry.uid, &doc.path) })
    }

    pub(crate) fn remove_forgets(&self, lock: &WriteLock, uids: &[Uid]) -> Result<()> {
        let forgets_one = |row: &Control| {
            row.disposition == Disposition::Suppressed && row.concept_uid().is_some_and(|uid| uids.contains(&uid))
        };
        self.controls()?.update(lock, &self.root, |state| state.controls.retain(|row| !forgets_one(row))).map(drop)
    }

    /// Takes `docs` out of recall in favour of the record at `path`, which may have been written just now.
    pub(crate) fn supersede(&mut self, lock: &WriteLock, docs: &[Doc], path: &str) -> Result<()> {
        self.reread(vec![path.into()])?;
        let replacement = self.open_as_owner(&Selector::Path(path.to_owned()))?;
        let controls =
            docs.iter().map(|doc| self.control(doc.entry.uid, &doc.facets, Some(version_of(&replacement.doc))));
        self.add_controls(lock, controls.collect::<Result<_>>()?)
    }

    pub(crate) fn add_controls(&self, lock: &WriteLock, controls: Vec<Control>) -> Result<()> {
        self.controls()?.update(lock, &self.root, |state| state.controls.extend(controls)).map(drop)
    }

    /// For the record with this UID, in the Project that `facets` names.
    pub(crate) fn control(&self, uid: Uid, facets: &Facets, replacement: Option<RecordVersion>) -> Result<Control> {
        let Some(project_path) = facets.project.as_deref().filter(|_| facets.kind != RecordType::Project) else {
            return Err(Error::input(
                "only a record that belongs to a Project can be forgotten; give this one an excluded class instead",
            ));
        };
        self.control_in(project_path, uid, replacement)
    }

    pub(crate) fn control_in(
        &self,
        project_path: &str,
        uid: Uid,
        replacement: Option<RecordVersion>,
    ) -> Result<Control> {
        let project =
            self.catalog().at_path(project_path).filter(|(project, _)| project.facets.kind == RecordType::Project);
        let (project, _) = project.ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidVault,
                format!("the record's Project, {project_path}, is missing or broken; mend it first"),
            )
        })?;
        Ok(Control {
            target: ControlTarget::Concept { uid: uid.to_string() },
            disposition: if replacement.is_some() { Disposition::Superseded } else { Disposition::Suppressed },
            replacement,
            project: version_of(project),
        })
    }
}

/// Sorted, and each once.
pub(crate) fn uids<'a>(docs: impl IntoIterator<Item = &'a Doc>) -> Vec<String> {
    docs.into_iter().map(|doc| doc.entry.uid.to_string()).collect::<BTreeSet<_>>().into_iter().collect()
}
