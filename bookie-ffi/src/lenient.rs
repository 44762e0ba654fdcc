//! Reads the inputs that a model has a hand in. What is malformed becomes a value that the guard refuses, not an error.

use bookie_core::{Destination, Error, ErrorCode, ReplayRequest, Result, ResumeRequest, wire};
use serde::de::{IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(crate) fn destination(json: &[u8]) -> Destination {
    wire::destination(str::from_utf8(json).unwrap_or_default())
}

/// An object stays text, for the core to parse within its own limit.
pub(crate) fn arguments(json: &[u8]) -> Value {
    match serde_json::from_slice::<Option<String>>(json) {
        Ok(text) => text.into(),
        Err(_) => str::from_utf8(json).map_or(Value::Bool(false), Value::from),
    }
}

/// A producer's result that cannot be read counts as none.
pub(crate) fn answer(json: &[u8]) -> Result<ResumeRequest> {
    #[derive(Deserialize)]
    struct Produced {
        id: String,
        #[serde(rename = "result")]
        _result: IgnoredAny,
    }
    let json = String::from_utf8_lossy(json);
    wire::decode(&json).or_else(|error| {
        serde_json::from_str(&json).map(|Produced { id, .. }| ResumeRequest::decline(id)).map_err(|_| error)
    })
}

/// Has no size limit, because a conversation has none.
pub(crate) fn replay(json: &[u8]) -> Result<ReplayRequest> {
    #[derive(Deserialize)]
    struct Earlier {
        #[serde(deserialize_with = "lossy_text")]
        text: String,
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        results: Vec<Earlier>,
    }
    let Request { results } = serde_json::from_slice(json).map_err(|cause| {
        let message = format!(
            r#"the request is not valid at line {}, column {}: it must be {{"results": [{{"text": "..."}}]}}"#,
            cause.line(),
            cause.column()
        );
        Error::new(ErrorCode::InvalidInput, message)
    })?;
    Ok(ReplayRequest::new(results.into_iter().map(|result| result.text)))
}

/// Read as bytes, a JSON string may hold invalid UTF-8 and half a surrogate pair.
fn lossy_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }
    deserializer.deserialize_bytes(Lossy)
}
