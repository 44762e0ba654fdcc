//! What starting the server permits. MCP does not say which model is behind it, so the destination is opaque.

use std::sync::OnceLock;

use bookie_core::{
    CancelToken, Capture, Destination, HostAbilities, Memory, Result, Session, SessionOptions, SessionStatus,
    ToolEffect, Vault,
};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};

use crate::output::tell;

/// Model APIs refuse an empty message. A brief is also empty when memory cannot be read, so this claims no more.
const EMPTY_BRIEF: &str = "Bookie has no brief to give.";

pub(crate) struct Grant {
    session: Session,
    /// A memory's session for calls, under the name that the client gave. It is made by the first call.
    named: OnceLock<Option<Session>>,
    is_read_only: bool,
    /// `None` for a vault.
    memory: Option<Memory>,
    /// The names of the tools that change something.
    writers: Vec<String>,
}

impl Grant {
    pub(crate) fn of_memory(memory: Memory, is_read_only: bool) -> Result<Self> {
        // A broken configuration is named now, while the user is looking.
        memory.settings()?;
        // From a session that has its tools even while the memory is off.
        let writers = writers(&memory.session(memory_options(is_read_only).follow_memory(false))?);
        let session = memory.session(memory_options(is_read_only))?;
        Ok(Self { session, named: OnceLock::new(), is_read_only, memory: Some(memory), writers })
    }

    pub(crate) fn of_vault(vault: &Vault, project: String, class: Option<&str>, is_read_only: bool) -> Result<Self> {
        let session = vault.session(options(class, is_read_only).project(project))?;
        Ok(Self { writers: writers(&session), session, named: OnceLock::new(), is_read_only, memory: None })
    }

    pub(super) fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref()
    }

    pub(super) fn instructions(&self) -> Option<String> {
        Some(self.session.instructions()).filter(|text| !text.is_empty())
    }

    pub(super) fn is_on(&self) -> bool {
        self.instructions().is_some()
    }

    pub(super) fn writes(&self, tool: &str) -> bool {
        self.writers.iter().any(|name| name == tool)
    }

    pub(super) fn tools(&self) -> Vec<Tool> {
        let tools = self.session.tools();
        if tools.is_empty()
            && let Some(Err(cause)) = self.memory().map(Memory::settings)
        {
            tell(&format!("error: {cause}"));
        }
        tools.into_iter().map(advertised).collect()
    }

    /// A pending step is left unanswered, so the model gets its refusal.
    pub(super) fn call(
        &self,
        name: &str,
        arguments: JsonObject,
        client: Option<String>,
        cancel: &CancelToken,
    ) -> CallToolResult {
        let named = self.named.get_or_init(|| {
            let mut options = memory_options(self.is_read_only);
            options.host.name = client;
            // MCP does not say which conversation a call is from, so the activity log takes one run of the server as one.
            options.session_id = Some(format!("mcp-{}", uuid::Uuid::new_v4().simple()));
            self.memory()?.session(options).ok()
        });
        let session = named.as_ref().unwrap_or(&self.session).with_cancel(cancel);
        let output = telling_failure(&session, || session.call(name, arguments, &destination()));
        let content = vec![ContentBlock::text(output.text())];
        if output.is_error() { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    pub(super) fn brief(&self, prompt: &str, cancel: &CancelToken) -> Result<String> {
        // A session keeps its first standing part, but a server outlives the conversation that it was made for.
        let fresh = self.memory().map(|memory| memory.session(memory_options(true))).transpose()?;
        let session = fresh.as_ref().unwrap_or(&self.session).with_cancel(cancel);
        let brief = telling_failure(&session, || session.brief(prompt, &destination()))?;
        let text = [brief.standing(), brief.recalled()].join("\n");
        Ok(if text.trim().is_empty() { EMPTY_BRIEF } else { text.trim() }.to_owned())
    }
}

fn writers(session: &Session) -> Vec<String> {
    session.tools().into_iter().filter(|tool| tool.effect != ToolEffect::Looks).map(|tool| tool.name).collect()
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
fn memory_options(is_read_only: bool) -> SessionOptions {
    options(Some("internal"), is_read_only).follow_memory(true)
}

/// The model gets a fixed text. The cause is for the owner, who finds it in the client's log.
fn telling_failure<T>(session: &Session, work: impl FnOnce() -> T) -> T {
    let troubles = || {
        let SessionStatus { last_failure, warnings, .. } = session.status();
        let refusal = last_failure.map(|cause| format!("refused: {cause}"));
        refusal.into_iter().chain(warnings.iter().map(|warning| format!("warning: {warning}"))).collect::<Vec<_>>()
    };
    let (before, result) = (troubles(), work());
    troubles().iter().filter(|trouble| !before.contains(trouble)).for_each(|trouble| tell(trouble));
    result
}
