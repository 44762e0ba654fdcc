//! A host's event, in the core's terms.

use std::env;
use std::path::{Path, PathBuf};

use bookie_core::{ConversationEvent, EventKind, Result};

use super::payload::{Payload, refusal};
use super::{gemini, tools};
use crate::hosts::Host;

pub(super) struct Event {
    /// The folder whose memory is meant.
    pub project: PathBuf,
    pub cwd: PathBuf,
    pub conversation: String,
    /// The conversation that started this one, if this is a subagent's.
    parent: Option<String>,
    /// Only the last may give text: the core takes a text as delivered, and a host takes one.
    pub steps: Vec<ConversationEvent>,
}

impl Event {
    /// `None` for one that memory has no part in.
    pub(super) fn of(host: Host, payload: &Payload) -> Result<Option<Self>> {
        let id = [&payload.conversation_id, &payload.session_id].into_iter().flatten().find(|id| !id.is_empty());
        let session = format!("{}-{}", host.id(), id.ok_or_else(|| refusal("names no session"))?);
        let (conversation, parent) = match &payload.agent_id {
            Some(agent) => (format!("{session}-{agent}"), Some(session)),
            None => (session, None),
        };
        let cwd = payload.cwd.clone().filter(|cwd| cwd.is_absolute());
        let project = fixed_folder(host, payload).or(cwd.clone()).ok_or_else(|| refusal("names no folder"))?;
        let cwd = cwd.unwrap_or_else(|| project.clone());
        let steps = steps(host, payload, &project, &cwd);
        Ok((!steps.is_empty()).then_some(Self { project, cwd, conversation, parent, steps }))
    }

    /// Whether it may be the first to read the memory.
    pub(super) fn may_open(&self, host: Host) -> bool {
        let first = if host == Host::Gemini { EventKind::Prompt } else { EventKind::Start };
        self.steps.iter().any(|step| step.kind == first)
    }

    /// Whether it consults the memory for a start or a prompt.
    pub(super) fn recalls(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.kind, EventKind::Start | EventKind::Prompt))
    }

    /// A subagent's edits and saves count for its parent's turn. With no files, they give the parent no text.
    pub(super) fn for_parent(&self) -> Option<(&str, ConversationEvent)> {
        let step = self.steps.iter().find(|step| matches!(step.kind, EventKind::Edit | EventKind::Save))?;
        Some((self.parent.as_deref()?, ConversationEvent::new(step.kind)))
    }
}

/// Claude Code's `cwd` follows the model's `cd`, and Cursor gives one only for some tools.
fn fixed_folder(host: Host, payload: &Payload) -> Option<PathBuf> {
    let folder = match host {
        Host::Claude => env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from),
        Host::Cursor => payload.workspace_roots.iter().flatten().next().map(|root| from_uri_path(root)),
        Host::Codex | Host::Gemini | Host::Opencode => None,
    };
    folder.filter(|folder| folder.is_absolute())
}

/// Cursor on Windows writes `/c:/project`.
fn from_uri_path(path: &Path) -> PathBuf {
    let rest = path.to_str().and_then(|text| text.strip_prefix('/')).map(Path::new);
    rest.filter(|rest| cfg!(windows) && rest.is_absolute()).unwrap_or(path).to_owned()
}

fn steps(host: Host, payload: &Payload, project: &Path, cwd: &Path) -> Vec<ConversationEvent> {
    let [start, compaction, prompt, turn_end] =
        [EventKind::Start, EventKind::Compaction, EventKind::Prompt, EventKind::TurnEnd].map(ConversationEvent::new);
    match payload.hook_event_name.as_str() {
        "SessionStart" if host == Host::Gemini => gemini::at_start(payload),
        "SessionStart" if matches!(payload.source.as_deref(), Some("compact" | "clear")) => vec![compaction, start],
        "SessionStart" | "SubagentStart" | "sessionStart" => vec![start],
        "PreCompact" | "preCompact" => vec![compaction],
        "UserPromptSubmit" => vec![prompt.prompt(payload.prompt.as_deref().unwrap_or_default())],
        "BeforeAgent" => gemini::at_prompt(payload),
        "PostToolUse" | "AfterTool" | "postToolUse" => tools::event(payload, project, cwd).into_iter().collect(),
        "Stop" | "AfterAgent" | "stop" if may_go_on(payload) => vec![turn_end],
        _ => Vec::new(),
    }
}

/// Not when a hook has prolonged the turn already, nor when the user has stopped it.
fn may_go_on(payload: &Payload) -> bool {
    payload.stop_hook_active != Some(true)
        && payload.loop_count.unwrap_or(0) == 0
        && payload.status.as_deref().is_none_or(|status| status == "completed")
}
