//! What took a search of the project to find out, kept in the cache beside a vault's index.
//!
//! Each process adds a file that has all it knew, and removes those that it read. So none loses another's findings.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::codebase::Codebase;
use crate::format::anchor::{Anchor, Anchoring};
use crate::format::uid::Uid;
use crate::index::entry::Doc;
use crate::index::shelf::Shelf;

/// While someone is at work on a file, each call searches again.
const SETTLING: Duration = Duration::from_secs(2);
const LONGEST_TRUST: Duration = Duration::from_secs(3_600);
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3_600);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Whereabouts {
    /// The file's new path.
    pub renamed: Option<String>,
    /// The file that has the names which it lost.
    pub heir: Option<String>,
}

impl Whereabouts {
    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        self.renamed.iter().chain(&self.heir)
    }
}

#[derive(Serialize, Deserialize)]
struct Searched {
    found: Whereabouts,
    first: SystemTime,
    last: SystemTime,
    index_stamp: Option<u64>,
}

impl Searched {
    /// The longer a doubt has stood, the longer its last search is trusted.
    fn is_fresh(&self) -> bool {
        let stood = self.last.duration_since(self.first).unwrap_or_default();
        stood >= SETTLING && self.last.elapsed().is_ok_and(|age| age < stood.min(LONGEST_TRUST))
    }
}

/// The anchors that a record without any got from its text, when it was first checked.
#[derive(Serialize, Deserialize)]
struct Adopted {
    uid: Uid,
    body_key: u64,
    anchoring: Anchoring,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    searched: BTreeMap<u64, Searched>,
    adopted: BTreeMap<u64, Adopted>,
}

#[derive(Default)]
struct Loaded {
    stored: Stored,
    files: Vec<String>,
    has_news: bool,
}

pub(crate) struct Findings {
    shelf: Shelf,
    loaded: OnceCell<RefCell<Loaded>>,
}

impl Findings {
    pub(crate) fn new(shelf: Shelf) -> Self {
        Self { shelf, loaded: OnceCell::new() }
    }

    fn loaded(&self) -> &RefCell<Loaded> {
        self.loaded.get_or_init(|| {
            let mut all = Loaded { files: self.shelf.names(), ..Loaded::default() };
            for mut more in all.files.iter().filter_map(|name| self.shelf.read::<Stored>(name)) {
                all.stored.searched.append(&mut more.searched);
                all.stored.adopted.append(&mut more.adopted);
            }
            RefCell::new(all)
        })
    }

    /// An earlier answer if it can be trusted, or if there is no time for `search`.
    pub(super) fn whereabouts(
        &self,
        code: &Codebase,
        key: u64,
        is_still_so: impl Fn(&Whereabouts) -> bool,
        search: impl FnOnce() -> Whereabouts,
    ) -> Whereabouts {
        let (mut loaded, index_stamp) = (self.loaded().borrow_mut(), code.index_stamp());
        let earlier = loaded.stored.searched.get(&key).filter(|earlier| is_still_so(&earlier.found));
        let is_trusted = earlier.is_some_and(|it| {
            it.last >= code.opened_at || (!code.is_thorough && it.index_stamp == index_stamp && it.is_fresh())
        });
        let Some(found) = (!is_trusted).then(|| code.patiently(search)).flatten() else {
            return earlier.map(|earlier| earlier.found.clone()).unwrap_or_default();
        };
        let last = SystemTime::now();
        let first = earlier.map_or(last, |earlier| earlier.first);
        loaded.stored.searched.insert(key, Searched { found: found.clone(), first, last, index_stamp });
        loaded.has_news = true;
        found
    }

    pub(crate) fn adopted(&self, code: &Codebase, doc: &Doc) -> Option<Anchoring> {
        self.loaded().borrow().stored.adopted.get(&adoption_key(code, doc)).map(|it| it.anchoring.clone())
    }

    /// The UID and the body's key of each record that got anchors in this repository, and those anchors.
    pub(crate) fn all_adopted(&self, code: &Codebase) -> Vec<(Uid, u64, Vec<Anchor>)> {
        let loaded = self.loaded().borrow();
        let here = loaded.stored.adopted.iter().filter(|&(&key, Adopted { uid, body_key, anchoring })| {
            !anchoring.anchors.is_empty() && key == code.repository_key((*uid, *body_key))
        });
        here.map(|(_, it)| (it.uid, it.body_key, it.anchoring.anchors.clone())).collect()
    }

    /// Anchors a record to the files that its text names and that exist now, unless it was anchored so before.
    pub(crate) fn adopt(&self, code: &Codebase, doc: &Doc, text: impl FnOnce() -> Option<String>) -> Option<Anchoring> {
        let known = self.adopted(code, doc).filter(|known| !code.is_thorough || !known.anchors.is_empty());
        known.or_else(|| {
            let anchoring = code.patiently(|| Some(code.anchoring(&text()?, Vec::new(), &[])))??;
            let adopted = Adopted { uid: doc.entry.uid, body_key: doc.entry.body_key, anchoring: anchoring.clone() };
            let mut loaded = self.loaded().borrow_mut();
            loaded.stored.adopted.insert(adoption_key(code, doc), adopted);
            loaded.has_news = true;
            Some(anchoring)
        })
    }

    /// Stores what is new. `is_there` tells whether a record has this UID and body, and is told if words of it are kept here.
    pub(crate) fn keep(&self, is_there: impl Fn(Uid, u64, bool) -> bool) {
        let Some(mut loaded) = self.loaded.get().map(RefCell::borrow_mut) else { return };
        loaded.stored.searched.retain(|_, searched| searched.last.elapsed().is_ok_and(|age| age < KEPT_FOR));
        while loaded.has_news {
            let Ok(new) = self.shelf.store(&loaded.stored, &[], ".findings") else { return };
            std::mem::replace(&mut loaded.files, vec![new]).iter().for_each(|old| self.shelf.remove(old));
            // Afterwards, because an erase may have emptied the cache since this was read.
            let is_gone = |it: &Adopted| !is_there(it.uid, it.body_key, !it.anchoring.anchors.is_empty());
            loaded.has_news = loaded.stored.adopted.extract_if(.., |_, it| is_gone(it)).count() > 0;
        }
    }
}

fn adoption_key(code: &Codebase, doc: &Doc) -> u64 {
    code.repository_key((doc.entry.uid, doc.entry.body_key))
}
