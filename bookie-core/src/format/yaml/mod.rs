//! The profile's YAML subset: YAML 1.2, core schema, one mapping, nothing that JSON cannot hold.

mod emit;
mod layout;
mod parse;
mod plain;
mod scalar;
mod splice;

pub(crate) use emit::emit;
pub(crate) use parse::{TOO_DEEP, parse, spans};
pub(crate) use splice::{Change, apply};

pub(crate) type Mapping = serde_json::Map<String, serde_json::Value>;

/// The entries of a `json!({…})`.
pub(crate) fn mapping(object: serde_json::Value) -> Mapping {
    match object {
        serde_json::Value::Object(mapping) => mapping,
        _ => Mapping::new(),
    }
}

/// One object with the entries of both.
pub(crate) fn joined(first: serde_json::Value, second: serde_json::Value) -> serde_json::Value {
    mapping(first).into_iter().chain(mapping(second)).collect()
}

/// Extends a JSON Pointer by one key.
pub(crate) fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}
