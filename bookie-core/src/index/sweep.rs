//! Compares the files with the catalog, a folder at a time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::HashMap;

use super::catalog::Catalog;
use super::folders::{Sum, key_of};
use super::intake::Stray;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::manifest::Manifest;
use crate::format::{limits, path};
use crate::store::lock::is_transient;
use crate::store::publish;
use crate::store::root::{EntryKind, ReadFailure, Root, Stat};
use crate::store::walk::{self, Listed, Walk};

pub(super) struct Sweep<'a> {
    pub root: &'a Root,
    pub manifest: &'a Manifest,
    pub catalog: &'a Catalog,
    pub strays: &'a BTreeMap<Arc<str>, Stray>,
    pub cancel: &'a CancelToken,
    /// Passes over a folder whose own stamp is as it was, and so misses a file that was edited in place.
    pub trusts_folders: bool,
}

/// What one folder holds that the catalog does not.
#[derive(Default)]
pub(super) struct Listing {
    pub folder: String,
    /// The folder's own, if any later change will alter it.
    pub stamp: Option<u64>,
    /// Of the files that may be records.
    pub sum: Sum,
    pub changed: Vec<Arc<str>>,
    pub gone: Vec<u32>,
    pub unchanged_strays: Vec<Arc<str>>,
    pub unreadable: Vec<(Arc<str>, Stray)>,
    pub leftovers: Vec<String>,
    /// The keys of the folders below it that were passed over.
    pub trusted: Vec<u64>,
}

impl Sweep<'_> {
    /// `entering` is called for each folder before it is listed.
    pub(super) fn run(&self, entering: impl FnMut(&str)) -> Result<Vec<Listing>> {
        let (root, cancel, began) = (self.root, self.cancel, SystemTime::now());
        let walk = Walk { root, max_entries: limits::ENTRIES, cancel, prunes: &|path| is_pruned(self.manifest, path) };
        let folders = &self.catalog.state.folders;
        let children = if self.trusts_folders { folders.children() } else { HashMap::default() };
        let stamp_of = |folder: &str| root.settled_stamp(folder.get(1..).unwrap_or("."), began);
        walk::by_folder(vec![String::new()], entering, |folder, seen| {
            let mut listing = Listing { folder: folder.to_owned(), stamp: stamp_of(folder), ..Listing::default() };
            let entries = walk.list(folder, seen)?;
            let (mut waiting, mut next) = (Vec::from_iter(walk::folders_among(&entries)), Vec::new());
            while let Some(below) = waiting.pop() {
                let known = folders.get(below).and_then(|known| known.stamp).filter(|_| self.trusts_folders);
                if known.is_some() && known == stamp_of(below) {
                    listing.trusted.push(key_of(below));
                    waiting.extend(children.get(below).into_iter().flatten());
                } else {
                    next.push(below.to_owned());
                }
            }
            self.compare(entries, &mut listing);
            Ok((listing, next))
        })
    }

    fn compare(&self, entries: Vec<Listed>, listing: &mut Listing) {
        let mut concepts = Vec::with_capacity(entries.len());
        for (path, stat) in entries {
            let failure = match stat {
                _ if publish::is_temporary(&path) => {
                    listing.leftovers.push(path);
                    continue;
                }
                Ok(Stat { kind: EntryKind::File, stamp, .. }) if is_concept_name(&path) => {
                    let key = key_of(&path);
                    listing.sum.change(key, stamp, 1);
                    concepts.push((key, stamp, path));
                    continue;
                }
                Ok(Stat { kind: EntryKind::Unsafe, .. }) if !is_transient(&path) => ReadFailure::Unsafe,
                Ok(_) | Err(ReadFailure::Missing) => continue,
                Err(failure) => failure,
            };
            listing.unreadable.push((path.as_str().into(), Stray::unreadable(&path, &failure)));
        }
        if self.catalog.state.folders.get(&listing.folder).map(|known| known.sum).unwrap_or_default() == listing.sum {
            return;
        }
        let mut known = self.catalog.files_in(key_of(&listing.folder));
        for (key, stamp, path) in concepts {
            match known.remove(&key) {
                Some((_, trusted)) if trusted == stamp => {}
                None if self.strays.get(&*path).is_some_and(|stray| stray.settled_stamp == Some(stamp)) => {
                    listing.unchanged_strays.push(path.into())
                }
                _ => listing.changed.push(path.into()),
            }
        }
        listing.changed.sort_unstable();
        listing.gone.extend(known.into_values().map(|(id, _)| id));
    }
}

impl Catalog {
    /// By the key of its path: each record's number and trusted stamp.
    pub(super) fn files_in(&self, folder: u64) -> HashMap<u64, (u32, u64)> {
        let each = self.parts.iter().flat_map(|part| {
            part.segment.head.files.find(&part.segment.tail, folder).filter_map(move |[_, key, stamp, id]| {
                let id = self.id_in(part, id)?;
                Some((key, (id, self.state.reread.get(&id).map_or(stamp, |now| now.trusted_stamp()))))
            })
        });
        each.collect()
    }
}

pub(super) fn is_concept_name(path: &str) -> bool {
    path.ends_with(".md") && !path::is_reserved(path)
}

/// Nothing below an evidence root is a record.
pub(super) fn is_pruned(manifest: &Manifest, path: &str) -> bool {
    manifest.prunes(path) || manifest.evidence_roots.iter().any(|root| root == path)
}
