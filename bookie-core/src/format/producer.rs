//! A pointer to a result that another program keeps. Bookie stores the pointer and never the result.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::digest::Digest;
use super::secrets;
use crate::error::{Error, Result};

/// The longest text of a result.
pub(crate) const MAX_BODY_BYTES: usize = 4 << 20;

named_enum! {
    /// A part of a producer's result.
    pub enum ResultPart {
        /// What ran, and how it ended.
        Manifest = "manifest",
        /// The finished text.
        Final = "final",
        /// The text so far.
        Partial = "partial",
    }
}

/// The agent session that a result was made for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct ProducerOwner {
    /// Its id.
    pub session_id: String,
    /// Its folder.
    pub cwd: String,
}

/// Where a result's manifest is, and what its bytes are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct ProducerReference {
    /// Meaningful to the producer alone. Bookie never opens it.
    pub locator: String,
    /// In bare hex.
    pub sha256: String,
    /// The size.
    pub byte_length: u64,
}

/// One result of a producer, such as a child agent. Its fields are those of the sidecar's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct ProducerRecord {
    /// The producer's name.
    pub producer: String,
    /// Which installation of it.
    pub producer_instance: String,
    /// Whom it was made for.
    pub owner: ProducerOwner,
    /// The piece of work.
    pub operation_id: String,
    /// The run of that work.
    pub execution_id: String,
    /// What sort of result it is.
    pub kind: String,
    /// Its manifest.
    pub reference: ProducerReference,
}

impl ProducerRecord {
    /// The id that it is registered under.
    pub fn id(&self) -> String {
        let Self { producer, producer_instance, owner, operation_id, execution_id, kind, .. } = self;
        Digest::of(
            json!([producer, producer_instance, owner.session_id, owner.cwd, operation_id, execution_id, kind])
                .to_string(),
        )
        .to_string()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let fields = [
            ("producer", &self.producer, 128),
            ("kind", &self.kind, 128),
            ("producerInstance", &self.producer_instance, 1_024),
            ("owner.sessionId", &self.owner.session_id, 512),
            ("operationId", &self.operation_id, 512),
            ("executionId", &self.execution_id, 512),
            ("owner.cwd", &self.owner.cwd, 4_096),
            ("reference.locator", &self.reference.locator, 4_096),
        ];
        for (name, text, limit) in fields {
            if text.is_empty() || text.len() > limit || text.contains(char::is_control) {
                return Err(Error::input(format!(
                    "{name} must have from 1 to {limit} bytes, and no control character"
                )));
            }
            secrets::refuse(name, text)?;
        }
        Digest::from_hex(&self.reference.sha256)
            .map(drop)
            .ok_or_else(|| Error::input("reference.sha256 must be 64 lower-case hex digits"))
    }

    pub(crate) fn has_manifest(&self, manifest: &str) -> bool {
        manifest.len() as u64 == self.reference.byte_length && Digest::of(manifest).hex() == self.reference.sha256
    }
}
