//! The `request` of a write or a checkpoint: the shape that a model is shown, and how what it sends is read.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::format::digest::Digest;
use crate::format::yaml::Mapping;
use crate::guard::parameter::Fault;
use crate::guard::refusal::Refusal;
use crate::session::tools::arguments::schema;
use crate::session::tools::lenient;
use crate::vault::checkpoint::CheckpointFragment;

#[derive(JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct WriteShape {
    /// Relative to the vault, with no leading slash.
    path: String,
    /// JSON text of an object. Needed to create.
    frontmatter: Option<String>,
    /// The whole body. Needed to create.
    body_text: Option<String>,
    /// The sourceHash from a read. Needed to amend.
    expected_source_hash: Option<String>,
    /// JSON text of a list, to amend: [{"op": "set" or "remove", "path": [key], "value": any}].
    edits: Option<String>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct CheckpointShape {
    /// Relative to the vault, with no leading slash.
    path: String,
    /// JSON text of an object: a complete Activity.
    frontmatter: String,
    /// At least one for each section but source-session.
    fragments: Vec<CheckpointFragment>,
}

/// The request, and the digest that its approval shows.
pub(super) fn read<Shape: JsonSchema, T: DeserializeOwned>(mut request: Mapping) -> Result<(T, String), Refusal> {
    // It can turn checks off, so it is the host's alone.
    if request.contains_key("options") {
        return Err(Refusal::naming("request.options", Fault::Unknown));
    }
    // One shape serves both actions, and models fill in the other's fields. An empty body is a value.
    request.retain(|name, value| value != "" || name == "bodyText");
    let (mut request, schema) = (Value::Object(request), Value::Object(schema::<Shape>()));
    lenient::fit(&mut request, &schema);
    if let Value::Object(fields) = &mut request {
        let is_amend = fields.contains_key("expectedSourceHash");
        fields.retain(|name, value| match name.as_str() {
            "edits" => is_amend || !value.as_array().is_some_and(Vec::is_empty),
            "frontmatter" => !is_amend || !value.as_object().is_some_and(Mapping::is_empty),
            _ => true,
        });
    }
    let digest = Digest::of(request.to_string()).to_string();
    Ok((lenient::typed(request, &schema, Some("request"))?, digest))
}
