//! Learns what changed from inotify, drained on demand so that no thread is needed.

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::Changes;
use crate::store::step::Step;

/// A user has 128 instances by default, for all their programs.
const MAX_INSTANCES: usize = 32;
static INSTANCES: AtomicUsize = AtomicUsize::new(0);

/// ext2-4, XFS, Btrfs, F2FS, ZFS, bcachefs, tmpfs and overlayfs. Others may be written from another machine.
const LOCAL_FILESYSTEMS: [u32; 8] =
    [0xEF53, 0x5846_5342, 0x9123_683E, 0xF2F5_2010, 0x2FC1_2FC1, 0xCA45_1A4E, 0x0102_1994, 0x794C_7630];

pub(crate) struct Watcher {
    events: OwnedFd,
    root: PathBuf,
    folders: HashMap<i32, String>,
    /// A forked child shares the queue, and must not take its parent's events.
    process: u32,
}

impl Watcher {
    pub(crate) fn start(root: &Path) -> Option<Self> {
        Step::Watch.begin().ok()?;
        let events = (INSTANCES.load(Ordering::Relaxed) < MAX_INSTANCES && is_local(root))
            .then(|| inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok())??;
        INSTANCES.fetch_add(1, Ordering::Relaxed);
        Some(Self { events, root: root.to_owned(), folders: HashMap::new(), process: std::process::id() })
    }

    /// Watches one folder of the vault. After `false` the watcher cannot be relied on.
    pub(crate) fn add(&mut self, folder: &str) -> bool {
        let wanted = WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MODIFY
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::ATTRIB
            | WatchFlags::MOVE
            | WatchFlags::DELETE_SELF
            | WatchFlags::MOVE_SELF;
        let path = self.root.join(folder.trim_start_matches('/'));
        self.process == std::process::id()
            && is_local(&path)
            && Step::Watch.begin().is_ok()
            && inotify::add_watch(&self.events, &path, wanted | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW)
                .map(|id| self.folders.insert(id, folder.to_owned()))
                .is_ok()
    }

    pub(crate) fn drain(&mut self) -> Changes {
        if self.process != std::process::id() {
            return Changes::Unknown;
        }
        let mut buffer = [MaybeUninit::uninit(); 8192];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        let (mut files, mut is_complete) = (Vec::new(), true);
        loop {
            let event = match reader.next() {
                Ok(event) => event,
                Err(Errno::INTR) => continue,
                Err(Errno::AGAIN) if is_complete => return Changes::Files(files),
                Err(_) => return Changes::Unknown,
            };
            let name = event.file_name().and_then(|name| name.to_str().ok());
            match self.folders.get(&event.wd()).zip(name) {
                Some((folder, name)) if !event.events().contains(ReadFlags::ISDIR) => {
                    files.push(format!("{folder}/{name}"))
                }
                // An overflow, or a whole folder came, went or moved.
                _ => is_complete = false,
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        INSTANCES.fetch_sub(1, Ordering::Relaxed);
    }
}

pub(crate) fn is_local(path: &Path) -> bool {
    rustix::fs::statfs(path).is_ok_and(|filesystem| LOCAL_FILESYSTEMS.contains(&(filesystem.f_type as u32)))
}
