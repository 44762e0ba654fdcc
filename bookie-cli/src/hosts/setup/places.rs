//! Where each host keeps its user's settings.

use std::env;
use std::path::{self, PathBuf};

use bookie_core::{Error, ErrorCode, Result};

use crate::hosts::Host;

impl Host {
    /// An editor's copy of a host is on no `PATH`, but has the folder.
    pub(crate) fn is_installed(self) -> bool {
        let is_on_path = |name| which::which(name).is_ok();
        self.settings_folder().is_ok_and(|folder| folder.is_dir())
            || is_on_path(self.id())
            || (self == Self::Cursor && is_on_path("cursor-agent"))
    }

    pub(crate) fn settings_folder(self) -> Result<PathBuf> {
        Ok(match self {
            Self::Claude => moved_by("CLAUDE_CONFIG_DIR", ".claude")?,
            Self::Codex => moved_by("CODEX_HOME", ".codex")?,
            Self::Gemini => moved_by("GEMINI_CLI_HOME", "")?.join(".gemini"),
            Self::Opencode => moved_by("XDG_CONFIG_HOME", ".config")?.join("opencode"),
            Self::Cursor => user_folder()?.join(".cursor"),
        })
    }
}

/// Claude Code's servers are beside its folder, unless that was moved.
pub(super) fn claude_state() -> Result<PathBuf> {
    Ok(moved_by("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"))
}

fn moved_by(variable: &str, default: &str) -> Result<PathBuf> {
    match env::var_os(variable).and_then(|folder| path::absolute(folder).ok()) {
        Some(folder) => Ok(folder),
        None => Ok(user_folder()?.join(default)),
    }
}

fn user_folder() -> Result<PathBuf> {
    let folder = env::home_dir().filter(|folder| folder.is_absolute());
    folder.ok_or_else(|| Error::new(ErrorCode::NotFound, "this user has no home folder; set HOME"))
}
