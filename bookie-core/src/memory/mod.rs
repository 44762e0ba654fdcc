//! What does a folder remember?

pub(crate) mod choices;
pub(crate) mod config;
pub(crate) mod dream;
pub(crate) mod home;
pub(crate) mod import;
pub(crate) mod journal;
pub(crate) mod note;
pub(crate) mod pages;
pub(crate) mod remember;
pub(crate) mod session_log;
pub(crate) mod titles;

use std::path::PathBuf;
use std::sync::Arc;

use derive_setters::Setters;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::home::{Owner, Place};
use crate::format::record::RecordType;
use crate::host::Host;
use crate::index::entry::Facets;
use crate::vault::read::Selector;
use crate::vault::{self, Vault};
use crate::{CancelToken, Controlled, Error, ForgetRequest, Record, RecordId, Result, SearchRequest, SearchResult};

/// Whose memory to open. Give either `folder` or `key`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct MemoryOptions {
    /// The project folder. Nothing is ever written into it.
    #[setters(skip)]
    pub folder: Option<PathBuf>,
    /// Any name of up to 1,024 bytes, such as `user:42`, for a host that has no folders.
    #[setters(skip)]
    pub key: Option<String>,
    /// Where Bookie keeps its files. Default: `BOOKIE_HOME`, else the platform's data folder.
    pub home: Option<PathBuf>,
    /// An IANA name or an offset. Default: the system's zone.
    pub time_zone: Option<String>,
    /// Holds the clock at this time, for tests and simulations.
    pub now: Option<String>,
}

impl MemoryOptions {
    /// The memory of a folder.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), key: None, home: None, time_zone: None, now: None }
    }

    /// The memory with a name of the host's choosing.
    pub fn key(key: impl Into<String>) -> Self {
        Self { folder: None, key: Some(key.into()), home: None, time_zone: None, now: None }
    }
}

/// One folder's private memory. Its vault is made by the first save. Clones share one index.
#[derive(Clone, Debug)]
pub struct Memory {
    shared: Arc<Shared>,
    cancel: CancelToken,
}

#[derive(Debug)]
struct Shared {
    host: Host,
    place: Place,
    handle: Mutex<Handle>,
    root: Option<Memory>,
}

#[derive(Debug)]
enum Handle {
    NoVault,
    Open(Vault),
    Closed,
}

impl Memory {
    /// Opens a memory. This creates nothing.
    ///
    /// # Errors
    /// `invalid-input` unless exactly one of `folder` and `key` is given, and `not-found` for a missing folder.
    pub fn open(options: MemoryOptions) -> Result<Self> {
        let owner = match (options.folder, options.key) {
            (Some(folder), None) => Owner::folder(&folder)?,
            (None, Some(key)) => Owner::key(key)?,
            _ => return Err(Error::input("give either folder or key")),
        };
        let host = Host::new(options.home.as_deref(), options.time_zone.as_deref(), options.now.as_deref())?;
        Ok(Self::of(owner, host))
    }

    fn of(owner: Owner, host: Host) -> Self {
        let root = matches!(owner, Owner::Folder(_)).then(|| Self::of(Owner::Root, host.clone()));
        let shared = Shared { place: Place::of(owner, &host), host, handle: Mutex::new(Handle::NoVault), root };
        Self { shared: shared.into(), cancel: CancelToken::new() }
    }

    /// Searches the notes. See [`Vault::search`].
    pub fn search(&self, request: impl Into<SearchRequest>) -> Result<SearchResult> {
        let search = request.into().checked()?;
        self.vault()?.map_or_else(|| Ok(SearchResult::empty()), |vault| vault.search_as_owner(&search, &is_remembered))
    }

    /// Reads one note, even a corrected, forgotten or private one. See [`Vault::read`].
    pub fn read(&self, id: impl Into<RecordId>) -> Result<Record> {
        let id = id.into();
        self.vault_with(&id.id)?.read(id)
    }

    /// Takes a note out of recall. See [`Vault::forget`]. The result names the journal and memory files that repeat it.
    pub fn forget(&self, request: impl Into<ForgetRequest>) -> Result<Controlled> {
        let request = request.into();
        let vault = self.vault_with(&request.id)?;
        let mut forgotten = vault.forget(request)?;
        let mut view = vault.view()?;
        let note = view.open_as_owner(&Selector::Path(forgotten.path.clone()))?;
        let pages = view.pages_quoting(&note::Note::summary_of(&note.concept))?;
        forgotten.quoted_in = pages.iter().map(|page| page.doc.path.to_string()).collect();
        Ok(forgotten)
    }

    /// Undoes a forget. See [`Vault::restore`].
    pub fn restore(&self, id: impl Into<RecordId>) -> Result<Controlled> {
        let id = id.into();
        self.vault_with(&id.id)?.restore(id)
    }

    /// The folder that holds the notes, or `None` before the first save.
    pub fn vault_path(&self) -> Option<PathBuf> {
        self.shared.place.vault().canonicalize().ok()
    }

    /// The same memory, with calls that stop once `cancel` is triggered.
    pub fn with_cancel(&self, cancel: &CancelToken) -> Self {
        Self { shared: Arc::clone(&self.shared), cancel: cancel.clone() }
    }

    /// Frees the index. Later calls on this handle and its clones fail with `closed`. Dropping the last clone does the same.
    pub fn close(&self) {
        self.shared.root.iter().for_each(Self::close);
        if let Handle::Open(vault) = std::mem::replace(&mut *self.shared.handle.lock(), Handle::Closed) {
            vault.close();
        }
    }

    pub(crate) fn host(&self) -> &Host {
        &self.shared.host
    }

    /// The memory that every folder shares. One opened by key has none.
    pub(crate) fn root(&self) -> Option<Self> {
        self.shared.root.as_ref().map(|root| root.with_cancel(&self.cancel))
    }

    /// The memory's own folder in the home. It may not exist yet.
    pub(crate) fn folder(&self) -> &std::path::Path {
        &self.shared.place.folder
    }

    /// Looks each time, because another process may make the vault, or the user delete it.
    pub(crate) fn vault(&self) -> Result<Option<Vault>> {
        self.cancel.check()?;
        let mut handle = self.shared.handle.lock();
        let vault = match (&*handle, self.shared.place.exists()?) {
            (Handle::Closed, _) => return Err(vault::closed()),
            (_, false) => None,
            (Handle::Open(vault), true) => Some(vault.clone()),
            (Handle::NoVault, true) => {
                self.shared.place.check_record()?;
                Some(Vault::at(&self.shared.place.vault(), self.host().clone())?)
            }
        };
        *handle = vault.clone().map_or(Handle::NoVault, Handle::Open);
        Ok(vault.map(|vault| vault.with_cancel(&self.cancel)))
    }

    /// The vault, without which no record has this id.
    fn vault_with(&self, id: &str) -> Result<Vault> {
        let vault = self.vault()?;
        let selector = Selector::parse(id)?;
        vault.ok_or_else(|| selector.not_found())
    }

    pub(crate) fn vault_or_create(&self) -> Result<Vault> {
        loop {
            match self.vault()? {
                Some(vault) => return Ok(vault),
                None => self.shared.place.create(self.host())?,
            }
        }
    }
}

/// The Project record is only there because the format needs one.
fn is_remembered(facets: &Facets, _: crate::Standing) -> bool {
    facets.kind != RecordType::Project
}
