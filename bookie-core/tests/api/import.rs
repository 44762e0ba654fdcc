//! Bringing notes in.

mod discovery;
mod exports;
mod first_release;
mod formats;
mod homes;
mod markdown;
mod pi_bookie;
mod updates;

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;

use crate::fixture::{TestMemory, snapshot};
use crate::session_fixture::{model, reading};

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
        assert_eq!([again.added, again.updated, again.removed, again.journal_entries, again.forgotten], [0; 5]);
        assert_eq!(again.already_present, imported.added + imported.updated + imported.already_present);
        assert!(files(&self.home()) == home, "the second import wrote");
        // Without its receipt, it has to reach the same result from the notes.
        let (memories, receipts) = (self.home().join("memories"), self.home().join("cache/imports-v2"));
        if fs::remove_dir_all(receipts).is_ok() {
            let stored = files(&memories);
            assert_eq!(self.memory.import(ImportRequest::new(path)).unwrap(), again);
            assert!(files(&memories) == stored, "an import without a receipt wrote");
        }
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

    /// The one recalled note that has these words.
    fn note(&self, words: &str) -> WholeRecord {
        let mut found = self.recalled().into_iter().filter(|note| note.body_text.contains(words));
        found.next().filter(|_| found.next().is_none()).unwrap_or_else(|| panic!("{words:?} in {:#?}", self.texts()))
    }

    /// What a new session's model is told for this prompt, beside the titles.
    fn told(&self, prompt: &str) -> String {
        self.session(reading()).brief(prompt, &model()).unwrap().recalled().to_owned()
    }

    /// What it is told on opening this file of the project.
    fn told_of(&self, file: &str) -> String {
        let event = ConversationEvent::new(EventKind::Read).files([self.scratch.path().join("project").join(file)]);
        self.session(reading()).observe(event, &model()).text().to_owned()
    }

    fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.recalled().iter().map(|record| record.body_text.trim().to_owned()).collect();
        texts.sort();
        texts
    }
}

/// The name and line of each file that was skipped.
fn skips(imported: &Imported) -> Vec<(&str, Option<usize>)> {
    imported
        .skipped
        .iter()
        .map(|skipped| (skipped.file.rsplit(std::path::is_separator).next().unwrap(), skipped.line))
        .collect()
}

/// How many notes were added, updated and removed.
fn counts(imported: &Imported) -> [usize; 3] {
    [imported.added, imported.updated, imported.removed]
}
