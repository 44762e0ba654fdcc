//! The catalog as files in the home, so that a new process need not read every note.
//!
//! A cached record is used exactly when its stamp matches the file in the vault. So the worst outcome of a race or a
//! damaged file is that some notes are read again, and every failure here is ignored. Beside the segments lies a
//! summary of them, which saves a pass over all records. A segment that it does not name counts too.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bits::WORD;
use super::catalog::{Catalog, NO_GROUP, Part, State};
use super::segment::Segment;
use super::shelf::Shelf;
use crate::format::digest::Digest;

/// Names the cache folder. Raise it with any change to the layout, the words, the stemmers or the secret rules.
pub(crate) const FORMAT: &str = "v8";
const SEGMENT: &str = ".segment";
const SUMMARY: &str = ".summary";
/// A segment of up to this many bytes is held in memory, so that it does not matter if another process merges it away.
const HELD_BYTES: u64 = if cfg!(test) { 8 << 10 } else { 256 << 10 };

#[derive(Serialize, Deserialize)]
struct Summary {
    /// Each segment's file, and how many of its records are gone.
    parts: Vec<(String, usize)>,
    merges_copies: bool,
    state: State,
}

pub(crate) struct Cache {
    pub(crate) shelf: Shelf,
}

impl Cache {
    /// Files that were written under another manifest read as damaged.
    pub(crate) fn new(folder: PathBuf, manifest: Digest) -> Self {
        Self { shelf: Shelf::new(folder, xxhash_rust::xxh3::xxh3_64(&manifest.0)) }
    }

    /// Fills an empty catalog from every sound file. Its revision stays 0 if a summary had them all.
    pub(crate) fn load(&self, catalog: &mut Catalog) {
        let names = self.shelf.names();
        names.iter().filter(|name| name.ends_with(SUMMARY)).any(|name| self.take_summary(name, catalog).is_some());
        for name in names.iter().filter(|name| !name.ends_with(SUMMARY)) {
            // The largest come first, and of two versions the one in the smaller file is the likelier to be current.
            if catalog.files().all(|file| file != name) {
                match self.segment(name).filter(|segment| segment.is_sound()) {
                    Some(segment) => catalog.push(segment),
                    None => self.shelf.remove(name),
                }
            }
        }
    }

    fn take_summary(&self, name: &str, catalog: &mut Catalog) -> Option<()> {
        let Summary { parts, merges_copies, state } = self.shelf.read(name)?;
        let mut end = 0;
        let parts = parts.into_iter().map(|(name, gaps)| {
            let (segment, first) = (self.segment(&name)?, end);
            end = (first + segment.len()).next_multiple_of(WORD);
            Some(Part { first: first.try_into().ok()?, segment, gaps })
        });
        let parts = parts.collect::<Option<_>>()?;
        (end == state.group_of.len() && merges_copies == catalog.merges_copies).then(|| {
            let numbered = state.groups.iter().zip(1..);
            catalog.group_numbers =
                numbered.map(|(it, number)| ((Arc::clone(&it.facets), it.standing), number)).collect();
            // The summary may be another reader's.
            (catalog.parts, catalog.state, catalog.readers_controls) = (parts, state, None);
        })
    }

    fn segment(&self, name: &str) -> Option<Segment> {
        let (head, tail) = self.shelf.open_holding(name, HELD_BYTES)?;
        Some(Segment { head, tail, file: Some(name.to_owned()) })
    }

    /// A cache that cannot be written is not tried again until this segment is next merged.
    pub(super) fn store(&self, segment: &mut Segment) {
        let name = self.shelf.store(&segment.head, segment.tail.bytes(), SEGMENT).unwrap_or_default();
        match (segment.tail.len() > HELD_BYTES).then(|| self.segment(&name)).flatten() {
            Some(on_disk) => *segment = on_disk,
            None => segment.file = Some(name),
        }
    }

    /// Does nothing unless every segment of the catalog is in the cache.
    pub(super) fn summarise(&self, catalog: &Catalog) {
        let parts = catalog.parts.iter().map(|part| Some((part.segment.file.clone()?, part.gaps)));
        let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return };
        let names = self.shelf.names();
        if parts.iter().all(|(file, _)| names.contains(file)) {
            let summary = Summary { parts, merges_copies: catalog.merges_copies, state: for_cache(&catalog.state) };
            if self.shelf.store(&summary, &[], SUMMARY).is_ok() {
                names.iter().filter(|name| name.ends_with(SUMMARY)).for_each(|older| self.shelf.remove(older));
            }
        }
    }

    pub(super) fn remove_damaged(&self, catalog: &Catalog) {
        let damaged = catalog.parts.iter().filter(|part| part.segment.tail.is_damaged());
        damaged.filter_map(|part| part.segment.file.as_ref()).for_each(|name| self.shelf.remove(name));
    }
}

/// Without the facets of records that are gone, and the names of folders that the cache may not hold.
fn for_cache(state: &State) -> State {
    let mut kept = State { folders: state.folders.for_cache(), ..state.clone() };
    let mut next = 1..;
    let numbers = state.groups.iter().map(|group| (group.count > 0).then(|| next.next()).flatten().unwrap_or(NO_GROUP));
    let numbers = Vec::from_iter([NO_GROUP].into_iter().chain(numbers));
    kept.group_of.iter_mut().for_each(|group| *group = numbers.get(*group as usize).copied().unwrap_or(NO_GROUP));
    kept.groups.retain(|group| group.count > 0);
    kept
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
            ("v8", "b41dec3b0eb2e11b"),
            "A cache built under the old rules would be trusted. Raise FORMAT, and record the new pair here. \
             Keep FORMAT only if no text can get another term or another verdict."
        );
    }
}
