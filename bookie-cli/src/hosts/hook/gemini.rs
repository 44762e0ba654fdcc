//! Gemini CLI has no event after a compaction, and on resuming it drops each message that starts with a hook's text,
//! even a prompt that it put there itself. So the brief always travels behind a prompt, and never at a start.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use bookie_core::{ConversationEvent, EventKind};

use super::payload::Payload;

/// The reply that Gemini CLI makes up for its summary. Inside a message, the quotes would be escaped.
const COMPACTED: &str = r#""content":[{"text":"Got it. Thanks for the additional context!"}]"#;
/// How the standing brief begins.
const BRIEFED: &str = "<hook_context>Saved memory:";
/// Every prompt looks, so only the last turn has to fit.
const TAIL_BYTES: u64 = 8 << 20;

/// Makes the first prompt give the brief. A resumed conversation has it still.
pub(super) fn at_start(payload: &Payload) -> Vec<ConversationEvent> {
    let is_resumed = payload.source.as_deref() == Some("resume");
    (!is_resumed).then(|| ConversationEvent::new(EventKind::Compaction)).into_iter().collect()
}

pub(super) fn at_prompt(payload: &Payload) -> Vec<ConversationEvent> {
    let transcript = payload.transcript_path.as_deref().and_then(|path| tail(path).ok()).unwrap_or_default();
    let has_lost_brief = transcript.rsplit_once(COMPACTED).is_some_and(|(_, kept)| !kept.contains(BRIEFED));
    let typed = without_hook_context(payload.prompt.as_deref().unwrap_or_default());
    let compaction = has_lost_brief.then(|| ConversationEvent::new(EventKind::Compaction));
    compaction.into_iter().chain([ConversationEvent::new(EventKind::Prompt).prompt(typed)]).collect()
}

fn tail(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Run headless, it puts the text of other start hooks before the user's. It escapes `<` in that text.
fn without_hook_context(prompt: &str) -> &str {
    let added = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    added.map_or(prompt, |(_, typed)| typed.trim_start())
}
