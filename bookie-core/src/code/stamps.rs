//! The checks that passed, each with the stamp that its file or folder had. One `stat` then stands for the check.
//!
//! It serves where a brief goes over many notes. A stamp says nothing of Git's ignore rules, so a hit is checked in full.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;

use foldhash::HashMap;

use super::codebase::Codebase;
use crate::index::shelf::Shelf;

/// Those of old notes and worktrees pile up. Past this many, it starts afresh.
const MAX_KEPT: usize = 4_096;

#[derive(Default)]
struct Loaded {
    passed: HashMap<u64, u64>,
    files: Vec<String>,
    has_news: bool,
}

pub(crate) struct Stamps {
    shelf: Shelf,
    loaded: OnceCell<RefCell<Loaded>>,
}

impl Stamps {
    pub(crate) fn new(shelf: Shelf) -> Self {
        Self { shelf, loaded: OnceCell::new() }
    }

    /// The result of `check`, which must depend on nothing but `what` and the file or folder at `path`.
    pub(crate) fn passes(&self, code: &Codebase, path: &str, what: impl Hash, check: impl FnOnce() -> bool) -> bool {
        let (key, mut loaded) = (code.key(what), self.loaded.get_or_init(|| self.load().into()).borrow_mut());
        if loaded.passed.get(&key).is_some_and(|&stamp| code.settled_stamp(path) == Some(stamp)) {
            return true;
        }
        let has_passed = check();
        if let Some(stamp) = has_passed.then(|| code.settled_stamp(path)).flatten() {
            loaded.passed.insert(key, stamp);
            loaded.has_news = true;
        }
        has_passed
    }

    fn load(&self) -> Loaded {
        let files = self.shelf.names();
        let mut stored = files.iter().filter_map(|name| self.shelf.read::<HashMap<u64, u64>>(name));
        let passed = stored.find(|passed| passed.len() <= MAX_KEPT).unwrap_or_default();
        Loaded { passed, files, has_news: false }
    }
}

impl Drop for Stamps {
    fn drop(&mut self) {
        let Some(loaded) = self.loaded.take().map(RefCell::into_inner) else { return };
        if loaded.has_news && self.shelf.store(&loaded.passed, &[], ".stamps").is_ok() {
            loaded.files.iter().for_each(|old| self.shelf.remove(old));
        }
    }
}
