//! Forgets a team's record for the owner alone, with a stand-in among their own notes. No file of the team's changes.

use crate::error::Result;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::text_key;
use crate::memory::stand_in::StandIn;
use crate::store::lock::WriteLock;
use crate::vault::forget::{ControlStatus, Controlled};
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;
use crate::vault::withdrawn::hashes_of;

const TITLE: &str = "Forgotten record of a team";

impl View<'_> {
    /// `self` is a view of the owner's memory, and `record` is from a team's vault.
    pub(crate) fn hide(&self, lock: &WriteLock, record: &Opened) -> Result<Controlled> {
        let (uid, mut hashes) = (record.doc.entry.uid, hashes_of(&record.concept));
        let text = Some(record.concept.body().trim()).filter(|body| !body.is_empty());
        hashes.push(text_key(text.unwrap_or(record.concept.title())));
        let stand_in = StandIn {
            uid: uid.stand_in(),
            of: uid,
            title: TITLE,
            class: Some(Sensitivity::Internal.as_str()),
            role: None,
            hashes,
        };
        self.write_stand_in(lock, &stand_in)?;
        let was_forgotten = record.standing == Standing::Forgotten;
        let status = if was_forgotten { ControlStatus::AlreadyForgotten } else { ControlStatus::Forgotten };
        Ok(Controlled::new(status, uid, &record.doc.path))
    }

    /// The hashes that the hidden records' texts are known by.
    pub(crate) fn hidden_texts(&mut self) -> Result<Vec<u64>> {
        let forgotten = self.catalog().select(|_, standing| standing == Standing::Forgotten);
        let paths: Vec<_> =
            forgotten.filter(|(doc, _)| *doc.entry.title == *TITLE).map(|(doc, _)| doc.path.to_string()).collect();
        let each = paths.into_iter().map(|path| Ok(hashes_of(&self.open_as_owner(&Selector::Path(path))?.concept)));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}
