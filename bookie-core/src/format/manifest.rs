//! `bookie.yaml`: the vault's identity and policy.

use globset::{GlobBuilder, GlobSet};
use serde_json::Value;

use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::digest::Digest;
use super::fields::{PROFILE, newer_profile};
use super::record::{RecordType, texts};
use super::schema::{self, Field, Rule, Violation, required};
use super::uid::Uid;
use super::{grammar, path, yaml};

pub(crate) const VAULT_UID_PREFIX: [u8; 3] = *b"VLT";

const fn closed(fields: &'static [Field]) -> Rule {
    Rule::Object { fields, closed: true }
}

const fn set(item: &'static Rule, filled: bool) -> Rule {
    Rule::List { item, filled, distinct: true }
}

const CLASS: Rule = Rule::Pattern(grammar::is_class_name, "a lower-case name other than unknown and unclassified");
const VAULT_UID: Rule =
    Rule::Pattern(|text| Uid::parse(text).is_some_and(|uid| uid.prefix() == VAULT_UID_PREFIX), "VLT- and a ULID");
const POLICY: Rule = closed(&[
    required("evidence_roots", set(&Rule::Pattern(is_evidence_root, "a literal relative folder"), true)),
    required("exclude", set(&Rule::Pattern(is_exclusion, "a relative path of plain names, * and **"), false)),
    required(
        "sensitivity",
        closed(&[required("classes", set(&CLASS, true)), required("excluded_classes", set(&CLASS, false))]),
    ),
    required("attachment_max_bytes", Rule::IntegerFrom(1)),
]);
const MANIFEST: &[Field] = &[
    required("profile", Rule::OneOf(&[PROFILE])),
    required("vault", closed(&[required("uid", VAULT_UID), required("title", Rule::FilledText)])),
    required("allowed_concept_types", set(&Rule::OneOf(&RecordType::NAMES), true)),
    required("policy", POLICY),
];

named_enum! {
    /// What the manifest says about a record's sensitivity class.
    pub enum Classification {
        /// The record names no class.
        Missing = "missing",
        /// The manifest declares the class.
        Declared = "declared",
        /// The manifest does not know the class.
        Undeclared = "undeclared",
        /// Records of this class are never searched, exported or shown to a model.
        Excluded = "excluded",
    }
}

#[derive(Debug)]
pub(crate) struct Manifest {
    pub hash: Digest,
    pub vault_uid: String,
    pub allowed_types: Vec<RecordType>,
    /// Each starts with `/`.
    pub evidence_roots: Vec<String>,
    pub classes: Vec<String>,
    pub excluded_classes: Vec<String>,
    pub attachment_max_bytes: u64,
    exclude: GlobSet,
    /// What each pattern has before its first wildcard. Nearly every path is cleared by these alone.
    exclude_starts: Vec<String>,
}

impl Manifest {
    pub(crate) fn parse(bytes: &[u8], max_depth: usize) -> Result<Self, Vec<Diagnostic>> {
        let syntax = || Diagnostic::new(DiagnosticCode::ManifestSyntax, path::MANIFEST);
        let source = str::from_utf8(bytes).map_err(|error| {
            let at = error.valid_up_to();
            let finding = syntax().because("It is not UTF-8; save it again as UTF-8.");
            vec![finding.at(&String::from_utf8_lossy(&bytes[..at]), at..at)]
        })?;
        let root = yaml::parse(source, max_depth)
            .map_err(|fault| vec![syntax().because(fault.cause).at(source, fault.bytes)])?;
        let violations = newer_profile("/profile", root.get("profile"))
            .map_or_else(|| schema::check(&root, MANIFEST, true), |newer| vec![newer]);
        if !violations.is_empty() {
            return Err(Violation::locate(
                violations,
                DiagnosticCode::ManifestSchema,
                path::MANIFEST,
                source,
                0..source.len(),
            ));
        }
        let root = Value::Object(root);
        let list = |pointer| texts(root.pointer(pointer));
        let exclude = exclusions(list("/policy/exclude")).map_err(|_| {
            vec![
                Diagnostic::new(DiagnosticCode::ManifestSchema, path::MANIFEST)
                    .because("`policy.exclude` is too complex."),
            ]
        })?;
        Ok(Self {
            hash: Digest::of(bytes),
            vault_uid: root["vault"]["uid"].as_str().unwrap_or_default().to_owned(),
            allowed_types: list("/allowed_concept_types").filter_map(|name| name.parse().ok()).collect(),
            evidence_roots: list("/policy/evidence_roots").map(|folder| format!("/{folder}")).collect(),
            classes: list("/policy/sensitivity/classes").map(str::to_owned).collect(),
            excluded_classes: list("/policy/sensitivity/excluded_classes").map(str::to_owned).collect(),
            attachment_max_bytes: root["policy"]["attachment_max_bytes"].as_u64().unwrap_or_default(),
            exclude,
            exclude_starts: list("/policy/exclude")
                .map(|pattern| pattern.split('*').next().unwrap_or_default().trim_end_matches('/').to_owned())
                .collect(),
        })
    }

    /// Whether the walk passes over this very entry.
    pub(crate) fn prunes(&self, path: &str) -> bool {
        // Evidence may have any name.
        if path::is_litter(path) && !self.is_in_evidence_root(path) {
            return true;
        }
        let path = path.trim_start_matches('/');
        self.exclude_starts.iter().any(|start| path.starts_with(start)) && self.exclude.is_match(path)
    }

    pub(crate) fn is_in_evidence_root(&self, path: &str) -> bool {
        self.evidence_roots.iter().any(|root| path::is_below(path, root))
    }

    pub(crate) fn classify(&self, class: Option<&str>) -> Classification {
        match class {
            None => Classification::Missing,
            Some(class) if self.excluded_classes.iter().any(|name| name == class) => Classification::Excluded,
            Some(class) if self.classes.iter().any(|name| name == class) => Classification::Declared,
            Some(_) => Classification::Undeclared,
        }
    }

    pub(crate) fn excludes(&self, class: Option<&str>) -> bool {
        self.classify(class) == Classification::Excluded
    }
}

fn exclusions<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        // A trailing `**` also matches no segment at all, which to `globset` it does not.
        for pattern in [pattern, pattern.trim_end_matches("/**")] {
            set.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
    }
    set.build()
}

fn is_evidence_root(folder: &str) -> bool {
    folder.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
        && !folder.contains(|c: char| c.is_control() || "\\*?[]{}!:".contains(c))
        && !super::grammar::escapes(folder).any(|is_sound| is_sound)
}

fn is_exclusion(pattern: &str) -> bool {
    pattern.split('/').all(|segment| match segment {
        "*" | "**" => true,
        "" | "." | ".." => false,
        name => name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)),
    })
}
