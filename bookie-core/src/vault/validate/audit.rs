//! The one validator, for a working tree or a commit.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::facts::{Facts, FileCheck, SoundRecord, missing_root_index};
use crate::cancel::CancelToken;
use crate::error::{ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::limits::Bounds;
use crate::format::manifest::Manifest;
use crate::format::record::RecordType;
use crate::format::{path, secrets};
use crate::store::parallel;
use crate::store::root::{EntryKind, ReadFailure};
use crate::store::tree::{Listed, Listing, Tree};
use crate::store::walk::out_of_bounds;
use crate::vault::view::unreadable_manifest;

#[derive(Clone, Copy)]
pub(crate) struct Checks<'a> {
    pub bounds: Bounds,
    /// Whether a byte order mark, blanks after `---` and fields that reading would tidy are findings.
    pub strict: bool,
    pub secrets: bool,
    /// Whether a record without a declared class is a finding. The profile allows one.
    pub needs_class: bool,
    /// A memory's notes link to project files, which are not in its vault.
    pub links_only_warn: bool,
    pub cancel: &'a CancelToken,
    /// Is given each record that has no finding by itself, on the thread that parsed it.
    pub on_record: Option<&'a (dyn Fn(SoundRecord) + Sync)>,
}

/// A finding, with the real path of its file. The finding's own is cleaned for display.
pub(super) struct Found {
    pub path: Arc<str>,
    pub finding: Diagnostic,
}

pub(crate) struct Audit<'a> {
    pub tree: Tree<'a>,
    /// Without one nothing else is read, because nothing says which files are private.
    pub manifest: Option<Arc<Manifest>>,
    pub listing: Listing,
    /// Sorted by path.
    pub records: Vec<Facts>,
    /// Where each entry of the listing is in `records`.
    places: Vec<Option<u32>>,
    pub(super) found: Vec<Found>,
}

impl<'a> Audit<'a> {
    /// `stand_in` is the manifest to go on with when the tree's own is unusable.
    pub(crate) fn run(tree: Tree<'a>, checks: &Checks, stand_in: Option<Arc<Manifest>>) -> Result<Self> {
        let mut audit = Self {
            tree,
            manifest: None,
            listing: Listing::default(),
            records: Vec::new(),
            places: Vec::new(),
            found: Vec::new(),
        };
        audit.manifest = audit.read_manifest(checks).or(stand_in);
        let Some(manifest) = audit.manifest.clone() else { return Ok(audit) };
        match audit.check_files(&manifest, checks) {
            Err(error) if error.code() == ErrorCode::TooLarge => {
                // Findings so far could name files whose excluded records were never reached.
                (audit.found, audit.manifest) = (Vec::new(), None);
                error.diagnostics().iter().for_each(|finding| audit.add("/", finding.clone()));
            }
            other => other?,
        }
        Ok(audit)
    }

    pub(super) fn add(&mut self, path: &str, finding: Diagnostic) {
        self.found.push(Found { path: path.into(), finding });
    }

    pub(crate) fn record(&self, path: &str) -> Option<&Facts> {
        self.places.get(self.listing.place_of(path)?)?.map(|place| &self.records[place as usize])
    }

    /// Only a valid record can be a target.
    pub(super) fn target(&self, path: &str) -> Option<&Facts> {
        self.record(path).filter(|record| record.is_valid)
    }

    fn read_manifest(&mut self, checks: &Checks) -> Option<Arc<Manifest>> {
        let bytes = self.tree.read_path(path::MANIFEST, checks.bounds.manifest_bytes);
        if let (true, Ok(bytes)) = (checks.secrets, &bytes)
            && let Some(secret) = secrets::find(bytes)
        {
            self.add(path::MANIFEST, secret.diagnostic(path::MANIFEST, &String::from_utf8_lossy(bytes)));
        }
        let parsed = bytes
            .map_err(|failure| vec![unreadable_manifest(&failure)])
            .and_then(|bytes| Manifest::parse(&bytes, checks.bounds.yaml_depth));
        parsed
            .map_err(|findings| findings.into_iter().for_each(|finding| self.add(path::MANIFEST, finding)))
            .ok()
            .map(Arc::new)
    }

    fn check_files(&mut self, manifest: &Manifest, checks: &Checks) -> Result<()> {
        self.listing = self.tree.list(&|path| manifest.prunes(path), checks.bounds.entries, checks.cancel)?;
        let links = self
            .listing
            .entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Unsafe)
            .map(|entry| (entry.path.to_string(), ReadFailure::Unsafe));
        for (path, failure) in links.collect::<Vec<_>>().into_iter().chain(std::mem::take(&mut self.listing.failures)) {
            self.add(&path, failure.diagnostic(&path));
        }
        if self.listing.get(path::ROOT_INDEX).is_none_or(|entry| entry.kind == EntryKind::Folder) {
            self.add(path::ROOT_INDEX, missing_root_index());
        }

        let markdown =
            self.listing.entries.iter().filter(|entry| entry.kind == EntryKind::File && entry.path.ends_with(".md"));
        let (among_evidence, markdown): (Vec<_>, Vec<_>) =
            markdown.partition(|entry| manifest.is_in_evidence_root(&entry.path));
        if markdown.iter().filter(|entry| !path::is_reserved(&entry.path)).count() > checks.bounds.concepts {
            return Err(out_of_bounds(checks.bounds.concepts, "concepts"));
        }
        let total_bytes = AtomicU64::new(0);
        let (records, mut found) = self.check_markdown(&markdown, manifest, checks, &total_bytes)?;

        // Markdown that valid Evidence names is raw bytes. Any other is out of place, unless it is navigation.
        let evidence = records.iter().filter(|record| record.is_valid && record.is(RecordType::Evidence));
        let resources: HashSet<&str> = evidence.filter_map(|record| record.resource.as_deref()).collect();
        let unnamed = among_evidence
            .into_iter()
            .filter(|entry| !resources.contains(&*entry.path) && !path::is_litter(&entry.path));
        let (navigation, misplaced): (Vec<_>, Vec<_>) = unnamed.partition(|entry| path::is_reserved(&entry.path));
        found.extend(self.check_markdown(&navigation, manifest, checks, &total_bytes)?.1);
        found.extend(misplaced.into_iter().map(|entry| {
            Found {
                path: entry.path.clone(),
                finding: Diagnostic::new(DiagnosticCode::ConceptPath, &entry.path)
                    .because("It is below an evidence root, and no valid Evidence names it."),
            }
        }));

        let mut numbered = records.iter().zip(0..).peekable();
        let place = |entry: &Listed| Some(numbered.next_if(|(record, _)| Arc::ptr_eq(&record.path, &entry.path))?.1);
        self.places = self.listing.entries.iter().map(place).collect();
        self.records = records;
        self.found.extend(found);
        self.found.extend(self.check_references());
        self.found.extend(self.check_evidence(manifest, checks)?);
        Ok(())
    }

    fn check_markdown(
        &self,
        files: &[&Listed],
        manifest: &Manifest,
        checks: &Checks,
        total_bytes: &AtomicU64,
    ) -> Result<(Vec<Facts>, Vec<Found>)> {
        checks.cancel.start_stage(files.len());
        let shares = parallel::in_shares(files, |share| {
            let (mut records, mut found, mut errors) = (Vec::new(), Vec::new(), 0);
            let mut reader = self.tree.reader();
            for entry in share {
                checks.cancel.next_file()?;
                let mut check =
                    FileCheck { file: &entry.path, manifest, listing: &self.listing, checks, findings: Vec::new() };
                match reader.read(entry, checks.bounds.concept_bytes) {
                    Ok(bytes) => {
                        let size = bytes.len() as u64;
                        if total_bytes.fetch_add(size, Ordering::Relaxed) + size > checks.bounds.total_concept_bytes {
                            return Err(out_of_bounds(checks.bounds.total_concept_bytes, "bytes of Markdown"));
                        }
                        records.extend(check.run(bytes));
                    }
                    Err(failure) => check.findings.push(failure.diagnostic(&entry.path)),
                }
                // Past the limit, one finding a file is enough to know that the file is at fault.
                let kept = if errors > checks.bounds.diagnostics { 1 } else { usize::MAX };
                errors += check.findings.iter().filter(|finding| finding.is_error()).count();
                found.extend(
                    check.findings.into_iter().take(kept).map(|finding| Found { path: entry.path.clone(), finding }),
                );
            }
            Ok((records, found))
        });
        let (records, found): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Result<_>>()?;
        Ok((records.into_iter().reduce(parallel::joined).unwrap_or_default(), found.into_iter().flatten().collect()))
    }
}

impl Facts {
    pub(super) fn fault(&self, code: DiagnosticCode, pointer: impl Into<String>, cause: &'static str) -> Found {
        Found { path: self.path.clone(), finding: Diagnostic::new(code, &self.path).about(pointer).because(cause) }
    }
}
