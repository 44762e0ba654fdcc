//! Keeps the catalog equal to the files, by a change feed where there is one and by a sweep otherwise.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use foldhash::{HashMap, HashSet};

use super::cache::{self, Cache};
use super::catalog::Catalog;
use super::draft::Draft;
use super::entry::PathKey;
use super::folders::{Folders, key_of};
use super::intake::{self, Stray};
use super::meaning::store::{self, Vectors};
use super::segment::Segment;
use super::shelf::Shelf;
use super::sweep::{Listing, Sweep, is_concept_name, is_pruned};
use super::tail::Tail;
use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::{limits, path};
use crate::store::lock::is_transient;
use crate::store::platform::{self, Changes, Watcher};
use crate::store::root::{EntryKind, Root};
use crate::store::{parallel, publish, walk};

/// Raise this with any change to what an import makes of a file, or to its receipt.
pub(crate) const RECEIPTS_FORMAT: &str = "imports-v2";
/// Raise these with any change to what `code/findings.rs`, `code/stamps.rs` and `guard/withheld.rs` store.
const FINDINGS_FORMAT: &str = "anchors-v3";
const STAMPS_FORMAT: &str = "stamps-v2";
const QUOTES_FORMAT: &str = "withheld-v1";
/// An open handle caches new records in batches of this size. What it leaves out, the next process reads.
const WORTH_STORING: usize = 16;
/// How many files are read and cached between two looks at a deadline.
const BATCH: usize = 2_000;
/// Sweeping this many files takes under a millisecond.
const ALWAYS_SWEPT: usize = 200;
/// How long a glance goes by the folders alone.
const TRUSTED_MILLIS: i64 = 600_000;
/// A sweep that follows the last so soon is not worth a write.
const SWEEP_NOTED_MILLIS: i64 = 60_000;
/// Each try after the first has removed a damaged cache file.
const TRIES: usize = 4;

/// A page as it was last read. It is never stored.
#[derive(Clone)]
pub(crate) struct KeptPage {
    pub hash: Digest,
    pub body: Arc<str>,
    /// By what is withheld: the rest of the body, if it loses a line.
    pub screened: HashMap<u64, Option<Arc<str>>>,
}

/// How closely a call looks at the files. Where they are watched, every look sees every edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    /// It sees every edit that ended before it.
    Thorough,
    /// For a process that lives for one event. An edit that was made in place may go unseen for ten minutes.
    Glance,
    /// Just after another.
    Again,
}

#[derive(Clone, Copy)]
pub(crate) struct Refresh<'a> {
    pub root: &'a Root,
    pub look: Look,
    /// In milliseconds.
    pub now: i64,
    /// Past this it fails, and the next call, in any process, goes on from there.
    pub deadline: Option<Instant>,
    pub cancel: &'a CancelToken,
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
    side_folders: [PathBuf; 3],
    /// The closest look since the cache was opened.
    has_had: Option<Look>,
    /// Saves the sweep of the second look.
    pub expects_more_looks: bool,
    /// The cache may hold the text of a record that has been deleted or excluded.
    must_purge: bool,
    /// The catalog's revision and folders as the cache has them.
    summarised: (u64, Folders),
    watcher: Option<Watcher>,
    /// The folder that the watcher has followed without a gap, if there is one.
    watched: Option<(u64, u64)>,
}

impl Index {
    /// `name` is the vault's in `caches`.
    pub(crate) fn new(manifest: Arc<Manifest>, caches: &Path, name: &str, merges_copies: bool) -> Self {
        let [of_segments, of_vectors, side_folders @ .., _] = cache_folders(caches, name);
        Self {
            catalog: Catalog::new(merges_copies),
            vectors: Vectors::new(of_vectors),
            strays: BTreeMap::new(),
            leftovers: Vec::new(),
            cache: Cache::new(of_segments, manifest.hash),
            side_folders,
            manifest,
            pages: HashMap::default(),
            has_had: None,
            expects_more_looks: false,
            must_purge: false,
            summarised: Default::default(),
            watcher: None,
            watched: None,
        }
    }

    /// For the findings and the stamps of the records' anchors, and for what is withheld. A purge empties them.
    pub(crate) fn side_shelves(&self) -> [Shelf; 3] {
        self.side_folders.clone().map(|folder| Shelf::new(folder, 0))
    }

    /// Whether it has only been glanced at, and so is not likely to be used again.
    pub(crate) fn is_short_lived(&self) -> bool {
        self.has_had == Some(Look::Glance)
    }

    /// Begins a call, which [`rest`](Self::rest) ends.
    pub(crate) fn refresh(&mut self, refresh: Refresh) -> Result<()> {
        for _ in 0..TRIES {
            if self.catalog.is_damaged() || !self.catalog.parts.iter_mut().all(|part| part.segment.tail.reopen()) {
                self.cache.remove_damaged(&self.catalog);
                (self.has_had, self.watched) = (None, None);
                self.catalog = Catalog::new(self.catalog.merges_copies);
                self.vectors.forget();
            }
            let outcome = self.catch_up(refresh);
            if !self.catalog.is_damaged() {
                return outcome;
            }
        }
        self.check_sound()
    }

    /// Fails if part of the cache turned out to be damaged, so that the call may have missed records.
    pub(crate) fn check_sound(&self) -> Result<()> {
        match self.catalog.is_damaged() {
            true => Err(Error::new(ErrorCode::Conflict, "the search cache was damaged and will be rebuilt; try again")),
            false => Ok(()),
        }
    }

    /// Leaves what it has learned for other processes, and holds no file open.
    pub(crate) fn rest(&mut self) {
        if self.catalog.is_damaged() {
            self.cache.remove_damaged(&self.catalog);
        } else if self.summarised.0 != self.catalog.revision && !self.must_purge {
            // With a purge still owed, the next process must find out for itself what has gone.
            self.cache.summarise(&self.catalog);
            self.summarised.0 = self.catalog.revision;
        }
        self.catalog.parts.iter_mut().for_each(|part| part.segment.tail.close());
        self.vectors.rest();
    }

    /// Makes the next glance, in any process, a sweep.
    pub(crate) fn distrust_folders(&mut self) {
        self.catalog.revision += u64::from(std::mem::take(&mut self.catalog.state.swept_at) != 0);
    }

    fn catch_up(&mut self, refresh @ Refresh { root, .. }: Refresh) -> Result<()> {
        let identity = root.identity().ok();
        // Cleared first, so that a failure below makes the next call sweep.
        let has_no_gap = self.watched.take().is_some_and(|watched| Some(watched) == identity);
        match self.watcher.as_mut().map(Watcher::drain) {
            Some(Changes::Files(changed)) if has_no_gap => self.take_in(changed, refresh)?,
            None if refresh.look == Look::Again && self.has_had.is_some() => {}
            _ => self.sweep(refresh)?,
        }
        self.watched = identity;
        Ok(())
    }

    fn take_in(&mut self, changed: Vec<String>, refresh @ Refresh { root, .. }: Refresh) -> Result<()> {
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
        self.reread_until(concepts, refresh)
    }

    fn sweep(&mut self, refresh @ Refresh { root, look, now, cancel, .. }: Refresh) -> Result<()> {
        let is_glance = look == Look::Glance;
        // Not on the first look: closing a watcher takes longer than a whole search in a short-lived process.
        if (self.has_had.is_some() || self.expects_more_looks) && !is_glance && self.watcher.is_none() {
            self.watcher = Watcher::start(root.path());
        }
        if self.has_had.is_none() && self.catalog.parts.is_empty() {
            root.path().clone_into(&mut self.catalog.names.root);
            self.cache.load(&mut self.catalog);
            self.summarised = (0, self.catalog.state.folders.clone());
        }
        let since_sweep = now.saturating_sub(self.catalog.state.swept_at);
        let trusts_folders = is_glance
            && self.watcher.is_none()
            && (0..TRUSTED_MILLIS).contains(&since_sweep)
            && platform::has_prompt_folder_times(root.path());
        let Self { manifest, catalog, strays, watcher, has_had, .. } = self;
        let sweep = Sweep { root, manifest, catalog, strays, cancel, trusts_folders };
        // Watching before listing leaves no moment in which a change is missed by both.
        let mut list = || sweep.run(|folder| _ = watcher.take_if(|watcher| !watcher.add(folder)));
        let tails = || sweep.catalog.parts.iter().map(|part| &part.segment.tail);
        // Not every call of an owner's ends with a check that would catch a damaged chunk.
        let listings = match !is_glance && *has_had != Some(Look::Thorough) && tails().any(Tail::is_on_disk) {
            true => parallel::beside(list, || tails().for_each(Tail::verify)).0?,
            false => list()?,
        };
        self.check_sound()?;
        self.take_in_listings(listings, refresh)?;
        if !trusts_folders && self.catalog.len() > ALWAYS_SWEPT && !(0..SWEEP_NOTED_MILLIS).contains(&since_sweep) {
            self.catalog.state.swept_at = now;
            self.catalog.revision += 1;
        }
        self.has_had = if is_glance { self.has_had.or(Some(look)) } else { Some(Look::Thorough) };
        Ok(())
    }

    fn take_in_listings(&mut self, mut listings: Vec<Listing>, refresh: Refresh) -> Result<()> {
        if listings.iter().map(|listing| listing.sum.count as usize).sum::<usize>() > limits::CONCEPTS {
            return Err(walk::out_of_bounds(limits::CONCEPTS, "concepts"));
        }
        let (mut changed, mut gone, mut there) = (Vec::new(), Vec::new(), HashSet::default());
        let mut strays = std::mem::take(&mut self.strays);
        self.leftovers.clear();
        listings.sort_unstable_by(|a, b| a.changed.first().cmp(&b.changed.first()));
        for listing in &mut listings {
            self.catalog.state.folders.name(&listing.folder).stamp = None;
            listing.stamp.take_if(|_| !listing.unreadable.is_empty() || !listing.leftovers.is_empty());
            there.extend(listing.trusted.iter().copied().chain([key_of(&listing.folder)]));
            changed.append(&mut listing.changed);
            gone.append(&mut listing.gone);
            self.leftovers.append(&mut listing.leftovers);
            self.strays.extend(listing.unreadable.drain(..));
            self.strays.extend(listing.unchanged_strays.iter().filter_map(|path| strays.remove_entry(path)));
        }
        let lost = self.catalog.state.folders.0.keys().filter(|folder| !there.contains(*folder));
        gone.extend(lost.flat_map(|&folder| self.catalog.files_in(folder).into_values()).map(|(id, _)| id));
        self.must_purge |= !gone.is_empty();
        gone.into_iter().for_each(|id| self.catalog.remove(id));
        self.catalog.state.folders.0.retain(|folder, _| there.contains(folder));
        self.reread_until(changed, refresh)?;

        let is_large = self.catalog.len() > ALWAYS_SWEPT;
        for Listing { folder, stamp, sum, .. } in listings {
            // The sums differ if it has a file that is no record, or one that changed just now.
            let known = self.catalog.state.folders.name(&folder);
            known.stamp = stamp.filter(|_| is_large && known.sum == sum && !folder.is_empty());
        }
        let folders = self.catalog.state.folders.for_cache();
        self.catalog.revision += u64::from(folders != self.summarised.1);
        self.summarised.1 = folders;
        Ok(())
    }

    fn reread_until(
        &mut self,
        mut paths: Vec<Arc<str>>,
        Refresh { root, deadline, cancel, .. }: Refresh,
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
            // A sweep gives them nearly in order, which this sort makes use of.
            paths.sort();
            paths.dedup();
            let (manifest, catalog) = (&self.manifest, &self.catalog);
            let intakes = parallel::in_shares(&paths, |share| intake::read(share, root, manifest, catalog, cancel));
            let intakes = intakes.into_iter().collect::<Result<Vec<_>>>()?;
            self.check_sound()?;
            paths.iter().for_each(|path| drop(self.strays.remove(path)));
            let mut drafts = Vec::new();
            for intake in intakes {
                // A record that is excluded now may have been cached before it was.
                self.must_purge |=
                    intake.has_loss || intake.draft.slots.iter().any(|slot| slot.doc.facets.is_excluded());
                intake.unchanged.into_iter().for_each(|(id, reading)| self.catalog.restamp(id, reading));
                intake.outdated.into_iter().for_each(|id| self.catalog.remove(id));
                self.strays.extend(intake.strays);
                drafts.push(intake.draft);
            }
            let draft = Draft::merge(drafts);
            if !draft.slots.is_empty() {
                for slots in draft.slots.chunk_by(|a, b| a.folder == b.folder) {
                    self.catalog.state.folders.name(path::split(&slots[0].doc.path).0);
                }
                self.catalog.push(Segment::of(draft));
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
        let worth_storing = if self.has_had == Some(Look::Thorough) { WORTH_STORING } else { 1 };
        self.catalog.compact(&self.cache, worth_storing, self.must_purge);
        self.catalog.regroup_copies();
        if !self.must_purge || self.catalog.is_damaged() {
            return Ok(());
        }
        self.must_purge = false;
        // The summary goes too.
        self.catalog.revision += 1;
        let mut kept = self.vectors.purge(&self.catalog);
        kept.extend(self.catalog.files().map(|name| self.cache.shelf.path(name)));
        self.cache.shelf.remove_all_but(&kept)
    }
}

/// Where a vault's segments, vectors, findings, stamps, withheld texts and receipts of imports are.
pub(crate) fn cache_folders(caches: &Path, name: &str) -> [PathBuf; 6] {
    [cache::FORMAT, store::FORMAT, FINDINGS_FORMAT, STAMPS_FORMAT, QUOTES_FORMAT, RECEIPTS_FORMAT]
        .map(|format| caches.join(format).join(name))
}
