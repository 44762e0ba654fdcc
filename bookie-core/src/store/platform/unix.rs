//! File operations on Linux and macOS.

use std::fs::File;
use std::os::unix::fs::{DirBuilderExt as _, FileExt as _};
use std::time::Duration;
use std::{io, path::Path};

use cap_std::fs::{Dir, DirBuilder, DirBuilderExt as _, Metadata, MetadataExt as _, OpenOptions, OpenOptionsExt as _};
use rustix::fs::{RenameFlags, renameat_with};
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

use super::Inode;
use crate::store::step::{self, Step};

/// Whether a folder can be renamed, and a file replaced, while a file there is open.
pub(crate) const MOVES_OPEN_FILES: bool = true;

/// No open file makes another call fail here, so one try is enough.
pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    attempt()
}

pub(crate) fn open_root(path: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(path, cap_std::ambient_authority())
}

/// The bytes that a memory's name is made from.
pub(crate) fn naming_bytes(real_path: &Path) -> Vec<u8> {
    real_path.as_os_str().as_encoded_bytes().to_vec()
}

/// `metadata` is the folder's own.
pub(crate) fn folder_identity(_: &Path, metadata: std::fs::Metadata) -> io::Result<(u64, u64)> {
    Ok(super::identity(&Metadata::from_just_metadata(metadata)))
}

pub(crate) fn inode(metadata: &Metadata) -> Inode {
    Inode {
        number: metadata.ino(),
        links: metadata.nlink(),
        changed_nanos: nanos(metadata.ctime(), metadata.ctime_nsec()),
        modified_nanos: nanos(metadata.mtime(), metadata.mtime_nsec()),
    }
}

/// With its size. Only the last segment of `path` is not followed.
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
pub(crate) fn inode_at(dir: &Dir, path: &str) -> io::Result<(Inode, u64)> {
    let stat = rustix::fs::statat(dir, path, rustix::fs::AtFlags::SYMLINK_NOFOLLOW)?;
    let inode = Inode {
        number: stat.st_ino as u64,
        links: stat.st_nlink as u64,
        changed_nanos: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        modified_nanos: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
    };
    Ok((inode, stat.st_size as u64))
}

fn nanos(seconds: i64, nanos: i64) -> u64 {
    seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos) as u64
}

/// How long ago the machine started, sleep included.
pub(crate) fn uptime() -> Option<Duration> {
    #[cfg(target_os = "linux")]
    let clock = ClockId::Boottime;
    #[cfg(not(target_os = "linux"))]
    let clock = ClockId::Monotonic;
    clock_gettime(clock).try_into().ok()
}

/// A folder below `dir`, if one system call can open it without following any link.
#[cfg(target_os = "linux")]
pub(crate) fn open_folder_at_once(dir: &Dir, folder: &str) -> Option<Dir> {
    use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    openat2(dir, folder, flags, Mode::empty(), ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS).ok().map(Dir::from)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn open_folder_at_once(_: &Dir, _: &str) -> Option<Dir> {
    None
}

/// The same for a file, to read. Opening a FIFO does not block.
#[cfg(target_os = "linux")]
pub(crate) fn open_file_at_once(dir: &Dir, file: &str) -> Option<cap_std::fs::File> {
    use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
    openat2(dir, file, flags, Mode::empty(), ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS).ok().map(Into::into)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn open_file_at_once(_: &Dir, _: &str) -> Option<cap_std::fs::File> {
    None
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub(crate) fn owner_only(options: &mut OpenOptions) {
    options.mode(0o600);
}

pub(crate) fn create_folder(parent: &Dir, name: &str, private: bool) -> io::Result<()> {
    Step::MakeFolder.begin()?;
    parent.create_dir_with(name, DirBuilder::new().mode(if private { 0o700 } else { 0o777 }))
}

pub(crate) fn create_private_folders(path: &Path) -> io::Result<()> {
    Step::MakeFolder.begin()?;
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn sync_folder(folder: &Dir) -> io::Result<()> {
    Step::SyncFolder.begin()?;
    // The folder's own handle is path-only, and cannot be synced.
    step::flush(&folder.open(".")?.into_std())
}

#[cfg(target_os = "linux")]
pub(crate) fn sync_filesystem(folder: &Dir) -> io::Result<()> {
    Ok(rustix::fs::syncfs(folder.open(".")?)?)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn sync_filesystem(_: &Dir) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Fails with `AlreadyExists` instead of replacing `to`.
pub(crate) fn rename_new(folder: &Dir, from: &str, to: &str) -> io::Result<()> {
    match renameat_with(folder, from, folder, to, RenameFlags::NOREPLACE) {
        // Network filesystems lack the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {
            folder.hard_link(from, folder, to).map_err(without_links).and_then(|()| folder.remove_file(from))
        }
        other => Ok(other?),
    }
}

fn without_links(cause: io::Error) -> io::Error {
    match Errno::from_io_error(&cause) {
        Some(Errno::PERM | Errno::NOTSUP) => io::Error::new(
            io::ErrorKind::Unsupported,
            "this filesystem has neither hard links nor a rename that spares an existing file; use another disk",
        ),
        _ => cause,
    }
}
