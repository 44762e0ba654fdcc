//! The core's text, in the shape that a host reads.

use bookie_core::Briefing;
use serde_json::{Value, json};

use crate::hosts::Host;

/// `None` when there is nothing to say.
pub(super) fn to(host: Host, event_name: &str, briefing: &Briefing) -> Option<Value> {
    let text = Some(briefing.text()).filter(|text| !text.is_empty())?;
    let mut reply = match (host, event_name) {
        (Host::Cursor, "stop") => return Some(json!({ "followup_message": text })),
        (Host::Cursor, _) => return Some(json!({ "additional_context": text })),
        // Claude Code would show this form as an error, and goes on for added context too.
        (Host::Codex, "Stop") | (Host::Gemini, "AfterAgent") => json!({ "decision": "block", "reason": text }),
        _ => json!({ "hookSpecificOutput": { "hookEventName": event_name, "additionalContext": text } }),
    };
    match briefing.recalled() {
        0 => {}
        1 => reply["systemMessage"] = "Bookie recalled 1 note".into(),
        count => reply["systemMessage"] = format!("Bookie recalled {count} notes").into(),
    }
    Some(reply)
}
