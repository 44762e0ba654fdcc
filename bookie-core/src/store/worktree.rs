//! Where a folder stands in a Git repository.

use std::path::{Path, PathBuf};

use git2::Repository;

pub(crate) struct Worktree {
    pub top: PathBuf,
    /// The top of the repository's main worktree, when this is another. For a bare repository, its own folder.
    pub main: Option<PathBuf>,
}

impl Worktree {
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        let repository = Repository::discover(folder).ok()?;
        let main = || {
            let common = Repository::open(repository.commondir()).ok()?;
            common.workdir().unwrap_or(common.path()).canonicalize().ok()
        };
        Some(Self {
            top: repository.workdir()?.canonicalize().ok()?,
            main: repository.is_worktree().then(main).flatten(),
        })
    }
}
