//! Everything that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod files;
#[cfg_attr(target_os = "linux", path = "inotify.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unwatched.rs")]
mod watcher;

use std::time::{Duration, SystemTime};

pub(crate) use files::*;
pub(crate) use watcher::{Watcher, is_local};

pub(crate) struct Inode {
    /// Differs once another file has taken the name.
    pub number: u64,
    pub links: u64,
    /// Since 1970. Unlike the modification time, no program can set this back.
    pub changed_nanos: u64,
    pub modified_nanos: u64,
}

impl Inode {
    pub(crate) fn changed(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed_nanos)
    }
}

/// The device and the file's number on it. A folder's listing does not tell them on Windows, so `metadata` is not from one.
pub(crate) fn identity(metadata: &cap_std::fs::Metadata) -> (u64, u64) {
    (cap_fs_ext::MetadataExt::dev(metadata), cap_fs_ext::MetadataExt::ino(metadata))
}

/// When `path` was made, in nanoseconds since 1970. With musl, the standard library does not ask Linux for it.
pub(crate) fn birth(path: &std::path::Path) -> Option<u128> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
        let stat = statx(CWD, path, AtFlags::empty(), StatxFlags::BTIME).ok()?;
        let born = Duration::new(stat.stx_btime.tv_sec.try_into().ok()?, stat.stx_btime.tv_nsec);
        (stat.stx_mask & StatxFlags::BTIME.bits() != 0).then_some(born.as_nanos())
    }
    #[cfg(not(target_os = "linux"))]
    Some(path.metadata().ok()?.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos())
}

/// What has happened below the watched folders since the last look.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only inotify reports changes"))]
pub(crate) enum Changes {
    /// At most these files changed.
    Files(Vec<String>),
    /// Too much to say; look at everything.
    Unknown,
}

/// Whether a folder's time changes as soon as one of its entries does. A network or FUSE mount may cache it, and only
/// Linux is asked about those.
pub(crate) fn has_prompt_folder_times(path: &std::path::Path) -> bool {
    !cfg!(target_os = "linux") || is_local(path)
}
