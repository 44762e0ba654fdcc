//! The field rules of profile 1.0, and whether a concept is a valid record of a given vault.

use serde_json::Value;

use super::concept::Concept;
use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::digest::Digest;
use super::manifest::{Classification, Manifest};
use super::record::{RecordType, RelationKind, items};
use super::schema::{self, Field, Rule, Violation, optional, required};
use super::uid::Uid;
use super::{grammar, path};

pub(crate) const PROFILE: &str = "1.0";

const DATE: Rule = Rule::Format(grammar::is_date, "a date such as 2031-04-11");
const TIMESTAMP: Rule = Rule::Format(grammar::is_timestamp, "a UTC time such as 2031-04-11T09:30:00Z");
const ACTOR: Rule = Rule::Pattern(grammar::is_actor, "human:ID, process:ID or PRODUCER/VERSION");
const UID: Rule = Rule::Pattern(|text| Uid::parse(text).is_some(), "three capitals, a dash and a ULID");
const CONCEPT_PATH: Rule = Rule::Pattern(path::is_concept_path, "a path such as /projects/demo/project.md");
const WINDOW: Rule = open(&[required("from", DATE), required("to", DATE)]);
const STAMP: Rule = open(&[required("by", ACTOR), required("at", TIMESTAMP)]);

const fn open(fields: &'static [Field]) -> Rule {
    Rule::Object { fields, closed: false }
}

const SOURCE: Rule = open(&[
    required("resource", Rule::FilledText),
    optional("id", Rule::FilledText),
    optional("title", Rule::FilledText),
    optional("author", ACTOR),
    optional("usage_count", Rule::IntegerFrom(0)),
    optional("last_modified", DATE),
    optional("usage_window", WINDOW),
]);

const RELATION: Rule = open(&[
    required("kind", Rule::OneOf(&RelationKind::NAMES)),
    required("target", CONCEPT_PATH),
    optional("target_uid", UID),
]);

const BOOKIE: Rule = open(&[
    required("profile", Rule::OneOf(&[PROFILE])),
    required("uid", UID),
    optional("project", CONCEPT_PATH),
    optional("scope", Rule::OneOf(&["shared"])),
    optional("state", Rule::Text),
    optional("created_at", TIMESTAMP),
    optional("occurred_at", TIMESTAMP),
    optional("captured_at", TIMESTAMP),
    optional("sensitivity", Rule::Text),
    optional("relations", Rule::List { item: &RELATION, filled: false, distinct: true }),
    optional("supports", Rule::List { item: &CONCEPT_PATH, filled: false, distinct: false }),
    optional("sha256", Rule::Pattern(|text| Digest::from_hex(text).is_some(), "64 lower-case hex digits")),
    optional("mime_type", Rule::Pattern(grammar::is_media_type, "a media type such as image/png")),
    optional("origin", Rule::Pattern(grammar::is_origin, "an http(s) URL without a user name")),
    optional("external_ids", open(&[])),
]);

const RECORD: &[Field] = &[
    required("type", Rule::OneOf(&RecordType::NAMES)),
    required("title", Rule::FilledText),
    required("status", Rule::OneOf(&["draft", "stable", "deprecated"])),
    required("generated", STAMP),
    optional("description", Rule::Text),
    optional("tags", Rule::List { item: &Rule::FilledText, filled: false, distinct: true }),
    optional("resource", Rule::FilledText),
    optional("sources", Rule::List { item: &SOURCE, filled: false, distinct: false }),
    optional("usage_window", WINDOW),
    optional("verified", Rule::OneOrMany(&STAMP)),
    optional("stale_after", DATE),
    required("bookie", BOOKIE),
];

/// What a record breaks of the field rules. A concept that is no record needs only a type.
pub(crate) fn schema_findings(concept: &Concept, file: &str) -> Vec<Diagnostic> {
    const GENERIC: &[Field] = &[required("type", Rule::FilledText)];
    let violations = if concept.bookie().is_some() {
        record_violations(concept)
    } else {
        schema::check(&concept.frontmatter, GENERIC, false)
    };
    concept.locate(violations, file)
}

/// What keeps the concept at `file` from being valid in the vault, other files aside.
pub(crate) fn findings(concept: &Concept, file: &str, manifest: &Manifest) -> Vec<Diagnostic> {
    let mut found = schema_findings(concept, file);
    if concept.bookie().is_some() {
        if !path::is_concept_path(file) {
            found.push(Diagnostic::new(DiagnosticCode::ConceptPath, file));
        }
        if concept.record_type().is_some_and(|kind| !manifest.allowed_types.contains(&kind)) {
            found.push(Diagnostic::new(DiagnosticCode::TypeAllowed, file));
        }
    }
    found
}

/// For a class that the manifest does not know, which hides its record from every model.
pub(crate) fn class_finding(class: Option<&str>, file: &str, manifest: &Manifest) -> Option<Diagnostic> {
    let fault = match manifest.classify(class) {
        Classification::Missing => "is missing",
        Classification::Undeclared => "is not a known class",
        _ => return None,
    };
    let classes = manifest.classes.join(", ");
    let detail = format!("`bookie.sensitivity` {fault}, so no model is shown this note. Use one of {classes}.");
    Some(Diagnostic::new(DiagnosticCode::ConceptSchema, file).because(detail).about("/bookie/sensitivity"))
}

/// A later profile has rules of its own, so nothing else is worth saying about its file.
pub(super) fn newer_profile(pointer: &str, profile: Option<&Value>) -> Option<Violation> {
    let numbers = |text: &str| {
        let (major, minor) = text.split_once('.')?;
        major.parse::<u16>().ok().zip(minor.parse::<u16>().ok())
    };
    let (major, minor) = numbers(profile?.as_str()?).filter(|&found| Some(found) > numbers(PROFILE))?;
    let demand = super::version::mismatch(format_args!("{major}.{minor}"), PROFILE);
    Some(Violation::new(pointer, "const", demand))
}

pub(crate) fn record_violations(concept: &Concept) -> Vec<Violation> {
    if let Some(newer) = newer_profile("/bookie/profile", concept.bookie_value("profile")) {
        return vec![newer];
    }
    let mut found = schema::check(&concept.frontmatter, RECORD, false);
    if !concept.frontmatter.contains_key("usage_window") {
        let unbounded = items(concept.frontmatter.get("sources"))
            .enumerate()
            .filter(|(_, source)| source.get("usage_count").is_some() && source.get("usage_window").is_none());
        found.extend(unbounded.map(|(index, _)| Violation::missing(format_args!("/sources/{index}"), "usage_window")));
    }
    if let Some(kind) = concept.record_type()
        && concept.bookie().is_some()
    {
        type_violations(concept, kind, &mut found);
    }
    found
}

fn type_violations(concept: &Concept, kind: RecordType, found: &mut Vec<Violation>) {
    let has = |key| concept.bookie_value(key).is_some();
    let is_evidence = kind == RecordType::Evidence;
    let needed = [
        (kind.time_field(), true),
        ("project", kind.needs_project()),
        ("state", !kind.states().is_empty()),
        ("sha256", is_evidence),
        ("mime_type", is_evidence),
        ("supports", is_evidence),
    ];
    found.extend(
        needed
            .into_iter()
            .filter(|&(key, needed)| needed && !has(key))
            .map(|(key, _)| Violation::missing("/bookie", key)),
    );

    if concept.uid().is_some_and(|uid| uid.prefix() != kind.uid_prefix()) {
        let prefix = kind.uid_prefix();
        found.push(Violation::new(
            "/bookie/uid",
            "pattern",
            format_args!("must start with {}-", prefix.escape_ascii()),
        ));
    }
    let states = kind.states();
    if !states.is_empty() && concept.bookie_text("state").is_some_and(|state| !states.contains(&state)) {
        found.push(Violation::new("/bookie/state", "enum", format_args!("must be one of {}", states.join(", "))));
    }
    if kind == RecordType::Research && has("project") == has("scope") {
        found.push(Violation::new("/bookie", "oneOf", "needs either `project` or `scope`, not both"));
    }
    if is_evidence {
        if !concept.frontmatter.contains_key("resource") {
            found.push(Violation::missing("", "resource"));
        } else if concept.text("resource").is_some_and(|resource| !resource.is_empty() && !path::is_file_path(resource))
        {
            found.push(Violation::new("/resource", "pattern", "must be a path such as /references/files/scan.png"));
        }
        if concept.bookie_value("supports").and_then(|list| list.as_array()).is_some_and(Vec::is_empty) {
            found.push(Violation::new("/bookie/supports", "minItems", "needs at least one item"));
        }
    }
}
