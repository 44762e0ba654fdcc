//! Copies a file into the vault and describes it with an Evidence record.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::mutation::{Mutation, WriteOptions, failed, refuse, unusable};
use super::receipt::{Receipt, WriteOperation, WriteOutcome, Written};
use crate::error::{ErrorCode, Result};
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::digest::Digest;
use crate::format::path;
use crate::format::secrets::{self, Scanner};
use crate::format::yaml::Mapping;
use crate::store::publish::{self, Staged};
use crate::store::root::{self, ReadFailure, Stat};
use crate::store::{platform, step};

/// A file to keep as evidence.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct CaptureEvidenceRequest {
    /// The regular file to copy. It is not changed.
    pub source: PathBuf,
    /// Where the record goes, relative to the vault.
    pub path: String,
    /// Where the copy goes, relative to the vault and below an evidence root.
    pub resource_path: String,
    /// An Evidence record's fields, without `resource` and `bookie.sha256`.
    pub frontmatter: Mapping,
    /// The record's body.
    #[serde(default)]
    pub body_text: String,
    /// How the write is checked.
    #[serde(default)]
    pub options: WriteOptions,
}

impl CaptureEvidenceRequest {
    /// Copies `source` to `resource_path`, and describes it at `path`.
    pub fn new(
        source: impl Into<PathBuf>,
        resource_path: impl Into<String>,
        path: impl Into<String>,
        frontmatter: Mapping,
    ) -> Self {
        let (source, resource_path, path) = (source.into(), resource_path.into(), path.into());
        Self { source, path, resource_path, frontmatter, body_text: String::new(), options: WriteOptions::default() }
    }
}

impl Vault {
    /// Copies a file below an evidence root, as a stream, and then writes its record.
    ///
    /// # Errors
    /// As [`create`](Self::create). If the record fails after the copy is in place, the copy stays and is listed in
    /// [`Error::changed_paths`](crate::Error::changed_paths). The same call then finishes the work.
    pub fn capture_evidence(&self, request: CaptureEvidenceRequest) -> Result<Written> {
        Mutation::start(self, &request.options)?.run(|mutation| {
            mutation.classify(&request.frontmatter);
            let file = mutation.record_path(&request.path)?;
            let resource = mutation.file_path(&request.resource_path)?;
            if !mutation.manifest.is_in_evidence_root(&resource) {
                return Err(refuse(MutationPath, &resource, "The copy must go below an evidence root."));
            }
            let fields = &request.frontmatter;
            if fields.get("type").is_none_or(|kind| kind != "Evidence")
                || fields.contains_key("resource")
                || fields.get("bookie").is_none_or(|bookie| !bookie.is_object() || bookie.get("sha256").is_some())
            {
                return Err(refuse(
                    MutationInput,
                    &file,
                    "The frontmatter must be Evidence, without resource and bookie.sha256.",
                ));
            }
            mutation.check_depth(&file, fields.values())?;
            let describe = |mutation: &Mutation, digest: Digest| {
                let mut fields = fields.clone();
                fields.insert("resource".into(), resource.as_str().into());
                fields["bookie"]["sha256"] = digest.hex().into();
                mutation.compose(&file, &fields, &request.body_text)
            };
            // Refuse a bad record before copying what may be gigabytes.
            describe(mutation, Digest([0; 32]))?;
            mutation.make_folders(&resource)?;
            mutation.make_folders(&file)?;
            let source_size = request.source.metadata().map(|metadata| metadata.len()).ok();
            let may_be_copied = mutation.root.stat(&resource).is_ok_and(|stat| Some(stat.size) == source_size);
            if !may_be_copied {
                mutation.check_free(&resource)?;
            }
            mutation.check_free(&file)?;

            // Copied before the lock is taken, so that other writers need not wait for it.
            let (copy, digest, size) = mutation.copy(&request.source, &resource)?;
            let concept = describe(mutation, digest)?;
            let earlier_copy = may_be_copied.then(|| mutation.stamp_if_it_holds(&resource, digest, size)).flatten();
            let (lock, view) = mutation.lock(&file, &|_| Ok(()))?;
            let is_copied = mutation.root.stat(&resource).is_ok_and(|stat| Some(stat.stamp) == earlier_copy);
            if !is_copied {
                mutation.check_free(&resource)?;
            }
            mutation.check_free(&file)?;
            Mutation::check_unique(&view, &file, &concept)?;
            let record = mutation.stage(&file, &concept)?;
            if is_copied {
                // The interrupted call may not have made the name durable.
                platform::sync_folder(copy.folder()).map_err(|cause| failed(&resource, &cause))?;
            } else {
                mutation.publish(&lock, copy, &resource, None)?;
            }
            mutation.publish(&lock, record, &file, None)?;
            let receipt =
                Receipt::new(WriteOperation::CaptureEvidence, WriteOutcome::Captured, &file, concept.source());
            Ok(Receipt {
                resource_path: Some(resource.clone()),
                sha256: Some(digest.hex()),
                byte_length: Some(size),
                ..receipt
            })
        })
    }
}

impl Mutation<'_> {
    /// Recognizes the copy that an interrupted capture left.
    fn stamp_if_it_holds(&self, resource: &str, digest: Digest, size: u64) -> Option<u64> {
        let (file, metadata) = self.root.reader().open(resource).ok()?;
        let found = root::stream(&file, size, |_| self.vault.cancel.check().map_err(io::Error::other)).ok()?;
        (found == (digest, size)).then(|| Stat::of(&metadata).stamp)
    }

    fn copy(&self, source: &Path, resource: &str) -> Result<(Staged, Digest, u64)> {
        let limit = self.manifest.attachment_max_bytes.min(self.bounds.resource_bytes);
        let explain = |failure| match failure {
            ReadFailure::Missing => unusable(ErrorCode::NotFound, resource, "The source file does not exist."),
            ReadFailure::Unsafe => {
                unusable(ErrorCode::InvalidInput, resource, "The source is a symlink, a folder or a special file.")
            }
            ReadFailure::TooLarge(_) => refuse(MutationBounds, resource, format!("The limit is {limit} bytes.")),
            ReadFailure::Changed => refuse(MutationConflict, resource, "The source changed while it was copied."),
            ReadFailure::Io(cause) => self.vault.cancel.check().err().unwrap_or_else(|| failed(resource, &cause)),
        };
        let io_failure = |cause: io::Error| failed(resource, &cause);
        let (original, before) = root::open_outside(source).map_err(explain)?;
        if before.len() > limit {
            return Err(explain(ReadFailure::TooLarge(0)));
        }

        let folder = self.root.folder(path::split(resource).0).map_err(io_failure)?;
        publish::remove_leftovers(&folder);
        let mut copy = Staged::create_held(&folder, self.root.is_private).map_err(io_failure)?;
        let mut scanner = Scanner::default();
        let copied = root::stream(&original, limit, |chunk| {
            self.vault.cancel.check().map_err(io::Error::other)?;
            self.is_checked.then(|| scanner.feed(chunk));
            step::write(&copy.file, chunk)
        });
        let (digest, size) = copied.map_err(explain)?;
        if let Some(kind) = scanner.finish() {
            return Err(secrets::finding(kind, resource).into());
        }
        step::sync(&copy.file).and_then(|()| copy.file.rewind()).map_err(io_failure)?;
        let is_unchanged = Stat::of(&original.metadata().map_err(io_failure)?).stamp == Stat::of(&before).stamp;
        if !is_unchanged || root::stream(&copy.file, limit, |_| Ok(())).map_err(explain)? != (digest, size) {
            return Err(explain(ReadFailure::Changed));
        }
        Ok((copy, digest, size))
    }
}
