//! How a note names its source file: so that the name holds in every worktree, and on the owner's other machine.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::memory::Memory;

const USER_FOLDER: &str = "~/";

pub(super) struct Places {
    pub top: Option<PathBuf>,
    user_folder: Option<PathBuf>,
}

impl Places {
    pub(super) fn of(memory: &Memory) -> Self {
        let user_folder = dirs::home_dir().and_then(|folder| folder.canonicalize().ok());
        Self { top: memory.standpoint().project().map(|(top, _)| top), user_folder }
    }

    /// `file` is a real path.
    pub(super) fn name(&self, file: &Path) -> String {
        let below = |folder: &Option<PathBuf>| file.strip_prefix(folder.as_ref()?).ok();
        let (start, rest) = match (below(&self.top), below(&self.user_folder)) {
            (Some(rest), _) => ("", rest),
            (None, Some(rest)) => (USER_FOLDER, rest),
            (None, None) => ("", file),
        };
        [start, &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")].concat()
    }

    pub(super) fn file(&self, place: &str) -> Option<PathBuf> {
        match place.strip_prefix(USER_FOLDER) {
            Some(rest) => Some(self.user_folder.as_ref()?.join(rest)),
            None if is_in_project(place) => Some(self.top.as_ref()?.join(place)),
            None => Some(place.into()),
        }
    }

    pub(super) fn is_gone(&self, place: &str) -> bool {
        let fault = self.file(place).and_then(|file| file.symlink_metadata().err());
        fault.is_some_and(|cause| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
    }
}

pub(super) fn is_in_project(place: &str) -> bool {
    !place.starts_with(USER_FOLDER) && !Path::new(place).has_root()
}
