//! Writing a file so that it appears whole or not at all, and survives a power cut once it has appeared.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, OpenOptions};

use super::platform;
use super::root::Root;
use crate::format::path;

const TEMPORARY_PREFIX: &str = ".bookie-";
const TEMPORARY_SUFFIX: &str = ".tmp";

pub(crate) fn is_temporary(path: &str) -> bool {
    let middle =
        path::split(path).1.strip_prefix(TEMPORARY_PREFIX).and_then(|rest| rest.strip_suffix(TEMPORARY_SUFFIX));
    middle.is_some_and(|middle| uuid::Uuid::try_parse(middle).is_ok())
}

pub(crate) fn temporary_name() -> String {
    format!("{TEMPORARY_PREFIX}{}{TEMPORARY_SUFFIX}", uuid::Uuid::new_v4())
}

/// A temporary file beside its target. It is removed unless it is published.
pub(crate) struct Staged {
    folder: Dir,
    temporary_name: Option<String>,
    pub file: File,
}

impl Staged {
    pub(crate) fn create(folder: Dir, is_private: bool) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true);
        if is_private {
            platform::owner_only(&mut options);
        }
        let name = temporary_name();
        let file = folder.open_with(&name, &options)?.into_std();
        Ok(Self { folder, temporary_name: Some(name), file })
    }

    /// A synced file that holds `bytes`, in the folder of `target`.
    pub(crate) fn write(root: &Root, target: &str, bytes: &[u8]) -> io::Result<Self> {
        let mut staged = Self::create(root.folder(path::split(target).0)?, root.is_private)?;
        staged.file.write_all(bytes)?;
        staged.file.sync_all()?;
        Ok(staged)
    }

    pub(crate) fn folder(&self) -> &Dir {
        &self.folder
    }

    /// Takes the name of `target`, or fails with `AlreadyExists`.
    pub(crate) fn rename_new(&mut self, target: &str) -> io::Result<()> {
        self.rename(|folder, from| platform::rename_new(folder, from, path::split(target).1))
    }

    /// Takes the place of `target`, and its permissions.
    pub(crate) fn rename_over(&mut self, target: &str) -> io::Result<()> {
        let name = path::split(target).1;
        if let Ok(old) = self.folder.symlink_metadata(name) {
            self.file.set_permissions(old.permissions().into_std(&self.file)?)?;
        }
        self.rename(|folder, from| folder.rename(from, folder, name))
    }

    fn rename(&mut self, rename: impl FnOnce(&Dir, &str) -> io::Result<()>) -> io::Result<()> {
        rename(&self.folder, self.temporary_name.as_deref().ok_or(io::ErrorKind::NotFound)?)?;
        self.temporary_name = None;
        Ok(())
    }

    /// Makes the new name durable.
    pub(crate) fn commit(self) -> io::Result<()> {
        platform::sync_folder(&self.folder)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(name) = &self.temporary_name {
            let _ = self.folder.remove_file(name);
        }
    }
}

pub(crate) fn create_file(root: &Root, target: &str, bytes: &[u8]) -> io::Result<()> {
    let mut staged = Staged::write(root, target, bytes)?;
    staged.rename_new(target)?;
    staged.commit()
}

pub(crate) fn replace_file(root: &Root, target: &str, bytes: &[u8]) -> io::Result<()> {
    let mut staged = Staged::write(root, target, bytes)?;
    staged.rename_over(target)?;
    staged.commit()
}

/// Gives a file a free name in the same folder, durably.
pub(crate) fn rename(root: &Root, from: &str, to: &str) -> io::Result<()> {
    let (folder, name) = path::split(from);
    let folder = root.folder(folder)?;
    platform::rename_new(&folder, name, path::split(to).1)?;
    platform::sync_folder(&folder)
}

/// Creates whatever is missing of `folder`, durably.
pub(crate) fn create_folders(root: &Root, folder: &str) -> io::Result<()> {
    let mut dir = root.folder("")?;
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        dir = match dir.open_dir_nofollow(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                match platform::create_folder(&dir, name, root.is_private) {
                    Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                    _ => platform::sync_folder(&dir)?,
                }
                dir.open_dir_nofollow(name)?
            }
            opened => opened?,
        };
    }
    Ok(())
}

/// Opens the folder at `path`, first creating whatever is missing of it, durably.
pub(crate) fn create_root(path: &Path, is_private: bool) -> io::Result<Root> {
    if let (false, Some(parent), Some(name)) = (path.exists(), path.parent(), path.file_name()) {
        let name = name.to_str().ok_or_else(|| io::Error::other("the name is not UTF-8"))?;
        create_folders(&create_root(parent, is_private)?, name)?;
    }
    Root::open(path, is_private)
}
