//! The memories that the page may open: those of the home, and the one that the command was started on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bookie_core::wire::viewer;
use bookie_core::{Error, ErrorCode, ListRequest, Memory, MemoryOptions, MemorySummary, Result};
use parking_lot::Mutex;
use serde::Serialize;

use crate::target::Opened;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Folder,
    Key,
    Vault,
    /// Its folder is gone.
    Orphan,
}

#[derive(Clone, Serialize)]
pub(super) struct Entry {
    id: String,
    kind: Kind,
    /// As much of the end of `place` as tells it from the others.
    name: String,
    /// Its folder, its key or its root.
    place: String,
    /// Missing until it has a note.
    summary: Option<MemorySummary>,
}

impl Entry {
    fn new(kind: Kind, place: &str, summary: Option<MemorySummary>) -> Self {
        let id = match (kind, &summary) {
            (Kind::Key, _) => format!("key:{place}"),
            (Kind::Vault, _) => format!("vault:{place}"),
            // Another project has come to its path.
            (Kind::Orphan, Some(summary)) if Path::new(place).is_dir() => summary.vault_path.clone(),
            _ => place.to_owned(),
        };
        Self { id, kind, name: String::new(), place: place.to_owned(), summary }
    }

    fn of(memory: MemorySummary) -> Self {
        let mut folders = memory.folder.iter().chain(&memory.linked_folders).filter(|_| !memory.orphaned);
        let (kind, place) = match (folders.find(|folder| Path::new(folder).is_dir()), &memory.key) {
            (Some(folder), _) => (Kind::Folder, folder),
            (None, Some(key)) => (Kind::Key, key),
            (None, None) => (Kind::Orphan, memory.folder.as_ref().unwrap_or(&memory.vault_path)),
        };
        Self::new(kind, &place.clone(), Some(memory))
    }

    fn last_names(&self, count: usize) -> PathBuf {
        let names = Path::new(&self.place).iter();
        names.clone().skip(if self.kind == Kind::Key { 0 } else { names.count().saturating_sub(count) }).collect()
    }
}

pub(super) struct Shelf {
    first: Entry,
    /// Stands in where a screen needs the home's configuration and the page is on a vault.
    pub home: Memory,
    opened: Mutex<HashMap<String, (Kind, Opened)>>,
}

impl Shelf {
    pub(super) fn new(opened: Opened, folder: &Path) -> Result<Self> {
        let home = Memory::open(MemoryOptions::folder(folder))?;
        let first = match &opened {
            Opened::Vault(vault) => Entry::new(Kind::Vault, &vault.root().to_string_lossy(), None),
            Opened::Memory(_) => {
                Entry::new(Kind::Folder, &dunce::canonicalize(folder).unwrap_or_default().to_string_lossy(), None)
            }
        };
        Ok(Self { opened: Mutex::new(HashMap::from([(first.id.clone(), (first.kind, opened))])), first, home })
    }

    /// The one that the page starts on comes first, while its folder is there. A handle on what has gone is dropped.
    pub(super) fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::from_iter(Memory::list(ListRequest::default())?.memories.into_iter().map(Entry::of));
        if self.first.kind == Kind::Vault || Path::new(&self.first.place).is_dir() {
            let own = (self.first.kind == Kind::Folder).then(|| self.home.vault_path()).flatten();
            let path_of = |entry: &Entry| dunce::canonicalize(Path::new(&entry.summary.as_ref()?.vault_path)).ok();
            let listed = entries.iter().position(|entry| own.is_some() && path_of(entry) == own);
            let summary = listed.and_then(|at| entries.remove(at).summary);
            entries.insert(0, Entry { summary, ..self.first.clone() });
        }
        name(&mut entries);
        self.opened.lock().retain(|id, (kind, _)| entries.iter().any(|entry| (&entry.id, entry.kind) == (id, *kind)));
        Ok(entries)
    }

    /// Handles are kept, and with them their indexes.
    pub(super) fn open(&self, id: &str) -> Result<Opened> {
        if let Some((_, opened)) = self.opened.lock().get(id) {
            return Ok(opened.clone());
        }
        let entry = self.entries()?.into_iter().find(|entry| entry.id == id);
        let entry = entry.ok_or_else(|| Error::new(ErrorCode::NotFound, "this home has no such memory"))?;
        let memory = match (entry.kind, &entry.summary) {
            (Kind::Orphan, Some(orphan)) => viewer::open_orphan(&self.home, orphan)?,
            (Kind::Key, _) => Memory::open(MemoryOptions::key(&entry.place))?,
            _ => Memory::open(MemoryOptions::folder(&entry.place))?,
        };
        Ok(self.opened.lock().entry(entry.id).or_insert((entry.kind, Opened::Memory(memory))).1.clone())
    }
}

/// Two folders named `api` become `shop/api` and `blog/api`.
fn name(entries: &mut [Entry]) {
    let mut unnamed = Vec::from_iter(entries);
    for count in 1.. {
        let mut places = HashMap::<PathBuf, Vec<String>>::new();
        unnamed.iter().for_each(|entry| places.entry(entry.last_names(count)).or_default().push(entry.place.clone()));
        unnamed.retain_mut(|entry| {
            let name = entry.last_names(count);
            entry.name = name.to_string_lossy().into_owned();
            name != Path::new(&entry.place) && places[&name].iter().any(|place| *place != entry.place)
        });
        if unnamed.is_empty() {
            break;
        }
    }
}
