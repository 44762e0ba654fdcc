//! A session's tools as MCP offers them: annotated, and without saves that wait for what a server never sees.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::Value;

/// Waits for the assistant's reply.
const DELIVERY_URL: &str = "deliveryUrl";
/// Can wait for compaction.
const TIMING: &str = "timing";

pub(super) fn is_read_only(name: &str) -> bool {
    matches!(
        name,
        "bookie_search"
            | "bookie_read"
            | "bookie_validate"
            | "bookie_context_prepare"
            | "bookie_context_read"
            | "bookie_reference_read"
            | "bookie_export"
    )
}

/// A tool that is not named here gets the most cautious hints.
fn annotations(name: &str) -> ToolAnnotations {
    let only_adds = matches!(name, "bookie_remember" | "bookie_journal" | "bookie_checkpoint");
    ToolAnnotations::new()
        .read_only(is_read_only(name))
        .destructive(!(is_read_only(name) || only_adds))
        .idempotent(is_read_only(name) || matches!(name, "bookie_remember" | "bookie_forget"))
        .open_world(false)
}

pub(super) fn advertised(mut tool: bookie_core::Tool) -> Tool {
    if let Some(Value::Object(parameters)) = tool.input_schema.get_mut("properties") {
        parameters.retain(|name, _| name != DELIVERY_URL && name != TIMING);
    }
    let annotations = annotations(&tool.name);
    Tool::new(tool.name, tool.description, tool.input_schema).with_annotations(annotations)
}

pub(super) fn guidance(instructions: &str) -> String {
    instructions.split_inclusive(". ").filter(|sentence| !sentence.contains(DELIVERY_URL)).collect()
}

/// The session would answer that the save is pending, and it would never happen.
pub(super) fn refuse_deferred(arguments: &JsonObject) -> Option<&'static str> {
    let given = |name| arguments.get(name).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
    if given(DELIVERY_URL).is_some() {
        return Some(
            "invalid: deliveryUrl does not work over MCP. Nothing was written. Put the link in the summary, and call again without deliveryUrl.",
        );
    }
    (given(TIMING) == Some("before-compaction"))
        .then_some("invalid: timing does not work over MCP. Nothing was written. Call again without it.")
}
