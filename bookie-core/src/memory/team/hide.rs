//! Forgets a team's record for the owner alone, with a stand-in among their own notes. No file of the team's changes.

use crate::error::Result;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::memory::stand_in::StandIn;
use crate::store::lock::WriteLock;
use crate::vault::forget::{ControlStatus, Controlled};
use crate::vault::read::Opened;
use crate::vault::view::View;
use crate::vault::withdrawn::hashes_of;

impl View<'_> {
    /// `self` is a view of the owner's memory, and `record` is from a team's vault.
    pub(crate) fn hide(&self, lock: &WriteLock, record: &Opened) -> Result<Controlled> {
        let (uid, mut hashes) = (record.doc.entry.uid, hashes_of(&record.concept));
        hashes.extend((!record.concept.body().trim().is_empty()).then_some(record.doc.entry.body_key));
        let stand_in = StandIn {
            uid: uid.stand_in(),
            of: uid,
            title: "Forgotten record of a team",
            class: Some(Sensitivity::Internal.as_str()),
            role: None,
            hashes,
        };
        self.write_stand_in(lock, &stand_in)?;
        let was_forgotten = record.standing == Standing::Forgotten;
        let status = if was_forgotten { ControlStatus::AlreadyForgotten } else { ControlStatus::Forgotten };
        Ok(Controlled::new(status, uid, &record.doc.path))
    }
}
