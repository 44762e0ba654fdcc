//! Canonical JSONL: one line a record, the same bytes on every machine.

pub(crate) mod lines;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use self::lines::{LineWriter, Refusal};
use super::Vault;
use super::controls::Sidecar;
use super::validate::audit::{Audit, Checks};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::store::git::{Commit, Repo};
use crate::store::parallel;
use crate::store::tree::Tree;
use crate::store::walk::out_of_bounds;
use crate::{Error, ErrorCode, Limits, Result};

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
    /// The size of all lines.
    pub byte_length: u64,
    /// `sha256:` and the hash of all lines.
    pub output_hash: String,
}

/// An export that has passed every check. Its lines wait in unnamed temporary files, so later edits cannot reach them.
#[derive(Debug)]
pub struct Export {
    summary: ExportSummary,
    spools: VecDeque<BufReader<File>>,
}

impl Export {
    /// What the export holds. Known before the first line is read.
    pub fn summary(&self) -> &ExportSummary {
        &self.summary
    }

    /// About 64 KiB of whole lines, or `None` after the last.
    pub fn next_chunk(&mut self) -> Result<Option<String>> {
        let mut chunk = String::new();
        while let Some(spool) = self.spools.front_mut().filter(|_| chunk.len() < CHUNK_BYTES) {
            if spool.read_line(&mut chunk).map_err(output_failed)? == 0 {
                self.spools.pop_front();
            }
        }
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
        let audit = self.audit_valid(commit.as_ref().map_or(Tree::Working(&root), Tree::Commit), &checks)?;
        let secret_policy = request.secret_policy.unwrap_or(SecretPolicy::RejectDetected);
        let writer = LineWriter::new(&audit, |vault_uid| Sidecar::default().read(&root, vault_uid), secret_policy)?;

        let mut records: Vec<_> = audit.records.iter().filter(|record| writer.includes(record)).collect();
        records.sort_unstable_by_key(|record| record.uid);
        self.cancel.start_stage(records.len());
        let byte_length = AtomicU64::new(0);
        let shares = parallel::in_shares(&records, |share| {
            let mut spool = BufWriter::with_capacity(CHUNK_BYTES, tempfile::tempfile().map_err(output_failed)?);
            let (mut reader, mut refusal) = (audit.tree.reader(), None);
            for record in share {
                self.cancel.next_file()?;
                let (line, fault) = writer.line(&mut reader, record)?;
                if byte_length.fetch_add(line.len() as u64, Ordering::Relaxed) + line.len() as u64
                    > checks.bounds.output_bytes
                {
                    return Err(out_of_bounds(checks.bounds.output_bytes, "bytes of output").for_reason("incomplete"));
                }
                refusal = refusal.max(fault);
                if refusal.is_none() {
                    spool.write_all(&line).map_err(output_failed)?;
                }
            }
            Ok((spool.into_inner().map_err(|error| output_failed(error.into_error()))?, refusal))
        });
        let (mut spools, refusals): (Vec<File>, Vec<Option<Refusal>>) = shares.into_iter().collect::<Result<_>>()?;
        if let Some(refusal) = refusals.into_iter().flatten().max() {
            return Err(refusal.into());
        }

        let summary = ExportSummary {
            format: "bookie-canonical-jsonl",
            schema_version: writer.schema_version(),
            source_commit: writer.source_commit.clone(),
            source_manifest: SourceManifest {
                vault_uid: writer.manifest.vault_uid.clone(),
                source_hash: writer.manifest.hash.to_string(),
            },
            secret_policy,
            record_count: records.len(),
            byte_length: byte_length.into_inner(),
            output_hash: hash_all(&mut spools).map_err(output_failed)?.to_string(),
        };
        Ok(Export { summary, spools: spools.into_iter().map(BufReader::new).collect() })
    }

    /// The audit of a tree that has no errors.
    pub(crate) fn audit_valid<'a>(&self, tree: Tree<'a>, checks: &Checks) -> Result<Audit<'a>> {
        let mut audit = Audit::run(tree, checks, None)?;
        let mut report = audit.report(checks);
        if report.is_valid() {
            return Ok(audit);
        }
        report.diagnostics.retain(Diagnostic::is_error);
        Err(self.invalid(report.diagnostics).for_reason(if report.is_complete {
            "invalid-vault"
        } else {
            "incomplete"
        }))
    }
}

pub(crate) fn commit_of(root: &std::path::Path, name: &str) -> Result<Commit> {
    let unusable = |cause| {
        Error::from(Diagnostic::new(DiagnosticCode::ExportSource, "/").because(cause)).for_reason("invalid-source")
    };
    Repo::around(root).and_then(|repo| repo.commit(name)).and_then(Commit::holding_vault).map_err(unusable)
}

/// Leaves each file at its start.
fn hash_all(spools: &mut [File]) -> io::Result<Digest> {
    let mut hasher = Sha256::new();
    for spool in spools {
        spool.rewind()?;
        let mut reader = BufReader::with_capacity(CHUNK_BYTES, &*spool);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        spool.rewind()?;
    }
    Ok(Digest(hasher.finalize().into()))
}
