//! Machines that share a folder. bookie-cli's tests have Git, and the simulation.

mod arrivals;
mod notes;
mod pages;
mod writers;

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use bookie_core::*;
use tempfile::TempDir;

use crate::fixture::{TestMemory, snapshot};

struct Machine {
    test: TestMemory,
}

impl Deref for Machine {
    type Target = TestMemory;

    fn deref(&self) -> &TestMemory {
        &self.test
    }
}

struct Shared(TempDir);

impl Shared {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn enrol(&self, test: TestMemory) -> Machine {
        test.memory.enrol(EnrolRequest::default().folder(self.path()).name("atlas")).unwrap();
        Machine { test }
    }

    fn machines<const COUNT: usize>(&self) -> [Machine; COUNT] {
        std::array::from_fn(|_| self.enrol(TestMemory::new()))
    }

    /// The first file that has this text.
    fn file_with(&self, text: &str) -> PathBuf {
        let mut files = snapshot(self.path()).into_iter();
        files.find(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text)).unwrap().0
    }
}

impl Machine {
    /// The folder's own part of the result.
    #[track_caller]
    fn try_sync(&self) -> SyncedMemory {
        let own = self.memory.sync(SyncRequest::default()).unwrap().memories.pop().unwrap();
        assert_eq!(own.failure, None);
        own
    }

    #[track_caller]
    fn sync(&self) -> SyncedMemory {
        let own = self.try_sync();
        assert_eq!(own.skipped, []);
        own
    }

    fn note(&self, request: impl Into<RememberRequest>) -> String {
        self.memory.remember(request).unwrap().uid
    }

    /// The texts of the current notes, sorted.
    fn notes(&self) -> Vec<String> {
        let mut found = self.find(SearchRequest::recent().filters(Filters::default().kind(RecordType::Activity)));
        found.sort();
        found
    }

    fn name(&self) -> String {
        let stored: serde_json::Value =
            serde_json::from_slice(&fs::read(self.home().join("sync/machine.json")).unwrap()).unwrap();
        stored["name"].as_str().unwrap().to_owned()
    }
}

/// Syncs until all have heard of everything, and checks that a further round changes no file.
#[track_caller]
fn agree(shared: &Shared, machines: &[&Machine]) {
    for machine in machines.iter().cycle().take(3 * machines.len()) {
        machine.sync();
    }
    let before = snapshot(shared.path());
    for machine in machines {
        let SyncedMemory { received, sent, .. } = machine.sync();
        assert_eq!((received, sent), Default::default());
        machine.assert_valid();
    }
    assert!(before == snapshot(shared.path()));
}
