//! One view of a vault's files, whether they are in the working tree or in a commit.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use git2::{Oid, Repository};

use super::git::{self, Commit};
use super::lock::is_transient;
use super::root::{self, EntryKind, ReadFailure, Reader, Root, Stat};
use super::walk::Walk;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::digest::Digest;

#[derive(Clone, Copy)]
pub(crate) enum Tree<'a> {
    Working(&'a Root),
    Commit(&'a Commit),
}

/// What pins an entry's content to the moment it was listed.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Stamp(u64),
    Blob(Oid),
}

pub(crate) struct Listed {
    pub path: Arc<str>,
    pub kind: EntryKind,
    pub(super) origin: Origin,
}

#[derive(Default)]
pub(crate) struct Listing {
    /// Sorted by path.
    pub entries: Vec<Listed>,
    pub failures: Vec<(String, ReadFailure)>,
    /// Where each is in `entries`.
    places: HashMap<Arc<str>, usize>,
}

impl Listing {
    pub(super) fn new(entries: Vec<Listed>, failures: Vec<(String, ReadFailure)>) -> Self {
        let mut places = HashMap::with_capacity(entries.len());
        for (place, entry) in entries.iter().enumerate() {
            // A name that is not UTF-8 can be shown as that of a real file.
            if entry.kind != EntryKind::Unsafe || !places.contains_key(&entry.path) {
                places.insert(Arc::clone(&entry.path), place);
            }
        }
        Self { entries, failures, places }
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Listed> {
        self.place_of(path).map(|place| &self.entries[place])
    }

    pub(crate) fn place_of(&self, path: &str) -> Option<usize> {
        self.places.get(path).copied()
    }
}

impl<'a> Tree<'a> {
    /// Reads one file without a listing.
    pub(crate) fn read_path(self, path: &str, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
        match self {
            Self::Working(root) => Ok(root.read(path, max_bytes)?.bytes),
            Self::Commit(commit) => self.reader().read(&commit.entry(path)?, max_bytes),
        }
    }

    pub(crate) fn list(
        self,
        prunes: &(dyn Fn(&str) -> bool + Sync),
        max_entries: usize,
        cancel: &CancelToken,
    ) -> Result<Listing> {
        let prunes = &|path: &str| is_transient(path) || prunes(path);
        match self {
            Self::Working(root) => list_working(&Walk { root, max_entries, cancel, prunes }),
            Self::Commit(commit) => commit.list(prunes, max_entries, cancel),
        }
    }

    pub(crate) fn reader(self) -> TreeReader<'a> {
        match self {
            Self::Working(root) => TreeReader::Working(root.reader()),
            Self::Commit(commit) => TreeReader::Commit(commit, None),
        }
    }
}

fn list_working(walk: &Walk) -> Result<Listing> {
    let all = walk.all()?;
    let (mut entries, mut failures) = (Vec::with_capacity(all.len()), Vec::new());
    for (path, stat) in all {
        match stat {
            Ok(Stat { kind, stamp, .. }) => entries.push(Listed { path, kind, origin: Origin::Stamp(stamp) }),
            Err(failure) => failures.push((path.to_string(), failure)),
        }
    }
    Ok(Listing::new(entries, failures))
}

/// Reads for one thread.
pub(crate) enum TreeReader<'a> {
    Working(Reader<'a>),
    Commit(&'a Commit, Option<Repository>),
}

impl TreeReader<'_> {
    pub(crate) fn read(&mut self, entry: &Listed, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
        match (self, entry.origin) {
            _ if entry.kind != EntryKind::File => Err(ReadFailure::Unsafe),
            (Self::Working(reader), Origin::Stamp(stamp)) => {
                let contents = reader.read(&entry.path, max_bytes)?;
                if contents.stamp == stamp { Ok(contents.bytes) } else { Err(ReadFailure::Changed) }
            }
            (Self::Commit(commit, repository), Origin::Blob(id)) => {
                let opened = repository.take().map_or_else(|| commit.open(), Ok)?;
                git::read_blob(repository.insert(opened), id, max_bytes)
            }
            _ => Err(ReadFailure::Missing),
        }
    }

    /// The digest and size of a file that may be too large to hold. A packed Git object can only be read whole.
    pub(crate) fn stream(
        &mut self,
        entry: &Listed,
        max_bytes: u64,
        sink: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<(Digest, u64), ReadFailure> {
        let ceiling = max_bytes.try_into().unwrap_or(usize::MAX);
        let Self::Working(reader) = self else { return root::stream(&self.read(entry, ceiling)?[..], max_bytes, sink) };
        match reader.open(&entry.path)? {
            (_, metadata) if metadata.len() > max_bytes => Err(ReadFailure::TooLarge(ceiling)),
            (file, _) => root::stream(file, max_bytes, sink),
        }
    }
}
