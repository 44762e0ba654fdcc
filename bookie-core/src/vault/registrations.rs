//! Records producers' results in the sidecar.

use schemars::JsonSchema;
use serde::Serialize;

use super::controls::version_of;
use super::view::View;
use crate::error::{Error, ErrorCode, Result};
use crate::format::manifest::Classification;
use crate::format::producer::ProducerRecord;
use crate::format::recall_state::{ControlTarget, Registration};
use crate::store::lock::WriteLock;

named_enum! {
    /// What a registration did.
    pub enum RegisterStatus {
        /// The reference was stored.
        Registered = "registered",
        /// It was there already.
        Reused = "reused",
    }
}

/// A registered result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registered {
    /// Whether it was stored now.
    pub status: RegisterStatus,
    /// What `bookie_reference_read` takes.
    pub registration_id: String,
}

impl View<'_> {
    /// Stores all that can be stored in one write, and gives each record's own outcome.
    pub(crate) fn register(
        &self,
        lock: &WriteLock,
        project: &str,
        class: &str,
        records: &[ProducerRecord],
    ) -> Result<Vec<Result<Registered>>> {
        let controls = self.controls()?;
        let (project, _) = self
            .catalog()
            .at_path(project)
            .ok_or_else(|| Error::new(ErrorCode::InvalidVault, format!("{project} is missing or broken")))?;
        if self.manifest.classify(Some(class)) != Classification::Declared {
            return Err(Error::new(
                ErrorCode::Denied,
                "a reference needs a class that the vault declares and does not exclude",
            )
            .for_reason("policy"));
        }
        let mut added: Vec<Registration> = Vec::new();
        let mut register = |record: &ProducerRecord| {
            record.check()?;
            let row = Registration {
                id: record.id(),
                project: version_of(project),
                record: record.clone(),
                sensitivity: class.to_owned(),
            };
            let target = ControlTarget::Producer { registration_id: row.id.clone() };
            if controls.state.controls.iter().any(|control| control.target == target) {
                return Err(
                    Error::new(ErrorCode::Denied, "this result was withdrawn from recall").for_reason("suppressed")
                );
            }
            let registration_id = row.id.clone();
            let status = match controls.state.registrations.iter().chain(&added).find(|known| known.id == row.id) {
                Some(known)
                    if (&known.record, &known.project.uid, &known.sensitivity)
                        == (record, &row.project.uid, &row.sensitivity) =>
                {
                    RegisterStatus::Reused
                }
                Some(_) => {
                    return Err(Error::new(
                        ErrorCode::Conflict,
                        "this result is registered with another reference, Project or class",
                    ));
                }
                None => {
                    added.push(row);
                    RegisterStatus::Registered
                }
            };
            Ok(Registered { status, registration_id })
        };
        let outcomes = records.iter().map(&mut register).collect();
        if !added.is_empty() {
            controls.update(lock, &self.root, |state| state.registrations.extend(added))?;
        }
        Ok(outcomes)
    }
}
