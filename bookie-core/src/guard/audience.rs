//! Which records a grant covers. Every path to a model asks here.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Result};
use crate::format::manifest::{Classification, Manifest};
use crate::format::producer::{ProducerOwner, ProducerRecord};
use crate::format::recall_state::{ControlTarget, Registration};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, PathKey};
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;

/// The classes that any permitted model may see.
pub(crate) const OPEN_CLASSES: [&str; 2] = ["public", "internal"];

#[derive(Clone, Debug)]
pub(crate) struct Audience {
    /// Empty for a team's vault.
    pub project: String,
    pub(super) project_key: PathKey,
    pub classes: Vec<String>,
    /// Whether it is read as a memory, and not as a vault that was chosen by hand.
    pub is_managed: bool,
    is_team: bool,
}

impl Audience {
    pub(crate) fn new(project: &str, classes: Vec<String>, is_managed: bool) -> Self {
        Self { project: project.to_owned(), project_key: PathKey::of(project), classes, is_managed, is_team: false }
    }

    /// For the Project that is attached to a memory. What else the team calls its classes is never granted.
    pub(crate) fn of_team(project: PathKey, sees_internal: bool) -> Self {
        let classes = OPEN_CLASSES.into_iter().filter(|_| sees_internal).map(String::from).collect();
        Self { project: String::new(), project_key: project, classes, is_managed: true, is_team: true }
    }

    pub(crate) fn sees_internal(&self) -> bool {
        self.classes.iter().any(|class| class == Sensitivity::Internal.as_str())
    }

    /// For a Project of a vault chosen by hand. Without `classes`, the open ones that the vault declares.
    pub(crate) fn of_project(view: &mut View, project: &str, classes: Option<Vec<String>>) -> Result<Self> {
        let Opened { doc, standing, .. } = view.open_as_owner(&Selector::parse(project)?)?;
        if doc.facets.kind != RecordType::Project {
            return Err(Error::input(format!("{} is not a Project", doc.path)));
        }
        if doc.facets.is_excluded() || standing != Standing::Current {
            return Err(Error::new(
                ErrorCode::Denied,
                "the Project is excluded or forgotten, so nothing in it may be shown",
            ));
        }
        let is_grantable = |class: &String| view.manifest.classify(Some(class)) == Classification::Declared;
        let classes =
            classes.unwrap_or_else(|| OPEN_CLASSES.map(String::from).into_iter().filter(is_grantable).collect());
        if classes.is_empty() || !classes.iter().all(is_grantable) {
            let grantable: Vec<&str> =
                view.manifest.classes.iter().filter(|class| is_grantable(class)).map(String::as_str).collect();
            return Err(Error::input(format!("classes must be one or more of: {}", grantable.join(", "))));
        }
        Ok(Self::new(&doc.path, classes, false))
    }

    /// Whether its Project and its class are within the grant.
    pub(crate) fn covers(&self, facets: &Facets) -> bool {
        facets.owner == Some(self.project_key)
            && facets.classification == Classification::Declared
            && facets.class.as_ref().is_some_and(|class| self.classes.contains(class))
    }

    pub(crate) fn admits(&self, facets: &Facets) -> bool {
        self.covers(facets)
            // A team's file must not pass for the owner's `MEMORY.md`, nor show both sides of a merge as settled.
            && !(self.is_team && (facets.role.is_page() || facets.has_conflict))
            && !facets.has_secret
            && !(self.is_managed && facets.kind == RecordType::Project)
    }

    /// A corrected record is out of date but not hidden. One with a control on it is hidden.
    pub(crate) fn may_see(&self, facets: &Facets, standing: Standing) -> bool {
        self.admits(facets) && matches!(standing, Standing::Current | Standing::Corrected)
    }

    pub(crate) fn may_see_as_current(&self, facets: &Facets, standing: Standing) -> bool {
        self.admits(facets) && standing == Standing::Current
    }

    /// Whether it is a current note, which a model may be given unasked.
    pub(crate) fn may_recall(&self, facets: &Facets, standing: Standing) -> bool {
        !facets.role.is_page() && facets.kind != RecordType::Project && self.may_see_as_current(facets, standing)
    }

    /// `None` for hidden and absent alike.
    pub(crate) fn open(&self, view: &mut View, selector: &Selector) -> Result<Option<Opened>> {
        let opened = view.open(selector, &|facets, standing| self.may_see(facets, standing))?;
        Ok(opened.filter(|opened| self.may_show(view, &opened.doc, opened.standing)))
    }

    /// As [`may_see`](Self::may_see), and an earlier version of a note is hidden when its latest is.
    pub(crate) fn may_show(&self, view: &View, doc: &Doc, standing: Standing) -> bool {
        self.may_see(&doc.facets, standing)
            && !view.copies.withdraw(doc)
            && (doc.facets.kind != RecordType::Activity
                || view.visible_end(doc, standing, &|end| self.covers(end)).is_some())
    }

    pub(crate) fn admits_class(&self, manifest: &Manifest, class: &str) -> bool {
        manifest.classify(Some(class)) == Classification::Declared
            && self.classes.iter().any(|granted| granted == class)
    }

    /// `None` for hidden and absent alike.
    pub(crate) fn registration<'v>(&self, view: &'v View, id: &str) -> Option<&'v Registration> {
        let state = &view.controls().ok()?.state;
        let project_uid = view.catalog().at_path(&self.project)?.0.entry.uid.to_string();
        let target = ControlTarget::Producer { registration_id: id.to_owned() };
        let row = state.registrations.iter().find(|row| row.id == id)?;
        let is_visible = row.project.uid == project_uid
            && self.admits_class(&view.manifest, &row.sensitivity)
            && !state.controls.iter().any(|control| control.target == target);
        is_visible.then_some(row)
    }
}

/// The owner's permission to show what one producer made for one owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ProducerAuthority {
    /// The producer's name.
    pub producer: String,
    /// Which installation of it.
    pub producer_instance: String,
    /// Whose results.
    pub owner: ProducerOwner,
    /// The class that those results have. It must be within the grant.
    pub sensitivity: String,
}

impl ProducerAuthority {
    /// Covers `record`, and every other result with its producer, instance and owner.
    pub fn like(record: &ProducerRecord, sensitivity: impl Into<String>) -> Self {
        let ProducerRecord { producer, producer_instance, owner, .. } = record.clone();
        Self { producer, producer_instance, owner, sensitivity: sensitivity.into() }
    }

    pub(super) fn covers(&self, record: &ProducerRecord) -> bool {
        *self == Self::like(record, &self.sensitivity)
    }
}
