//! Keeps notes level with the files that people and other tools keep. The notes themselves say where they came from.

mod adoption;
mod changes;
mod discover;
mod document;
mod gather;
mod heritage;
mod kind;
mod known;
mod note_file;
mod pairing;
mod places;
mod read;
mod receipt;
mod resemblance;
mod taken_back;
mod variants;

use std::path::Path;

use self::changes::Changes;
use self::discover::Discovery;
pub use self::discover::Importable;
use self::gather::Gathered;
use self::known::{Known, Listed};
use self::pairing::{Fate, Pairing, SourceOf};
use self::places::Places;
use self::read::Reading;
pub(super) use self::read::starts_graph;
pub(super) use self::receipt::Receipt;
use super::haul::Haul;
use super::turns::{self, Write, record_at, write_files};
use super::{FoundImported, ImportFoundRequest, ImportSource, Imported, stored};
use crate::code::codebase::key;
use crate::error::Result;
use crate::memory::Memory;

impl Memory {
    pub(super) fn import_documents(&self, path: &Path, source: ImportSource, dry_run: bool) -> Result<Imported> {
        let places = Places::of(self);
        let source_of = |place: &str| places.file(place)?.starts_with(path).then_some("the path");
        let imported = self.follow(Gathered::at(path, &self.cancel)?, key(path), &places, &source_of, dry_run)?;
        Ok(Imported { source, ..imported })
    }

    pub(super) fn import_discovered(&self, request: &ImportFoundRequest) -> Result<FoundImported> {
        let (discovery, places) = (Discovery::of(self, request.user_folder.as_deref())?, Places::of(self));
        let mut all = Gathered::default();
        for path in discovery.wanted() {
            let Gathered { files, skipped } = Gathered::at(path, &self.cancel)?;
            all.files.extend(files.into_iter().filter(|file| !discovery.leaves_out(file)));
            all.skipped.extend(skipped);
        }
        all.files.sort();
        all.files.dedup();
        let source_of = |place: &str| discovery.source_of(&places.file(place)?, &places);
        let mut imported = self.follow(all, 0, &places, &source_of, request.dry_run)?;
        if let Some(vault) = &discovery.pi_bookie {
            imported.add(self.take_in(stored::read_vault(vault, ImportSource::PiBookie, self)?, request.dry_run)?);
        }
        Ok(FoundImported { found: discovery.listed(), imported })
    }

    /// `asked` tells this import from others of the same files.
    fn follow(
        &self,
        source: Gathered,
        asked: u64,
        places: &Places,
        source_of: SourceOf,
        dry_run: bool,
    ) -> Result<Imported> {
        let (host, vault, subject) = (self.host(), self.vault()?, key((asked, &places.top)));
        let listed = vault.as_ref().map(Listed::of).transpose()?.unwrap_or_default();
        let mut report = Imported::nothing(ImportSource::Markdown);
        if let Some(receipt) = Receipt::find(subject, &listed, host)
            && receipt.digest == read::digest_of(&source.files, &self.cancel)?
        {
            report.already_present = receipt.count;
            report.skip(receipt.skipped().chain(source.skipped));
            return Ok(report);
        }
        let Reading { mut documents, pages, skipped, digest, has_read_more, .. } =
            Reading::of(&source.files, places, host, &self.cancel)?;
        drop(source.files);
        let sequence = listed.controls.sequence();
        let mut known = Known::read(listed, vault.as_ref())?;
        known.adopt(&documents, host);
        report.skipped = skipped;
        report.skip(taken_back::drop_lines(&mut documents, &known, places));
        let pairing = Pairing::new(&documents, &known, places, source_of);
        let changes = Changes::new(&pairing, &known, places, host, &mut report);
        let receipt = (!changes.has_open_points && pages.is_empty() && !has_read_more).then(|| Receipt {
            subject,
            digest,
            sequence,
            notes: paths_of(&pairing, &known, &changes).map(Receipt::key_of).collect(),
            count: report.added + report.updated + report.already_present,
            skipped: report.skipped.iter().cloned().map(Receipt::row_of).collect(),
        });
        report.skip(changes.said_once.iter().cloned().chain(source.skipped));
        let has_written = !dry_run && self.write_changes(&changes)?;
        // The index takes as much memory again.
        drop((changes, pairing));
        drop((documents, known));
        if !pages.is_empty() {
            let mut days = Haul::new(ImportSource::Markdown);
            days.pages = pages;
            report.add(self.take_in(days, dry_run)?);
        }
        if let Some(vault) = self.vault()?.filter(|_| !dry_run) {
            turns::finish(&vault, has_written)?;
            let vault_uid = stored::manifest_of(vault.root())?.vault_uid;
            receipt.iter().for_each(|receipt| receipt.keep(&vault_uid, host));
        }
        Ok(report)
    }

    /// New texts go first, so that whatever stops it, no old one has left recall without its successor.
    fn write_changes(&self, changes: &Changes) -> Result<bool> {
        if changes.is_empty() {
            return Ok(false);
        }
        let (vault, code) = (self.vault_or_create()?, self.standpoint().codebase());
        Receipt::drop_all(&stored::manifest_of(vault.root())?.vault_uid, self.host());
        self.cancel.start_stage(changes.additions.len() + changes.amendments.len());
        write_files(&vault, &changes.additions, |root, new| {
            let old = new.replaces.and_then(|note| record_at(root, &note.path));
            Ok(Some(Write::New { uid: new.uid, path: &new.path, source: new.source(old.as_ref(), &code).into() }))
        })?;
        write_files(&vault, &changes.amendments, |root, change| {
            let path = &change.note.path;
            let note = record_at(root, path).filter(|note| note.erased_key().is_none());
            note.map(|note| Ok(Write::Changed { path, source: change.applied_to(&note, &code)? })).transpose()
        })?;
        Ok(true)
    }
}

/// Of the notes that stand for the source once the changes are made.
fn paths_of<'a>(pairing: &'a Pairing, known: &'a Known, changes: &'a Changes) -> impl Iterator<Item = &'a str> {
    let present = pairing.fates.iter().filter_map(|(_, fate)| match *fate {
        Fate::Is(at) | Fate::Repeats(Some(at)) => Some(&*known.notes[at].path),
        _ => None,
    });
    present.chain(changes.additions.iter().map(|new| &*new.path))
}
