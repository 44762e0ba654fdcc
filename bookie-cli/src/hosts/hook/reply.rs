//! The core's text, in the shape that a host reads.

use bookie_core::Briefing;
use serde_json::{Value, json};

use crate::hosts::Host;
use crate::output::counted;

/// Fixed, because the causes have paths that a repository chose.
const WARNING: &str = "Bookie left out some team records or global notes; `bookie doctor` says why";

/// `None` when there is nothing to say.
pub(super) fn to(host: Host, event_name: &str, briefing: &Briefing) -> Option<Value> {
    let (text, warns) = (briefing.text(), !briefing.warnings().is_empty());
    let mut reply = match (host, event_name) {
        // Cursor has no line for the person.
        _ if text.is_empty() && (!warns || host == Host::Cursor) => return None,
        _ if text.is_empty() => json!({}),
        (Host::Cursor, "stop") => return Some(json!({ "followup_message": text })),
        (Host::Cursor, _) => return Some(json!({ "additional_context": text })),
        // Claude Code would show this form as an error, and goes on for added context too.
        (Host::Codex, "Stop") | (Host::Gemini, "AfterAgent") => json!({ "decision": "block", "reason": text }),
        _ => json!({ "hookSpecificOutput": { "hookEventName": event_name, "additionalContext": text } }),
    };
    let recalled =
        (briefing.recalled() > 0).then(|| format!("Bookie recalled {}", counted(briefing.recalled(), "note")));
    let lines: Vec<String> = recalled.into_iter().chain(warns.then(|| WARNING.into())).collect();
    if !lines.is_empty() {
        reply["systemMessage"] = lines.join(". ").into();
    }
    Some(reply)
}
