//! Bringing notes in.

mod exports;
mod homes;
mod markdown;
mod pi_bookie;

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;

use crate::fixture::{TestMemory, snapshot};

impl TestMemory {
    /// Writes a file outside the home.
    fn source(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.scratch.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    /// Imports, and holds the import to the promises that every import makes.
    fn import(&self, path: &Path) -> Imported {
        let files = |path: &Path| match path {
            _ if path.is_dir() => snapshot(path),
            _ => fs::read(path).into_iter().map(|bytes| (path.to_owned(), bytes)).collect(),
        };
        let (source, home, had_home) = (files(path), files(&self.home()), self.home().exists());
        let foreseen = self.reopen().import(ImportRequest::new(path).dry_run(true)).unwrap();
        assert!(files(&self.home()) == home && self.home().exists() == had_home, "the dry run wrote");

        let imported = self.memory.import(ImportRequest::new(path)).unwrap();
        assert_eq!(imported, foreseen);
        let home = files(&self.home());
        let again = self.memory.import(ImportRequest::new(path)).unwrap();
        assert_eq!((again.added, again.journal_entries, again.forgotten), (0, 0, 0));
        assert_eq!(again.already_present, imported.added + imported.already_present);
        assert!(files(&self.home()) == home, "the second import wrote");
        assert!(files(path) == source, "the source changed");
        if self.memory.vault_path().is_some() && !path.starts_with(self.home()) {
            self.assert_valid();
        }
        imported
    }

    /// The notes that are recalled, by title and text.
    fn recalled(&self) -> Vec<WholeRecord> {
        let hits = self.memory.search(SearchRequest::new("").mode(SearchMode::Recent).limit(50_usize)).unwrap().results;
        let mut records: Vec<_> = hits.iter().map(|hit| self.memory.read(hit.info.uid.as_str()).unwrap()).collect();
        records.retain(|record| record.frontmatter["bookie"]["role"].as_str().is_none_or(|role| role == "answer"));
        records.sort_by_key(|record| (record.info.title.clone(), record.body_text.clone()));
        records
    }

    fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.recalled().iter().map(|record| record.body_text.trim().to_owned()).collect();
        texts.sort();
        texts
    }
}

/// The name and line of each file that was skipped.
fn skips(imported: &Imported) -> Vec<(&str, Option<usize>)> {
    imported.skipped.iter().map(|skipped| (skipped.file.rsplit('/').next().unwrap(), skipped.line)).collect()
}
