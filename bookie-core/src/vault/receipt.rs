//! What a write answers.

use schemars::JsonSchema;
use serde::Serialize;

pub(super) const REDACTED: &str = "<redacted>";

named_enum! {
    /// Which write it was.
    pub enum WriteOperation {
        /// A new record.
        Create = "create",
        /// A change to a record.
        Amend = "amend",
        /// A new evidence file and its record.
        CaptureEvidence = "capture-evidence",
    }
}

named_enum! {
    /// What a write did.
    pub enum WriteOutcome {
        /// The record was created.
        Created = "created",
        /// The record was changed.
        Amended = "amended",
        /// The record already said that, and nothing was written.
        Unchanged = "unchanged",
        /// The file was captured.
        Captured = "captured",
    }
}

/// A finished write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Written {
    /// The record's class is not excluded.
    Open(Receipt),
    /// The record's class is or was excluded.
    Redacted(RedactedReceipt),
}

impl Written {
    /// The details, unless they are withheld.
    pub fn receipt(&self) -> Option<&Receipt> {
        match self {
            Self::Open(receipt) => Some(receipt),
            Self::Redacted(_) => None,
        }
    }

    /// What the write did.
    pub fn outcome(&self) -> WriteOutcome {
        match self {
            Self::Open(Receipt { outcome, .. }) | Self::Redacted(RedactedReceipt { outcome, .. }) => *outcome,
        }
    }
}

/// The details of a write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Receipt {
    /// Which write it was.
    pub operation: WriteOperation,
    /// What it did.
    pub outcome: WriteOutcome,
    /// The record's path.
    pub path: String,
    /// The files that were written.
    pub changed_paths: Vec<String>,
    /// The hash of the record's file now.
    pub source_hash: String,
    /// After an amend, its hash before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_source_hash: Option<String>,
    /// After a capture, the path of the captured file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_path: Option<String>,
    /// After a capture, its SHA-256 in bare hex.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// After a capture, its size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_length: Option<u64>,
}

/// A write to an excluded record. It has no hash, size or path, any of which could confirm a guess at the content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RedactedReceipt {
    /// Which write it was.
    pub operation: WriteOperation,
    /// What it did.
    pub outcome: WriteOutcome,
    /// Always true.
    pub redacted: bool,
    /// Always `<redacted>`.
    pub path: &'static str,
    /// `<redacted>` for each file that was written.
    pub changed_paths: Vec<&'static str>,
    /// `<redacted>` after a capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_path: Option<&'static str>,
}

impl Receipt {
    pub(super) fn new(operation: WriteOperation, outcome: WriteOutcome, path: &str, source: &str) -> Self {
        Self {
            operation,
            outcome,
            path: path.to_owned(),
            changed_paths: Vec::new(),
            source_hash: crate::format::digest::Digest::of(source).to_string(),
            previous_source_hash: None,
            resource_path: None,
            sha256: None,
            byte_length: None,
        }
    }

    pub(super) fn redacted(self) -> RedactedReceipt {
        RedactedReceipt {
            operation: self.operation,
            outcome: self.outcome,
            redacted: true,
            path: REDACTED,
            changed_paths: vec![REDACTED; self.changed_paths.len()],
            resource_path: self.resource_path.map(|_| REDACTED),
        }
    }
}
