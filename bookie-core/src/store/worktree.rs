//! Where a folder stands in a Git repository.
//!
//! It goes by the files that link a worktree to its repository. libgit2 would believe a link that points one way only,
//! by which a copied folder could claim another repository's memory, and it cannot open every kind of repository.

use std::path::{Path, PathBuf};

use git2::Repository;

use super::root::read_any_file;

const MAX_LINK_BYTES: usize = 8 << 10;

pub(crate) struct Worktree {
    pub top: PathBuf,
    /// The top of the repository's main worktree, when this is another. For a bare repository, its own folder.
    pub main: Option<PathBuf>,
    /// Its own Git folder.
    pub git: PathBuf,
    /// The Git folder that all of the repository's worktrees share.
    pub common: PathBuf,
}

impl Worktree {
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        let folder = dunce::canonicalize(folder).ok()?;
        let (top, git) = folder.ancestors().find_map(|top| Some((top, git_folder_of(top)?)))?;
        let common = common_folder(top, &git);
        Some(Self {
            top: top.to_owned(),
            main: common.map(main_worktree),
            common: common.unwrap_or(&git).to_owned(),
            git,
        })
    }
}

/// `top` is a real path.
fn git_folder_of(top: &Path) -> Option<PathBuf> {
    let entry = top.join(".git");
    let git = match entry.symlink_metadata().ok()?.is_dir() {
        true => entry,
        false if entry.is_dir() => dunce::canonicalize(&entry).ok()?,
        false => dunce::canonicalize(linked(&entry, "gitdir:")?).ok()?,
    };
    git.join("HEAD").exists().then_some(git)
}

/// The Git folder of the repository that lists `top` as one of its further worktrees.
fn common_folder<'a>(top: &Path, git: &'a Path) -> Option<&'a Path> {
    let list = git.parent().filter(|list| list.ends_with("worktrees"))?;
    let listed = dunce::canonicalize(linked(&git.join("gitdir"), "")?.parent()?).ok()?;
    list.parent().filter(|_| listed == top)
}

fn main_worktree(common: &Path) -> PathBuf {
    let is_main = |top: &PathBuf| git_folder_of(top).is_some_and(|git| git == common);
    // A submodule's Git folder is elsewhere, and its settings name the worktree.
    let configured = || dunce::canonicalize(Repository::open(common).ok()?.workdir()?).ok().filter(is_main);
    common.parent().map(Path::to_owned).filter(is_main).or_else(configured).unwrap_or_else(|| common.to_owned())
}

/// The path that `file` holds after `label`.
fn linked(file: &Path, label: &str) -> Option<PathBuf> {
    let text = String::from_utf8(read_any_file(file, MAX_LINK_BYTES).ok()?).ok()?;
    Some(file.parent()?.join(text.strip_prefix(label)?.trim()))
}
