//! The sizes past which a vault or a request is refused.

use std::fmt::Display;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::concept::Rules;
use crate::error::{Error, Result};

pub(crate) const MANIFEST_BYTES: usize = 65_536;
pub(crate) const CONCEPT_BYTES: usize = 1 << 20;
pub(crate) const YAML_DEPTH: usize = 64;
pub(crate) const MARKDOWN_DEPTH: usize = 256;
pub(crate) const ENTRIES: usize = 2_000_000;
pub(crate) const CONCEPTS: usize = 1_000_000;
pub(crate) const DIAGNOSTICS: usize = 1_000;
pub(crate) const QUERY_BYTES: usize = 4_096;
pub(crate) const RESULTS: usize = 50;
pub(crate) const EXCERPT_BYTES: usize = 1_024;
pub(crate) const TOTAL_TEXT_BYTES: usize = 32_768;
pub(crate) const RECALL_STATE_BYTES: usize = 256 << 20;
const TOTAL_CONCEPT_BYTES: u64 = 10 << 30;
const RESOURCE_BYTES: u64 = 2 << 30;

/// Lowers the limits of one call. Each default is also the highest value allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct Limits {
    /// The manifest. Default: 65,536.
    pub max_manifest_bytes: Option<usize>,
    /// One Markdown file. Default: 1 MiB.
    pub max_concept_bytes: Option<usize>,
    /// YAML nesting. Default: 64.
    pub max_yaml_depth: Option<usize>,
    /// Files and folders. Default: 2,000,000.
    pub max_entries: Option<usize>,
    /// Concepts. Default: 1,000,000.
    pub max_concepts: Option<usize>,
    /// Findings listed. Default: 1,000.
    pub max_diagnostics: Option<usize>,
    /// All Markdown files together. Default: 10 GiB.
    pub max_total_concept_bytes: Option<u64>,
    /// One captured file; the manifest's limit applies too. Default: 2 GiB.
    pub max_resource_bytes: Option<u64>,
    /// All evidence files together. Default: 2 GiB.
    pub max_total_resource_bytes: Option<u64>,
    /// An export. Default: 10 GiB.
    pub max_output_bytes: Option<u64>,
}

/// [`Limits`] with every value filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub manifest_bytes: usize,
    pub concept_bytes: usize,
    pub yaml_depth: usize,
    pub entries: usize,
    pub concepts: usize,
    pub diagnostics: usize,
    pub total_concept_bytes: u64,
    pub resource_bytes: u64,
    pub total_resource_bytes: u64,
    pub output_bytes: u64,
}

impl Limits {
    pub(crate) fn checked(&self) -> Result<Bounds> {
        Ok(Bounds {
            manifest_bytes: lowered("maxManifestBytes", self.max_manifest_bytes, MANIFEST_BYTES)?,
            concept_bytes: lowered("maxConceptBytes", self.max_concept_bytes, CONCEPT_BYTES)?,
            yaml_depth: lowered("maxYamlDepth", self.max_yaml_depth, YAML_DEPTH)?,
            entries: lowered("maxEntries", self.max_entries, ENTRIES)?,
            concepts: lowered("maxConcepts", self.max_concepts, CONCEPTS)?,
            diagnostics: lowered("maxDiagnostics", self.max_diagnostics, DIAGNOSTICS)?,
            total_concept_bytes: lowered("maxTotalConceptBytes", self.max_total_concept_bytes, TOTAL_CONCEPT_BYTES)?,
            resource_bytes: lowered("maxResourceBytes", self.max_resource_bytes, RESOURCE_BYTES)?,
            total_resource_bytes: lowered("maxTotalResourceBytes", self.max_total_resource_bytes, RESOURCE_BYTES)?,
            output_bytes: lowered("maxOutputBytes", self.max_output_bytes, TOTAL_CONCEPT_BYTES)?,
        })
    }
}

impl Bounds {
    pub(crate) fn rules(&self, strict: bool) -> Rules {
        Rules { strict, max_bytes: self.concept_bytes, max_depth: self.yaml_depth }
    }
}

/// An option that may lower a limit but not raise it. Its error has the reason `option`.
pub(crate) fn lowered<T: Copy + Display + From<u8> + Ord>(name: &str, wanted: Option<T>, ceiling: T) -> Result<T> {
    let value = wanted.unwrap_or(ceiling);
    let refusal = || Error::input(format!("{name} must be from 1 to {ceiling}")).for_reason("option");
    (T::from(1)..=ceiling).contains(&value).then_some(value).ok_or_else(refusal)
}
