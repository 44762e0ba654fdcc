//! What `bookie-node/compat` needs beyond the public interface. Not a stable interface.

mod recall;

pub use recall::recall;
use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::format::concept::Concept;
use crate::format::digest::Digest;
use crate::format::limits::Limits;
use crate::format::secrets;
use crate::format::yaml::Mapping;

/// A parsed Markdown file.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LoadedConcept {
    /// The fields, decoded.
    pub frontmatter: Mapping,
    /// The fields, as written.
    pub frontmatter_text: String,
    /// What follows them.
    pub body_text: String,
    /// The whole file, put together again from its parts.
    pub raw_text: String,
}

/// Parses `bytes` by the strict profile. `file` names them in a finding.
pub fn load_concept(bytes: &[u8], file: &str, limits: &Limits) -> Result<LoadedConcept> {
    let concept =
        Concept::parse(bytes.to_vec(), file, limits.checked()?.rules(true)).map_err(|finding| Error::from(*finding))?;
    Ok(LoadedConcept {
        frontmatter_text: concept.yaml().to_owned(),
        body_text: concept.body().to_owned(),
        raw_text: concept.recompose(concept.yaml(), None),
        frontmatter: concept.frontmatter,
    })
}

/// `sha256:` and the hash of `bytes`.
pub fn source_hash(bytes: &[u8]) -> String {
    Digest::of(bytes).to_string()
}

/// Whether any key or text in `value` looks like a credential.
pub fn contains_secret(value: &Value) -> bool {
    secrets::find_in_value(value).is_some()
}
