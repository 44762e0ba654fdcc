//! Without a change feed that can be drained on demand, every look is a sweep.

use std::path::Path;

use super::Changes;

pub(crate) enum Watcher {}

impl Watcher {
    pub(crate) fn start(_root: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn add(&mut self, _folder: &str) -> bool {
        match *self {}
    }

    pub(crate) fn drain(&mut self) -> Changes {
        match *self {}
    }
}

/// Only Linux is asked.
pub(crate) fn is_local(_: &Path) -> bool {
    false
}
