//! The JSON Schema of every request and result.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::signatures;
use crate::error::ErrorInfo;
use crate::*;

/// One JSON Schema document whose `$defs` hold every request and result.
pub fn schemas() -> Value {
    let mut results = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut requests = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    for signature in signatures() {
        (signature.result.schema)(&mut results);
        if let Some(request) = &signature.request {
            (request.of.schema)(&mut requests);
        }
    }

    // The types of the calls that are not in the table.
    results.subschema_for::<(ErrorInfo, CheckpointMetadata, ExportSummary, Memories, SessionStatus, Tool)>();
    requests.subschema_for::<(MemoryOptions, VaultOptions, InitOptions, SessionOptions, Destination, Permission)>();
    requests.subschema_for::<(CheckpointMetadataRequest, ExportRequest, ListRequest)>();

    // A type that goes both ways is described as a request.
    let mut all = results.take_definitions(true);
    all.extend(requests.take_definitions(true));
    all.sort_keys();
    json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": all })
}
