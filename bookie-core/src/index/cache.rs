//! Segments as files in the home, so that a new process need not read every note.
//!
//! No list says which files count: a cached record is used exactly when its stamp matches the file in the vault. So the
//! worst outcome of a race or a damaged file is that some notes are read again, and every failure here is ignored.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::entry::{Doc, Entry, Facets};
use super::postings::TermTable;
use super::segment::{Segment, Slot};
use super::shelf::Shelf;
use crate::format::digest::Digest;

/// Names the cache folder. Raise it with any change to the layout, the words, the stemmers or the secret rules.
pub(crate) const FORMAT: &str = "v7";

/// All of a file but the postings, which follow it.
#[derive(Serialize, Deserialize)]
struct Head<T> {
    facets: Vec<Arc<Facets>>,
    rows: Vec<Row>,
    terms: T,
}

#[derive(Serialize, Deserialize)]
struct Row {
    facets: usize,
    entry: Arc<Entry>,
    length: u32,
    stamp: u64,
    is_settled: bool,
}

pub(crate) struct Cache {
    pub(super) shelf: Shelf,
}

impl Cache {
    /// Files that were written under another manifest read as damaged.
    pub(crate) fn new(folder: PathBuf, manifest: Digest) -> Self {
        Self { shelf: Shelf::new(folder, xxhash_rust::xxh3::xxh3_64(&manifest.0)) }
    }

    /// Every sound file, the largest first. The records have no paths until a sweep finds their files.
    pub(crate) fn load(&self, mut catalog: Catalog) -> Catalog {
        let no_path = Arc::<str>::from("");
        for name in self.shelf.names() {
            let Some(head) = self.read(&name) else {
                self.shelf.remove(&name);
                continue;
            };
            let slots = head.rows.into_iter().map(|Row { facets, entry, length, stamp, is_settled }| {
                let facets = Arc::clone(head.facets.get(facets)?);
                // Of two versions, the one in the smaller file is the likelier to be current.
                catalog.id_at(entry.key).into_iter().for_each(|older| catalog.remove(older));
                Some(Slot { doc: Doc { path: Arc::clone(&no_path), facets, entry }, length, stamp, is_settled })
            });
            let slots = slots.collect();
            catalog.push(Segment { slots, terms: head.terms, file: Some(name) });
        }
        catalog
    }

    fn read(&self, name: &str) -> Option<Head<TermTable>> {
        let (mut head, postings): (Head<TermTable>, _) = self.shelf.read(name)?;
        head.terms.postings = postings;
        head.terms.is_well_formed().then_some(head)
    }

    /// Returns the new file's name. The segment must have no empty slot.
    pub(super) fn store(&self, segment: &Segment) -> io::Result<String> {
        let mut head = Head { facets: Vec::new(), rows: Vec::new(), terms: &segment.terms };
        let mut numbers = HashMap::default();
        for &Slot { ref doc, length, stamp, is_settled } in segment.slots.iter().flatten() {
            let facets = *numbers.entry(&doc.facets).or_insert_with(|| {
                head.facets.push(Arc::clone(&doc.facets));
                head.facets.len() - 1
            });
            head.rows.push(Row { facets, entry: Arc::clone(&doc.entry), length, stamp, is_settled });
        }
        self.shelf.store(&head, &segment.terms.postings, ".segment")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All that decides which terms a cached record has, and whether it holds a secret.
    const RULES: [&str; 9] = [
        include_str!("english.rs"),
        include_str!("languages.rs"),
        include_str!("literals.rs"),
        include_str!("words.rs"),
        include_str!("../format/secrets/assignments.rs"),
        include_str!("../format/secrets/defaults.rs"),
        include_str!("../format/secrets/mod.rs"),
        include_str!("../format/secrets/signatures.rs"),
        include_str!("../format/secrets/values.rs"),
    ];

    #[test]
    fn the_format_changes_with_the_words_and_the_secret_rules() {
        let code = RULES.iter().flat_map(|source| source.split("mod tests {").next().unwrap().lines());
        let is_about_words =
            |line: &&str| ["frostem", "stop-words", "whatlang"].iter().any(|name| line.starts_with(name));
        let libraries = include_str!("../../Cargo.toml").lines().filter(is_about_words);
        let lines =
            code.chain(libraries).map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("use "));
        assert_eq!(
            (FORMAT, &Digest::of(lines.collect::<String>()).hex()[..16]),
            ("v7", "d320f765e45dc43c"),
            "A cache built under the old rules would be trusted. Raise FORMAT, and record the new pair here. \
             Keep FORMAT only if no text can get another term or another verdict."
        );
    }
}
