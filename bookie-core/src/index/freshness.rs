//! Keeps the catalog equal to the files, by a change feed where there is one and by a sweep otherwise.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use foldhash::HashMap;

use super::cache::{self, Cache};
use super::catalog::Catalog;
use super::entry::PathKey;
use super::intake::{self, Stray};
use super::meaning::store::{self, Vectors};
use super::segment::Segment;
use super::shelf::Shelf;
use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::{limits, path};
use crate::store::lock::is_transient;
use crate::store::platform::{Changes, Watcher};
use crate::store::root::{EntryKind, ReadFailure, Root, Stat};
use crate::store::walk::{self, Walk};
use crate::store::{parallel, publish};

/// Raise this with any change to what an import makes of a file, or to its receipt.
pub(crate) const RECEIPTS_FORMAT: &str = "imports-v1";
/// Raise these with any change to what `code/findings.rs` and `code/stamps.rs` store.
const FINDINGS_FORMAT: &str = "anchors-v2";
const STAMPS_FORMAT: &str = "stamps-v1";
/// An open handle caches new records in batches of this size. What it leaves out, the next process reads.
const WORTH_STORING: usize = 16;
/// How many files are read and cached between two looks at a deadline.
const BATCH: usize = 2_000;

/// A page as it was last read. It is never stored.
pub(crate) struct KeptPage {
    pub hash: Digest,
    pub body: Arc<str>,
    /// By what is withheld: the rest of the body, if it loses a line.
    pub screened: HashMap<u64, Option<Arc<str>>>,
}

pub(crate) struct Index {
    pub catalog: Catalog,
    pub vectors: Vectors,
    pub strays: BTreeMap<Arc<str>, Stray>,
    /// Temporary files that were there at the last refresh.
    pub leftovers: Vec<String>,
    pub manifest: Arc<Manifest>,
    pub pages: HashMap<PathKey, KeptPage>,
    cache: Cache,
    code_folders: [PathBuf; 2],
    is_loaded: bool,
    /// Saves the sweep of the second look.
    pub expects_more_looks: bool,
    /// The cache may hold the text of a record that has been deleted or excluded.
    must_purge: bool,
    watcher: Option<Watcher>,
    /// The folder that the watcher has followed without a gap, if there is one.
    watched: Option<(u64, u64)>,
}

impl Index {
    /// `name` is the vault's in `caches`.
    pub(crate) fn new(manifest: Arc<Manifest>, caches: &Path, name: &str, merges_copies: bool) -> Self {
        let [of_segments, of_vectors, code_folders @ .., _] = cache_folders(caches, name);
        Self {
            catalog: Catalog::new(merges_copies),
            vectors: Vectors::new(of_vectors),
            strays: BTreeMap::new(),
            leftovers: Vec::new(),
            cache: Cache::new(of_segments, manifest.hash),
            code_folders,
            manifest,
            pages: HashMap::default(),
            is_loaded: false,
            expects_more_looks: false,
            must_purge: false,
            watcher: None,
            watched: None,
        }
    }

    /// For the findings and the stamps of the records' anchors. A purge empties them.
    pub(crate) fn code_shelves(&self) -> [Shelf; 2] {
        self.code_folders.clone().map(|folder| Shelf::new(folder, 0))
    }

    /// Takes in every edit that ended before the call. Past `deadline` it fails, and the next call, in any process,
    /// goes on from there.
    pub(crate) fn refresh(&mut self, root: &Root, deadline: Option<Instant>, cancel: &CancelToken) -> Result<()> {
        let identity = root.identity().ok();
        // Cleared first, so that a failure below makes the next call sweep.
        let has_no_gap = self.watched.take().is_some_and(|watched| Some(watched) == identity);
        match self.watcher.as_mut().map(Watcher::drain) {
            Some(Changes::Files(changed)) if has_no_gap => {
                // Removing a file's other hard link sends this folder no event.
                let links = self.strays.iter().filter(|(path, stray)| stray.is_link && is_concept_name(path));
                let mut concepts: Vec<Arc<str>> = links.map(|(path, _)| Arc::clone(path)).collect();
                for path in changed.into_iter().filter(|path| !is_pruned(&self.manifest, path)) {
                    // Of other files, only links and special files are worth a mention.
                    let is_unsafe = || root.stat(&path).is_ok_and(|stat| stat.kind == EntryKind::Unsafe);
                    if publish::is_temporary(&path) {
                        self.leftovers.push(path);
                    } else if is_concept_name(&path) || (!is_transient(&path) && is_unsafe()) {
                        concepts.push(path.into());
                    } else {
                        self.strays.remove(path.as_str());
                    }
                }
                self.leftovers.sort_unstable();
                self.leftovers.dedup();
                self.leftovers.retain(|path| root.stat(path).is_ok());
                self.reread_until(concepts, root, deadline, cancel)?;
            }
            _ => self.sweep(root, deadline, cancel)?,
        }
        self.watched = identity;
        Ok(())
    }

    /// Whether a refresh costs next to nothing.
    pub(crate) fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    fn sweep(&mut self, root: &Root, deadline: Option<Instant>, cancel: &CancelToken) -> Result<()> {
        // Not on the first look: closing a watcher takes longer than a whole search in a short-lived process.
        if (self.is_loaded || self.expects_more_looks) && self.watcher.is_none() {
            self.watcher = Watcher::start(root.path());
        }
        let walk = Walk { root, max_entries: limits::ENTRIES, cancel, prunes: &|path| is_pruned(&self.manifest, path) };
        // Watching before listing leaves no moment in which a change is missed by both.
        let mut list = || walk.run(|folder| drop(self.watcher.take_if(|watcher| !watcher.add(folder))), Seen::of);
        let listed = if self.is_loaded {
            list()?
        } else {
            let (listed, cached) = parallel::beside(list, || self.cache.load(Catalog::new(self.catalog.merges_copies)));
            self.catalog = cached;
            listed?
        };
        if listed.iter().filter(|seen| matches!(seen, Seen::Concept { .. })).count() > limits::CONCEPTS {
            return Err(walk::out_of_bounds(limits::CONCEPTS, "concepts"));
        }

        let mut is_listed = vec![false; self.catalog.slots.len()];
        let (mut changed, mut strays, mut leftovers) = (Vec::new(), BTreeMap::new(), Vec::new());
        for seen in listed {
            match seen {
                Seen::Leftover(path) => leftovers.push(path),
                Seen::Unreadable(path, stray) => drop(strays.insert(path, *stray)),
                Seen::Concept { key, path, stamp } => match self.catalog.id_at(key) {
                    Some(id) => {
                        is_listed[id as usize] = true;
                        if self.catalog.slot(id).is_none_or(|slot| !slot.is_settled || slot.stamp != stamp) {
                            changed.push(Arc::clone(&path));
                        }
                        self.catalog.name(id, path);
                    }
                    None => match self.strays.remove(&path).filter(|stray| stray.settled_stamp == Some(stamp)) {
                        Some(unchanged) => drop(strays.insert(path, unchanged)),
                        None => changed.push(path),
                    },
                },
            }
        }
        for (id, _) in (0..).zip(is_listed).filter(|&(_, is_listed)| !is_listed) {
            self.must_purge |= self.catalog.slot(id).is_some();
            self.catalog.remove(id);
        }
        (self.strays, self.leftovers) = (strays, leftovers);
        self.reread_until(changed, root, deadline, cancel)?;
        self.is_loaded = true;
        Ok(())
    }

    fn reread_until(
        &mut self,
        mut paths: Vec<Arc<str>>,
        root: &Root,
        deadline: Option<Instant>,
        cancel: &CancelToken,
    ) -> Result<()> {
        // New files go first, since one that was written just now is read again by every call.
        if deadline.is_some() {
            paths.sort_by_cached_key(|path| self.catalog.id_at(PathKey::of(path)).is_none());
        }
        while let Some(deadline) = deadline.filter(|_| paths.len() > BATCH) {
            self.reread(paths.split_off(paths.len() - BATCH), root, cancel)?;
            if Instant::now() >= deadline {
                let message = format!("{} files are still to be indexed; `bookie status` finishes that", paths.len());
                return Err(Error::new(ErrorCode::Cancelled, message));
            }
        }
        self.reread(paths, root, cancel)
    }

    /// Reads these files again, whatever their stamps say.
    pub(crate) fn reread(&mut self, mut paths: Vec<Arc<str>>, root: &Root, cancel: &CancelToken) -> Result<()> {
        if !paths.is_empty() {
            paths.sort_unstable();
            paths.dedup();
            let (manifest, catalog) = (&self.manifest, &self.catalog);
            let intakes = parallel::in_shares(&paths, |share| intake::read(share, root, manifest, catalog, cancel));
            let mut segments = Vec::new();
            let intakes = intakes.into_iter().collect::<Result<Vec<_>>>()?;
            paths.iter().for_each(|path| drop(self.strays.remove(path)));
            for intake in intakes {
                // A record that is excluded now may have been cached before it was.
                self.must_purge |= intake.has_deletion
                    || intake.segment.slots.iter().flatten().any(|slot| slot.doc.facets.is_excluded())
                    || intake.strays.iter().any(|(_, stray)| stray.is_excluded);
                intake
                    .unchanged
                    .into_iter()
                    .for_each(|(id, stamp, is_settled)| self.catalog.restamp(id, stamp, is_settled));
                intake.outdated.into_iter().for_each(|id| self.catalog.remove(id));
                self.strays.extend(intake.strays);
                segments.push(intake.segment);
            }
            let mut segment = Segment::merge(segments);
            if segment.slots.len() >= WORTH_STORING {
                segment.file = self.cache.store(&segment).ok();
            }
            if !segment.slots.is_empty() {
                self.catalog.push(segment);
            }
        }
        // A cache that cannot be cleaned must not stop a search.
        let _ = self.compact();
        Ok(())
    }

    /// Leaves no word or vector of a changed or deleted file in the cache. What other records have there stays.
    pub(crate) fn purge(&mut self) -> io::Result<()> {
        self.must_purge = true;
        self.pages.clear();
        self.compact()
    }

    fn compact(&mut self) -> io::Result<()> {
        let worth_storing = if self.is_loaded { WORTH_STORING } else { 1 };
        let must_purge = std::mem::take(&mut self.must_purge);
        self.catalog.compact(&self.cache, worth_storing, must_purge);
        self.catalog.regroup_copies();
        if !must_purge {
            return Ok(());
        }
        let mut kept = self.vectors.purge(&self.catalog);
        kept.extend(self.catalog.files().map(|name| self.cache.shelf.path(name)));
        self.cache.shelf.remove_all_but(&kept)
    }
}

/// Where a vault's segments, vectors, findings, stamps and receipts of imports are.
pub(crate) fn cache_folders(caches: &Path, name: &str) -> [PathBuf; 5] {
    [cache::FORMAT, store::FORMAT, FINDINGS_FORMAT, STAMPS_FORMAT, RECEIPTS_FORMAT]
        .map(|format| caches.join(format).join(name))
}

fn is_concept_name(path: &str) -> bool {
    path.ends_with(".md") && !path::is_reserved(path)
}

/// Nothing below an evidence root is a record.
fn is_pruned(manifest: &Manifest, path: &str) -> bool {
    manifest.prunes(path) || manifest.evidence_roots.iter().any(|root| root == path)
}

/// An entry that matters to a sweep.
enum Seen {
    Concept { key: PathKey, path: Arc<str>, stamp: u64 },
    Unreadable(Arc<str>, Box<Stray>),
    Leftover(String),
}

impl Seen {
    fn of(path: &str, stat: Result<Stat, ReadFailure>) -> Option<Self> {
        let failure = match stat {
            _ if publish::is_temporary(path) => return Some(Self::Leftover(path.to_owned())),
            Ok(Stat { kind: EntryKind::File, stamp, .. }) if is_concept_name(path) => {
                return Some(Self::Concept { key: PathKey::of(path), path: path.into(), stamp });
            }
            Ok(Stat { kind: EntryKind::Unsafe, .. }) if !is_transient(path) => ReadFailure::Unsafe,
            Ok(_) | Err(ReadFailure::Missing) => return None,
            Err(failure) => failure,
        };
        Some(Self::Unreadable(path.into(), Stray::unreadable(path, &failure).into()))
    }
}
