//! The profile's YAML subset: YAML 1.2, core schema, one mapping, nothing that JSON cannot hold.

mod emit;
mod layout;
mod parse;
mod scalar;
mod splice;

pub(crate) use emit::emit;
pub(crate) use parse::{TOO_DEEP, parse, spans};
pub(crate) use splice::{Change, apply};

pub(crate) type Mapping = serde_json::Map<String, serde_json::Value>;

/// Extends a JSON Pointer by one key.
pub(crate) fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}
