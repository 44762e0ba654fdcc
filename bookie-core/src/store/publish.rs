//! Writing a file so that it appears whole or not at all, and survives a power cut once it has appeared.

use std::fs::File;
use std::io;
use std::path::Path;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata, OpenOptions};

use super::platform;
use super::root::{self, ReadFailure, Root, Stat};
use super::step::{self, Step};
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

/// With its name.
pub(super) fn create_temporary(folder: &Dir, is_private: bool) -> io::Result<(File, String)> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    if is_private {
        platform::owner_only(&mut options);
    }
    let name = temporary_name();
    Step::Create.begin()?;
    Ok((folder.open_with(&name, &options)?.into_std(), name))
}

/// A temporary file beside its target. It is removed unless it is published.
pub(crate) struct Staged {
    folder: Dir,
    temporary_name: Option<String>,
    pub file: File,
    renamed: Option<Renamed>,
}

/// What it takes to undo a rename.
struct Renamed {
    name: String,
    stamp: u64,
    before: Before,
}

enum Before {
    Nothing,
    File(File),
}

type Rename = fn(&Dir, &str, &str) -> io::Result<()>;

impl Staged {
    pub(crate) fn create(folder: Dir, is_private: bool) -> io::Result<Self> {
        let (file, name) = create_temporary(&folder, is_private)?;
        Ok(Self { folder, temporary_name: Some(name), file, renamed: None })
    }

    /// With an OS lock, which tells [`remove_if_dead`] that its writer lives.
    pub(crate) fn create_held(folder: &Dir, is_private: bool) -> io::Result<Self> {
        loop {
            let staged = Self::create(folder.try_clone()?, is_private)?;
            Step::Lock.begin()?;
            staged.file.lock()?;
            // Until it was locked, it could be taken for a leftover.
            if folder.try_exists(staged.temporary_name.as_deref().unwrap_or_default())? {
                return Ok(staged);
            }
        }
    }

    /// A synced file that holds `bytes`, in the folder of `target`.
    pub(crate) fn write(root: &Root, target: &str, bytes: &[u8]) -> io::Result<Self> {
        Self::create(root.folder(path::split(target).0)?, root.is_private)?.filled(bytes)
    }

    fn filled(self, bytes: &[u8]) -> io::Result<Self> {
        step::write(&self.file, bytes)?;
        step::sync(&self.file)?;
        Ok(self)
    }

    pub(crate) fn folder(&self) -> &Dir {
        &self.folder
    }

    /// Takes the name of `target`, or fails with `AlreadyExists`.
    pub(crate) fn rename_new(&mut self, target: &str) -> io::Result<()> {
        self.rename(path::split(target).1, Some(Before::Nothing), platform::rename_new)
    }

    /// Takes the place of `target`, and its permissions.
    pub(crate) fn rename_over(&mut self, target: &str) -> io::Result<()> {
        let name = path::split(target).1;
        if let Ok(old) = self.folder.symlink_metadata(name) {
            self.file.set_permissions(old.permissions().into_std(&self.file)?)?;
        }
        let before = match root::open_any_file(&self.folder, name.as_ref()) {
            // Only a failed sync of the folder is undone, and Windows has none.
            Ok((old, _)) => platform::MOVES_OPEN_FILES.then(|| Before::File(old.into_std())),
            Err(ReadFailure::Missing) => Some(Before::Nothing),
            Err(_) => None,
        };
        self.rename(name, before, rename_over)
    }

    fn rename(&mut self, name: &str, before: Option<Before>, rename: Rename) -> io::Result<()> {
        Step::Rename.begin()?;
        rename(&self.folder, self.temporary_name.as_deref().ok_or(io::ErrorKind::NotFound)?, name)?;
        self.temporary_name = None;
        let stamp = Metadata::from_file(&self.file).ok().map(|metadata| Stat::of(&metadata).stamp);
        self.renamed = before.zip(stamp).map(|(before, stamp)| Renamed { name: name.to_owned(), stamp, before });
        Ok(())
    }

    /// Makes the new name durable. Failing that it tries to undo the rename, because the caller will write again.
    pub(crate) fn commit(mut self) -> io::Result<()> {
        platform::sync_folder(&self.folder).inspect_err(|_| drop(self.undo()))
    }

    fn undo(&mut self) -> io::Result<()> {
        let Some(Renamed { name, stamp, before }) = self.renamed.take() else { return Ok(()) };
        let mut earlier = None;
        if let Before::File(mut old) = before {
            let copy = earlier.insert(Self::create_held(&self.folder, true)?);
            io::copy(&mut old, &mut copy.file)?;
            step::sync(&copy.file)?;
        }
        match earlier {
            // Editors take no lock, and what one has saved since must stay.
            _ if Stat::of(&self.folder.symlink_metadata(&name)?).stamp != stamp => Ok(()),
            Some(mut earlier) => earlier.rename_over(&name),
            None => self.folder.remove_file(&name),
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(name) = &self.temporary_name {
            let _ = self.folder.remove_file(name);
        }
    }
}

pub(super) fn rename_over(folder: &Dir, from: &str, to: &str) -> io::Result<()> {
    platform::patiently(|| folder.rename(from, folder, to))
}

pub(crate) fn create_file(root: &Root, target: &str, bytes: &[u8]) -> io::Result<()> {
    let mut staged = Staged::write(root, target, bytes)?;
    staged.rename_new(target)?;
    staged.commit()
}

pub(crate) fn replace_file(root: &Root, target: &str, bytes: &[u8]) -> io::Result<()> {
    let folder = root.folder(path::split(target).0)?;
    remove_leftovers(&folder);
    let mut staged = Staged::create_held(&folder, root.is_private)?.filled(bytes)?;
    staged.rename_over(target)?;
    staged.commit()
}

pub(crate) fn remove_file(root: &Root, file: &str) -> io::Result<()> {
    let (folder, name) = path::split(file);
    let folder = root.folder(folder)?;
    Step::Rename.begin()?;
    folder.remove_file(name)?;
    platform::sync_folder(&folder)
}

/// Gives a file a free name in the same folder, durably.
pub(crate) fn rename(root: &Root, from: &str, to: &str) -> io::Result<()> {
    let (folder, name) = path::split(from);
    let folder = root.folder(folder)?;
    Step::Rename.begin()?;
    platform::rename_new(&folder, name, path::split(to).1)?;
    platform::sync_folder(&folder)
}

/// Removes dead writers' temporary files from a folder that no scan of a vault may reach.
pub(crate) fn remove_leftovers(folder: &Dir) {
    let names = folder.entries().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names.filter(|name| is_temporary(name)).for_each(|name| remove_if_dead(folder, &name));
}

/// Removes a temporary file that nobody has locked. A writer that does not hold the vault's lock locks its files.
pub(crate) fn remove_if_dead(folder: &Dir, name: &str) {
    // Where a rename is a link and an unlink, a crash between them leaves this file with two names.
    if let Ok(file) = root::open_to_lock(folder, name.as_ref()).map(|(file, _)| file.into_std())
        && file.try_lock().is_ok()
    {
        // Synced, since it may hold a text that is erased later.
        let _ = folder.remove_file(name).and_then(|()| platform::sync_folder(folder));
    }
}

/// Creates whatever is missing of `folder`, durably.
pub(crate) fn create_folders(root: &Root, folder: &str) -> io::Result<()> {
    if root.folder(folder).is_ok() {
        return Ok(());
    }
    let mut dir = root.folder("")?;
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        dir = match dir.open_dir_nofollow(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                match platform::create_folder(&dir, name, root.is_private) {
                    Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                    Err(_) => platform::sync_folder(&dir)?,
                    // If it stayed, the next try would take it for durable.
                    Ok(()) => platform::sync_folder(&dir).inspect_err(|_| drop(dir.remove_dir(name)))?,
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
    } else {
        // It may have been made for a lock or a cache, which need no sync, or by a call that was killed.
        super::settle::way_to(path)?;
    }
    Root::open(path, is_private)
}
