//! How a note names its source file: so that the name holds in every worktree, and on the owner's other machine.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::memory::Memory;
use crate::store::worktree::Worktree;

const USER_FOLDER: &str = "~/";

pub(super) struct Places {
    /// Of the asker's project.
    pub top: Option<PathBuf>,
    /// Where relative names start. A folder that is linked to another project's memory has files of the same names.
    base: Option<PathBuf>,
    user_folder: Option<PathBuf>,
}

impl Places {
    pub(super) fn of(memory: &Memory) -> Self {
        let user_folder = std::env::home_dir().and_then(|folder| dunce::canonicalize(&folder).ok());
        let (top, worktree) = memory.standpoint().project().unzip();
        let repository = worktree.flatten().and_then(|it| it.main).or(top.clone());
        let owners = memory.place().record().ok().flatten().and_then(|record| record.folder).map(PathBuf::from);
        let top_around = |folder: PathBuf| Worktree::around(&folder).map_or(folder, |it| it.main.unwrap_or(it.top));
        let owners = owners.filter(|folder| folder.is_dir()).map(top_around);
        let is_another = |owners: &PathBuf| repository.as_ref().is_some_and(|own| !own.starts_with(owners));
        Self { base: owners.filter(is_another).or(top.clone()), top, user_folder }
    }

    /// `file` is a real path.
    pub(super) fn name(&self, file: &Path) -> String {
        let of_user = || below(self.user_folder.as_ref()?, file).map(|rest| [USER_FOLDER, &rest].concat());
        self.base.as_ref().and_then(|base| below(base, file)).or_else(of_user).unwrap_or_else(|| with_slashes(file))
    }

    /// Its path from the top of the asker's project.
    pub(super) fn inside(&self, file: &Path) -> Option<String> {
        below(self.top.as_ref()?, file)
    }

    pub(super) fn file(&self, place: &str) -> Option<PathBuf> {
        match place.strip_prefix(USER_FOLDER) {
            Some(rest) => Some(self.user_folder.as_ref()?.join(rest)),
            None if Path::new(place).has_root() => Some(place.into()),
            None => Some(self.base.as_ref()?.join(place)),
        }
    }

    pub(super) fn is_gone(&self, place: &str) -> bool {
        let fault = self.file(place).and_then(|file| file.symlink_metadata().err());
        fault.is_some_and(|cause| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
    }
}

fn below(folder: &Path, file: &Path) -> Option<String> {
    file.strip_prefix(folder).ok().map(with_slashes)
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
