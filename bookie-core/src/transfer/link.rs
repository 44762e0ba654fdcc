//! Makes two folders use one memory.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::import::Imported;
use crate::error::{During, Error, ErrorCode, Result};
use crate::memory::Memory;
use crate::memory::home::{Place, discard};
use crate::memory::owner::{Owner, OwnerRecord};
use crate::memory::related::RelatedMemory;
use crate::store::lock;
use crate::vault::MEMORY_RECORD_FILE as RECORD_FILE;

/// The folder to share a memory with.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LinkRequest {
    /// It may be gone, if it has a memory.
    pub folder: PathBuf,
}

impl LinkRequest {
    /// Shares a memory with `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }
}

/// The outcome of a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Linked {
    /// The folder that holds the notes of both.
    pub vault_path: String,
    /// How many notes were moved there.
    pub added: usize,
}

/// The owner's answer about the related memory.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShareRelatedRequest {
    /// Whether worktrees and subfolders should use it.
    pub share: bool,
}

impl ShareRelatedRequest {
    /// Answers yes or no.
    pub fn new(share: bool) -> Self {
        Self { share }
    }
}

impl Memory {
    /// Makes this folder and another use one memory from now on, merging them if both have one. The other folder's
    /// memory and settings are kept, unless it is gone or has none. Sessions of the memory that moved must be opened again.
    ///
    /// # Errors
    /// `not-found` when the other folder neither exists nor has a memory, and `conflict` when a file could not be
    /// merged or a third folder's memory would be. Both memories are then still there.
    pub fn link(&self, request: LinkRequest) -> Result<Linked> {
        let other = Self::of(Owner::former_folder(&request.folder)?, self.host().clone()).with_cancel(&self.cancel);
        let (owner, other_owner) = (self.owner(), other.owner());
        let (Some(_), Some(other_folder)) = (owner.path(), other_owner.path()) else {
            return Err(Error::input("a memory opened by key cannot be linked"));
        };
        // Two links in opposite directions would each delete the memory that the other keeps.
        let _turn = lock::hold(&self.host().home.join("locks").join("link"), &self.cancel)?;
        let (is_here, is_there) = (self.vault()?.is_some(), other.vault()?.is_some());
        let (kept, joining) = match (other_folder.is_dir(), is_there) {
            (false, false) => {
                let folder = other_folder.display();
                let message = format!("{folder} does not exist and has no memory; `bookie list` shows those that do");
                return Err(Error::new(ErrorCode::NotFound, message));
            }
            (true, _) if is_there || !is_here => (&other, self),
            _ => (self, &other),
        };
        // Its notes would silently stop travelling, and to enrol the other would share more than the owner chose.
        if let Some(synced) = joining.sync_status()?.filter(|_| joining.place() != kept.place())
            && kept.sync_status()?.is_none()
        {
            let message = format!(
                "the memory that would move is synced as {}, and the other is not; run `bookie sync --off` for the first, or enrol the second",
                synced.name
            );
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        let vault = kept.vault_or_create()?;
        let added = kept.take_over(joining)?;
        self.vault()?;
        Ok(Linked { vault_path: vault.root().to_string_lossy().into_owned(), added })
    }

    /// Keeps the answer with the related memory, so that a host asks once, and on a yes [links](Self::link) this folder.
    ///
    /// # Errors
    /// `not-found` when no memory is related; otherwise as `link`.
    pub fn share_related(&self, ShareRelatedRequest { share }: ShareRelatedRequest) -> Result<RelatedMemory> {
        let related =
            self.related()?.ok_or_else(|| Error::new(ErrorCode::NotFound, "no memory is related to this one"))?;
        if share {
            self.link(LinkRequest::new(&related.folder))?;
        }
        let other = Self::of(Owner::folder(related.folder.as_ref())?, self.host().clone());
        other.change_record(|record| {
            record.shared_with_related = Some(share);
            Ok(())
        })?;
        Ok(RelatedMemory { share: Some(share), ..related })
    }

    /// Returns how many notes came over.
    fn take_over(&self, joining: &Self) -> Result<usize> {
        let (locator, target) = (self.locator(), self.place());
        let id = self.sound_record()?.id;
        let own = locator.own_place(&joining.owner(), true)?;
        let used = own.clone().map(|own| locator.follow(own)).transpose()?.flatten();
        let shared = used.as_ref().filter(|&used| *used != target && Some(used) != own.as_ref());
        if let Some(third) =
            shared.and_then(|used| used.record().ok()??.folder).filter(|third| Path::new(third).is_dir())
        {
            let folder = joining.owner().path().unwrap_or(Path::new("")).display().to_string();
            let message =
                format!("{folder} is linked to {third} already; to merge that memory too, link {third} itself");
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        let mut added = 0;
        // A link has a vault of its own only after an interruption.
        for source in [&used, &own].into_iter().flatten().filter(|&place| *place != target) {
            let link = || {
                let _lock = locator.lock()?;
                let mut record = source.record()?.unwrap_or_else(|| OwnerRecord::new(&joining.owner(), self.host()));
                record.linked_to = Some(id.clone());
                source.write_record(&record)
            };
            added += if source.vault().exists() { self.absorb(source, link)? } else { link().map(|()| 0)? };
        }
        if own.is_none() {
            let mut record = OwnerRecord::new(&joining.owner(), self.host());
            record.linked_to = Some(id);
            Place::of(&joining.owner(), self.host()).create(&record, self.host())?;
            // Its first save may have won the race, and is then merged.
            return self.take_over(joining);
        }
        Ok(added)
    }

    /// Merges `source`, turns it into a link, and deletes its files.
    fn absorb(&self, source: &Place, link: impl FnOnce() -> Result<()>) -> Result<usize> {
        let vault = source.open(self.host())?.with_cancel(&self.cancel);
        // A dry run, so that nothing moves unless all of it can.
        whole(self.merge(&source.folder, true)?)?;
        // The writing is done first, so that its writers are kept out only while it is read once more.
        let first = whole(self.merge(&source.folder, false)?)?;
        let lock = vault.lock_even_if_linked()?;
        let second = whole(self.merge(&source.folder, false)?)?;
        if let Some(theirs) = source.record()?.map(|record| record.attached).filter(|theirs| !theirs.is_empty()) {
            self.change_record(|record| {
                let new = theirs.into_iter().filter(|it| !record.attached.contains(it));
                record.attached.extend(new.collect::<Vec<_>>());
                Ok(())
            })?;
        }
        link()?;
        let lock = lock.across_rename();
        vault.purging_cache(|| discard(&source.vault(), &self.host().memories()))?;
        drop(lock);
        for entry in source.folder.read_dir().during("list", &source.folder)?.flatten() {
            match entry.file_type() {
                _ if entry.file_name() == RECORD_FILE => {}
                Ok(kind) if kind.is_dir() => discard(&entry.path(), &self.host().memories())?,
                _ => std::fs::remove_file(entry.path()).during("delete", entry.path())?,
            }
        }
        crate::store::settle::folder(&source.folder).during("sync", &source.folder)?;
        Ok(first + second)
    }
}

fn whole(merged: Imported) -> Result<usize> {
    let Some(first) = merged.skipped.first() else { return Ok(merged.added) };
    let message = format!(
        "the folders were not linked, because {} would be lost: {}. Mend it or move it away, and link again",
        first.file,
        first.reason.trim_end_matches('.')
    );
    Err(Error::new(ErrorCode::Conflict, message))
}
