//! Turns one record into its line, and says whether that line may leave the vault.

use std::sync::Arc;

use serde_json::{Value, json};

use super::SecretPolicy;
use super::omissions::Omissions;
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::manifest::{Classification, Manifest};
use crate::format::mentions::PrivateNames;
use crate::format::{fields, jsonl, limits};
use crate::store::root::ReadFailure;
use crate::store::tree::{Tree, TreeReader};
use crate::vault::controls::Controls;
use crate::vault::validate::audit::Audit;
use crate::vault::validate::facts::Facts;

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

/// What a line takes from its own record alone.
pub(super) struct LineFormat {
    pub source_commit: Option<String>,
    secret_policy: SecretPolicy,
}

impl LineFormat {
    pub(super) fn new(tree: Tree, secret_policy: SecretPolicy) -> Self {
        let source_commit = if let Tree::Commit(commit) = tree { Some(commit.id.to_string()) } else { None };
        Self { source_commit, secret_policy }
    }

    pub(super) fn schema_version(&self) -> &'static str {
        if self.source_commit.is_some() { "1.0" } else { "working-tree/1.0" }
    }

    pub(super) fn own_refusal(&self, record: &Facts, concept: &Concept, manifest: &Manifest) -> Option<Refusal> {
        if manifest.classify(concept.class()) != Classification::Declared {
            return Some(Refusal::Unclassified);
        }
        (self.secret_policy == SecretPolicy::RejectDetected && concept.has_secret_at(&record.path))
            .then_some(Refusal::Secret)
    }

    pub(super) fn line(&self, record: &Facts, concept: Concept) -> Vec<u8> {
        let mut line = json!({
            "body_markdown": concept.body(),
            "frontmatter": null,
            "path": record.path,
            "profile": fields::PROFILE,
            "schema_version": self.schema_version(),
            "source_commit": self.source_commit,
            "source_hash": record.hash.to_string(),
            "title": concept.title(),
            "type": concept.text("type"),
            "uid": concept.bookie_text("uid"),
        });
        line["frontmatter"] = Value::Object(concept.frontmatter);
        let mut line = jsonl::canonical(&line);
        line.push(b'\n');
        line
    }
}

pub(crate) struct LineWriter<'a> {
    audit: &'a Audit<'a>,
    pub manifest: Arc<Manifest>,
    format: LineFormat,
    controls: Arc<Controls>,
    private: PrivateNames,
    pub(super) omissions: Omissions,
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
        let left_out = audit.records.iter().filter(|record| is_left_out(record, &controls));
        let names = left_out.flat_map(|record| {
            [record.uid.map(|uid| uid.to_string()), Some(record.path.to_string()), record.resource.clone()]
        });
        // Also as a line spells them. Of what JSON escapes, a path can hold only the quote.
        let private = PrivateNames::new(names.flatten().flat_map(|name| [name.replace('"', "\\\""), name]))?;
        Ok(Self {
            audit,
            manifest,
            format: LineFormat::new(audit.tree, secret_policy),
            controls,
            private,
            omissions: Omissions::default(),
        })
    }

    pub(crate) fn includes(&self, record: &Facts) -> bool {
        !is_left_out(record, &self.controls) && !self.omissions.paths.contains(&*record.path)
    }

    /// Whether an omission makes its line differ from its file.
    pub(super) fn changes(&self, record: &Facts) -> bool {
        self.omissions.bodies.contains_key(&*record.path)
            || record.relations.iter().any(|edge| self.omissions.paths.contains(&*edge.target))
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
        let parsed = if self.format.source_commit.is_some() { parsed.map(Concept::untidied) } else { parsed };
        parsed.map_err(|failure| Error::from(failure.diagnostic(&record.path)).for_reason("incomplete"))
    }

    pub(crate) fn line(&self, reader: &mut TreeReader, record: &Facts) -> Result<(Vec<u8>, Option<Refusal>)> {
        let mut concept = self.read(reader, record)?;
        if let Some(body) = self.omissions.bodies.get(&*record.path) {
            concept =
                Concept::parse(concept.recompose(concept.yaml(), Some(body)).into(), &record.path, Rules::LENIENT)
                    .map_err(|finding| Error::from(*finding))?;
        }
        // Otherwise forgetting a note that was once corrected would block the export of a memory for good.
        if self.format.source_commit.is_none()
            && let Some(Value::Array(edges)) =
                concept.frontmatter.get_mut("bookie").and_then(|bookie| bookie.get_mut("relations"))
        {
            let target = |edge: &Value| self.audit.record(edge.get("target")?.as_str()?);
            let is_gone =
                |target: &Facts| is_forgotten(target, &self.controls) || self.omissions.paths.contains(&*target.path);
            edges.retain(|edge| !target(edge).is_some_and(is_gone));
        }
        let mention = self.private.occur_in(&record.path, &concept).then_some(Refusal::Mention);
        let refusal = mention.max(self.format.own_refusal(record, &concept, &self.manifest));
        Ok((self.format.line(record, concept), refusal))
    }

    /// False only when [`line`](Self::line) would find no private name in the record that has this line and these links.
    pub(super) fn may_mention_private(&self, line_and_links: &[u8]) -> bool {
        self.private.in_text(line_and_links)
    }
}

fn is_left_out(record: &Facts, controls: &Controls) -> bool {
    record.is_excluded || is_forgotten(record, controls)
}

fn is_forgotten(record: &Facts, controls: &Controls) -> bool {
    record.uid.is_some_and(|uid| controls.forgets(uid))
}
