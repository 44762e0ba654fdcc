//! The teams' vaults that the owner has attached to a memory. Nothing in a repository can attach one.

pub(crate) mod attach;
mod hide;
pub(crate) mod share;
pub(crate) mod status;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Memory;
use crate::error::{Error, ErrorCode, Result};
use crate::format::limits;
use crate::format::path::MANIFEST;
use crate::guard::source::TeamId;
use crate::index::entry::PathKey;
use crate::store::root::read_any_file;
use crate::store::worktree::Worktree;
use crate::vault::Vault;
use crate::vault::attached::Reading;

/// One attached vault, as `memory.json` keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attachment {
    /// A real path. That of a vault in the repository starts at the worktree's top, so each worktree has its own branch's.
    pub root: PathBuf,
    vault_uid: String,
    project: String,
    /// For a relative root: the main worktree that it was attached in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repository: Option<PathBuf>,
}

impl Attachment {
    pub(crate) fn id(&self) -> TeamId {
        let vault = PathKey::of(&format!("{}{}", self.vault_uid, self.root.display()));
        TeamId { vault, project: PathKey::of(&self.project) }
    }

    /// What to tell the owner when its records cannot be had.
    pub(crate) fn warning(&self, cause: &Error) -> String {
        format!("the team's vault {} is left out: {cause}", self.root.display())
    }
}

impl Memory {
    /// In the order of their ids, which is the order in which views are taken.
    pub(crate) fn attachments(&self) -> Result<Vec<Attachment>> {
        let record = self.vault()?.map(|_| self.place().record()).transpose()?.flatten();
        let mut attachments = record.map(|record| record.attached).unwrap_or_default();
        attachments.retain(|attachment| self.is_meant(attachment));
        attachments.sort_by_key(Attachment::id);
        attachments.dedup_by_key(|attachment| attachment.id());
        Ok(attachments)
    }

    pub(crate) fn attachment(&self, id: TeamId) -> Result<Option<Attachment>> {
        Ok(self.attachments()?.into_iter().find(|attachment| attachment.id() == id))
    }

    /// Linked folders share their attachments, but one repository's vault is not looked for in another that lacks it.
    fn is_meant(&self, attachment: &Attachment) -> bool {
        let is_elsewhere =
            attachment.repository.as_ref().is_some_and(|it| it.is_dir() && Some(it) != self.repository().as_ref());
        let manifest = || read_any_file(&self.root_of(attachment).join(&MANIFEST[1..]), limits::MANIFEST_BYTES).ok();
        !is_elsewhere || manifest().is_some_and(|bytes| String::from_utf8_lossy(&bytes).contains(&attachment.vault_uid))
    }

    fn repository(&self) -> Option<PathBuf> {
        let top = self.project_top()?;
        Some(Worktree::around(&top).and_then(|worktree| worktree.main).unwrap_or(top))
    }

    /// Take no view of this memory or the root memory first, since this reads what they have forgotten.
    pub(crate) fn team_vault(&self, attachment: &Attachment, deadline: Option<Instant>) -> Result<Vault> {
        let root = self.root_of(attachment);
        match dunce::canonicalize(&root) {
            Ok(real) if real == root => {}
            Ok(_) => return Err(Error::new(ErrorCode::Denied, "its path now leads through a link")),
            Err(cause) => {
                let message = format!(
                    "{} cannot be opened ({cause}); check out a branch that has it, or detach it",
                    root.display()
                );
                return Err(Error::new(ErrorCode::NotFound, message));
            }
        }
        let vault = {
            let mut open = self.shared.teams.lock();
            match open.get(&attachment.id()).filter(|vault| vault.root() == root) {
                Some(vault) => vault.clone(),
                None => open.entry(attachment.id()).insert_entry(self.open_team(&root)?).get().clone(),
            }
        };
        let own = self.vault()?.map(|vault| vault.controls()).transpose()?;
        // A damaged root memory costs only its own notes.
        let global = self.root().and_then(|root| root.vault().ok()??.controls().ok());
        let controls = own.into_iter().chain(global).map(|controls| controls.controlled.uids.clone()).collect();
        let Attachment { vault_uid, project, .. } = attachment.clone();
        Ok(vault.with_cancel(&self.cancel).read_as(Reading { vault_uid, project, controls, deadline }))
    }

    fn open_team(&self, root: &Path) -> Result<Vault> {
        let vault = Vault::at(root, self.host().clone())?;
        if vault.is_managed() {
            return Err(Error::input(format!("{} is a memory; to use another folder's, link the two", root.display())));
        }
        Ok(vault)
    }

    fn root_of(&self, attachment: &Attachment) -> PathBuf {
        let top = attachment.root.is_relative().then(|| self.project_top()).flatten();
        // Without a `.`, so that it compares with a real path.
        top.unwrap_or_default().join(&attachment.root).components().collect()
    }

    /// The top of the worktree that this memory was opened in, else the memory's folder.
    fn project_top(&self) -> Option<PathBuf> {
        self.standpoint().top().map(|(top, _)| top)
    }
}
