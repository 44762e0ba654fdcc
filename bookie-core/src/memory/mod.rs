//! What does a folder remember?

pub(crate) mod activity;
mod all_folders;
pub(crate) mod anchors;
pub(crate) mod choices;
mod doctor;
pub(crate) mod dream;
pub(crate) mod edit;
pub(crate) mod enrolment;
pub(crate) mod erase;
pub(crate) mod follow_ups;
mod forget;
pub(crate) mod home;
pub(crate) mod journal;
pub(crate) mod lines;
pub(crate) mod list;
pub(crate) mod locate;
pub(crate) mod meaning;
pub(crate) mod new_note;
pub(crate) mod note;
pub(crate) mod owner;
pub(crate) mod pages;
pub(crate) mod passages;
mod quoting;
pub(crate) mod related;
pub(crate) mod remember;
mod repeat;
pub(crate) mod review;
mod rivals;
pub(crate) mod session_log;
mod settings;
pub(crate) mod sources;
pub(crate) mod stand_in;
pub(crate) mod survey;
pub(crate) mod team;
pub(crate) mod titles;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use derive_setters::Setters;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::home::Place;
use self::locate::Locator;
use self::owner::{Owner, OwnerRecord};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::format::record::RecordType;
use crate::guard::source::TeamId;
use crate::host::Host;
use crate::index::catalog::Standing;
use crate::index::entry::Facets;
use crate::store::lock::WriteLock;
use crate::vault::view::View;
use crate::vault::{self, Vault};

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
    ///
    /// ```
    /// use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// let memory = Memory::open(MemoryOptions::folder(folder.path()).home(home.path()))?;
    /// memory.remember("Releases go out on Tuesdays")?;
    /// assert_eq!(std::fs::read_dir(folder.path())?.count(), 0, "the notes are in the home");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), key: None, home: None, time_zone: None, now: None }
    }

    /// The memory with a name of the host's choosing.
    ///
    /// ```
    /// use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// let open = |key: &str| Memory::open(MemoryOptions::key(key).home(home.path()));
    /// open("user:42")?.remember("Prefers metric units")?;
    /// assert_eq!(open("user:42")?.search("units")?.results.len(), 1);
    /// assert!(open("user:43")?.search("units")?.results.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn key(key: impl Into<String>) -> Self {
        Self { folder: None, key: Some(key.into()), home: None, time_zone: None, now: None }
    }
}

/// One folder's private memory. Its vault is made by the first save. Clones share one index.
///
/// ```
/// use bookie_core::{Memory, MemoryOptions, SaveStatus};
///
/// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// let memory = Memory::open(MemoryOptions::folder(folder.path()).home(home.path()))?;
/// assert_eq!(memory.vault_path(), None);
///
/// let note = memory.remember("Releases go out on Tuesdays")?;
/// assert_eq!(memory.remember("Releases go out on Tuesdays")?.status, SaveStatus::AlreadySaved);
/// memory.forget(note.uid)?;
/// assert!(memory.search("release")?.results.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Memory {
    shared: Arc<Shared>,
    pub(crate) cancel: CancelToken,
}

#[derive(Debug)]
struct Shared {
    host: Host,
    opened_for: Owner,
    handle: Mutex<Handle>,
    root: Option<Memory>,
    /// The attached vaults that were opened, with their indexes.
    teams: Mutex<HashMap<TeamId, Vault>>,
}

#[derive(Debug)]
struct Handle {
    /// With repository scope, the main worktree in place of the folder that was opened.
    owner: Owner,
    /// Where the notes are, or would be.
    place: Place,
    vault: Option<Vault>,
    /// Finds the memory again when another process has moved it.
    id: Option<String>,
    /// The link that led here, and the id that it named.
    link: Option<(Place, String)>,
    has_looked_for_rename: bool,
    /// The place whose name this handle has made durable.
    synced: Option<Place>,
    is_closed: bool,
}

impl Memory {
    /// Opens a memory. This creates nothing.
    ///
    /// ```
    /// use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// let memory = Memory::open(MemoryOptions::folder(folder.path()).home(home.path()))?;
    /// assert_eq!(memory.vault_path(), None);
    /// memory.remember("Releases go out on Tuesdays")?;
    /// assert!(memory.vault_path().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    pub(crate) fn of(owner: Owner, host: Host) -> Self {
        let root = matches!(owner, Owner::Folder(_)).then(|| Self::of(Owner::Root, host.clone()));
        let place = Place::of(&owner, &host);
        let handle = Handle {
            owner: owner.clone(),
            place,
            vault: None,
            id: None,
            link: None,
            has_looked_for_rename: false,
            synced: None,
            is_closed: false,
        };
        let shared = Shared { opened_for: owner, host, handle: Mutex::new(handle), root, teams: Mutex::default() };
        Self { shared: shared.into(), cancel: CancelToken::new() }
    }

    /// The folder that holds the notes, or `None` before the first save.
    pub fn vault_path(&self) -> Option<PathBuf> {
        // A closed handle still tells, and so does a memory that cannot be opened.
        let _ = self.vault();
        dunce::canonicalize(self.place().vault()).ok()
    }

    /// The same memory, with calls that stop once `cancel` is triggered.
    pub fn with_cancel(&self, cancel: &CancelToken) -> Self {
        Self { shared: Arc::clone(&self.shared), cancel: cancel.clone() }
    }

    /// Frees the index. Later calls on this handle and its clones fail with `closed`. Dropping the last clone does the same.
    pub fn close(&self) {
        self.shared.root.iter().for_each(Self::close);
        self.shared.teams.lock().drain().for_each(|(_, vault)| vault.close());
        let mut handle = self.shared.handle.lock();
        handle.is_closed = true;
        handle.vault.take().iter().for_each(Vault::close);
    }

    pub(crate) fn host(&self) -> &Host {
        &self.shared.host
    }

    /// The memory that every folder shares. One opened by key has none.
    pub(crate) fn root(&self) -> Option<Self> {
        self.shared.root.as_ref().map(|root| root.with_cancel(&self.cancel))
    }

    pub(crate) fn root_or_refuse(&self) -> Result<Self> {
        self.root().ok_or_else(|| Error::input("a memory opened by key has no root memory"))
    }

    /// This memory and the root memory, each with whether it is the latter.
    fn and_root(&self) -> impl Iterator<Item = (Self, bool)> {
        [(self.clone(), false)].into_iter().chain(self.root().map(|root| (root, true)))
    }

    /// The memory's own folder in the home. It may not exist yet.
    pub(crate) fn folder(&self) -> PathBuf {
        self.place().folder
    }

    /// As the last look for the vault found it.
    pub(crate) fn place(&self) -> Place {
        self.shared.handle.lock().place.clone()
    }

    /// As the last look for the vault found it.
    pub(crate) fn owner(&self) -> Owner {
        self.shared.handle.lock().owner.clone()
    }

    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator { host: self.host(), cancel: &self.cancel }
    }

    /// Looks each time, because another process may make, move or link the vault, or the user delete it.
    pub(crate) fn vault(&self) -> Result<Option<Vault>> {
        self.cancel.check()?;
        let mut handle = self.shared.handle.lock();
        if handle.is_closed {
            return Err(vault::closed());
        }
        // A restored backup can undo a link and leave its target standing.
        let is_relinked = handle.link.as_ref().is_some_and(|(link, target)| {
            link.record().ok().flatten().is_some_and(|record| record.linked_to.as_ref() != Some(target))
        });
        if is_relinked || !handle.vault.as_ref().is_some_and(|vault| vault.root().exists()) {
            let locator = self.locator();
            let mut owner = self.shared.opened_for.clone();
            let mut own = locator.own_place(&owner, !handle.has_looked_for_rename)?;
            if own.is_none()
                && let Some(repository) = self.repository_in_scope()?
            {
                own = locator.own_place(&repository, !handle.has_looked_for_rename)?;
                owner = repository;
            }
            let link = own.as_ref().and_then(|place| Some((place.clone(), place.record().ok()??.linked_to?)));
            let found = match own {
                Some(place) => locator.follow(place)?,
                None => handle.id.as_ref().map(|id| locator.by_id(id)).transpose().unwrap_or_default().flatten(),
            };
            handle.has_looked_for_rename = true;
            handle.place = found.clone().unwrap_or_else(|| Place::of(&owner, self.host()));
            (handle.owner, handle.link, handle.vault) = (owner, link, None);
            handle.vault = found.as_ref().map(|place| place.open(self.host())).transpose()?;
            handle.id = found.and_then(|place| Some(place.record().ok()??.id));
        }
        Ok(handle.vault.as_ref().map(|vault| vault.with_cancel(&self.cancel)))
    }

    /// Runs `save` under the lock. A link may move the vault while this waits, and the save then follows it.
    pub(crate) fn saving<T>(&self, save: impl Fn(&WriteLock, &mut View) -> Result<T>) -> Result<T> {
        let attempt = |vault: &Vault| vault.view_to_write().and_then(|(lock, mut view)| save(&lock, &mut view));
        let vault = self.vault_or_create()?;
        attempt(&vault).or_else(|error| if vault.has_moved() { attempt(&self.vault_or_create()?) } else { Err(error) })
    }

    /// This memory's record, written anew if it is damaged.
    pub(crate) fn sound_record(&self) -> Result<OwnerRecord> {
        let (vault, place) = (self.vault_or_create()?, self.place());
        let _lock = self.locator().lock()?;
        if let Some(record) = place.record()? {
            return Ok(record);
        }
        let record =
            OwnerRecord::new(&self.owner(), self.host()).of_vault(&vault.manifest(&vault.open_root()?)?.vault_uid);
        place.write_record(&record).map(|()| record)
    }

    pub(crate) fn change_record(&self, change: impl FnOnce(&mut OwnerRecord) -> Result<()>) -> Result<()> {
        let sound = self.sound_record()?;
        // A link or a rename may be writing the record too.
        let _lock = self.locator().lock()?;
        let mut record = self.place().record()?.unwrap_or(sound);
        change(&mut record)?;
        self.place().write_record(&record)
    }

    pub(crate) fn vault_or_create(&self) -> Result<Vault> {
        loop {
            if let Some(vault) = self.vault()? {
                // Whoever made or moved it may have been killed before its name was synced.
                let place = self.place();
                if self.shared.handle.lock().synced.as_ref() != Some(&place) {
                    place.sync_name()?;
                    self.shared.handle.lock().synced = Some(place);
                }
                return Ok(vault);
            }
            let (locator, place) = (self.locator(), self.place());
            match locator.own_place(&self.owner(), true)? {
                None => place.create(&OwnerRecord::new(&self.owner(), self.host()), self.host())?,
                // Another process made it just now, or it is a link to a memory that was deleted.
                Some(own) => {
                    self.shared.handle.lock().has_looked_for_rename = false;
                    locator.undo_dead_link(&own)?;
                }
            }
        }
    }
}

/// The Project record is only there because the format needs one.
pub(crate) fn is_remembered(facets: &Facets, _: Standing) -> bool {
    facets.kind != RecordType::Project
}
