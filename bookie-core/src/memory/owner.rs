//! Whose a memory is, and `memory.json`, which says so.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::team::Attachment;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::grammar::timestamp_text;
use crate::format::version;
use crate::format::yaml::Mapping;
use crate::host::Host;
use crate::store::root::Root;
use crate::store::{platform, publish};
use crate::vault::MEMORY_RECORD_FILE as RECORD_FILE;

const RECORD_VERSION: u64 = 1;
const MAX_RECORD_BYTES: usize = 64 << 10;
const MAX_KEY_BYTES: usize = 1_024;

#[derive(Clone, Debug)]
pub(crate) enum Owner {
    /// A real path.
    Folder(PathBuf),
    Key(String),
    /// What holds for every folder.
    Root,
}

impl Owner {
    pub(crate) fn folder(folder: &Path) -> Result<Self> {
        match dunce::canonicalize(folder) {
            Ok(real) if real.is_dir() => Ok(Self::Folder(real)),
            Ok(_) => Err(Error::input(format!("{} is a file; give the folder that it is in", folder.display()))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(Error::new(
                ErrorCode::NotFound,
                format!("the folder {} does not exist; check the path", folder.display()),
            )),
            Err(cause) => Err(cause).during("open the folder", folder),
        }
    }

    /// A folder that may be gone. What is left of its path is resolved.
    pub(crate) fn former_folder(folder: &Path) -> Result<Self> {
        match Self::folder(folder) {
            Err(error) if error.code() == ErrorCode::NotFound => {
                let whole = std::path::absolute(folder).during("resolve", folder)?;
                let real = |left: &Path| Some(dunce::canonicalize(left).ok()?.join(whole.strip_prefix(left).ok()?));
                whole.ancestors().find_map(real).map(Self::Folder).ok_or(error)
            }
            other => other,
        }
    }

    pub(super) fn key(key: String) -> Result<Self> {
        match key.len() {
            _ if key.trim().is_empty() => Err(Error::input("the key is empty; give a name such as user:42")),
            ..=MAX_KEY_BYTES => Ok(Self::Key(key)),
            _ => Err(Error::too_large("the key", MAX_KEY_BYTES, "bytes")),
        }
    }

    /// Tells it from every other owner.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Folder(path) => format!("folder:{}", path.display()),
            Self::Key(key) => format!("key:{key}"),
            Self::Root => "root".into(),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::Folder(path) = self { Some(path) } else { None }
    }
}

/// The device, inode and birth time of a folder, which a rename keeps. `None` where the system does not tell the last two.
pub(super) fn identity_of(folder: &Path) -> Option<String> {
    let metadata = folder.symlink_metadata().ok().filter(std::fs::Metadata::is_dir)?;
    let born = platform::birth(folder)?;
    let (device, inode) = platform::folder_identity(folder, metadata).ok()?;
    (inode != 0 && born != 0).then(|| format!("{device}:{inode}:{born}"))
}

/// The notes do not depend on it, so a memory whose record is damaged still opens.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OwnerRecord {
    version: u64,
    /// What links name. It is the vault's UID, where there is or was a vault, so a rewritten record has the same one.
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub created_at: String,
    /// The `id` of the memory that this folder uses in place of one of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linked_to: Option<String>,
    /// The owner's answer on whether this folder's worktrees and subfolders use its memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_with_related: Option<bool>,
    /// The owner has unlinked this folder, so no host is to link it again unasked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unlinked: bool,
    /// The teams' vaults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attached: Vec<Attachment>,
    /// Hosts of different versions share a home.
    #[serde(flatten)]
    unknown: Mapping,
}

impl OwnerRecord {
    pub(crate) fn new(owner: &Owner, host: &Host) -> Self {
        let record = Self {
            version: RECORD_VERSION,
            id: uuid::Uuid::new_v4().to_string(),
            folder: None,
            identity: None,
            key: if let Owner::Key(key) = owner { Some(key.clone()) } else { None },
            created_at: timestamp_text(host.now().as_millisecond()),
            linked_to: None,
            shared_with_related: None,
            unlinked: false,
            attached: Vec::new(),
            unknown: Mapping::new(),
        };
        owner.path().into_iter().fold(record, Self::of_folder)
    }

    pub(super) fn owner(&self) -> Option<Owner> {
        self.folder.as_ref().map(|folder| Owner::Folder(folder.into())).or_else(|| self.key.clone().map(Owner::Key))
    }

    pub(super) fn of_vault(self, uid: &str) -> Self {
        Self { id: uid.to_owned(), ..self }
    }

    pub(super) fn of_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_string_lossy().into_owned()), identity: identity_of(folder), ..self }
    }

    /// `None` when it is missing or damaged. One that a newer Bookie wrote is refused.
    pub(super) fn read(place: &Path) -> Result<Option<Self>> {
        let contents = Root::open(place, true).ok().and_then(|root| root.read(RECORD_FILE, MAX_RECORD_BYTES).ok());
        let value: serde_json::Value =
            contents.and_then(|contents| serde_json::from_slice(&contents.bytes).ok()).unwrap_or_default();
        version::refuse_newer(&place.join(RECORD_FILE), value["version"].as_u64(), RECORD_VERSION)?;
        Ok(serde_json::from_value(value).ok())
    }

    pub(super) fn write(&self, place: &Path) -> io::Result<()> {
        let text = serde_json::to_string_pretty(self)? + "\n";
        publish::replace_file(&Root::open(place, true)?, RECORD_FILE, text.as_bytes())
    }
}
