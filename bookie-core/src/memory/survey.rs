//! What is in a home's `memories/`: the memories, and the copies of them that people and tools leave there.

use std::io;
use std::path::Path;

use super::home::{Place, is_absent};
use super::owner::OwnerRecord;
use crate::error::{During, Error, Result};
use crate::host::Host;
use crate::store::dangling;

/// Each list is sorted by name. The root memory is in none.
#[derive(Default)]
pub(crate) struct Survey {
    /// The memories and links whose record this version can read.
    pub known: Vec<(Place, OwnerRecord)>,
    /// The other memories and links.
    pub unread: Vec<Place>,
    /// Never used, whatever their records say.
    pub copies: Vec<Place>,
    /// Links that lead nowhere, each with the error that says so.
    pub dangling: Vec<(Place, Error)>,
}

impl Survey {
    pub(crate) fn of(host: &Host) -> Result<Self> {
        let entries = match std::fs::read_dir(host.memories()) {
            Err(cause) if is_absent(&cause) => return dangling::refuse(&host.memories()).map(|()| Self::default()),
            other => other.and_then(Iterator::collect::<io::Result<Vec<_>>>).during("list", host.memories())?,
        };
        let is_place = |entry: &std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let mut folders: Vec<_> = entries.into_iter().filter(is_place).map(|entry| entry.path()).collect();
        folders.sort();
        let mut survey = Self::default();
        for place in folders.into_iter().map(|folder| Place { folder }) {
            if !place.folder.is_dir() {
                let error = dangling::refuse(&place.folder).err().filter(|_| place.has_given_name(None));
                survey.dangling.extend(error.map(|error| (place, error)));
                continue;
            }
            match place.record().ok().flatten() {
                Some(record) if place.has_given_name(Some(&record)) => survey.known.push((place, record)),
                None if place.has_given_name(None) => survey.unread.push(place),
                // Such as a file server's folder of thumbnails.
                None if !place.vault().exists() => {}
                _ => survey.copies.push(place),
            }
        }
        survey.set_former_names_apart();
        Ok(survey)
    }

    /// A restore or a sync can bring a memory back under the name that it had before its folder was renamed.
    fn set_former_names_apart(&mut self) {
        let mut holders = foldhash::HashMap::<String, Vec<Option<String>>>::default();
        for (_, record) in &self.known {
            holders.entry(record.id.clone()).or_default().push(record.folder.clone());
        }
        let exists = |folder: &Option<String>| folder.as_ref().is_none_or(|folder| Path::new(folder).is_dir());
        let former = self.known.extract_if(.., |(_, record)| {
            let folders = &holders[&record.id];
            folders.len() > 1 && !exists(&record.folder) && folders.iter().any(exists)
        });
        self.copies.extend(former.map(|(place, _)| place));
        self.copies.sort_by(|a, b| a.folder.cmp(&b.folder));
    }

    /// Fails when some memory is out of reach.
    pub(super) fn whole(self) -> Result<Self> {
        match self.dangling.first() {
            Some((_, error)) => Err(error.clone()),
            None => Ok(self),
        }
    }
}
