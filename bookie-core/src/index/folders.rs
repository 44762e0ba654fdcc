//! What the catalog has of each folder, summed up, so that an unchanged folder takes no look at its records.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::entry::PathKey;
use crate::format::path;
use crate::store::root::Root;

pub(super) fn key_of(path: &str) -> u64 {
    PathKey::of(path).short()
}

/// The same for the same files with the same stamps, in any order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sum {
    pub count: u32,
    hash: u64,
}

impl Sum {
    pub(super) fn change(&mut self, key: u64, stamp: u64, by: i32) {
        let hash = xxh3_64([key, stamp].map(u64::to_le_bytes).as_flattened());
        self.count = self.count.wrapping_add_signed(by);
        self.hash = self.hash.wrapping_add(hash.wrapping_mul(i64::from(by).cast_unsigned()));
    }
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Folder {
    /// `None` until it is listed, if the cache may not hold it.
    pub path: Option<Arc<str>>,
    pub sum: Sum,
    /// How many of its records have their paths in the cache.
    named: u32,
    /// While the folder itself has this stamp, it has gained and lost no entry, and no file of it was replaced.
    pub stamp: Option<u64>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Folders(pub BTreeMap<u64, Folder>);

impl Folders {
    /// Counts a record in, by 1, or out, by -1.
    pub(super) fn change(&mut self, [folder, key, stamp]: [u64; 3], is_named: bool, by: i32) {
        let folder = self.0.entry(folder).or_default();
        folder.sum.change(key, stamp, by);
        folder.named = folder.named.wrapping_add_signed(by * i32::from(is_named));
        folder.stamp = None;
    }

    pub(super) fn name(&mut self, path: &str) -> &mut Folder {
        let folder = self.0.entry(key_of(path)).or_default();
        folder.path.get_or_insert_with(|| path.into());
        folder
    }

    pub(super) fn get(&self, path: &str) -> Option<&Folder> {
        self.0.get(&key_of(path))
    }

    /// The folders directly below each.
    pub(super) fn children(&self) -> HashMap<&str, Vec<&str>> {
        let mut children = HashMap::<_, Vec<_>>::default();
        for path in self.0.values().filter_map(|folder| folder.path.as_deref()).filter(|path| !path.is_empty()) {
            children.entry(path::split(path).0).or_default().push(path);
        }
        children
    }

    /// With no name but those that are part of a cached record's path. A folder that loses a child is always listed.
    pub(super) fn for_cache(&self) -> Self {
        let mut named = HashSet::from_iter([""]);
        for mut path in self.0.values().filter(|folder| folder.named > 0).filter_map(|folder| folder.path.as_deref()) {
            while named.insert(path) {
                path = path::split(path).0;
            }
        }
        let (mut kept, mut parents) = (self.clone(), Vec::new());
        for folder in kept.0.values_mut() {
            if let Some(path) = folder.path.take_if(|path| !named.contains(&**path)) {
                parents.push(key_of(path::split(&path).0));
                folder.stamp = None;
            }
        }
        for parent in parents {
            kept.0.entry(parent).and_modify(|parent| parent.stamp = None);
        }
        kept.0.retain(|_, folder| folder.path.is_some() || folder.sum.count > 0);
        kept
    }
}

/// Finds the paths that the cache may not hold, by listing their folders.
#[derive(Default)]
pub(super) struct Names {
    pub root: std::path::PathBuf,
    listed: parking_lot::Mutex<HashMap<u64, Arc<str>>>,
}

impl Names {
    /// `Ok(None)` if the file has just gone.
    pub(super) fn find(&self, folder: &str, key: PathKey) -> std::io::Result<Option<Arc<str>>> {
        let mut listed = self.listed.lock();
        if !listed.contains_key(&key.short()) {
            let paths = Root::open(&self.root, false).and_then(|root| root.children_of(folder, |_| true));
            let is_gone = |cause: &std::io::Error| cause.kind() == std::io::ErrorKind::NotFound;
            let paths = paths.or_else(|cause| if is_gone(&cause) { Ok(Vec::new()) } else { Err(cause) })?;
            listed.extend(paths.into_iter().map(|path| (key_of(&path), path.into())));
        }
        Ok(listed.get(&key.short()).cloned())
    }
}
