//! The memory that a worktree or a subfolder might want to share. Nothing is joined without the owner's word.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::Memory;
use super::home::Place;
use super::owner::Owner;
use crate::config::{self, MemoryScope};
use crate::error::Result;
use crate::store::worktree::Worktree;

/// The memory of a folder above this one, or of the repository's main worktree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RelatedMemory {
    /// The folder that it is for.
    pub folder: String,
    /// What the owner answered for that folder's worktrees and subfolders. Missing until they were asked.
    pub share: Option<bool>,
}

impl Memory {
    /// The nearest other memory that this folder could share, if there is one. It reads no note.
    pub fn related(&self) -> Result<Option<RelatedMemory>> {
        let own = self.vault()?.map(|_| self.place());
        if own.as_ref().and_then(|own| own.record().ok()?).is_some_and(|record| record.unlinked) {
            return Ok(None);
        }
        let locator = self.locator();
        for folder in self.shared.opened_for.path().map(candidates).unwrap_or_default() {
            let theirs = Place::of(&Owner::Folder(folder.clone()), self.host());
            let Some(place) = theirs.exists().unwrap_or(false).then(|| locator.follow(theirs).ok()).flatten().flatten()
            else {
                continue;
            };
            let share = place.record().ok().flatten().and_then(|record| record.shared_with_related);
            let folder = folder.to_string_lossy().into_owned();
            return Ok((Some(place) != own).then_some(RelatedMemory { folder, share }));
        }
        Ok(None)
    }

    /// The main worktree, if this folder is to use its memory while it has none of its own.
    pub(super) fn repository_in_scope(&self) -> Result<Option<Owner>> {
        let Some(folder) = self.shared.opened_for.path() else { return Ok(None) };
        let scope = config::scope_in(&self.host().home);
        if scope.as_ref().is_ok_and(|&scope| scope != Some(MemoryScope::Repository)) {
            return Ok(None);
        }
        let main = Worktree::around(folder).map(|Worktree { top, main, .. }| main.unwrap_or(top));
        let Some(main) = main.filter(|main| main != folder && is_project_folder(main)).map(Owner::Folder) else {
            return Ok(None);
        };
        scope?;
        // What the owner said about this one repository outranks the setting for all.
        let place = Place::of(&main, self.host());
        let is_kept_apart = config::scope_in(&place.folder)? == Some(MemoryScope::Folder)
            || place.record()?.is_some_and(|record| record.shared_with_related == Some(false));
        Ok((!is_kept_apart).then_some(main))
    }
}

/// Nearest first. A repository ends the search.
fn candidates(folder: &Path) -> Vec<PathBuf> {
    let within = |start: &Path, top: &Path| -> Vec<PathBuf> {
        start.ancestors().take_while(|above| above.starts_with(top)).map(Path::to_owned).collect()
    };
    let mut found = match Worktree::around(folder) {
        Some(Worktree { top, main, .. }) => {
            let twin = main.and_then(|main| {
                Some(within(main.join(folder.strip_prefix(&top).ok()?).components().as_path(), &main))
            });
            [within(folder, &top), twin.unwrap_or_default()].concat()
        }
        None => folder.ancestors().map(Path::to_owned).collect(),
    };
    found.retain(|other| other != folder && is_project_folder(other));
    found
}

/// The user's home folder is too far above everything to count, even when it is a repository.
pub(crate) fn is_project_folder(folder: &Path) -> bool {
    let user_home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    folder.parent().is_some() && Some(folder) != user_home.as_deref() && folder.is_dir()
}
