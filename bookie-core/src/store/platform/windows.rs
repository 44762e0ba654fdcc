//! File operations on Windows, where the user's data folder is private through its inherited access list.

use std::fs::File;
use std::os::windows::fs::FileExt as _;
use std::time::{Duration, UNIX_EPOCH};
use std::{io, path::Path};

use cap_std::fs::{Dir, Metadata, MetadataExt as _, OpenOptions};

use super::Inode;
use crate::store::step::Step;

/// A folder listing carries no file index and no change time, so the creation and write times stand in for them.
pub(crate) fn inode(metadata: &Metadata) -> Inode {
    let modified = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
    let nanos = modified.unwrap_or_default().as_nanos() as u64;
    Inode { identity: (0, metadata.creation_time()), links: 1, changed_nanos: nanos, modified_nanos: nanos }
}

/// With its size.
pub(crate) fn inode_at(dir: &Dir, path: &str) -> io::Result<(Inode, u64)> {
    dir.symlink_metadata(path).map(|metadata| (inode(&metadata), metadata.len()))
}

/// Not known without unsafe code.
pub(crate) fn uptime() -> Option<Duration> {
    None
}

pub(crate) fn open_folder_at_once(_: &Dir, _: &str) -> Option<Dir> {
    None
}

pub(crate) fn open_file_at_once(_: &Dir, _: &str) -> Option<cap_std::fs::File> {
    None
}

/// Several threads may read one file at once. A file on a disk gives less than was asked for only at its end.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    if file.seek_read(buffer, offset)? == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

pub(crate) fn owner_only(_: &mut OpenOptions) {}

pub(crate) fn create_folder(parent: &Dir, name: &str, _private: bool) -> io::Result<()> {
    Step::MakeFolder.begin()?;
    parent.create_dir(name)
}

pub(crate) fn create_private_folders(path: &Path) -> io::Result<()> {
    Step::MakeFolder.begin()?;
    std::fs::create_dir_all(path)
}

/// NTFS journals names by itself, and has no call for this.
pub(crate) fn sync_folder(_: &Dir) -> io::Result<()> {
    Step::SyncFolder.begin()
}

/// Fails with `AlreadyExists` instead of replacing `to`.
pub(crate) fn rename_new(folder: &Dir, from: &str, to: &str) -> io::Result<()> {
    folder.hard_link(from, folder, to).and_then(|()| folder.remove_file(from))
}

pub(crate) fn sync_filesystem(_: &Dir) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
