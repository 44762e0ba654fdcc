//! What starting the server permits. MCP does not say which model is behind it, so the destination is opaque.

use bookie_core::{
    CancelToken, Capture, Destination, HostAbilities, Memory, Result, Session, SessionOptions, ToolEffect, Vault,
};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};

use crate::output::tell;

const TURNED_OFF: &str =
    "denied: memory is turned off, or its configuration cannot be read. Nothing was read or written.";
/// Model APIs refuse an empty message. A brief is also empty when memory cannot be read, so this claims no more.
const EMPTY_BRIEF: &str = "Bookie has no brief to give.";

pub(crate) struct Grant {
    session: Session,
    /// `None` for a vault.
    memory: Option<Memory>,
}

impl Grant {
    pub(crate) fn of_memory(memory: Memory, is_read_only: bool) -> Result<Self> {
        // A broken configuration is named now, while the user is looking.
        memory.settings()?;
        Ok(Self { session: memory_session(&memory, is_read_only)?, memory: Some(memory) })
    }

    pub(crate) fn of_vault(vault: &Vault, project: String, class: Option<&str>, is_read_only: bool) -> Result<Self> {
        Ok(Self { session: vault.session(options(class, is_read_only).project(project))?, memory: None })
    }

    pub(super) fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref()
    }

    pub(super) fn instructions(&self) -> Option<String> {
        self.is_enabled().then(|| self.session.instructions())
    }

    pub(super) fn tools(&self) -> Vec<Tool> {
        if self.is_enabled() { self.session.tools().into_iter().map(advertised).collect() } else { Vec::new() }
    }

    /// A pending step is left unanswered, so the model gets its refusal.
    pub(super) fn call(&self, name: &str, arguments: JsonObject, cancel: &CancelToken) -> CallToolResult {
        if !self.is_enabled() {
            return CallToolResult::error(vec![ContentBlock::text(TURNED_OFF)]);
        }
        let session = self.session.with_cancel(cancel);
        let output = telling_failure(&session, || session.call(name, arguments, &destination()));
        let content = vec![ContentBlock::text(output.text())];
        if output.is_error() { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    pub(super) fn brief(&self, prompt: &str, cancel: &CancelToken) -> Result<String> {
        // A session keeps its first standing part, but a server outlives the conversation that it was made for.
        let fresh = self.memory().map(|memory| memory_session(memory, true)).transpose()?;
        let session = fresh.as_ref().unwrap_or(&self.session).with_cancel(cancel);
        let brief = telling_failure(&session, || session.brief(prompt, &destination()))?;
        let text = [brief.standing(), brief.recalled()].join("\n");
        Ok(if text.trim().is_empty() { EMPTY_BRIEF } else { text.trim() }.to_owned())
    }

    /// Read at each use, because the owner may turn the memory off while the server runs.
    fn is_enabled(&self) -> bool {
        self.memory().is_none_or(|memory| {
            memory
                .settings()
                .inspect_err(|cause| tell(&format!("error: {cause}")))
                .is_ok_and(|settings| settings.enabled)
        })
    }
}

fn advertised(tool: bookie_core::Tool) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(tool.effect == ToolEffect::Looks)
        .destructive(tool.effect.is_destructive())
        .idempotent(tool.effect.is_idempotent())
        .open_world(false);
    Tool::new(tool.name, tool.description, tool.input_schema).with_annotations(annotations)
}

fn destination() -> Destination {
    Destination::opaque("bookie mcp")
}

fn options(class: Option<&str>, is_read_only: bool) -> SessionOptions {
    let server = HostAbilities::default().approves(false).sees_replies(false).sees_compaction(false);
    let options = SessionOptions::new(&destination()).host(server).capture(Capture::default().summaries(!is_read_only));
    if let Some(class) = class { options.classes([class]) } else { options }
}

/// The class is named, so that no stored mark can add `local`.
fn memory_session(memory: &Memory, is_read_only: bool) -> Result<Session> {
    memory.session(options(Some("internal"), is_read_only))
}

/// The model gets a fixed text. The cause is for the owner, who finds it in the client's log.
fn telling_failure<T>(session: &Session, work: impl FnOnce() -> T) -> T {
    let last_failure = || session.status().last_failure.map(|cause| cause.to_string());
    let (before, result) = (last_failure(), work());
    if let Some(cause) = last_failure().filter(|cause| Some(cause) != before.as_ref()) {
        tell(&format!("refused: {cause}"));
    }
    result
}
