//! The checks and the publishing that every write to a record shares.

use std::io;
use std::sync::Arc;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::receipt::{REDACTED, Receipt, Written};
use super::view::View;
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::Concept;
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::limits::{Bounds, Limits};
use crate::format::manifest::Manifest;
use crate::format::yaml::Mapping;
use crate::format::{fields, limits, path, secrets};
use crate::store::lock::WriteLock;
use crate::store::platform;
use crate::store::publish::{self, Staged};
use crate::store::root::Root;

const MAX_PATH_BYTES: usize = 4_096;
const MAX_SEGMENTS: usize = 64;
const MAX_SEGMENT_BYTES: usize = 255;

/// How a write is checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Skips the secret scan, and gives full details for an excluded record.
    #[serde(default)]
    pub unchecked: bool,
    /// Makes the missing folders of a new record or copy. A refused write removes them again. Set by a draft.
    #[serde(default)]
    pub create_folders: bool,
    /// Set by a prepared checkpoint. The write is refused if the root, the folder or the manifest has changed since.
    pub basis: Option<String>,
    /// Lower limits.
    #[serde(default)]
    pub limits: Limits,
}

/// A check that runs under the lock, just before anything is published.
pub(crate) type Gate<'a> = &'a dyn Fn(&mut View) -> Result<()>;

pub(super) struct Mutation<'a> {
    pub vault: &'a Vault,
    pub root: Root,
    pub manifest: Arc<Manifest>,
    pub bounds: Bounds,
    pub is_checked: bool,
    /// True until the record's class is known not to be excluded.
    pub may_be_excluded: bool,
    pub changed_paths: Vec<String>,
    basis: Option<String>,
    /// Outermost first. `None` when none may be made.
    new_folders: Option<Vec<String>>,
}

pub(super) fn refuse(code: DiagnosticCode, file: &str, cause: impl Into<std::borrow::Cow<'static, str>>) -> Error {
    Diagnostic::new(code, file).because(cause).into()
}

/// A file that had to exist, and be regular, does not or is not.
pub(super) fn unusable(code: ErrorCode, file: &str, cause: &'static str) -> Error {
    Error::diagnosed(code, vec![Diagnostic::new(MutationTarget, file).because(cause)])
}

pub(super) fn failed(file: &str, cause: &io::Error) -> Error {
    refuse(MutationIo, file, format!("The system says: {cause}."))
}

impl<'a> Mutation<'a> {
    pub(super) fn start(vault: &'a Vault, options: &WriteOptions) -> Result<Self> {
        let (bounds, root) = (options.limits.checked()?, vault.open_root()?);
        let (manifest, basis) = (vault.manifest(&root)?, options.basis.clone());
        Ok(Self {
            vault,
            root,
            manifest,
            bounds,
            is_checked: !options.unchecked,
            may_be_excluded: true,
            changed_paths: Vec::new(),
            basis,
            new_folders: options.create_folders.then(Vec::new),
        })
    }

    /// Runs `work`, and withholds from its result or its error what an excluded record must not reveal.
    pub(super) fn run(mut self, work: impl FnOnce(&mut Self) -> Result<Receipt>) -> Result<Written> {
        let result = work(&mut self);
        for folder in self.new_folders.iter().flatten().rev().filter(|_| result.is_err()) {
            let (parent, name) = path::split(folder);
            // Fails, as it should, for a folder that now holds something.
            let _ = self.root.folder(parent).and_then(|parent| parent.remove_dir(name));
        }
        let is_redacted = self.is_checked && self.may_be_excluded;
        match result {
            Ok(receipt) => {
                let receipt = Receipt { changed_paths: self.changed_paths, ..receipt };
                Ok(if is_redacted { Written::Redacted(receipt.redacted()) } else { Written::Open(receipt) })
            }
            Err(error) if error.code() == ErrorCode::Cancelled => Err(error),
            Err(error) => {
                let mut findings = error.diagnostics().to_vec();
                if findings.is_empty() {
                    let code = if error.code() == ErrorCode::Io { MutationIo } else { MutationInput };
                    findings.push(Diagnostic::new(code, "/").because(format!("{error}.")));
                }
                findings
                    .iter_mut()
                    .filter(|finding| is_redacted || finding.code == WriteSecret)
                    .for_each(|finding| finding.hide_file(REDACTED));
                let changed =
                    self.changed_paths.into_iter().map(|path| if is_redacted { REDACTED.to_owned() } else { path });
                Err(Error::diagnosed(error.code(), findings).with_changed_paths(changed.collect()))
            }
        }
    }

    pub(super) fn classify(&mut self, frontmatter: &Mapping) {
        let class = frontmatter.get("bookie").and_then(|bookie| bookie.get("sensitivity")?.as_str());
        self.may_be_excluded = self.manifest.excludes(class);
    }

    /// The vault path for a request's relative `path`, which a write may use.
    pub(super) fn file_path(&self, relative: &str) -> Result<String> {
        let file = format!("/{relative}");
        let segments = || relative.split('/');
        if relative.len() > MAX_PATH_BYTES
            || segments().count() > MAX_SEGMENTS
            || segments().any(|name| name.len() > MAX_SEGMENT_BYTES)
        {
            return Err(refuse(MutationBounds, "/", "A path has at most 4,096 bytes, in 64 names of at most 255."));
        }
        if let (true, Some(secret)) = (self.is_checked, secrets::find(relative)) {
            return Err(secrets::finding(secret.kind, REDACTED).into());
        }
        let cause = if relative.starts_with('/') {
            "A request's path has no leading slash."
        } else if !path::is_file_path(&file) {
            "It has an empty, `.` or `..` segment, or one of \\ : % ? #."
        } else if segments().any(|name| name.eq_ignore_ascii_case(".git")) || crate::store::lock::is_transient(&file) {
            "The name is reserved."
        } else if cfg!(windows) && segments().any(path::is_device_name) {
            "Windows keeps that name for a device."
        } else if path::ancestors(&file).chain([file.as_str()]).any(|path| self.manifest.prunes(path)) {
            "The manifest excludes it."
        } else {
            return Ok(file);
        };
        Err(refuse(MutationPath, &file, cause))
    }

    /// As [`file_path`](Self::file_path), for a record. Its folder need not exist.
    pub(super) fn record_path(&self, relative: &str) -> Result<String> {
        let file = self.file_path(relative)?;
        if !file.ends_with(".md") || path::is_reserved(&file) {
            Err(refuse(MutationPath, &file, "A record's name ends in .md, and is not index.md or log.md."))
        } else if self.manifest.is_in_evidence_root(&file) {
            Err(refuse(MutationPath, &file, "It is below an evidence root."))
        } else {
            Ok(file)
        }
    }

    /// Checks the folder of `file`, and returns a digest of what a prepared write relies on.
    pub(super) fn basis_of(&self, file: &str) -> Result<String> {
        let folder = self.root.folder(path::split(file).0).and_then(|folder| folder.dir_metadata());
        let folder =
            folder.map_err(|_| refuse(MutationPath, file, "Its folder is missing, or is reached through a link."))?;
        let identities = (self.root.identity().ok(), platform::identity(&folder));
        Ok(Digest::of(format!("{identities:?}{}{}", self.manifest.hash, self.root.path().display())).to_string())
    }

    /// Makes the folders above `file`, if the request allows it.
    pub(super) fn make_folders(&mut self, file: &str) -> Result<()> {
        let Some(made) = &mut self.new_folders else { return Ok(()) };
        let is_missing =
            |folder: &&str| self.root.stat(folder).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound);
        // This comes before the lock, so nothing shows that a call was killed before it synced a folder's name.
        crate::store::settle::existing(&self.root, path::split(file).0).map_err(|cause| failed(file, &cause))?;
        // A link is not missing. It is left for `basis_of` to refuse.
        path::ancestors(file).filter(is_missing).try_for_each(|folder| {
            made.push(folder.to_owned());
            publish::create_folders(&self.root, folder).map_err(|cause| failed(file, &cause))
        })
    }

    pub(super) fn check_free(&self, file: &str) -> Result<()> {
        self.basis_of(file)?;
        match self.root.stat(file) {
            Ok(_) => Err(refuse(MutationTarget, file, "Something is there already.")),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(cause) => Err(failed(file, &cause)),
        }
    }

    /// The record that these parts make, exactly as it will be written.
    pub(super) fn compose(&self, file: &str, frontmatter: &Mapping, body: &str) -> Result<Concept> {
        self.check_depth(file, frontmatter.values())?;
        self.check_record(file, Concept::compose(frontmatter, body))
    }

    /// Comes before anything that recurses into the caller's values.
    pub(super) fn check_depth<'v>(
        &self,
        file: &str,
        values: impl Iterator<Item = &'v serde_json::Value>,
    ) -> Result<()> {
        let mut level: Vec<_> = values.collect();
        for _ in 0..=limits::YAML_DEPTH {
            let children = |value: &'v serde_json::Value| {
                value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Mapping::values))
            };
            level = level.into_iter().flat_map(children).collect();
        }
        if level.is_empty() {
            Ok(())
        } else {
            Err(refuse(MutationBounds, file, "The frontmatter is nested too deeply."))
        }
    }

    pub(super) fn check_record(&self, file: &str, source: String) -> Result<Concept> {
        let concept = Concept::parse(source.into_bytes(), file, self.bounds.rules(false)).map_err(|finding| {
            let is_over_limit =
                finding.code == ConceptSize || finding.detail.as_deref() == Some(crate::format::yaml::TOO_DEEP);
            refuse(
                if is_over_limit { MutationBounds } else { MutationInput },
                file,
                finding.detail.unwrap_or(finding.message.into()),
            )
        })?;
        // What Bookie writes keeps the profile to the letter.
        let concept = concept.untidied();
        let stored = || self.root.read(file, limits::CONCEPT_BYTES).map(|old| old.bytes).unwrap_or_default();
        let added = || secrets::find_new(concept.source(), || String::from_utf8_lossy(&stored()).into_owned());
        if let Some(secret) = self.is_checked.then(|| concept.secret().or_else(added)).flatten() {
            return Err(secret.diagnostic(file, concept.source()).into());
        }
        let findings = match concept.bookie() {
            Some(_) => fields::findings(&concept, file, &self.manifest),
            None => concept.locate(fields::record_violations(&concept), file),
        };
        if findings.is_empty() { Ok(concept) } else { Err(Error::diagnosed(ErrorCode::InvalidInput, findings)) }
    }

    /// Takes the lock, and confirms that what was checked before it still holds.
    pub(super) fn lock(&self, file: &str, gate: Gate) -> Result<(WriteLock, View<'a>)> {
        let (lock, mut view) = self.vault.view_to_write()?;
        let is_same_vault =
            view.manifest.hash == self.manifest.hash && view.root.identity().ok() == self.root.identity().ok();
        if !is_same_vault || self.basis.as_ref().is_some_and(|basis| self.basis_of(file).ok().as_ref() != Some(basis)) {
            return Err(refuse(MutationConflict, file, "The root, the folder or the manifest has changed."));
        }
        gate(&mut view)?;
        Ok((lock, view))
    }

    pub(super) fn check_unique(view: &View, file: &str, concept: &Concept) -> Result<()> {
        match concept.uid().filter(|&uid| view.holds_uid(uid)) {
            Some(_) => Err(Diagnostic::new(UidUnique, file).about("/bookie/uid").into()),
            None => Ok(()),
        }
    }

    pub(super) fn stage(&self, file: &str, concept: &Concept) -> Result<Staged> {
        Staged::write(&self.root, file, concept.source().as_bytes()).map_err(|cause| failed(file, &cause))
    }

    /// Publishes a new file, or with `replaces` a new version of one that must still have that hash.
    pub(super) fn publish(
        &mut self,
        _: &WriteLock,
        mut staged: Staged,
        file: &str,
        replaces: Option<Digest>,
    ) -> Result<()> {
        let changed = || refuse(MutationConflict, file, "Another program changed it just now.");
        let renamed = match replaces {
            None => staged.rename_new(file),
            // Editors take no lock, so look once more.
            Some(hash)
                if self.root.read(file, limits::CONCEPT_BYTES).is_ok_and(|now| Digest::of(now.bytes) == hash) =>
            {
                staged.rename_over(file)
            }
            Some(_) => return Err(changed()),
        };
        renamed.map_err(
            |cause| if cause.kind() == io::ErrorKind::AlreadyExists { changed() } else { failed(file, &cause) },
        )?;
        self.changed_paths.push(file.to_owned());
        staged.commit().map_err(|cause| failed(file, &cause))
    }
}
