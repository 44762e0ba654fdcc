//! What the page may change of a provider: its form, whose id, type and API shape are not asked for, and a model card's test.

use bookie_core::{
    Api, Config, Edit, EditConfigRequest, Error, ErrorCode, Memory, ProviderKind, ResolveModelRequest, Result,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::catalog;

/// Only what was changed, so that another tab's changes stay.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Form {
    /// Missing for a new provider.
    id: Option<String>,
    name: Option<String>,
    base_url: Option<String>,
    /// Blank keeps the stored key.
    #[serde(default)]
    api_key: String,
    /// When given, the key is read from this variable, and a stored one is removed.
    api_key_env: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Saved {
    id: String,
    config: Config,
}

pub(super) fn save(memory: &Memory, form: Form) -> Result<Saved> {
    let providers = memory.config()?.providers;
    let id = form.id.unwrap_or_else(|| format!("provider-{}", &uuid::Uuid::new_v4().simple().to_string()[..8]));
    let old = providers.get(&id);
    let set = |key: &str, value: &str| Edit::set(["providers", &id, key], value);
    let set_or_remove =
        |key: &str, value: &str| if value.is_empty() { Edit::remove(["providers", &id, key]) } else { set(key, value) };

    let mut edits = Vec::from_iter(old.is_none().then(|| set("type", ProviderKind::Custom.as_str())));
    edits.extend(form.name.map(|name| set("provider", name.trim())));
    if let Some(base_url) = form.base_url.as_deref().map(str::trim) {
        edits.push(set_or_remove("baseUrl", base_url));
        // A shape that the old address does not explain was chosen by hand.
        if old.is_none_or(|old| old.api.is_some() && old.api == old.base_url.as_deref().map(api_at)) {
            edits.push(set("api", api_at(base_url).as_str()));
        }
    }
    match (form.api_key_env.as_deref().map(str::trim), form.api_key.trim()) {
        // A key that was pasted here by mistake would be shown from then on.
        (Some(name), _) if !is_variable_name(name) => {
            let message = "a variable's name has only capitals, digits and _, such as ACME_API_KEY";
            return Err(Error::new(ErrorCode::InvalidInput, message));
        }
        (Some(""), _) => edits.push(set_or_remove("apiKeyEnv", "")),
        (Some(name), _) => edits.extend([set("apiKeyEnv", name), set_or_remove("apiKey", "")]),
        (None, "") => {}
        (None, key) => edits.push(set("apiKey", key)),
    }
    Ok(Saved { config: memory.edit_config(EditConfigRequest::new(edits))?, id })
}

/// A page that could name a provider's program could run anything.
pub(super) fn edit_config(memory: &Memory, request: EditConfigRequest) -> Result<Config> {
    let names_command =
        |edit: Value| edit["path"][2] == "command" || edit["value"].to_string().contains(r#""command":"#);
    // As it was decoded, since an edit can be sent in more than one form.
    if request.edits.iter().map(|edit| json!(edit)).any(names_command) {
        return Err(Error::new(ErrorCode::Denied, "a provider's command can only be changed in config.toml"));
    }
    memory.edit_config(request)
}

fn is_variable_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Nearly every other server speaks Chat Completions.
fn api_at(base_url: &str) -> Api {
    let Ok(url) = reqwest::Url::parse(base_url) else { return Api::OpenAiCompletions };
    match (url.host_str().unwrap_or_default(), url.path().trim_end_matches('/')) {
        ("api.openai.com", _) => Api::OpenAiResponses,
        (host, path) if host == "api.anthropic.com" || path.ends_with("/anthropic") => Api::AnthropicMessages,
        ("generativelanguage.googleapis.com", path) if !path.ends_with("/openai") => Api::GoogleGenerativeAi,
        _ => Api::OpenAiCompletions,
    }
}

#[derive(Serialize)]
pub(super) struct Test {
    /// Why it failed, if it did.
    problem: Option<String>,
}

pub(super) fn test(memory: &Memory, request: ResolveModelRequest) -> Result<Test> {
    let model = memory.resolve_model(request)?;
    let problem = match catalog::lists(&model) {
        Ok(true) => None,
        Ok(false) => Some(format!("{} does not list {}", model.provider, model.model)),
        Err(reason) => Some(reason),
    };
    Ok(Test { problem })
}
