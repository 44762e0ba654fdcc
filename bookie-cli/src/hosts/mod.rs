//! The coding agents that Bookie can be set up in.

pub(crate) mod activity;
mod ask;
pub(crate) mod events;
pub(crate) mod hook;
pub(crate) mod setup;

use std::path::PathBuf;

use bookie_core::{Result, wire};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Host {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Cursor,
}

impl Host {
    /// As it is typed.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
            Self::Cursor => "cursor",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "OpenCode",
            Self::Cursor => "Cursor",
        }
    }

    /// What `setup` did for this host. That it exists is the owner's consent.
    pub(crate) fn setup_record(self) -> Result<PathBuf> {
        Ok(folder()?.join(format!("{}.json", self.id())))
    }
}

fn folder() -> Result<PathBuf> {
    Ok(wire::default_home()?.join("hosts"))
}
