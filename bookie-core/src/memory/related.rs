//! The memory that a worktree or a subfolder might want to share. Nothing is joined without the owner's word.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::Memory;
use super::home::Place;
use super::owner::Owner;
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
        let locator = self.locator();
        for folder in self.owner().path().map(candidates).unwrap_or_default() {
            let theirs = Place::of(&Owner::Folder(folder.clone()), self.host());
            let Some(place) = theirs.exists()?.then(|| locator.follow(theirs).ok()).flatten().flatten() else {
                continue;
            };
            let share = place.record().ok().flatten().and_then(|record| record.shared_with_related);
            let folder = folder.to_string_lossy().into_owned();
            return Ok((Some(place) != own).then_some(RelatedMemory { folder, share }));
        }
        Ok(None)
    }
}

/// Nearest first. A repository ends the search, and the user's home folder is too far above everything to count.
fn candidates(folder: &Path) -> Vec<PathBuf> {
    let within = |start: &Path, top: &Path| -> Vec<PathBuf> {
        start.ancestors().take_while(|above| above.starts_with(top)).map(Path::to_owned).collect()
    };
    let mut found = match Worktree::around(folder) {
        Some(Worktree { top, main }) => {
            let twin = main.and_then(|main| {
                Some(within(main.join(folder.strip_prefix(&top).ok()?).components().as_path(), &main))
            });
            [within(folder, &top), twin.unwrap_or_default()].concat()
        }
        None => folder.ancestors().map(Path::to_owned).collect(),
    };
    let user_home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    found.retain(|other| {
        other != folder && other.parent().is_some() && Some(other) != user_home.as_ref() && other.is_dir()
    });
    found
}
