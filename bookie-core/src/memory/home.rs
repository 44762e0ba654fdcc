//! Where in the home a memory lives, and how it comes to be.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::During;
use crate::format::digest::Digest;
use crate::format::grammar::timestamp_text;
use crate::format::path;
use crate::format::recall_state::{MARKER_FILE, RecallState, STATE_FILE};
use crate::host::Host;
use crate::store::root::Root;
use crate::store::{platform, publish};
use crate::vault::scaffold::NewVault;
use crate::vault::{MEMORY_RECORD_FILE as RECORD_FILE, MEMORY_VAULT_FOLDER as VAULT_FOLDER};
use crate::{Error, ErrorCode, Result};

pub(crate) const PROJECT_PATH: &str = "/projects/workspace/project.md";
const RECORD_VERSION: u64 = 1;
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
    pub(super) fn folder(folder: &Path) -> Result<Self> {
        match folder.canonicalize() {
            Ok(real) if real.is_dir() => Ok(Self::Folder(real)),
            Ok(_) => Err(Error::input(format!("{} is a file; give the folder that it is in", folder.display()))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(Error::new(
                ErrorCode::NotFound,
                format!("the folder {} does not exist; check the path", folder.display()),
            )),
            Err(cause) => Err(cause).during("open the folder", folder),
        }
    }

    pub(super) fn key(key: String) -> Result<Self> {
        match key.len() {
            _ if key.trim().is_empty() => Err(Error::input("the key is empty; give a name such as user:42")),
            ..=MAX_KEY_BYTES => Ok(Self::Key(key)),
            _ => Err(Error::too_large("the key", MAX_KEY_BYTES, "bytes")),
        }
    }
}

/// `memory.json`: tells a person, or a later Bookie, whose memory this is.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct OwnerRecord {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    created_at: String,
}

#[derive(Debug)]
pub(crate) struct Place {
    pub owner: Owner,
    pub folder: PathBuf,
}

impl Place {
    /// The name follows from the owner, so finding a memory takes no list and no lock.
    pub(super) fn of(owner: Owner, host: &Host) -> Self {
        let (kind, identity, label) = match &owner {
            Owner::Folder(path) => {
                ("folder:", path.as_os_str().as_encoded_bytes(), path.file_name().unwrap_or_default().to_string_lossy())
            }
            Owner::Root => return Self { folder: host.home.join("root"), owner },
            Owner::Key(key) => ("key:", key.as_bytes(), key.into()),
        };
        // ASCII only: which other characters are letters depends on the Unicode version.
        let label = path::slug(&label.replace(|c: char| !c.is_ascii(), " "));
        let digest = Digest::of([kind.as_bytes(), identity].concat()).hex();
        let name = format!("{}-{}", if label.is_empty() { "memory" } else { &label }, &digest[..24]);
        Self { folder: host.memories().join(name), owner }
    }

    pub(crate) fn vault(&self) -> PathBuf {
        self.folder.join(VAULT_FOLDER)
    }

    pub(super) fn exists(&self) -> Result<bool> {
        match self.folder.try_exists() {
            Err(cause) if cause.kind() == io::ErrorKind::NotADirectory => Ok(false),
            // An unreadable home must not pass for an empty memory.
            other => other.during("look for the memory at", &self.folder),
        }
    }

    /// Refuses a memory that has lost its vault, or that a newer Bookie has changed. The notes do not depend on the rest of the record.
    pub(super) fn check_record(&self) -> Result<()> {
        if !self.vault().exists() {
            let message = format!(
                "{} is missing; restore it, or delete the folder above it to start again",
                self.vault().display()
            );
            return Err(Error::new(ErrorCode::InvalidState, message));
        }
        let file = self.folder.join(RECORD_FILE);
        let record =
            std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        match record.and_then(|record| record.get("version")?.as_u64()) {
            Some(version) if version > RECORD_VERSION => {
                let message = format!(
                    "{} has version {version}, and this Bookie reads version {RECORD_VERSION}; upgrade Bookie",
                    file.display()
                );
                Err(Error::new(ErrorCode::InvalidState, message))
            }
            _ => Ok(()),
        }
    }

    /// Builds the memory under a temporary name, so that it appears complete or not at all.
    pub(super) fn create(&self, host: &Host) -> Result<()> {
        let parent = self.folder.parent().unwrap_or(&host.home);
        let draft = parent.join(publish::temporary_name());
        let created = self.fill(&draft, host).and_then(|()| {
            // A rename never replaces a folder that has files, so of two racing processes one wins.
            std::fs::rename(&draft, &self.folder)?;
            platform::sync_folder(&Root::open(parent, true)?.folder("")?)
        });
        let Err(cause) = created else { return Ok(()) };
        let _ = std::fs::remove_dir_all(&draft);
        if self.exists()? {
            return Ok(());
        }
        let message = format!(
            "cannot write to the home {}: {cause}; make it writable, or choose another with BOOKIE_HOME",
            host.home.display()
        );
        Err(Error::new(ErrorCode::Io, message))
    }

    fn fill(&self, draft: &Path, host: &Host) -> io::Result<()> {
        let now = host.now();
        let (folder, key) = match &self.owner {
            Owner::Folder(path) => (Some(path.to_string_lossy().into_owned()), None),
            Owner::Root => (None, None),
            Owner::Key(key) => (None, Some(key.clone())),
        };
        let record =
            OwnerRecord { version: RECORD_VERSION, folder, key, created_at: timestamp_text(now.as_millisecond()) };
        let record = serde_json::to_string_pretty(&record)? + "\n";
        publish::create_file(&publish::create_root(draft, true)?, RECORD_FILE, record.as_bytes())?;

        let vault = publish::create_root(&draft.join(VAULT_FOLDER), true)?;
        let classes = ["internal", "local", "private"];
        let uid = NewVault { title: "Workspace memory", project_path: PROJECT_PATH, classes, now }.write(&vault)?;
        let controls = RecallState::empty(&uid.to_string());
        publish::create_file(&vault, STATE_FILE, &controls.to_bytes())?;
        publish::create_file(&vault, MARKER_FILE, &controls.marker_bytes())
    }
}
