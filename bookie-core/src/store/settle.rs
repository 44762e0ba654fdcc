//! Syncs names that another call made and did not sync, before a write that relies on them is acknowledged.

use std::io::{self, ErrorKind};
use std::path::Path;

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;

use super::platform;
use super::root::Root;

pub(crate) fn folder(path: &Path) -> io::Result<()> {
    platform::sync_folder(&Root::open(path, true)?.folder("")?)
}

/// Every name on the way to `path`. A folder that cannot be synced at all is none that Bookie has written to.
pub(crate) fn way_to(path: &Path) -> io::Result<()> {
    let device = |path: &Path| Root::open(path, true).and_then(|root| root.identity()).ok().map(|identity| identity.0);
    let own = device(path);
    for above in path.ancestors().skip(1).take_while(|above| device(above) == own) {
        folder(above).or_else(|error| match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::ReadOnlyFilesystem => Ok(()),
            _ => Err(error),
        })?;
    }
    Ok(())
}

/// The names of as much of `folder` as is there already. For folders that are made without the vault's lock.
pub(crate) fn existing(root: &Root, folder: &str) -> io::Result<()> {
    let mut parent = root.folder("")?;
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        let Ok(child) = parent.open_dir_nofollow(name) else { break };
        platform::sync_folder(&parent)?;
        parent = child;
    }
    Ok(())
}

/// Every folder that a killed holder of this vault's lock may have changed. A repeat of its call finds the work done,
/// and would acknowledge it without a sync. Failures are passed over, so that no odd folder keeps a vault locked.
pub(crate) fn after_dead_writer(vault: &Root) {
    // A memory keeps its state files and session logs beside its vault.
    let top = vault.path().parent().filter(|_| vault.is_private).unwrap_or(vault.path());
    if let Ok(top) = Root::open(top, true).and_then(|top| top.folder("")) {
        tree(&top);
    }
}

fn tree(folder: &Dir) {
    let _ = platform::sync_folder(folder);
    for entry in folder.entries().into_iter().flatten().flatten() {
        // Hidden folders, such as `.git`, are other programs'.
        if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !entry.file_name().as_encoded_bytes().starts_with(b".")
            && let Ok(below) = folder.open_dir_nofollow(entry.file_name())
        {
            tree(&below);
        }
    }
}
