//! Which host runs the hook, and whether the hook may answer it.

use std::{env, fs};

use serde_json::Value;

use crate::hosts::Host;

#[derive(Clone, Copy)]
pub(crate) enum Caller {
    Host(Host),
    /// The plugin that Claude Code and Codex share.
    Plugin,
}

impl Caller {
    /// `None` when the owner has not set the host up, or when another hook answers the same event.
    pub(super) fn host(self) -> Option<Host> {
        let host = match self {
            Self::Host(host) => host,
            Self::Plugin => plugin_host(),
        };
        // Cursor also runs the hooks that it finds in Claude Code's settings.
        if host == Host::Claude && env::var_os("CURSOR_VERSION").is_some() {
            return None;
        }
        let record = fs::read(host.setup_record().ok()?).ok()?;
        let has_own_hooks = || serde_json::from_slice::<Value>(&record).is_ok_and(|record| record["hooks"] == true);
        (matches!(self, Self::Host(_)) || !has_own_hooks()).then_some(host)
    }
}

/// Both hosts set `CLAUDE_PLUGIN_ROOT`, and Codex sets `PLUGIN_ROOT` to the same. An inherited value differs from it.
fn plugin_host() -> Host {
    let root = env::var_os("PLUGIN_ROOT");
    if root.is_some() && root == env::var_os("CLAUDE_PLUGIN_ROOT") { Host::Codex } else { Host::Claude }
}
