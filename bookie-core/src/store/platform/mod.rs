//! Everything that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod files;
#[cfg_attr(target_os = "linux", path = "inotify.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unwatched.rs")]
mod watcher;

pub(crate) use files::*;
pub(crate) use watcher::Watcher;

/// What has happened below the watched folders since the last look.
pub(crate) enum Changes {
    /// At most these files changed.
    Files(Vec<String>),
    /// Too much to say; look at everything.
    Unknown,
}
