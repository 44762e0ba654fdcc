//! File operations on Linux and macOS.

use std::os::unix::fs::DirBuilderExt as _;
use std::time::{Duration, SystemTime};
use std::{io, path::Path};

use cap_std::fs::{Dir, DirBuilder, DirBuilderExt as _, Metadata, MetadataExt as _, OpenOptions, OpenOptionsExt as _};
use rustix::fs::{RenameFlags, renameat_with};
use rustix::io::Errno;

pub(crate) struct Inode {
    /// Device and inode number.
    pub identity: (u64, u64),
    pub links: u64,
    /// Unlike the modification time, no program can set this back.
    pub changed: SystemTime,
}

pub(crate) fn inode(metadata: &Metadata) -> Inode {
    let since_epoch = Duration::new(metadata.ctime().try_into().unwrap_or_default(), metadata.ctime_nsec() as u32);
    Inode {
        identity: (metadata.dev(), metadata.ino()),
        links: metadata.nlink(),
        changed: SystemTime::UNIX_EPOCH + since_epoch,
    }
}

pub(crate) fn owner_only(options: &mut OpenOptions) {
    options.mode(0o600);
}

pub(crate) fn create_folder(parent: &Dir, name: &str, private: bool) -> io::Result<()> {
    parent.create_dir_with(name, DirBuilder::new().mode(if private { 0o700 } else { 0o777 }))
}

pub(crate) fn create_private_folders(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn sync_folder(folder: &Dir) -> io::Result<()> {
    // The folder's own handle is path-only, and cannot be synced.
    folder.open(".")?.sync_all()
}

/// Fails with `AlreadyExists` instead of replacing `to`.
pub(crate) fn rename_new(folder: &Dir, from: &str, to: &str) -> io::Result<()> {
    match renameat_with(folder, from, folder, to, RenameFlags::NOREPLACE) {
        // Network filesystems lack the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {
            folder.hard_link(from, folder, to).and_then(|()| folder.remove_file(from))
        }
        other => Ok(other?),
    }
}
