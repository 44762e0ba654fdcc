//! Codex has no one switch for its tools. Some come with a feature, some with a setting and some with the model.

use std::path::Path;
use std::process::{Command, Stdio};

use bookie_core::{Error, ErrorCode, Result};
use serde_json::{Value, json};

use crate::hosts::Host;
use crate::hosts::setup::read_settings;

/// Codex refuses a key that it does not know, so a version that differs fails and does not run with tools.
const SETTINGS: [&str; 21] = [
    "features.apps=false",
    "features.code_mode=false",
    "features.goals=false",
    "features.hooks=false",
    "features.image_generation=false",
    "features.memories=false",
    "features.multi_agent_v2=false",
    "features.plugins=false",
    "features.shell_tool=false",
    "features.sleep_tool=false",
    "features.view_image=false",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "web_search=disabled",
    "notify=[]",
    "developer_instructions=''",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
];

pub(super) fn prepare(command: &mut Command, scratch: &Path, instructions: &Path) -> Result<()> {
    let catalog = scratch.join("models.json");
    super::write(&catalog, &models_without_tools(Command::new(command.get_program()).current_dir(scratch))?)?;
    // An empty table would be merged with the owner's and change nothing. JSON's strings are TOML's too.
    let servers = table("mcp_servers")?.into_iter().map(|(name, _)| format!("{}={{enabled=false}}", json!(name)));
    let for_this_run = [
        format!("mcp_servers={{{}}}", servers.collect::<Vec<_>>().join(",")),
        format!("model_catalog_json={}", json!(catalog.to_string_lossy())),
        format!("model_instructions_file={}", json!(instructions.to_string_lossy())),
    ];
    command.args(["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]);
    for setting in SETTINGS.into_iter().chain(for_this_run.iter().map(String::as_str)) {
        command.args(["-c", setting]);
    }
    Ok(())
}

/// The variables that hold the keys of the owner's own providers.
pub(super) fn key_variables() -> Result<Vec<String>> {
    Ok(table("model_providers")?.values().filter_map(|provider| Some(provider["env_key"].as_str()?.into())).collect())
}

fn table(name: &str) -> Result<serde_json::Map<String, Value>> {
    let config = read_settings(&Host::Codex.settings_folder()?.join("config.toml"))?;
    Ok(config[name].as_object().cloned().unwrap_or_default())
}

fn models_without_tools(codex: &mut Command) -> Result<String> {
    let unlisted = || Error::new(ErrorCode::Io, "`codex debug models` did not list Codex's models");
    let listed = codex.args(["debug", "models"]).stderr(Stdio::inherit()).output().map_err(|_| unlisted())?;
    let mut catalog: Value = serde_json::from_slice(&listed.stdout).map_err(|_| unlisted())?;
    let models = catalog.get_mut("models").and_then(Value::as_array_mut).ok_or_else(unlisted)?;
    let bare = json!({
        "apply_patch_tool_type": null,
        "experimental_supported_tools": [],
        "multi_agent_version": null,
        "shell_type": "disabled",
        "supports_search_tool": false,
        "tool_mode": null,
    });
    for model in models.iter_mut().filter_map(Value::as_object_mut) {
        model.extend(bare.as_object().cloned().unwrap_or_default());
    }
    Ok(catalog.to_string())
}
