use std::collections::BTreeMap;
use std::fs;

use bookie_core::{Memory, MemoryOptions, ValidateRequest, Vault, VaultOptions};
use tempfile::{TempDir, tempdir};

use crate::corpus::{Corpus, PROJECTS};
use crate::lived::Lived;
use crate::{floors, generate};

fn generated(seed: u64) -> TempDir {
    let root = tempdir().unwrap();
    generate::vault(&Corpus::new(seed, 200), root.path()).unwrap();
    root
}

#[test]
fn the_seed_decides_every_byte_and_query() {
    let contents = |seed| {
        let root = generated(seed);
        let mut files = BTreeMap::new();
        floors::walk(root.path(), &mut |entry| {
            files.insert(entry.path().strip_prefix(root.path())?.to_owned(), fs::read(entry.path())?);
            Ok(())
        })
        .unwrap();
        (files, Corpus::new(seed, 200).queries(5))
    };
    let first = contents(1);
    assert!(first == contents(1));
    assert!(first != contents(2));
}

#[test]
fn a_generated_vault_is_valid() {
    let (root, home) = (generated(1), tempdir().unwrap());
    let vault = Vault::open(VaultOptions::new(root.path()).home(home.path())).unwrap();
    let validation = vault.validate(ValidateRequest::default().secrets(true)).unwrap();
    assert_eq!(validation.diagnostics, []);
    assert!(validation.valid);
    assert_eq!(validation.record_count, 200 + PROJECTS.len());
}

#[test]
fn a_lived_memory_is_valid_and_has_what_it_should() {
    let (project, home) = (tempdir().unwrap(), tempdir().unwrap());
    let sentences = (0..500).map(|number| format!("the harbour crane number {number} stands beside lamp{number}"));
    let (lived, options) =
        (Lived::of(sentences.collect(), 200), MemoryOptions::folder(project.path()).home(home.path()));
    lived.write_project(project.path()).unwrap();
    lived.fill(&options).unwrap();
    let memory = Memory::open(options).unwrap();
    let vault = Vault::open(VaultOptions::new(memory.vault_path().unwrap()).home(home.path())).unwrap();
    assert_eq!(vault.validate(ValidateRequest::default()).unwrap().diagnostics, []);
    // Less 4 private notes, 14 corrected and 2 forgotten, and with the journal's 4 days.
    assert_eq!(memory.search("harbour").unwrap().matched_count, 200 - 4 - 14 - 2 + 4);
    assert!(!memory.search("handle_case3").unwrap().results[0].info.files.is_empty());
}
