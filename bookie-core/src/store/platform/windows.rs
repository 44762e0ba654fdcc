//! File operations on Windows, where the user's data folder is private through its inherited access list.

use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt as _;
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::{Duration, Instant, UNIX_EPOCH};

use cap_std::fs::{Dir, Metadata, MetadataExt as _, OpenOptions};

use super::Inode;
use crate::store::step::Step;

/// Whether a folder can be renamed, and a file replaced, while a file there is open.
pub(crate) const MOVES_OPEN_FILES: bool = false;

/// Access denied, a sharing violation and a lock violation.
const IN_USE: [i32; 3] = [5, 32, 33];
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);

/// Tries again while a reader, a writer or a virus scanner has the file open.
pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match attempt() {
            Err(cause)
                if cause.raw_os_error().is_some_and(|code| IN_USE.contains(&code)) && Instant::now() < deadline =>
            {
                std::thread::sleep(PAUSE)
            }
            outcome => return outcome,
        }
    }
}

/// cap-std takes the path of a folder on a share for a relative one, so it could neither list nor rename there.
pub(crate) fn open_root(path: &Path) -> io::Result<Dir> {
    refuse_share(path)?;
    let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
    // A drive letter or a link may lead to one.
    refuse_share(&path_of(&dir)?).map(|()| dir)
}

fn refuse_share(path: &Path) -> io::Result<()> {
    match path.components().next() {
        Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)) => {
            Err(io::Error::new(io::ErrorKind::Unsupported, "it is on a network share, and Bookie needs a local disk"))
        }
        _ => Ok(()),
    }
}

fn path_of(dir: &Dir) -> io::Result<PathBuf> {
    winx::file::get_file_path(&dir.try_clone()?.into_std_file())
}

/// The bytes that a memory's name is made from: those of the path as the system itself spells it.
pub(crate) fn naming_bytes(real_path: &Path) -> Vec<u8> {
    let bytes = real_path.as_os_str().as_encoded_bytes();
    [if bytes.starts_with(br"\\") { &[][..] } else { br"\\?\" }, bytes].concat()
}

/// Only an open folder tells it.
pub(crate) fn folder_identity(folder: &Path, _: std::fs::Metadata) -> io::Result<(u64, u64)> {
    Ok(super::identity(&Dir::open_ambient_dir(folder, cap_std::ambient_authority())?.dir_metadata()?))
}

/// A folder listing carries no file index and no change time, so the creation and write times stand in for them.
pub(crate) fn inode(metadata: &Metadata) -> Inode {
    let modified = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
    let nanos = modified.unwrap_or_default().as_nanos() as u64;
    Inode { number: metadata.creation_time(), links: 1, changed_nanos: nanos, modified_nanos: nanos }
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
    let folder = path_of(folder)?;
    patiently(|| atomicwrites::move_atomic(&folder.join(from), &folder.join(to)))
}

pub(crate) fn sync_filesystem(_: &Dir) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
