//! When to ask a model to save. Asking costs a request, so it is done rarely.

use serde::{Deserialize, Serialize};

use crate::guard::refusal::Stop;
use crate::session::Views;
use crate::vault::sources::Asked;

pub(super) const SAVE_REQUEST: &str = "Files changed in this turn, and nothing was saved to project memory. If a decision or \
    a lasting fact was settled, save it with bookie_remember. Otherwise just finish.";
/// How many turns pass after a request before the next.
const QUIET_TURNS: u32 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Turn {
    /// The [`mark`] when the turn began.
    mark: Option<u64>,
    has_edited: bool,
    has_saved: bool,
    /// Counts down with each prompt. There is no request until it is 0.
    quiet_turns: u32,
}

impl Turn {
    pub(super) fn begin(&mut self, mark: u64) {
        *self = Self { mark: Some(mark), quiet_turns: self.quiet_turns.saturating_sub(1), ..Self::default() };
    }

    pub(super) fn note_edit(&mut self, mark: impl FnOnce() -> u64) {
        self.mark.get_or_insert_with(mark);
        self.has_edited = true;
    }

    pub(super) fn note_save(&mut self) {
        self.has_saved = true;
    }

    /// Whether to ask.
    pub(super) fn end(&mut self, mark: impl FnOnce() -> Result<u64, Stop>) -> Result<bool, Stop> {
        let asks = self.has_edited && !self.has_saved && self.quiet_turns == 0 && self.mark == Some(mark()?);
        *self = Self { quiet_turns: if asks { QUIET_TURNS + 1 } else { self.quiet_turns }, ..Self::default() };
        Ok(asks)
    }
}

/// Changes with any write to the owner's memories that the model could see, so a save is noticed whichever process made it.
pub(super) fn mark(views: &Views) -> u64 {
    let own = views.iter().filter(|(source, _)| !source.is_team());
    let each = own.map(|(source, view)| view.catalog().versions_of(|facets, now| source.audience.may_see(facets, now)));
    each.fold(0, u64::wrapping_add)
}
