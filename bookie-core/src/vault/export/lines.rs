//! Turns one record into its line, and says whether that line may leave the vault.

use std::sync::Arc;

use serde_json::{Value, json};

use super::SecretPolicy;
use crate::format::concept::{Concept, Rules};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::manifest::{Classification, Manifest};
use crate::format::mentions::PrivateNames;
use crate::format::{jsonl, limits, secrets};
use crate::store::root::ReadFailure;
use crate::store::tree::{Tree, TreeReader};
use crate::vault::controls::Controls;
use crate::vault::validate::audit::Audit;
use crate::vault::validate::facts::Facts;
use crate::{Error, ErrorCode, Result};

/// Why a line may not leave. The later outranks the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Refusal {
    Secret,
    Mention,
    Unclassified,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let sensitivity =
            |cause| Self::from(Diagnostic::new(DiagnosticCode::ExportSensitivity, "<unclassified>").because(cause));
        match refusal {
            Refusal::Secret => {
                Self::from(Diagnostic::new(DiagnosticCode::ExportSecret, "<redacted>")).for_reason("secret-policy")
            }
            Refusal::Mention => {
                sensitivity("One has the UID or path of such a record.").for_reason("sensitivity-policy")
            }
            Refusal::Unclassified => {
                sensitivity("One has no class, or an undeclared one.").for_reason("sensitivity-policy")
            }
        }
    }
}

pub(crate) struct LineWriter<'a> {
    audit: &'a Audit<'a>,
    pub manifest: Arc<Manifest>,
    pub source_commit: Option<String>,
    controls: Arc<Controls>,
    private: PrivateNames,
    secret_policy: SecretPolicy,
}

impl<'a> LineWriter<'a> {
    /// `controls` gives today's controls for a vault UID. They govern old commits too.
    pub(crate) fn new(
        audit: &'a Audit<'a>,
        controls: impl FnOnce(&str) -> Result<Arc<Controls>>,
        secret_policy: SecretPolicy,
    ) -> Result<Self> {
        let manifest =
            audit.manifest.clone().ok_or_else(|| Error::new(ErrorCode::InvalidVault, "the vault has no manifest"))?;
        let controls = controls(&manifest.vault_uid)?;
        let left_out = audit
            .records
            .iter()
            .filter(|record| record.is_excluded || record.uid.is_some_and(|uid| controls.forgets(uid)));
        let names = left_out.flat_map(|record| {
            [record.uid.map(|uid| uid.to_string()), Some(record.path.clone()), record.resource.clone()]
        });
        let private = PrivateNames::new(names.flatten())?;
        let source_commit = if let Tree::Commit(commit) = audit.tree { Some(commit.id.to_string()) } else { None };
        Ok(Self { audit, manifest, source_commit, controls, private, secret_policy })
    }

    pub(crate) fn schema_version(&self) -> &'static str {
        if self.source_commit.is_some() { "1.0" } else { "working-tree/1.0" }
    }

    pub(crate) fn includes(&self, record: &Facts) -> bool {
        !record.is_excluded && !self.is_forgotten(record)
    }

    fn is_forgotten(&self, record: &Facts) -> bool {
        record.uid.is_some_and(|uid| self.controls.forgets(uid))
    }

    pub(crate) fn read(&self, reader: &mut TreeReader, record: &Facts) -> Result<Concept> {
        let entry = self.audit.listing.get(&record.path).ok_or(ReadFailure::Missing);
        let bytes = entry.and_then(|entry| reader.read(entry, limits::CONCEPT_BYTES));
        let parsed = bytes.and_then(|bytes| {
            let is_same = Digest::of(&bytes) == record.hash;
            is_same
                .then(|| Concept::parse(bytes, &record.path, Rules::LENIENT).ok())
                .flatten()
                .ok_or(ReadFailure::Changed)
        });
        parsed.map_err(|failure| Error::from(failure.diagnostic(&record.path)).for_reason("incomplete"))
    }

    pub(crate) fn line(&self, reader: &mut TreeReader, record: &Facts) -> Result<(Vec<u8>, Option<Refusal>)> {
        let mut concept = self.read(reader, record)?;
        // Otherwise forgetting a note that was once corrected would block the export of a memory for good.
        if self.source_commit.is_none()
            && let Some(Value::Array(edges)) =
                concept.frontmatter.get_mut("bookie").and_then(|bookie| bookie.get_mut("relations"))
        {
            let target = |edge: &Value| self.audit.record(edge.get("target")?.as_str()?);
            edges.retain(|edge| !target(edge).is_some_and(|target| self.is_forgotten(target)));
        }
        let refusal = if self.manifest.classify(concept.class()) != Classification::Declared {
            Some(Refusal::Unclassified)
        } else if self.private.occur_in(&record.path, &concept) {
            Some(Refusal::Mention)
        } else {
            let has_secret = || concept.secret().or_else(|| secrets::find(&record.path)).is_some();
            (self.secret_policy == SecretPolicy::RejectDetected && has_secret()).then_some(Refusal::Secret)
        };
        let mut fields = json!({
            "body_markdown": concept.body(),
            "path": record.path,
            "profile": "1.0",
            "schema_version": self.schema_version(),
            "source_commit": self.source_commit,
            "source_hash": record.hash.to_string(),
            "title": concept.title(),
            "type": concept.text("type"),
            "uid": concept.bookie_text("uid"),
        });
        fields["frontmatter"] = Value::Object(concept.frontmatter);
        let mut line = jsonl::canonical(&fields);
        line.push(b'\n');
        Ok((line, refusal))
    }
}
