//! The memories that the page may open: those of the home, and the one that the command was started on.

use std::collections::HashMap;
use std::path::Path;

use bookie_core::{Error, ErrorCode, ListRequest, Memory, MemoryOptions, Result, Vault, VaultOptions};
use parking_lot::Mutex;
use serde::Serialize;

use crate::target::Opened;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Folder,
    Key,
    Vault,
    /// Its folder is gone, so it can only be opened as a vault.
    Orphan,
}

#[derive(Clone, Serialize)]
pub(super) struct Entry {
    id: String,
    kind: Kind,
    name: String,
    /// Its folder, its key or its root.
    place: String,
    #[serde(skip)]
    vault_path: String,
}

impl Entry {
    fn new(kind: Kind, place: &str, vault_path: &str) -> Self {
        let last = Path::new(place).file_name().filter(|_| kind != Kind::Key);
        let scheme = match kind {
            Kind::Folder | Kind::Orphan => "",
            Kind::Key => "key:",
            Kind::Vault => "vault:",
        };
        Self {
            id: format!("{scheme}{place}"),
            kind,
            name: last.map_or(place.into(), |name| name.to_string_lossy().into_owned()),
            place: place.to_owned(),
            vault_path: vault_path.to_owned(),
        }
    }
}

pub(super) struct Shelf {
    first: Entry,
    /// Stands in where a screen needs the home's configuration and the page is on a vault.
    pub home: Memory,
    opened: Mutex<HashMap<String, Opened>>,
}

impl Shelf {
    pub(super) fn new(opened: Opened, folder: &Path) -> Result<Self> {
        let home = Memory::open(MemoryOptions::folder(folder))?;
        let first = match &opened {
            Opened::Vault(vault) => Entry::new(Kind::Vault, &vault.root().to_string_lossy(), ""),
            Opened::Memory(_) => {
                Entry::new(Kind::Folder, &folder.canonicalize().unwrap_or_default().to_string_lossy(), "")
            }
        };
        Ok(Self { opened: Mutex::new(HashMap::from([(first.id.clone(), opened)])), first, home })
    }

    /// The one that the page starts on comes first.
    pub(super) fn entries(&self) -> Result<Vec<Entry>> {
        let first_path = matches!(self.first.kind, Kind::Folder).then(|| self.home.vault_path()).flatten();
        let listed = Memory::list(ListRequest::default())?.memories.into_iter().filter_map(|memory| {
            let mut folders = memory.folder.iter().chain(&memory.linked_folders);
            let (kind, place) = match (folders.find(|folder| Path::new(folder).is_dir()), &memory.key) {
                _ if first_path.is_some() && Path::new(&memory.vault_path).canonicalize().ok() == first_path => {
                    return None;
                }
                (Some(folder), _) => (Kind::Folder, folder),
                (None, Some(key)) => (Kind::Key, key),
                (None, None) => (Kind::Orphan, memory.folder.as_ref().unwrap_or(&memory.vault_path)),
            };
            Some(Entry::new(kind, place, &memory.vault_path))
        });
        Ok([self.first.clone()].into_iter().chain(listed).collect())
    }

    /// Handles are kept, and with them their indexes.
    pub(super) fn open(&self, id: &str) -> Result<Opened> {
        if let Some(opened) = self.opened.lock().get(id) {
            return Ok(opened.clone());
        }
        let entry = self.entries()?.into_iter().find(|entry| entry.id == id);
        let entry = entry.ok_or_else(|| Error::new(ErrorCode::NotFound, "this home has no such memory"))?;
        let opened = match entry.kind {
            Kind::Folder => Opened::Memory(Memory::open(MemoryOptions::folder(&entry.place))?),
            Kind::Key => Opened::Memory(Memory::open(MemoryOptions::key(&entry.place))?),
            Kind::Vault | Kind::Orphan => Opened::Vault(Vault::open(VaultOptions::new(&entry.vault_path))?),
        };
        Ok(self.opened.lock().entry(entry.id).or_insert(opened).clone())
    }
}
