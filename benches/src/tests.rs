use std::collections::BTreeMap;
use std::fs;

use bookie_core::{ValidateRequest, Vault, VaultOptions};
use tempfile::{TempDir, tempdir};

use crate::corpus::{Corpus, PROJECTS};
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
