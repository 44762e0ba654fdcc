//! File operations on Windows, where the user's data folder is private through its inherited access list.

use std::time::SystemTime;
use std::{io, path::Path};

use cap_std::fs::{Dir, Metadata, MetadataExt as _, OpenOptions};

pub(crate) struct Inode {
    /// A folder listing carries no file index, so the creation time stands in for it.
    pub identity: (u64, u64),
    pub links: u64,
    pub changed: SystemTime,
}

pub(crate) fn inode(metadata: &Metadata) -> Inode {
    let changed = metadata.modified().map_or(SystemTime::UNIX_EPOCH, |time| time.into_std());
    Inode { identity: (0, metadata.creation_time()), links: 1, changed }
}

pub(crate) fn owner_only(_: &mut OpenOptions) {}

pub(crate) fn create_folder(parent: &Dir, name: &str, _private: bool) -> io::Result<()> {
    parent.create_dir(name)
}

pub(crate) fn create_private_folders(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// NTFS journals names by itself, and has no call for this.
pub(crate) fn sync_folder(_: &Dir) -> io::Result<()> {
    Ok(())
}

/// Fails with `AlreadyExists` instead of replacing `to`.
pub(crate) fn rename_new(folder: &Dir, from: &str, to: &str) -> io::Result<()> {
    folder.hard_link(from, folder, to).and_then(|()| folder.remove_file(from))
}
