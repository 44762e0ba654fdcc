//! The notes that are here, as far as an import of files needs them. Read from their files, so that no cache is written.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::document::first_uid;
use crate::error::{During, Result};
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::imported::{self, Hash, ImportedFrom};
use crate::format::record::{RecordType, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::{fields, limits};
use crate::memory::note::Note as SavedNote;
use crate::store::root::Root;
use crate::store::{lock, parallel};
use crate::transfer::import::controls::SourceControls;
use crate::transfer::import::files::{self, Listing};
use crate::transfer::import::stored;
use crate::vault::Vault;

pub(super) struct Note {
    pub uid: Uid,
    pub path: String,
    pub title: String,
    pub class: Sensitivity,
    pub is_pinned: bool,
    /// See [`SavedNote::key_of`].
    pub key: u64,
    /// Of its text as it is now.
    pub text: Hash,
    pub from: Option<Box<ImportedFrom>>,
    /// 0.1.0 imported it, from a file without a date.
    pub has_first_uid: bool,
    /// Its file does not have `from` yet.
    pub is_adopted: bool,
    /// What its source said, where that is known and the file may say otherwise.
    pub first_text: Option<String>,
    pub erased_slot: Option<Hash>,
    corrects: Option<Uid>,
    pub corrected_by: Option<usize>,
    pub is_erased: bool,
    pub is_forgotten: bool,
    pub is_corrected: bool,
    /// Its source has dropped or superseded it.
    pub is_retired: bool,
    /// A later import has taken its place.
    pub is_outdated: bool,
}

impl Note {
    fn of(path: &str, concept: &Concept) -> Option<Self> {
        let is_note = concept.record_type()? == RecordType::Activity && fields::record_violations(concept).is_empty();
        let correction = concept.relations().find(|edge| edge.kind == RelationKind::Supersedes);
        let (uid, text) = (concept.uid().filter(|_| is_note)?, plain_text(concept.body()));
        let from = ImportedFrom::of(concept).map(Box::new);
        Some(Self {
            uid,
            path: path.to_owned(),
            title: concept.title().to_owned(),
            class: Sensitivity::named(concept.class()),
            is_pinned: concept.is_pinned(),
            key: SavedNote::key_of(concept).unwrap_or_default(),
            text: Hash::of(&text),
            has_first_uid: from.is_none() && first_uid(concept.title(), &text, None) == uid,
            from,
            is_adopted: false,
            first_text: None,
            erased_slot: imported::slot_of_erased(concept),
            corrects: correction.and_then(|edge| edge.target_uid),
            corrected_by: None,
            is_erased: concept.erased_key().is_some(),
            is_forgotten: false,
            is_corrected: false,
            is_retired: concept.bookie_text("state") == Some("superseded"),
            is_outdated: false,
        })
    }

    /// The latest version that an import wrote, if this is one.
    pub(super) fn head(&self) -> Option<&ImportedFrom> {
        self.from.as_deref().filter(|_| !self.is_outdated)
    }

    /// The owner has had the last word on it: forgotten, corrected or edited it.
    pub(super) fn is_owners(&self) -> bool {
        let is_edited = self.from.as_ref().is_some_and(|from| from.text != self.text);
        self.is_forgotten || self.is_erased || ((self.is_corrected || is_edited) && !self.is_outdated)
    }

    pub(super) fn is_current(&self) -> bool {
        !(self.is_forgotten || self.is_erased || self.is_corrected || self.is_retired)
    }
}

/// A vault's files and controls. It takes no look into a record.
#[derive(Default)]
pub(super) struct Listed {
    root: PathBuf,
    pub files: Vec<String>,
    pub controls: SourceControls,
    /// `None` when the memory does not exist yet.
    pub vault_uid: Option<String>,
}

impl Listed {
    pub(super) fn of(vault: &Vault) -> Result<Self> {
        let (root, manifest) = (vault.root(), stored::manifest_of(vault.root())?);
        let Listing { mut files, refused, .. } =
            Listing::new(root, &lock::is_transient, limits::ENTRIES, &vault.cancel)?;
        files.extend(refused.into_iter().map(|(path, _)| path));
        files.retain(|path| stored::may_be_record(path, &manifest));
        let controls = SourceControls::read(root, &manifest.vault_uid)?;
        Ok(Self { root: root.to_owned(), files, controls, vault_uid: Some(manifest.vault_uid) })
    }
}

#[derive(Default)]
pub(super) struct Known {
    root: PathBuf,
    pub notes: Vec<Note>,
    by_uid: HashMap<Uid, usize>,
    /// The files that are no note, in lower case, and the UIDs that those have.
    other_paths: HashSet<String>,
    other_uids: HashSet<Uid>,
    controls: SourceControls,
}

impl Known {
    pub(super) fn read(Listed { root, files, controls, .. }: Listed, vault: Option<&Vault>) -> Result<Self> {
        let Some(Vault { cancel, .. }) = vault else { return Ok(Self::default()) };
        let opened = Root::open(&root, true).during("open", &root)?;
        cancel.start_stage(files.len());
        let shares = parallel::in_shares(&files, |share| {
            let mut reader = opened.reader();
            let each = share.iter().map(|path| {
                cancel.next_file()?;
                let bytes = reader.read(path, limits::CONCEPT_BYTES).map(|file| file.bytes).unwrap_or_default();
                let concept = Concept::parse(bytes, "", Rules::LENIENT).ok();
                let note = concept.as_ref().and_then(|concept| Note::of(path, concept));
                Ok(note.ok_or_else(|| (path.to_lowercase(), concept.and_then(|concept| concept.uid()))))
            });
            each.collect::<Result<Vec<_>>>()
        });
        let mut known = Self { root, controls, ..Self::default() };
        for share in shares {
            share?.into_iter().for_each(|file| known.add(file));
        }
        known.mark_corrections();
        Ok(known)
    }

    fn add(&mut self, file: Result<Note, (String, Option<Uid>)>) {
        match file {
            Ok(note) => match self.by_uid.get(&note.uid) {
                // A sync tool's copy has the longer name.
                Some(&first) if self.notes[first].path.len() > note.path.len() => self.notes[first] = note,
                Some(_) => {}
                None => {
                    self.by_uid.insert(note.uid, self.notes.len());
                    self.notes.push(note);
                }
            },
            Err((path, uid)) => {
                self.other_paths.insert(path);
                self.other_uids.extend(uid);
            }
        }
    }

    fn mark_corrections(&mut self) {
        let corrected = self.notes.iter().filter_map(|note| note.corrects).chain(self.controls.superseded());
        for at in Vec::from_iter(corrected.filter_map(|uid| self.find(uid))) {
            self.notes[at].is_corrected = true;
        }
        for at in 0..self.notes.len() {
            self.notes[at].is_forgotten = self.controls.forgets(self.notes[at].uid);
            if let Some(earlier) = self.earlier(at) {
                self.notes[earlier].corrected_by = Some(at);
            }
            let mut earlier = self.notes[at].from.as_ref().and(self.earlier(at));
            while let Some(at) = earlier.filter(|&at| !std::mem::replace(&mut self.notes[at].is_outdated, true)) {
                earlier = self.earlier(at);
            }
        }
    }

    pub(super) fn find(&self, uid: Uid) -> Option<usize> {
        self.by_uid.get(&uid).copied()
    }

    /// The note that this one corrects.
    pub(super) fn earlier(&self, at: usize) -> Option<usize> {
        self.find(self.notes[at].corrects?)
    }

    /// Whether a file that cannot be read as a note has this UID or this path, and so is this note.
    pub(super) fn is_broken_at(&self, uid: Uid, path: &str) -> bool {
        self.other_uids.contains(&uid) || self.other_paths.contains(&path.to_lowercase())
    }

    pub(super) fn forgets(&self, uid: Uid) -> bool {
        self.controls.forgets(uid)
    }

    pub(super) fn concept(&self, note: &Note) -> Option<Concept> {
        stored::concept_at(&files::below(&self.root, &note.path)).ok()
    }

    pub(super) fn text(&self, note: &Note) -> String {
        note.first_text.clone().or_else(|| Some(plain_text(self.concept(note)?.body()))).unwrap_or_default()
    }
}
