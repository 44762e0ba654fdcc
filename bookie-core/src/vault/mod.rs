//! What may the owner do?

pub(crate) mod acts;
pub(crate) mod add;
pub(crate) mod attached;
pub(crate) mod checkpoint;
pub(crate) mod controls;
pub(crate) mod copies;
pub(crate) mod doctor;
pub(crate) mod doubts;
pub(crate) mod evidence;
pub(crate) mod export;
pub(crate) mod forget;
pub(crate) mod handoffs;
pub(crate) mod info;
pub(crate) mod init;
pub(crate) mod meaning;
pub(crate) mod mutation;
pub(crate) mod page_text;
pub(crate) mod query;
pub(crate) mod read;
pub(crate) mod receipt;
pub(crate) mod registrations;
pub(crate) mod relate;
pub(crate) mod scaffold;
pub(crate) mod search;
pub(crate) mod sidecar;
pub(crate) mod sources;
pub(crate) mod validate;
pub(crate) mod view;
pub(crate) mod withdrawn;
pub(crate) mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use derive_setters::Setters;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::host::Host;
use crate::store::lock::{self, LockRequest, WriteLock};
use crate::store::platform;
use crate::store::root::{Root, read_any_file};
use crate::store::walk::unusable_root;

/// A memory's vault is known by these two names side by side, whichever home the caller uses.
pub(crate) const MEMORY_VAULT_FOLDER: &str = "vault";
pub(crate) const MEMORY_RECORD_FILE: &str = "memory.json";

/// Which vault to open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct VaultOptions {
    /// The folder that holds `bookie.yaml`.
    #[setters(skip)]
    pub root: PathBuf,
    /// Where Bookie keeps its own files. Default: `BOOKIE_HOME`, else the platform's data folder.
    pub home: Option<PathBuf>,
    /// An IANA name or an offset. Default: the system's zone.
    pub time_zone: Option<String>,
    /// Holds the clock at this time, for tests and simulations.
    pub now: Option<String>,
}

impl VaultOptions {
    /// The vault at `root`, with every default.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), home: None, time_zone: None, now: None }
    }
}

/// The owner's full access to a profile 1.0 vault. Clones share one index.
///
/// ```
/// use bookie_core::{AddRequest, InitOptions, RecordType, ValidateRequest, Vault};
///
/// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// let vault = Vault::init(InitOptions::new(folder.path().join("team")).home(home.path()))?;
/// vault.add(AddRequest::new(RecordType::Task, "Book the hall"))?;
/// assert_eq!(vault.search("booking")?.results[0].info.title, "Book the hall");
/// assert!(vault.validate(ValidateRequest::default())?.valid);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Vault {
    shared: Arc<Shared>,
    pub(crate) cancel: CancelToken,
    /// For a team's vault.
    reading: Option<Arc<attached::Reading>>,
}

struct Shared {
    root: PathBuf,
    host: Host,
    /// Whether this is a memory's vault, which Bookie made and looks after.
    is_managed: bool,
    is_closed: AtomicBool,
    known: Mutex<view::Known>,
}

impl Vault {
    /// Opens a vault. Nothing is read until the first call, and nothing is ever cached inside it.
    ///
    /// ```
    /// use bookie_core::{Vault, VaultOptions};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let root = folder.path().join("team");
    /// # Vault::init(bookie_core::InitOptions::new(root.clone()).title("Events").home(home.path()))?;
    /// let vault = Vault::open(VaultOptions::new(root).home(home.path()))?;
    /// assert_eq!(vault.read("/projects/events/project.md")?.info.title, "Events");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `not-found` or `io` when the root is not a readable folder.
    pub fn open(options: VaultOptions) -> Result<Self> {
        Self::at(
            &options.root,
            Host::new(options.home.as_deref(), options.time_zone.as_deref(), options.now.as_deref())?,
        )
    }

    pub(crate) fn at(root: &Path, host: Host) -> Result<Self> {
        let root = dunce::canonicalize(root).map_err(|cause| unusable_root(root, &cause))?;
        let is_managed =
            root.ends_with(MEMORY_VAULT_FOLDER) && is_memory_record(&root.with_file_name(MEMORY_RECORD_FILE), &host);
        let shared = Shared { root, host, is_managed, is_closed: AtomicBool::new(false), known: Mutex::default() };
        let vault = Self { shared: shared.into(), cancel: CancelToken::new(), reading: None };
        vault.open_root()?;
        Ok(vault)
    }

    /// The real path of the vault.
    pub fn root(&self) -> &Path {
        &self.shared.root
    }

    /// The same vault, with calls that stop once `cancel` is triggered.
    pub fn with_cancel(&self, cancel: &CancelToken) -> Self {
        Self { cancel: cancel.clone(), ..self.clone() }
    }

    /// Frees the index. Later calls on this handle and its clones fail with `closed`. Dropping the last clone does the same.
    pub fn close(&self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
        // A running call keeps the index until the last clone goes; closing must not wait for it.
        if let Some(mut known) = self.shared.known.try_lock() {
            *known = view::Known::default();
        }
    }

    pub(crate) fn host(&self) -> &Host {
        &self.shared.host
    }

    pub(crate) fn is_managed(&self) -> bool {
        self.shared.is_managed
    }

    pub(crate) fn open_root(&self) -> Result<Root> {
        if self.shared.is_closed.load(Ordering::Relaxed) {
            return Err(closed());
        }
        self.cancel.check()?;
        Root::open(self.root(), self.shared.is_managed).map_err(|cause| unusable_root(self.root(), &cause))
    }

    /// Names this vault's files in the home.
    fn key(&self) -> String {
        Digest::of(self.root().as_os_str().as_encoded_bytes()).hex()[..32].to_owned()
    }

    /// Takes the writer lock. Take it before a view, never while holding one.
    pub(crate) fn lock(&self) -> Result<WriteLock> {
        let lock = self.lock_even_if_linked()?;
        if self.is_being_merged() {
            let message = "this memory is being merged into another; try again, or finish the `bookie link`";
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        Ok(lock)
    }

    /// On Windows a link lets go of the lock before it deletes the merged vault, and would take a late write along.
    fn is_being_merged(&self) -> bool {
        let record = || read_any_file(&self.root().with_file_name(MEMORY_RECORD_FILE), 64 << 10).ok();
        let is_link = || Some(serde_json::from_slice::<serde_json::Value>(&record()?).ok()?["linkedTo"].is_string());
        !platform::MOVES_OPEN_FILES && self.shared.is_managed && is_link() == Some(true)
    }

    /// Whether its folder is gone. It waits for a link that is about to delete it.
    pub(crate) fn has_moved(&self) -> bool {
        let deadline = Instant::now() + lock::PATIENCE;
        while self.is_being_merged() && self.root().exists() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
        !self.root().exists()
    }

    pub(crate) fn lock_even_if_linked(&self) -> Result<WriteLock> {
        self.lock_clearing_dead(self.shared.is_managed)
    }

    fn lock_clearing_dead(&self, clears_dead: bool) -> Result<WriteLock> {
        let request = LockRequest {
            turnstile: &self.host().home.join("locks").join(self.key()),
            clears_dead,
            patience: lock::PATIENCE,
            cancel: &self.cancel,
        };
        WriteLock::acquire(&self.open_root()?, &request)
    }
}

impl std::fmt::Debug for Vault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Vault").field("root", &self.root()).finish_non_exhaustive()
    }
}

pub(crate) fn closed() -> Error {
    Error::new(ErrorCode::Closed, "this handle was closed; open a new one")
}

/// Other programs keep a `memory.json` too. In the home, even a damaged one is ours.
fn is_memory_record(file: &Path, host: &Host) -> bool {
    let is_in_home = || dunce::canonicalize(&host.home).is_ok_and(|home| file.starts_with(home));
    let names_vault = |bytes: Vec<u8>| memchr::memmem::find(&bytes, b"\"VLT-").is_some();
    file.is_file() && (is_in_home() || read_any_file(file, 64 << 10).is_ok_and(names_vault))
}
