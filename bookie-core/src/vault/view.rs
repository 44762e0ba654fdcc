//! The vault as it is now: manifest, controls and a fresh catalog, held for one call.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{MappedMutexGuard, MutexGuard};

use super::Vault;
use super::controls::Controls;
use super::copies::Copies;
use super::doubts::Checking;
use super::sidecar::Sidecar;
use crate::cancel::CancelToken;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::uid::Uid;
use crate::format::{limits, path};
use crate::host::Host;
use crate::index::catalog::{Catalog, Standing};
use crate::index::entry::{Doc, Facets, Target};
use crate::index::freshness::{Index, Look, Refresh, cache_folders};
use crate::index::shelf::Shelf;
use crate::index::visible::Visible;
use crate::store::lock::WriteLock;
use crate::store::root::{ReadFailure, Reader, Root};
use crate::store::tracked::Tracked;

/// What a handle keeps between calls.
#[derive(Default)]
pub(super) struct Known {
    manifest: Tracked<Result<Arc<Manifest>, Vec<Diagnostic>>>,
    sidecar: Sidecar,
    index: Option<Index>,
    expects_more_looks: bool,
}

pub(crate) struct View<'a> {
    pub root: Root,
    pub manifest: Arc<Manifest>,
    pub index: MappedMutexGuard<'a, Index>,
    pub cancel: &'a CancelToken,
    pub host: &'a Host,
    pub copies: Copies,
    pub(super) checking: Option<Checking>,
    controls: Result<Arc<Controls>>,
    /// Some record's file turned out not to have the bytes that were indexed.
    has_stale_file: Cell<bool>,
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        self.keep_findings();
        if self.has_stale_file.get() {
            self.index.distrust_folders();
        }
        self.index.rest();
    }
}

impl Vault {
    /// A view for recall, which must not go on without its controls.
    pub(crate) fn view(&self) -> Result<View<'_>> {
        let view = self.view_of_files()?;
        view.controls()?;
        Ok(view)
    }

    /// As [`view`](Self::view), for a process that lives for one event. See [`Look::Glance`].
    pub(crate) fn glance(&self) -> Result<View<'_>> {
        let view = self.look(Look::Glance)?;
        view.controls()?;
        Ok(view)
    }

    /// A view for work that does not depend on what was forgotten.
    pub(crate) fn view_of_files(&self) -> Result<View<'_>> {
        self.look(Look::Thorough)
    }

    /// A second look just after a first. The manifest and the controls are current, and so is the catalog if the
    /// vault is watched.
    pub(crate) fn view_without_sweep(&self) -> Result<View<'_>> {
        self.look(Look::Again)
    }

    /// For a caller that will take several views, before its first.
    pub(crate) fn expect_more_looks(&self) {
        self.shared.known.lock().expects_more_looks = true;
    }

    fn look(&self, look: Look) -> Result<View<'_>> {
        let root = self.open_root()?;
        let mut known = self.shared.known.lock();
        let (manifest, reading) = (self.manifest_in(&mut known, &root)?, self.reading.as_deref());
        reading.map(|reading| reading.check_manifest(&manifest)).transpose()?;

        // Taken out while it changes, so that a panic cannot leave half an update behind.
        let mut index = known.index.take().filter(|index| index.manifest.hash == manifest.hash).unwrap_or_else(|| {
            known.sidecar = Sidecar::default();
            Index::new(
                Arc::clone(&manifest),
                &self.host().caches(),
                &self.cache_name(&manifest),
                self.shared.is_managed,
            )
        });
        index.expects_more_looks = known.expects_more_looks;
        let (cancel, host, deadline) = (&self.cancel, self.host(), reading.and_then(|reading| reading.deadline));
        let refreshed =
            index.refresh(Refresh { root: &root, look, now: host.now().as_millisecond(), deadline, cancel });
        let cached = (look == Look::Glance).then(|| index.catalog.controlled());
        let controls = known.sidecar.read_knowing(&root, &manifest.vault_uid, cached);
        if let Ok(controls) = &controls {
            index.catalog.set_controlled(&controls.controlled);
        }
        index.catalog.set_readers_controls(reading.map_or(&[], |reading| &reading.controls));
        let index = MutexGuard::map(known, |known| known.index.insert(index));
        let (copies, has_stale_file) = Default::default();
        let view = View { root, manifest, index, cancel, host, copies, checking: None, controls, has_stale_file };
        refreshed.and_then(|()| view.index.check_sound())?;
        reading.map(|reading| reading.check_project(view.catalog())).transpose()?;
        Ok(view)
    }

    /// What was forgotten, without a look at any record.
    pub(crate) fn controls(&self) -> Result<Arc<Controls>> {
        let (root, mut known) = (self.open_root()?, self.shared.known.lock());
        let manifest = self.manifest_in(&mut known, &root)?;
        if known.index.as_ref().is_some_and(|index| index.manifest.hash != manifest.hash) {
            known.sidecar = Sidecar::default();
        }
        known.sidecar.read(&root, &manifest.vault_uid)
    }

    /// A memory's cache goes by its vault's UID, so that it is found again after the memory or the home has moved.
    fn cache_name(&self, manifest: &Manifest) -> String {
        if self.shared.is_managed { manifest.vault_uid.clone() } else { self.key() }
    }

    /// Runs `remove`, which deletes the vault, and leaves no cache file of it, nor of another version of Bookie's.
    pub(crate) fn purging_cache<T>(&self, remove: impl FnOnce() -> Result<T>) -> Result<T> {
        let caches = self.host().caches();
        let folders: Vec<PathBuf> = match self.manifest(&self.open_root()?) {
            Ok(manifest) => cache_folders(&caches, &self.cache_name(&manifest)).into(),
            // Without a manifest nothing says which cache is this vault's, so all go.
            Err(_) => below(&caches).iter().flat_map(|format| below(format)).collect(),
        };
        let purge = || {
            self.shared.known.lock().index = None;
            let empty = |folder: &PathBuf| Shelf::new(folder.clone(), 0).remove_all_but(&[]);
            folders.iter().try_for_each(empty).during("empty", &caches)
        };
        // Before, in case of a crash, and after, because a reader may have filled it again.
        purge()?;
        let removed = remove()?;
        purge()?;
        folders.iter().for_each(|folder| drop(std::fs::remove_dir(folder)));
        Ok(removed)
    }

    pub(crate) fn manifest(&self, root: &Root) -> Result<Arc<Manifest>> {
        self.manifest_in(&mut self.shared.known.lock(), root)
    }

    fn manifest_in(&self, known: &mut Known, root: &Root) -> Result<Arc<Manifest>> {
        let parse = |bytes: Vec<u8>, _| Manifest::parse(&bytes, limits::YAML_DEPTH).map(Arc::new);
        let parsed = known.manifest.get(root, path::MANIFEST, limits::MANIFEST_BYTES, parse);
        parsed
            .unwrap_or_else(|failure| Err(vec![unreadable_manifest(&failure)]))
            .map_err(|findings| self.invalid(findings))
    }

    /// The lock, then a view that no other writer can outdate.
    pub(crate) fn view_to_write(&self) -> Result<(WriteLock, View<'_>)> {
        // A first index build can take seconds, and other writers should not wait for it.
        if self.shared.known.lock().index.is_none() {
            self.view_of_files()?;
        }
        let lock = self.lock()?;
        let mut view = self.view_of_files()?;
        for leftover in std::mem::take(&mut view.index.leftovers) {
            lock.remove_leftover(&view.root, &leftover);
        }
        self.cancel.check()?;
        Ok((lock, view))
    }

    /// An error for findings that make the vault, or one record of it, unusable.
    pub(crate) fn invalid(&self, findings: Vec<Diagnostic>) -> Error {
        let first = Error::diagnosed(ErrorCode::InvalidVault, findings);
        Error::new(first.code(), format!("in {}: {first}", self.root().display()))
            .with_diagnostics(first.diagnostics().to_vec())
    }
}

fn below(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

pub(crate) fn unreadable_manifest(failure: &ReadFailure) -> Diagnostic {
    match failure {
        ReadFailure::TooLarge(_) => Diagnostic::new(DiagnosticCode::ManifestSize, path::MANIFEST),
        ReadFailure::Missing => Diagnostic::new(DiagnosticCode::ManifestMissing, path::MANIFEST),
        ReadFailure::Unsafe => Diagnostic {
            remediation: "If a backup such as `cp -al` made hard links to the vault, replace the vault with a plain copy of itself (`cp -a`). Otherwise put a regular file there.",
            ..failure.diagnostic(path::MANIFEST).incomplete()
        },
        ReadFailure::Io(_) | ReadFailure::Changed => failure.diagnostic(path::MANIFEST),
    }
}

impl View<'_> {
    pub(crate) fn catalog(&self) -> &Catalog {
        &self.index.catalog
    }

    /// As [`Catalog::visible`], for recall.
    pub(crate) fn visible(&self, is_visible: impl Fn(&Facets, Standing) -> bool) -> Visible<'_> {
        let visible = self.catalog().visible(is_visible).with_vectors(&self.index.vectors);
        visible.without(self.copies.left_out.iter().copied())
    }

    /// As [`Catalog::select`], for recall.
    pub(crate) fn select(&self, admits: impl Fn(&Facets, Standing) -> bool) -> impl Iterator<Item = (&Doc, Standing)> {
        self.catalog().select(admits).filter(|(doc, _)| !self.copies.leave_out(doc))
    }

    pub(crate) fn controls(&self) -> Result<&Arc<Controls>> {
        self.controls.as_ref().map_err(Clone::clone)
    }

    /// Broken records count too: mending one must not reveal a duplicate.
    pub(crate) fn holds_uid(&self, uid: Uid) -> bool {
        self.catalog().find(Target::Uid(uid)).next().is_some()
            || self.index.strays.values().any(|stray| stray.uid == Some(uid))
    }

    /// For after text was removed from these files.
    pub(crate) fn purge_cache(&mut self, changed: Vec<Arc<str>>) -> Result<()> {
        self.reread(changed)?;
        self.index.purge().during("clear the search index of", self.root.path())?;
        self.index.check_sound()
    }

    /// As [`confirmed_source`], where the caller does without a file that has changed.
    pub(crate) fn source_of(&self, doc: &Doc) -> Option<String> {
        let source = confirmed_source(&mut self.root.reader(), doc);
        self.has_stale_file.update(|has_one| has_one || source.is_none());
        source
    }

    pub(crate) fn reread(&mut self, paths: Vec<Arc<str>>) -> Result<()> {
        let index = &mut *self.index;
        index.reread(paths, &self.root, self.cancel).map(|()| index.vectors.link(&index.catalog))
    }
}

/// The text of `doc`, if its file still has the bytes that were indexed.
pub(crate) fn confirmed_source(reader: &mut Reader, doc: &Doc) -> Option<String> {
    let bytes = reader.read(&doc.path, limits::CONCEPT_BYTES).ok()?.bytes;
    (Digest::of(&bytes) == doc.entry.hash).then(|| String::from_utf8(bytes).ok())?
}
