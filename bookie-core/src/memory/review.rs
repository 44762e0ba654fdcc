//! The notes that need a second look, and the word that one still holds.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::edit::EditRequest;
use super::remember::{Saved, check_current};
use crate::error::{Error, Result};
use crate::format::expiry::Expiry;
use crate::store::lock::WriteLock;
use crate::vault::query::{Search, SearchResult};
use crate::vault::read::Opened;
use crate::vault::view::View;

/// The note that still holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ConfirmRequest {
    /// The id of a current note.
    #[setters(skip)]
    pub id: String,
    /// More files or folders that it is about, such as one that Bookie could not follow.
    #[serde(default)]
    pub files: Vec<String>,
    /// A new last day, or an ISO 8601 time. Default: an expiry stays unless it has passed.
    pub expires: Option<String>,
}

impl ConfirmRequest {
    /// Confirms the note with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), files: Vec::new(), expires: None }
    }
}

from_text!(ConfirmRequest);

impl Memory {
    /// Every current note that has expired, or whose files have changed, moved or gone in this folder's worktree, newest
    /// first. It covers the global notes and the attached vaults too.
    pub fn review(&self) -> Result<SearchResult> {
        let mut sources = self.sources()?;
        sources.code.is_thorough = true;
        sources.search(&Search::doubted(self.host())?)
    }

    /// Says that a note still holds. It is anchored to the code as it is now: a moved file is followed, and what has gone
    /// is dropped. Its UID, text and date stay. The status is `already saved` if nothing had to change.
    ///
    /// # Errors
    /// `conflict` for a note that is not current, and `invalid-input` for a team's record, a page or a bad path.
    pub fn confirm(&self, request: impl Into<ConfirmRequest>) -> Result<Saved> {
        let ConfirmRequest { id, files, expires } = request.into();
        let expiry = expires.map(|text| Expiry::parse(&text, self.host())).transpose()?;
        let located = self.locate(&id)?;
        let holder = located.own("change its file in their vault, or forget it and save a note of your own")?;
        let mut standpoint = holder.standpoint();
        standpoint.is_thorough = true;
        let (files, vault) = (standpoint.given(&files)?, located.vault()?);
        let (lock, mut view) = vault.view_to_write()?;
        view.check_against(&standpoint.codebase());
        let note = view.open_as_owner(&located.selector)?;
        view.confirm(&lock, &note, &files, expiry.as_ref())
    }
}

impl View<'_> {
    pub(crate) fn confirm(
        &mut self,
        lock: &WriteLock,
        note: &Opened,
        files: &[String],
        expiry: Option<&Expiry>,
    ) -> Result<Saved> {
        check_current(note)?;
        if note.doc.facets.role.is_page() {
            return Err(Error::input("a page has no files and no expiry; only a note can be confirmed"));
        }
        let edits = self.confirming(note, files, expiry);
        self.relabel(lock, note, &EditRequest::default(), edits)
    }
}
