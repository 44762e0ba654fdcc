//! Segments on disk, shared between processes without a lock.
//!
//! A file is written once, appears by rename and is read whole. No list says which files count: a cached record is
//! used exactly when its stamp matches the file in the vault. So any process may add, merge or delete files at any
//! time, and the worst outcome is that some notes are read again. For the same reason every failure here is ignored.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::catalog::Catalog;
use super::entry::{Doc, Entry, Facets};
use super::postings::TermTable;
use super::segment::{Segment, Slot};
use crate::format::digest::Digest;
use crate::store::publish::{self, Staged};
use crate::store::root::Root;
use crate::store::{platform, step};

/// Names the cache folder. Raise it with any change to the layout, the words, the stemmer or the secret rules.
pub(crate) const FORMAT: &str = "v4";
const SUFFIX: &str = ".segment";
/// The length of the head, and the checksum.
const PREAMBLE_BYTES: usize = 16;
const ABANDONED_AFTER: std::time::Duration = std::time::Duration::from_secs(600);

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
    folder: PathBuf,
    /// Seeds the checksum, so that files written under another manifest read as damaged.
    seed: u64,
}

impl Cache {
    pub(crate) fn new(folder: PathBuf, manifest: Digest) -> Self {
        Self { folder, seed: xxhash_rust::xxh3::xxh3_64(&manifest.0) }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
    }

    /// Every sound file, the largest first. The records have no paths until a sweep finds their files.
    pub(crate) fn load(&self, mut catalog: Catalog) -> Catalog {
        let no_path = Arc::<str>::from("");
        let Ok(root) = Root::open(&self.folder, true) else { return catalog };
        let mut files: Vec<_> = self.names().filter_map(|name| Some((root.stat(&name).ok()?.size, name))).collect();
        files.sort_unstable_by(|a, b| b.cmp(a));
        for (_, name) in files {
            if publish::is_temporary(&name) && !self.is_abandoned(&name) {
                continue;
            }
            let Some(head) = self.read(&root, &name) else {
                self.remove(&name);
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

    fn is_abandoned(&self, name: &str) -> bool {
        let modified = std::fs::metadata(self.folder.join(name)).and_then(|metadata| metadata.modified());
        modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
    }

    fn checksum(&self, head: &[u8], postings: &[u8]) -> u64 {
        let mut hasher = Xxh3::with_seed(self.seed);
        hasher.update(head);
        hasher.update(postings);
        hasher.digest()
    }

    fn read(&self, root: &Root, name: &str) -> Option<Head<TermTable>> {
        let (mut file, metadata) = root.reader().open(name).ok()?;
        let mut preamble = [[0; 8]; 2];
        file.read_exact(preamble.as_flattened_mut()).ok()?;
        let [head_length, checksum] = preamble.map(u64::from_le_bytes);
        let postings_length = metadata.len().checked_sub(PREAMBLE_BYTES as u64)?.checked_sub(head_length)?;
        // A damaged file can be of any size, and running out of memory for it must not end the process.
        let mut next = |length: u64| {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(length.try_into().ok()?).ok()?;
            (&mut file).take(length).read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let (head, postings) = (next(head_length)?, next(postings_length)?);
        let mut head: Head<TermTable> =
            (self.checksum(&head, &postings) == checksum).then(|| postcard::from_bytes(&head).ok())??;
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
        let head = postcard::to_stdvec(&head).map_err(io::Error::other)?;
        let postings = &segment.terms.postings;
        let preamble = [head.len() as u64, self.checksum(&head, postings)].map(u64::to_le_bytes);

        platform::create_private_folders(&self.folder)?;
        let mut staged = Staged::create(Root::open(&self.folder, true)?.folder("")?, true)?;
        [preamble.as_flattened(), &head, postings].into_iter().try_for_each(|part| step::write(&staged.file, part))?;
        let name = format!("{}{SUFFIX}", uuid::Uuid::new_v4().simple());
        staged.rename_new(&name)?;
        Ok(name)
    }

    pub(super) fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.folder.join(name));
    }

    /// Removes the files of other processes and of other versions of Bookie, which may hold text that must now go.
    ///
    /// Folders stay, because a reader may be putting a file there just now.
    pub(crate) fn remove_all_but(&self, kept: &[&str]) -> io::Result<()> {
        let (formats, name) = (self.folder.ancestors().nth(2), self.folder.file_name().unwrap_or_default());
        let folders =
            formats.into_iter().flat_map(Path::read_dir).flatten().flatten().map(|format| format.path().join(name));
        let folders: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
        let files = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|file| file.path());
        let doomed = files.filter(|file| !kept.iter().any(|name| self.folder.join(name) == *file));
        let failures = doomed.filter_map(|file| std::fs::remove_file(file).err());
        failures.filter(|cause| cause.kind() != io::ErrorKind::NotFound).last().map_or(Ok(()), Err)?;
        // Or a power cut would bring back these files, and those that a merge removed earlier.
        let mut failures = folders.iter().filter_map(|folder| crate::store::settle::folder(folder).err());
        failures.find(|cause| cause.kind() != io::ErrorKind::NotFound).map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All that decides which terms a cached record has, and whether it holds a secret.
    const RULES: [&str; 7] = [
        include_str!("english.rs"),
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
        let stemmer = include_str!("../../Cargo.toml").lines().filter(|line| line.starts_with("frostem"));
        let lines =
            code.chain(stemmer).map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("use "));
        assert_eq!(
            (FORMAT, &Digest::of(lines.collect::<String>()).hex()[..16]),
            ("v4", "9ae1f159d061f8d8"),
            "A cache built under the old rules would be trusted. Raise FORMAT, and record the new pair here. \
             Keep FORMAT only if no text can get another term or another verdict."
        );
    }
}
