//! Checks one Markdown file by itself, and keeps what the rules between files need.

use std::sync::Arc;

use serde_json::json;
use smallvec::SmallVec;

use super::audit::Checks;
use crate::format::concept::{self, Concept};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::links::{self, TooDeep};
use crate::format::manifest::Manifest;
use crate::format::record::{RecordType, Relation, items};
use crate::format::schema::Violation;
use crate::format::secrets::Secret;
use crate::format::uid::Uid;
use crate::format::{fields, limits, path, secrets};
use crate::store::root::EntryKind;
use crate::store::tree::Listing;

pub(super) type Edge = Relation<Arc<str>>;

/// The well-typed fields of a record, valid or not.
///
/// Most own no allocation, and share their paths with the listing. Small allocations that outlast a parse riddle the
/// heap with holes, and each file is then slower than the one before.
pub(crate) struct Facts {
    pub path: Arc<str>,
    pub hash: Digest,
    /// Whether it keeps the field rules, and so may be a target.
    pub is_valid: bool,
    pub kind: Option<RecordType>,
    pub uid: Option<Uid>,
    pub is_excluded: bool,
    /// Whether its status and state are those of a replacement, and those of a replaced Decision.
    pub is_accepted: bool,
    pub is_superseded: bool,
    pub project: Option<Arc<str>>,
    pub relations: SmallVec<[Edge; 1]>,
    /// With their places in the list.
    pub supports: Vec<(usize, String)>,
    pub resource: Option<String>,
    pub sha256: Option<Digest>,
    /// Kept for excluded records only, whose links are private too.
    pub links: Vec<String>,
}

impl Facts {
    pub(crate) fn is(&self, kind: RecordType) -> bool {
        self.kind == Some(kind)
    }

    /// Each path that a field names, with the rule that guards it and the field's pointer.
    pub(super) fn references(&self) -> impl Iterator<Item = (&str, DiagnosticCode, Pointer)> {
        use DiagnosticCode::*;
        let project = self.project.iter().map(|path| (&**path, ProjectTarget, Pointer("project", None)));
        let relations = self.relations.iter().map(|edge| (&*edge.target, RelationTarget, Pointer::to(edge)));
        let supports = self
            .supports
            .iter()
            .map(|(index, path)| (path.as_str(), EvidenceSupport, Pointer("supports", Some(*index))));
        project.chain(relations).chain(supports)
    }
}

/// A key of `bookie`, and a place in its list. It is spelt out only for a finding.
#[derive(Clone, Copy)]
pub(super) struct Pointer(&'static str, Option<usize>);

impl Pointer {
    pub(super) fn to(edge: &Edge) -> Self {
        Self("relations", Some(edge.index))
    }
}

impl From<Pointer> for String {
    fn from(Pointer(key, index): Pointer) -> Self {
        index.map_or_else(|| format!("/bookie/{key}"), |index| format!("/bookie/{key}/{index}"))
    }
}

pub(crate) struct SoundRecord<'a> {
    pub facts: &'a Facts,
    pub concept: Concept,
    pub links: Vec<String>,
    pub manifest: &'a Manifest,
}

pub(super) struct FileCheck<'a> {
    pub file: &'a Arc<str>,
    pub manifest: &'a Manifest,
    pub listing: &'a Listing,
    pub checks: &'a Checks<'a>,
    pub findings: Vec<Diagnostic>,
}

impl FileCheck<'_> {
    pub(super) fn run(&mut self, bytes: Vec<u8>) -> Option<Facts> {
        if self.checks.secrets {
            let text = String::from_utf8_lossy(&bytes);
            self.findings.extend(secrets::find(&*text).map(|secret| secret.diagnostic(self.file, &text)));
            let in_name = |secret: Secret| {
                secrets::finding(secret.kind, self.file)
                    .because(format!("Its path looks like {}; rename it.", secret.kind))
            };
            self.findings.extend(secrets::find(&**self.file).map(in_name));
        }
        let has_secret = !self.findings.is_empty();
        if path::is_reserved(self.file) && &**self.file != path::ROOT_INDEX {
            match concept::markdown_text(bytes, self.file, self.checks.bounds.concept_bytes) {
                Ok(text) => drop(self.check_links(&text, 0)),
                Err(finding) => self.findings.push(*finding),
            }
            return None;
        }
        let hash = Digest::of(&bytes);
        let concept = match Concept::parse(bytes, self.file, self.checks.bounds.rules(false)) {
            Ok(concept) if self.checks.strict => concept.untidied(),
            Ok(concept) => concept,
            Err(finding) => {
                let lacks_version = &**self.file == path::ROOT_INDEX && finding.code == DiagnosticCode::FrontmatterOpen;
                self.findings.push(if lacks_version { missing_root_index() } else { *finding });
                return None;
            }
        };
        // The record still counts as a target, so that one stray byte is one finding.
        self.findings.extend(self.checks.strict.then(|| concept.strict_fault(self.file)).flatten());
        if self.checks.secrets && !has_secret {
            self.findings.extend(concept.secret().map(|secret| secret.diagnostic(self.file, concept.source())));
        }
        let links = self.check_links(concept.source(), concept.body_start());
        if &**self.file == path::ROOT_INDEX {
            match concept.frontmatter.get("okf_version") {
                None => self.findings.push(missing_root_index()),
                Some(version) if *version == json!("0.2") => {}
                Some(_) => {
                    let wrong = Violation::new("/okf_version", "const", "must be the text \"0.2\"");
                    self.findings.extend(concept.locate(vec![wrong], self.file));
                }
            }
            return None;
        }
        let own = fields::findings(&concept, self.file, self.manifest);
        let is_valid = own.iter().all(|finding| finding.code == DiagnosticCode::TypeAllowed);
        self.findings.extend(own);
        if self.checks.needs_class && is_valid && concept.bookie().is_some() {
            let finding = fields::class_finding(concept.class(), self.file, self.manifest);
            self.findings.extend(finding);
        }
        let facts = concept.bookie().is_some().then(|| self.facts(&concept, hash, is_valid, &links))?;
        if let Some(on_record) = self.checks.on_record.filter(|_| self.findings.is_empty()) {
            on_record(SoundRecord { facts: &facts, concept, links, manifest: self.manifest });
        }
        Some(facts)
    }

    fn facts(&self, concept: &Concept, hash: Digest, is_valid: bool, links: &[String]) -> Facts {
        let shared = |path: &str| self.listing.get(path).map_or_else(|| path.into(), |entry| Arc::clone(&entry.path));
        let edges = concept.relations().filter(|edge| path::is_concept_path(&edge.target));
        let edges = edges.map(|Relation { index, kind, target, target_uid }| Edge {
            index,
            kind,
            target: shared(&target),
            target_uid,
        });
        let is_excluded = self.manifest.excludes(concept.class());
        let standing = (concept.text("status"), concept.bookie_text("state"));
        let supports = items(concept.bookie_value("supports")).enumerate();
        let supports = supports.filter_map(|(index, path)| Some((index, path.as_str()?.to_owned())));
        Facts {
            path: Arc::clone(self.file),
            hash,
            is_valid,
            kind: concept.record_type(),
            uid: concept.uid(),
            is_excluded,
            is_accepted: standing == (Some("stable"), Some("accepted")),
            is_superseded: standing == (Some("deprecated"), Some("superseded")),
            project: concept.bookie_text("project").filter(|path| path::is_concept_path(path)).map(shared),
            relations: edges.collect(),
            supports: supports.filter(|(_, path)| path::is_concept_path(path)).collect(),
            resource: concept.text("resource").filter(|path| path::is_file_path(path)).map(str::to_owned),
            sha256: concept.bookie_text("sha256").and_then(Digest::from_hex),
            links: if is_excluded { links.to_vec() } else { Vec::new() },
        }
    }

    /// Returns the paths that the text from `start` on links to.
    fn check_links(&mut self, source: &str, start: usize) -> Vec<String> {
        let broken = |cause| Diagnostic::new(DiagnosticCode::MarkdownLink, self.file).because(cause);
        let (links, findings) = match links::local_links(&source[start..], self.file) {
            Err(TooDeep) => (Vec::new(), vec![broken("Quotes or lists are nested too deeply to check.").incomplete()]),
            Ok(links) => {
                let exists = |path: &str| {
                    path.is_empty() || self.listing.get(path).is_some_and(|entry| entry.kind != EntryKind::Unsafe)
                };
                let findings = links.iter().filter(|link| !link.target.as_deref().is_some_and(exists)).map(|link| {
                    let cause = if link.target.is_some() {
                        "Nothing is there."
                    } else {
                        "It is malformed, or leads out of the vault."
                    };
                    broken(cause).at(source, start + link.bytes.start..start + link.bytes.end)
                });
                let most = if self.checks.links_only_warn { 1 } else { limits::DIAGNOSTICS + 1 };
                let findings = findings.take(most).collect();
                (links, findings)
            }
        };
        let soften = |finding: Diagnostic| if self.checks.links_only_warn { finding.into_warning() } else { finding };
        self.findings.extend(findings.into_iter().map(soften));
        links.into_iter().filter_map(|link| link.target).collect()
    }
}

pub(super) fn missing_root_index() -> Diagnostic {
    let cause = "The vault needs an index.md whose frontmatter has `okf_version: \"0.2\"`.";
    let mut finding =
        Diagnostic::new(DiagnosticCode::ConceptSchema, path::ROOT_INDEX).because(cause).about("/okf_version");
    finding.keyword = Some("required");
    finding
}
