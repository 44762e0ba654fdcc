//! The JSON that a host writes to standard input.

use std::io::Read;
use std::path::PathBuf;

use bookie_core::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::input::mended_json;

/// An event holds a tool's whole result, which may be an image.
const MAX_BYTES: u64 = 64 << 20;

/// The fields of every host, together.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Payload {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    /// Cursor's name for `session_id`.
    pub conversation_id: Option<String>,
    /// Given inside a subagent, whose `session_id` is its parent's.
    pub agent_id: Option<String>,
    pub cwd: Option<PathBuf>,
    pub workspace_roots: Option<Vec<PathBuf>>,
    pub transcript_path: Option<PathBuf>,
    /// Why a session starts.
    pub source: Option<String>,
    pub prompt: Option<String>,
    pub tool_name: Option<String>,
    pub tool_input: Value,
    pub tool_response: Value,
    /// Cursor's name for `tool_response`.
    pub tool_output: Value,
    pub stop_hook_active: Option<bool>,
    /// Cursor's count of the follow-ups that hooks have sent.
    pub loop_count: Option<u64>,
    /// How a turn of Cursor's ended.
    pub status: Option<String>,
}

impl Payload {
    pub(super) fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        input
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| refusal(&format!("is unreadable: {cause}")))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refusal(&format!("is larger than {} MiB", MAX_BYTES >> 20)));
        }
        // The parser's own message may quote the prompt.
        serde_json::from_str(&mended_json(&bytes))
            .map_err(|cause| refusal(&format!("is not the JSON expected, at column {}", cause.column())))
    }
}

pub(super) fn refusal(problem: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("the host's event {problem}"))
}
