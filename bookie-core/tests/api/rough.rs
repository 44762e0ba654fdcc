//! A home under backups, sync tools, hand edits and stuck writers.

mod copied_folders;
mod edited_fields;
#[cfg(unix)]
mod links;
mod litter;
mod locks;
mod state_copies;

use std::path::{Path, PathBuf};
use std::process::Command;

use bookie_core::*;

use crate::fixture::TestMemory;

fn cp(flags: &str, from: &Path, to: &Path) {
    assert!(Command::new("cp").arg(flags).args([from, to]).status().unwrap().success());
}

/// The name of each file at fault, and who has to act.
fn checked(memory: &Memory, fix: bool) -> Vec<(String, Repair)> {
    let problems = memory.doctor(DoctorRequest::default().fix(fix)).unwrap().problems;
    problems
        .into_iter()
        .map(|it| (it.file.rsplit(std::path::is_separator).next().unwrap().to_owned(), it.repair))
        .collect()
}

fn notes(memory: &Memory) -> Vec<String> {
    let mut notes: Vec<_> =
        memory.search(SearchRequest::recent()).unwrap().results.into_iter().map(|hit| hit.excerpt).collect();
    notes.sort();
    notes
}

impl TestMemory {
    /// The memory's own folder in the home.
    fn place(&self) -> PathBuf {
        self.memory.vault_path().unwrap().parent().unwrap().to_owned()
    }

    /// The memory of another folder, in the same home.
    fn beside(&self, name: &str) -> Memory {
        let folder = self.scratch.path().join(name);
        std::fs::create_dir_all(&folder).unwrap();
        Memory::open(MemoryOptions::folder(folder).home(self.home())).unwrap()
    }

    fn link_to(&self, name: &str) -> LinkRequest {
        LinkRequest::new(self.scratch.path().join(name))
    }

    fn export(&self) -> Result<String> {
        let vault = Vault::open(VaultOptions::new(self.memory.vault_path().unwrap()).home(self.home()))?;
        crate::vault_fixture::exported(&vault, ExportRequest::default())
    }
}
