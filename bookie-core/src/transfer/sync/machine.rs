//! The name of this machine's subfolder.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{During, Result};
use crate::format::path;
use crate::format::sync_key::Mark;
use crate::host::Host;
use crate::store::{platform, publish, state_file};
use crate::vault::acts::SYNC_FOLDER;

const FILE: &str = "/machine.json";
const CLONE: &str = "clone-";

#[derive(Serialize, Deserialize)]
pub(super) struct Machine {
    pub name: String,
    /// The inode and the birth of the folder that this is in, which no copy has. A device's number and a host's name can change at a restart.
    folder: String,
}

/// The home's own folder for syncing.
pub(super) fn folder_in(host: &Host) -> PathBuf {
    host.home.join(SYNC_FOLDER)
}

pub(super) fn clone_name(remote: &str) -> String {
    format!("{CLONE}{}", Mark::of(remote))
}

/// A clone has the history, and with it what was erased since.
pub(super) fn remove_clones_but(remotes: &[String], host: &Host) {
    let kept = Vec::from_iter(remotes.iter().map(|remote| clone_name(remote)));
    for entry in folder_in(host).read_dir().into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(CLONE) && !kept.iter().any(|kept| kept == name))
        {
            // The next enrolment tries again.
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

impl Machine {
    pub(super) fn this(host: &Host) -> Result<Self> {
        let identity = identity_in(host)?;
        let stored = state_file::read::<Self>(&folder_in(host), FILE)?;
        let is_ours = |it: &Self| {
            it.folder == identity && it.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        stored.filter(is_ours).map_or_else(|| Self::renamed(host), Ok)
    }

    pub(super) fn renamed(host: &Host) -> Result<Self> {
        let host_name = gethostname::gethostname().to_string_lossy().replace(|c: char| !c.is_ascii(), " ");
        let label = path::slug(host_name.split('.').next().unwrap_or_default());
        let name = format!("{}-{:08x}", if label.is_empty() { "machine" } else { &label }, Mark::random().0 as u32);
        let machine = Self { name, folder: identity_in(host)? };
        state_file::replace(&folder_in(host), FILE, &machine).map(|()| machine)
    }
}

fn identity_in(host: &Host) -> Result<String> {
    let folder = folder_in(host);
    let (_, inode) = publish::create_root(&folder, true).and_then(|root| root.identity()).during("create", &folder)?;
    // On Windows a copy may keep the birth, and under Wine it changes with each write.
    let born = platform::birth(&folder).filter(|_| !cfg!(windows));
    Ok(format!("{inode}:{}", born.unwrap_or_default()))
}
