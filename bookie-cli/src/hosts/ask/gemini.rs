//! Gemini CLI always stores the conversation, so it gets a folder of its own that has only the owner's login.

use std::fs;
use std::path::Path;
use std::process::Command;

use bookie_core::{Error, ErrorCode, Result};
use serde_json::json;

use crate::hosts::Host;
use crate::hosts::setup::read_settings;

const LOGIN_FILES: [&str; 5] =
    ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env", "../.env"];
/// Which account and model to use, and what the owner does not want reported.
const KEPT_SETTINGS: [&str; 5] = ["security", "model", "modelConfigs", "privacy", "billing"];

pub(super) fn prepare(command: &mut Command, scratch: &Path, instructions: &Path) -> Result<()> {
    let (owners, own) = (Host::Gemini.settings_folder()?, scratch.join(".gemini"));
    let failed = |cause| Error::new(ErrorCode::Io, format!("cannot copy the login from {}: {cause}", owners.display()));
    fs::create_dir(&own).map_err(failed)?;
    for name in LOGIN_FILES.into_iter().filter(|name| owners.join(name).is_file()) {
        fs::copy(owners.join(name), own.join(name)).map_err(failed)?;
    }
    let mut settings = json!({
        "tools": {"core": []},
        "hooksConfig": {"enabled": false},
        "skills": {"enabled": false},
        "experimental": {"enableAgents": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
    });
    let owners = read_settings(&owners.join("settings.json"))?;
    for key in KEPT_SETTINGS.into_iter().filter(|&key| !owners[key].is_null()) {
        settings[key] = owners[key].clone();
    }
    super::write(&own.join("settings.json"), &settings.to_string())?;
    command.env("GEMINI_CLI_HOME", scratch).env("GEMINI_SYSTEM_MD", instructions);
    // An administrator's servers are in a file that this cannot replace, so a name that none has is the only one allowed.
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true").arg("--allowed-mcp-server-names=none of them");
    Ok(())
}
