//! Create and amend: one record, written whole or not at all.

use std::path::PathBuf;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::mutation::{Gate, Mutation, WriteOptions, failed, refuse, unusable};
use super::receipt::{Receipt, WriteOperation, WriteOutcome, Written};
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::Concept;
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::digest::Digest;
use crate::format::edit::{self, Edit};
use crate::format::yaml::Mapping;
use crate::store::root::ReadFailure;

const MAX_EDITS: usize = 256;

/// A new record, complete. [`Vault::draft`] makes one with a UID and times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct CreateRequest {
    /// Relative to the vault, with no leading `/`. Its folder must exist.
    pub path: String,
    /// Written in this key order.
    pub frontmatter: Mapping,
    /// Written as it is.
    pub body_text: String,
    /// How the write is checked.
    #[serde(default)]
    pub options: WriteOptions,
}

impl CreateRequest {
    /// A record with these parts.
    pub fn new(path: impl Into<String>, frontmatter: Mapping, body_text: impl Into<String>) -> Self {
        Self { path: path.into(), frontmatter, body_text: body_text.into(), options: WriteOptions::default() }
    }
}

/// A change to a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AmendRequest {
    /// Relative to the vault, with no leading `/`.
    pub path: String,
    /// The `sourceHash` from when the record was read.
    pub expected_source_hash: String,
    /// Up to 256 changes to the frontmatter. None may contain another.
    #[serde(default)]
    pub edits: Vec<Edit>,
    /// A new body.
    pub body_text: Option<String>,
    /// How the write is checked.
    #[serde(default)]
    pub options: WriteOptions,
}

impl AmendRequest {
    /// A change, empty so far, to the file that had this hash.
    pub fn new(path: impl Into<String>, expected_source_hash: impl Into<String>) -> Self {
        let (path, expected_source_hash) = (path.into(), expected_source_hash.into());
        Self { path, expected_source_hash, edits: Vec::new(), body_text: None, options: WriteOptions::default() }
    }
}

impl Vault {
    /// Writes a new record. It is checked by the field rules and for a unique UID, but not against other records.
    ///
    /// # Errors
    /// The first of [`Error::diagnostics`] has the rule. Nothing was written unless [`Error::changed_paths`] says so.
    pub fn create(&self, request: CreateRequest) -> Result<Written> {
        self.create_if(&request, &|_| Ok(()))
    }

    pub(crate) fn create_if(&self, request: &CreateRequest, gate: Gate) -> Result<Written> {
        Mutation::start(self, &request.options)?.run(|mutation| {
            mutation.classify(&request.frontmatter);
            let file = mutation.record_path(&request.path)?;
            let concept = mutation.compose(&file, &request.frontmatter, &request.body_text)?;
            mutation.make_folders(&file)?;
            mutation.check_free(&file)?;
            let (lock, view) = mutation.lock(&file, gate)?;
            mutation.check_free(&file)?;
            Mutation::check_unique(&view, &file, &concept)?;
            mutation.publish(&lock, mutation.stage(&file, &concept)?, &file, None)?;
            Ok(Receipt::new(WriteOperation::Create, WriteOutcome::Created, &file, concept.source()))
        })
    }

    /// Changes a record. Whatever the edits do not name keeps its bytes: comments, key order, quotes and line ends.
    ///
    /// # Errors
    /// As [`create`](Self::create); `conflict` when the file no longer has the expected hash.
    pub fn amend(&self, request: AmendRequest) -> Result<Written> {
        self.amend_if(&request, &|_| Ok(()))
    }

    pub(crate) fn amend_if(&self, request: &AmendRequest, gate: Gate) -> Result<Written> {
        Mutation::start(self, &request.options)?.run(|mutation| {
            let (file, expected) = mutation.check_amend(request)?;
            mutation.basis_of(&file)?;

            let (lock, _view) = mutation.lock(&file, gate)?;
            let old = mutation.read_target(&file, expected)?;
            let new = mutation.edited(&file, &old, &request.edits, request.body_text.as_deref())?;
            let outcome = if new.source() == old.source() { WriteOutcome::Unchanged } else { WriteOutcome::Amended };
            if outcome == WriteOutcome::Amended {
                mutation.publish(&lock, mutation.stage(&file, &new)?, &file, Some(expected))?;
            }
            Ok(Receipt {
                previous_source_hash: Some(expected.to_string()),
                ..Receipt::new(WriteOperation::Amend, outcome, &file, new.source())
            })
        })
    }

    /// The text that a create would write. Looks at no other file.
    pub(crate) fn preview_create(&self, request: &CreateRequest) -> Result<String> {
        let mutation = Mutation::start(self, &request.options)?;
        let file = mutation.record_path(&request.path)?;
        Ok(mutation.compose(&file, &request.frontmatter, &request.body_text)?.source().to_owned())
    }

    /// The text that an amend would turn `old` into.
    pub(crate) fn preview_amend(&self, request: &AmendRequest, old: &Concept) -> Result<String> {
        let mut mutation = Mutation::start(self, &request.options)?;
        let (file, expected) = mutation.check_amend(request)?;
        if Digest::of(old.source()) != expected {
            return Err(refuse(MutationConflict, &file, "Its hash is not the expected one."));
        }
        Ok(mutation.edited(&file, old, &request.edits, request.body_text.as_deref())?.source().to_owned())
    }

    /// The absolute path that a write to `path` would change, for a host that queues writes by file.
    ///
    /// # Errors
    /// `invalid-input` or `too-large` for a path that no write may use.
    pub fn write_target(&self, path: &str) -> Result<PathBuf> {
        let mutation = Mutation::start(self, &WriteOptions::default().unchecked(true))?;
        Ok(mutation.root.absolute(&mutation.file_path(path)?))
    }
}

impl Mutation<'_> {
    /// Returns the file and the hash that it must have.
    fn check_amend(&self, request: &AmendRequest) -> Result<(String, Digest)> {
        let file = self.record_path(&request.path)?;
        let expected = Digest::parse(&request.expected_source_hash).ok_or_else(|| {
            refuse(MutationInput, &file, "expectedSourceHash is `sha256:` and 64 lower-case hex digits.")
        })?;
        if request.edits.is_empty() && request.body_text.is_none() {
            return Err(refuse(MutationInput, &file, "It has neither edits nor a body."));
        }
        if request.edits.len() > MAX_EDITS {
            return Err(refuse(MutationBounds, &file, format!("An amend has at most {MAX_EDITS} edits.")));
        }
        Ok((file, expected))
    }

    fn read_target(&mut self, file: &str, expected: Digest) -> Result<Concept> {
        let contents = self.root.read(file, self.bounds.concept_bytes).map_err(|failure| match failure {
            ReadFailure::Missing => unusable(ErrorCode::NotFound, file, "No file is there."),
            ReadFailure::Unsafe | ReadFailure::Changed => {
                unusable(ErrorCode::InvalidVault, file, "It is a link, a folder or a special file.")
            }
            ReadFailure::TooLarge(limit) => refuse(MutationBounds, file, format!("The limit is {limit} bytes.")),
            ReadFailure::Io(cause) => failed(file, &cause),
        })?;
        let is_expected = Digest::of(&contents.bytes) == expected;
        let parsed = Concept::parse(contents.bytes, file, self.bounds.rules(false));
        if let Ok(old) = &parsed {
            self.classify(&old.frontmatter);
        }
        if !is_expected {
            return Err(refuse(MutationConflict, file, "Its hash is not the expected one."));
        }
        parsed.map_err(|finding| Error::diagnosed(ErrorCode::InvalidVault, vec![*finding]))
    }

    /// Only the result is scanned for secrets, so an amend can remove one.
    pub(super) fn edited(&mut self, file: &str, old: &Concept, edits: &[Edit], body: Option<&str>) -> Result<Concept> {
        let values =
            || edits.iter().filter_map(|edit| if let Edit::Set { value, .. } = edit { Some(value) } else { None });
        self.check_depth(file, values())?;
        let is_too_deep = |edit: &Edit| matches!(edit, Edit::Set { path, value } if path.len() + depth(value) > self.bounds.yaml_depth);
        if edits.iter().any(is_too_deep) {
            return Err(refuse(MutationBounds, file, "The frontmatter is nested too deeply."));
        }
        if values().map(|value| value.to_string().len()).sum::<usize>() > self.bounds.concept_bytes {
            return Err(refuse(MutationBounds, file, format!("The limit is {} bytes.", self.bounds.concept_bytes)));
        }
        // A failure below must not name a record that these edits were about to exclude.
        let names_excluded_class =
            |value: &serde_json::Value| self.manifest.excludes(value.get("sensitivity").unwrap_or(value).as_str());
        let was_excluded = self.may_be_excluded;
        self.may_be_excluded |= values().any(names_excluded_class);

        let source = edit::apply(old, edits, body).map_err(|cause| refuse(MutationInput, file, cause))?;
        let identity = |concept: &Concept| {
            [concept.frontmatter.get("type"), concept.bookie_value("profile"), concept.bookie_value("uid")]
                .map(|value| value.cloned())
        };
        if Concept::parse(source.clone().into_bytes(), file, self.bounds.rules(false))
            .is_ok_and(|new| identity(&new) != identity(old))
        {
            return Err(refuse(MutationIdentity, file, "These three fields never change."));
        }
        let new = self.check_record(file, source)?;
        self.may_be_excluded = was_excluded || self.manifest.excludes(new.class());
        Ok(new)
    }
}

/// How many collections lie inside one another.
fn depth(value: &serde_json::Value) -> usize {
    match value {
        serde_json::Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or_default(),
        serde_json::Value::Object(mapping) => 1 + mapping.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}
