//! A memory's own folder in the home: its name, and how it comes and goes.

use std::io;
use std::path::{Path, PathBuf};

use super::owner::{Owner, OwnerRecord};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::path;
use crate::format::recall_state::{MARKER_FILE, RecallState, STATE_FILE};
use crate::host::Host;
use crate::store::root::Root;
use crate::store::step::Step;
use crate::store::{dangling, platform, publish, settle};
use crate::vault::scaffold::NewVault;
use crate::vault::{MEMORY_VAULT_FOLDER as VAULT_FOLDER, Vault};

pub(crate) const PROJECT_PATH: &str = "/projects/workspace/project.md";
const NAME_DIGITS: usize = 24;
const ASIDE: &str = "aside";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub folder: PathBuf,
}

impl Place {
    /// The name follows from the owner, so finding a memory seldom takes a list or a lock.
    pub(crate) fn of(owner: &Owner, host: &Host) -> Self {
        Self { folder: name_for(owner).map_or_else(|| host.home.join("root"), |name| host.memories().join(name)) }
    }

    /// Whether Bookie could have given it its name. A copy has something added, at either end.
    pub(crate) fn has_given_name(&self, record: Option<&OwnerRecord>) -> bool {
        let name = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let Some((label, digits)) = name.rsplit_once('-') else { return false };
        let own = record.and_then(OwnerRecord::owner).as_ref().and_then(name_for);
        // After an interrupted move the record still names the former folder, so other digits are no fault.
        digits.bytes().all(|byte| byte.is_ascii_hexdigit())
            && (digits.len() == NAME_DIGITS || (label == ASIDE && digits.len() == uuid::fmt::Simple::LENGTH))
            && own.is_none_or(|own| own == name || !name.ends_with(&own))
    }

    /// A free name for a memory whose own is needed for another.
    pub(super) fn aside(&self) -> Self {
        self.beside(&format!("{ASIDE}-{}", uuid::Uuid::new_v4().simple()))
    }

    pub(crate) fn vault(&self) -> PathBuf {
        self.folder.join(VAULT_FOLDER)
    }

    pub(crate) fn record(&self) -> Result<Option<OwnerRecord>> {
        OwnerRecord::read(&self.folder)
    }

    pub(crate) fn write_record(&self, record: &OwnerRecord) -> Result<()> {
        record.write(&self.folder).during("write the record of", &self.folder)
    }

    pub(super) fn exists(&self) -> Result<bool> {
        match self.folder.try_exists() {
            Ok(false) => dangling::refuse(&self.folder).map(|()| false),
            Err(cause) if is_absent(&cause) => Ok(false),
            // An unreadable home must not pass for an empty memory.
            other => other.during("look for the memory at", &self.folder),
        }
    }

    /// Refuses a memory that has lost its vault, or that a newer Bookie has changed.
    pub(crate) fn open(&self, host: &Host) -> Result<Vault> {
        self.record()?;
        if !self.vault().exists() {
            dangling::refuse(&self.vault())?;
            let message = format!(
                "{} is missing; restore it, or delete the folder above it to start again",
                self.vault().display()
            );
            return Err(Error::new(ErrorCode::InvalidState, message));
        }
        Vault::at(&self.vault(), host.clone())
    }

    /// Builds the place under a temporary name, so that it appears complete or not at all. A link gets no vault.
    pub(crate) fn create(&self, record: &OwnerRecord, host: &Host) -> Result<()> {
        let staged = self.beside(&publish::temporary_name());
        // A rename never replaces a folder that has files, so of two racing processes one wins.
        let Err(cause) = staged.fill(record, host).and_then(|()| staged.move_to(self)) else { return Ok(()) };
        let _ = std::fs::remove_dir_all(&staged.folder);
        if self.exists()? {
            // Whoever made it may not have made its name durable.
            return self.sync_name();
        }
        let message = format!(
            "cannot write to the home {}: {cause}; make it writable, or choose another with BOOKIE_HOME",
            host.home.display()
        );
        Err(Error::new(ErrorCode::Io, message))
    }

    pub(super) fn sync_name(&self) -> Result<()> {
        sync_parent(&self.folder).during("sync", &self.folder)
    }

    fn fill(&self, record: &OwnerRecord, host: &Host) -> io::Result<()> {
        let root = publish::create_root(&self.folder, true)?;
        if record.linked_to.is_some() {
            return record.write(&self.folder);
        }
        publish::create_folders(&root, VAULT_FOLDER)?;
        let vault = Root::open(&self.vault(), true)?;
        let (classes, now) = (["internal", "local", "private"], host.now());
        let uid = NewVault { title: "Workspace memory", project_path: PROJECT_PATH, classes, now }.write(&vault)?;
        let controls = RecallState::empty(&uid.to_string());
        publish::create_file(&vault, STATE_FILE, &controls.to_bytes())?;
        publish::create_file(&vault, MARKER_FILE, &controls.marker_bytes())?;
        record.clone().of_vault(&uid.to_string()).write(&self.folder)
    }

    fn beside(&self, name: &str) -> Self {
        Self { folder: self.folder.with_file_name(name) }
    }

    pub(super) fn move_to(&self, other: &Self) -> io::Result<()> {
        rename_durably(&self.folder, &other.folder)
    }
}

/// `None` for the root memory, which is not among the others.
fn name_for(owner: &Owner) -> Option<String> {
    let (kind, identity, label) = match owner {
        Owner::Folder(path) => {
            ("folder:", platform::naming_bytes(path), path.file_name().unwrap_or_default().to_string_lossy())
        }
        Owner::Root => return None,
        Owner::Key(key) => ("key:", key.as_bytes().to_vec(), key.into()),
    };
    // ASCII only: which other characters are letters depends on the Unicode version.
    let label = path::slug(&label.replace(|c: char| !c.is_ascii(), " "));
    let digest = Digest::of([kind.as_bytes(), &identity].concat()).hex();
    Some(format!("{}-{}", if label.is_empty() { "memory" } else { &label }, &digest[..NAME_DIGITS]))
}

/// Deletes a folder, which is gone at once even if that is interrupted. `doctor` finds what is then left in `bin`.
pub(crate) fn discard(folder: &Path, bin: &Path) -> Result<()> {
    let doomed = bin.join(publish::temporary_name());
    let remove = || std::fs::remove_dir_all(&doomed);
    // A writer that was waiting for the lock may put its claim there meanwhile.
    rename_durably(folder, &doomed)
        .and_then(|()| remove().or_else(|_| remove()).or_else(|_| remove()))
        .and_then(|()| settle::folder(bin))
        .during("delete", folder)
}

fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    Step::Rename.begin()?;
    platform::patiently(|| std::fs::rename(from, to))?;
    sync_parent(from)
}

fn sync_parent(path: &Path) -> io::Result<()> {
    settle::folder(path.parent().ok_or(io::ErrorKind::InvalidInput)?)
}

pub(super) fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
