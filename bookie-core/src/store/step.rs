//! The steps at which the system can refuse a write or a watch. Outside this crate's own tests they cost nothing.

use std::fs::File;
use std::io::{self, Write};

use cap_std::fs::Dir;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    MakeFolder,
    Create,
    Write,
    Sync,
    Rename,
    SyncFolder,
    Lock,
    Release,
    #[cfg(target_os = "linux")]
    Watch,
}

impl Step {
    /// Comes just before the step. A test can make it fail, or note what a kill or a power cut would leave here.
    pub(crate) fn begin(self) -> io::Result<()> {
        #[cfg(all(test, unix))]
        {
            super::faults::disk::before(self);
            super::faults::inject::at(self)?;
        }
        Ok(())
    }
}

pub(crate) fn write(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    // A test's fault falls in the middle, as a full disk's does.
    let (first, rest) = bytes.split_at(if cfg!(test) { bytes.len() / 2 } else { 0 });
    file.write_all(first)?;
    Step::Write.begin()?;
    file.write_all(rest)
}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    Step::Sync.begin()?;
    flush(file)
}

/// Syncs every file on the filesystem of `folder`, which must be [local](super::platform::is_local).
pub(super) fn sync_filesystem(folder: &Dir) -> io::Result<()> {
    Step::Sync.begin()?;
    super::platform::sync_filesystem(folder)?;
    #[cfg(all(test, unix))]
    super::faults::disk::synced_files();
    Ok(())
}

/// Every sync of a file or a folder goes through here, so that the tests' model of the disk knows of it.
pub(super) fn flush(file: &File) -> io::Result<()> {
    file.sync_all()?;
    #[cfg(all(test, unix))]
    super::faults::disk::synced(file);
    Ok(())
}
