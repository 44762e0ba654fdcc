//! The memories of a home.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::home::Place;
use super::locate::end_of_links;
use super::owner::{Owner, OwnerRecord, identity_of};
use super::survey::Survey;
use crate::error::Result;
use crate::host::Host;

/// Which home to list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ListRequest {
    /// Default: `BOOKIE_HOME`, else the platform's data folder.
    pub home: Option<PathBuf>,
}

/// One memory of a home. It has neither a folder nor a key when its record is damaged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MemorySummary {
    /// The folder that it is for.
    pub folder: Option<String>,
    /// The key that it is for.
    pub key: Option<String>,
    /// The other folders that use it, of those that still exist.
    pub linked_folders: Vec<String>,
    /// Whether its folder is gone and no other uses it. `link` or `import` brings its notes to another.
    pub orphaned: bool,
    /// The folder that holds its notes.
    pub vault_path: String,
}

/// The memories of a home.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Memories {
    /// By folder, then by key.
    pub memories: Vec<MemorySummary>,
}

impl Memory {
    /// Lists a home's memories without reading their notes. A copy of a memory's folder is left out.
    ///
    /// # Errors
    /// `io` when the home, or a memory in it, is a link that leads nowhere.
    pub fn list(request: ListRequest) -> Result<Memories> {
        let host = Host::new(request.home.as_deref(), None, None)?;
        Ok(Memories { memories: summaries(&Survey::of(&host)?.whole()?, &host) })
    }

    /// A memory of this one's home by where it is, since the folder that would lead to it is gone.
    pub(crate) fn orphan(&self, summary: &MemorySummary) -> Result<Self> {
        let place = Place { folder: Path::new(&summary.vault_path).parent().unwrap_or(Path::new("")).to_owned() };
        // No folder can come to this path, so the handle never turns to another memory.
        let memory = Self::of(Owner::Folder(place.vault().join("gone")), self.host().clone());
        let mut handle = memory.shared.handle.lock();
        (handle.vault, handle.place) = (Some(place.open(self.host())?), place);
        handle.owner = summary.folder.as_ref().map_or(handle.owner.clone(), |folder| Owner::Folder(folder.into()));
        drop(handle);
        Ok(memory)
    }
}

pub(crate) fn summaries(survey: &Survey, host: &Host) -> Vec<MemorySummary> {
    let (all, exists) = (&survey.known, |folder: &String| Path::new(folder).is_dir());
    let links = all.iter().filter_map(|(_, link)| {
        Some((&all[end_of_links(all, link.linked_to.as_ref()?)?].0, link.folder.clone().filter(exists)?))
    });
    let links: Vec<_> = links.collect();
    let mut memories = Vec::new();
    let known = all.iter().map(|(place, record)| (place, Some(record)));
    for (place, record) in known.chain(survey.unread.iter().map(|place| (place, None))) {
        if record.is_some_and(|record| record.linked_to.is_some()) {
            continue;
        }
        let folder = record.and_then(|record| record.folder.clone());
        let linked_folders: Vec<_> = links.iter().filter(|link| link.0 == place).map(|link| link.1.clone()).collect();
        memories.push(MemorySummary {
            orphaned: linked_folders.is_empty() && record.is_some_and(|record| has_lost_folder(place, record, host)),
            folder,
            key: record.and_then(|record| record.key.clone()),
            linked_folders,
            vault_path: place.vault().to_string_lossy().into_owned(),
        });
    }
    memories.sort_by(|a, b| (a.folder.is_none(), &a.folder, &a.key).cmp(&(b.folder.is_none(), &b.folder, &b.key)));
    memories
}

/// Its folder is gone, or another folder has come to that path with a memory of its own.
fn has_lost_folder(place: &Place, record: &OwnerRecord, host: &Host) -> bool {
    record.folder.as_ref().map(Path::new).is_some_and(|folder| {
        let is_at_its_name = *place == Place::of(&Owner::Folder(folder.to_owned()), host);
        !folder.is_dir() || !(is_at_its_name || identity_of(folder) == record.identity)
    })
}
