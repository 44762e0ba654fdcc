//! What needs no vault and no disk, and so answers at once.

use bookie_core::{CheckpointMetadataRequest, Limits, ProducerRecord, compat, wire};
use napi_derive::napi;
use serde::Deserialize;

use crate::job::guard;

#[derive(Deserialize)]
struct LoadRequest {
    file: String,
    limits: Limits,
}

/// A checkpoint's UID and times, as JSON.
#[napi]
pub fn checkpoint_metadata(request: String) -> napi::Result<String> {
    guard(|| wire::answer(&request, |request: CheckpointMetadataRequest| bookie_core::checkpoint_metadata(request)))
}

/// The parts of a Markdown file, as JSON.
#[napi]
pub fn load_concept(bytes: &[u8], request: String) -> napi::Result<String> {
    guard(|| wire::answer(&request, |LoadRequest { file, limits }| compat::load_concept(bytes, &file, &limits)))
}

/// `sha256:` and the hash of `bytes`.
#[napi]
pub fn source_hash(bytes: &[u8]) -> napi::Result<String> {
    guard(|| Ok(compat::source_hash(bytes)))
}

/// Whether any key or text in a JSON object looks like a credential.
#[napi]
pub fn contains_secret(request: String) -> napi::Result<bool> {
    guard(|| Ok(compat::contains_secret(&wire::decode(&request)?)))
}

/// The id that a producer's record is registered under.
#[napi]
pub fn producer_reference_id(record: String) -> napi::Result<String> {
    guard(|| Ok(wire::decode::<ProducerRecord>(&record)?.id()))
}
