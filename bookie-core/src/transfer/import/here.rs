//! The memory that is imported into, as it is before the import. Read from its files, so that not even a cache is written.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::controls::SourceControls;
use super::files::{self, Listing};
use super::haul::Origin;
use super::history::History;
use super::outline::Outline;
use super::pages::SourcePage;
use super::stored;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::limits;
use crate::format::manifest::Manifest;
use crate::format::record::Relation;
use crate::format::uid::Uid;
use crate::memory::Memory;
use crate::store::lock;
use crate::vault::Vault;

/// Empty when the memory does not exist yet.
#[derive(Default)]
pub(super) struct Here {
    pub folder: Option<PathBuf>,
    pub vault: Option<(PathBuf, Manifest)>,
    /// Oldest first.
    pub records: Vec<Outline>,
    by_uid: HashMap<Uid, usize>,
    by_path: HashMap<String, usize>,
    /// The UIDs of records that break a field rule.
    pub broken: HashSet<Uid>,
    /// In lower case, as some filesystems compare them.
    pub paths: HashSet<String>,
    pub pages: Vec<SourcePage>,
    pub controls: SourceControls,
}

impl Here {
    pub(super) fn read(memory: &Memory) -> Result<Self> {
        let Some(vault) = memory.vault()? else { return Ok(Self::default()) };
        let listing = Listing::new(vault.root(), &lock::is_transient, limits::ENTRIES, &memory.cancel)?;
        let mut here = Self::among(&listing.files, &vault)?;
        here.paths.extend(listing.refused.iter().map(|(path, _)| path.to_lowercase()));
        Ok(here)
    }

    /// As if the vault had these files alone.
    pub(super) fn among(paths: &[String], vault: &Vault) -> Result<Self> {
        let (root, cancel) = (vault.root(), &vault.cancel);
        let folder = root.parent().unwrap_or(root);
        let manifest = stored::manifest_of(root)?;
        let mut here = Self { controls: SourceControls::read(root, &manifest.vault_uid)?, ..Self::default() };
        here.controls.history = History::read(folder)?;
        cancel.start_stage(paths.len());
        for path in paths {
            cancel.next_file()?;
            here.paths.insert(path.to_lowercase());
            let file = files::below(root, path);
            let concept = stored::may_be_record(path, &manifest).then(|| stored::concept_at(&file).ok()).flatten();
            let Some(concept) = concept else { continue };
            match Outline::of(path, &concept) {
                Ok(outline) => {
                    here.pages.extend(SourcePage::of(&Origin::file(&file), &outline, &concept));
                    here.records.push(outline);
                }
                Err(_) => here.broken.extend(concept.uid()),
            }
        }
        here.records.sort_by_key(|record| record.generated_at);
        for (at, record) in here.records.iter().enumerate() {
            here.by_uid.insert(record.uid, at);
            here.by_path.insert(record.path.clone(), at);
        }
        Ok(Self { folder: Some(folder.to_owned()), vault: Some((root.to_owned(), manifest)), ..here })
    }

    /// Whether the last import that found this record the same on both sides saw this fingerprint.
    pub(super) fn was_level_at(&self, uid: Uid, fingerprint: Digest) -> bool {
        self.controls.history.records.get(&uid.to_string()) == Some(&fingerprint.hex())
    }

    pub(super) fn with_uid(&self, uid: Uid) -> Option<&Outline> {
        self.by_uid.get(&uid).map(|&at| &self.records[at])
    }

    /// Of the record that an edge of a record here leads to.
    pub(super) fn uid_named(&self, edge: &Relation) -> Option<Uid> {
        edge.target_uid.or_else(|| Some(self.at_path(&edge.target)?.uid))
    }

    pub(super) fn at_path(&self, path: &str) -> Option<&Outline> {
        self.by_path.get(path).map(|&at| &self.records[at])
    }
}
