//! Canonical JSONL: one line a record, the same bytes on every machine.

mod early_lines;
pub(crate) mod lines;
pub(crate) mod omissions;
mod spool;

use std::collections::VecDeque;
use std::io::{self, Write};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use self::early_lines::EarlyLines;
use self::lines::{LineFormat, LineWriter};
use self::omissions::Omissions;
use self::spool::{Span, Spool};
use super::Vault;
use super::sidecar::Sidecar;
use super::validate::audit::Checks;
use crate::error::{Error, ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::limits::Limits;
use crate::format::sensitivity::Sensitivity;
use crate::store::git::{Commit, Repo};
use crate::store::tree::Tree;
use crate::store::walk::out_of_bounds;

const CHUNK_BYTES: usize = 64 << 10;

named_enum! {
    /// What an export does about credentials.
    pub enum SecretPolicy {
        /// It fails if it finds one.
        RejectDetected = "reject-detected",
        /// It does not look.
        AllowUnchecked = "allow-unchecked",
    }
}

/// What to export.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ExportRequest {
    /// A full commit ID or a ref name. Default: the working tree.
    pub source_ref: Option<String>,
    /// Default: `reject-detected`.
    pub secret_policy: Option<SecretPolicy>,
    /// Leaves out a memory's `local` notes, entries and `MEMORY.local.md`.
    #[serde(default)]
    pub without_local: bool,
    /// Lower limits.
    #[serde(default)]
    pub limits: Limits,
}

/// The manifest that an export was made under.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SourceManifest {
    /// The vault's UID.
    pub vault_uid: String,
    /// The hash of `bookie.yaml`.
    pub source_hash: String,
}

/// What an export holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExportSummary {
    /// Always `bookie-canonical-jsonl`.
    pub format: &'static str,
    /// `1.0` for a commit, `working-tree/1.0` otherwise.
    pub schema_version: &'static str,
    /// The commit, if one was exported.
    pub source_commit: Option<String>,
    /// The manifest.
    pub source_manifest: SourceManifest,
    /// Whether it was scanned for credentials.
    pub secret_policy: SecretPolicy,
    /// The number of lines.
    pub record_count: usize,
    /// How many of them are a memory's `local` records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_count: Option<usize>,
    /// The size of all lines.
    pub byte_length: u64,
    /// `sha256:` and the hash of all lines.
    pub output_hash: String,
}

/// An export that has passed every check. Its lines wait in an unnamed temporary file, so later edits cannot reach them.
#[derive(Debug)]
pub struct Export {
    summary: ExportSummary,
    spool: Spool,
    lines: VecDeque<Span>,
}

impl Export {
    /// What the export holds. Known before the first line is read.
    pub fn summary(&self) -> &ExportSummary {
        &self.summary
    }

    /// About 64 KiB of whole lines, or `None` after the last.
    pub fn next_chunk(&mut self) -> Result<Option<String>> {
        let mut chunk = Vec::new();
        while let Some(span) = self.lines.pop_front_if(|_| chunk.len() < CHUNK_BYTES) {
            self.spool.read(span, &mut chunk).map_err(output_failed)?;
        }
        let chunk = String::from_utf8(chunk).map_err(|cause| output_failed(io::Error::other(cause.utf8_error())))?;
        Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
    }

    /// Writes the remaining lines.
    ///
    /// # Errors
    /// `io`, with the reason `output-error`. Discard what was written.
    pub fn write_to(&mut self, mut out: impl Write) -> Result<()> {
        while let Some(chunk) = self.next_chunk()? {
            out.write_all(chunk.as_bytes()).map_err(output_failed)?;
        }
        out.flush().map_err(output_failed)
    }
}

fn output_failed(cause: io::Error) -> Error {
    Error::from(Diagnostic::new(DiagnosticCode::ExportOutput, "/").because(format!("The system says: {cause}.")))
        .for_reason("output-error")
}

impl Vault {
    /// Exports every record that is neither excluded nor forgotten, sorted by UID. The whole source must be valid.
    /// Of a memory, it also leaves out what would bring a withdrawn text back: earlier versions, and lines that repeat it.
    ///
    /// ```
    /// use bookie_core::{AddRequest, ExportRequest, RecordType};
    /// # use bookie_core::{InitOptions, Vault};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let vault = Vault::init(InitOptions::new(folder.path().join("team")).home(home.path()))?;
    /// vault.add(AddRequest::new(RecordType::Task, "Book the hall"))?;
    /// let mut export = vault.export(ExportRequest::default())?;
    /// assert_eq!(export.summary().record_count, 2, "the Project and its task");
    ///
    /// let mut jsonl = Vec::new();
    /// export.write_to(&mut jsonl)?;
    /// assert!(String::from_utf8(jsonl)?.contains("Book the hall"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::reason`] is `incomplete`, `invalid-source`, `invalid-vault`, `sensitivity-policy`, `secret-policy` or
    /// `output-error`.
    pub fn export(&self, request: ExportRequest) -> Result<Export> {
        let root = self.open_root().map_err(|error| match error.code() {
            ErrorCode::Cancelled | ErrorCode::Closed => error,
            _ => error.for_reason("invalid-source"),
        })?;
        let commit = request.source_ref.as_deref().map(|name| commit_of(self.root(), name)).transpose()?;
        let checks = Checks { bounds: request.limits.checked()?, strict: commit.is_some(), ..self.checks()? };
        let tree = commit.as_ref().map_or(Tree::Working(&root), Tree::Commit);
        let secret_policy = request.secret_policy.unwrap_or(SecretPolicy::RejectDetected);
        let format = LineFormat::new(tree, secret_policy);
        let early_lines = EarlyLines::new(&format, checks.bounds.output_bytes).map_err(output_failed)?;
        let audit = self.audit_valid(tree, &Checks { on_record: Some(&|sound| early_lines.add(sound)), ..checks })?;
        let mut writer = LineWriter::new(&audit, |vault_uid| Sidecar::default().read(&root, vault_uid), secret_policy)?;
        if self.shared.is_managed && commit.is_none() {
            let narrowest = if request.without_local { Sensitivity::Internal } else { Sensitivity::Local };
            writer.omissions = Omissions::of(&mut self.view()?, narrowest)?;
        } else if request.without_local {
            return Err(Error::input("withoutLocal is for a memory's files as they are, not for a vault or a commit"));
        }

        let records: Vec<_> = audit.records.iter().filter(|record| writer.includes(record)).collect();
        let (mut spool, early) = early_lines.finish(&records, &writer, &self.cancel)?;
        let mut records =
            Vec::from_iter(records.into_iter().zip(early).map(|(record, early)| (record.uid, record, early)));
        records.sort_unstable_by_key(|&(uid, ..)| uid);
        self.cancel.start_stage(records.len());
        let (mut reader, mut line, mut lines) = (tree.reader(), Vec::new(), VecDeque::with_capacity(records.len()));
        let (mut hasher, mut byte_length, mut refusal) = (Sha256::new(), 0, None);
        for &(_, record, early) in &records {
            self.cancel.next_file()?;
            match early {
                Some(span) => {
                    line.clear();
                    spool.read(span, &mut line).map_err(output_failed)?;
                    lines.push_back(span);
                }
                None => {
                    let fault;
                    (line, fault) = writer.line(&mut reader, record)?;
                    refusal = refusal.max(fault);
                    if refusal.is_none() {
                        lines.push_back(spool.append(&line).map_err(output_failed)?);
                    }
                }
            }
            hasher.update(&line);
            byte_length += line.len() as u64;
            if byte_length > checks.bounds.output_bytes {
                return Err(out_of_bounds(checks.bounds.output_bytes, "bytes of output").for_reason("incomplete"));
            }
        }
        if let Some(refusal) = refusal {
            return Err(refusal.into());
        }

        let summary = ExportSummary {
            format: "bookie-canonical-jsonl",
            schema_version: format.schema_version(),
            source_commit: format.source_commit.clone(),
            source_manifest: SourceManifest {
                vault_uid: writer.manifest.vault_uid.clone(),
                source_hash: writer.manifest.hash.to_string(),
            },
            secret_policy,
            record_count: records.len(),
            local_count: Some(writer.omissions.local_count).filter(|&count| count > 0),
            byte_length,
            output_hash: Digest(hasher.finalize().into()).to_string(),
        };
        Ok(Export { summary, spool, lines })
    }
}

pub(crate) fn commit_of(root: &std::path::Path, name: &str) -> Result<Commit> {
    let unusable = |cause| {
        Error::from(Diagnostic::new(DiagnosticCode::ExportSource, "/").because(cause)).for_reason("invalid-source")
    };
    Repo::around(root).and_then(|repo| repo.commit(name)).and_then(Commit::holding_vault).map_err(unusable)
}
