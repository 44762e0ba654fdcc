//! The events for which each host is asked to run `bookie hook`.

use super::Host;

#[derive(Clone, Copy, Debug)]
pub(crate) struct HookEvent {
    pub name: &'static str,
    /// A pattern for the tools' names, so that no other tool starts a process.
    pub matcher: Option<&'static str>,
}

const fn on(name: &'static str) -> HookEvent {
    HookEvent { name, matcher: None }
}

const fn on_tools(name: &'static str, matcher: &'static str) -> HookEvent {
    HookEvent { name, matcher: Some(matcher) }
}

/// One list for Claude Code and Codex, since one plugin serves both.
const SHARED: &[HookEvent] = &[
    on("SessionStart"),
    on("SubagentStart"),
    on("UserPromptSubmit"),
    on_tools(
        "PostToolUse",
        "^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|apply_patch|.*bookie_(remember|journal))$",
    ),
    on("Stop"),
];

const GEMINI: &[HookEvent] = &[
    on("SessionStart"),
    on("BeforeAgent"),
    on_tools("AfterTool", "^(read_file|write_file|replace|run_shell_command|.*bookie_(remember|journal))$"),
    on("AfterAgent"),
];

const CURSOR: &[HookEvent] = &[on("sessionStart"), on("postToolUse"), on("preCompact"), on("stop")];

impl Host {
    /// OpenCode has none: its plugin chooses when to call.
    pub(crate) fn hook_events(self) -> &'static [HookEvent] {
        match self {
            Self::Claude | Self::Codex => SHARED,
            Self::Gemini => GEMINI,
            Self::Cursor => CURSOR,
            Self::Opencode => &[],
        }
    }
}
