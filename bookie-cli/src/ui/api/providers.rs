//! What the page may change of a provider: its form, whose id, type and API shape are not asked for, and a model card's test.

use bookie_core::{
    AllowRequest, Api, Config, CredentialSource, Edit, EditConfigRequest, Error, ErrorCode, KeyFrom, Memory,
    ProviderKind, ResolveModelRequest, Result,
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
    api_key_env: Option<String>,
    /// Whichever it is, a stored key and a variable's name stay.
    key_source: Option<KeySource>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum KeySource {
    Typed,
    Env,
    None,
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
    if let Some(name) = form.api_key_env.as_deref().map(str::trim) {
        // A key that was pasted here by mistake would be shown from then on.
        if !is_variable_name(name) {
            let message = "a variable's name has only capitals, digits and _, such as ACME_API_KEY";
            return Err(Error::new(ErrorCode::InvalidInput, message));
        }
        edits.push(set_or_remove("apiKeyEnv", name));
    }
    edits.extend(Some(form.api_key.trim()).filter(|key| !key.is_empty()).map(|key| set("apiKey", key)));
    edits.extend(form.key_source.map(|source| match source {
        KeySource::Typed => set_or_remove("keyFrom", ""),
        KeySource::Env => set("keyFrom", KeyFrom::Env.as_str()),
        KeySource::None => set("keyFrom", KeyFrom::None.as_str()),
    }));
    let mut config = edit_config(memory, EditConfigRequest::new(edits))?;
    // A key that was left blank is a server that needs none.
    if form.key_source == Some(KeySource::Typed) && config.providers[&id].credential_source != CredentialSource::Direct
    {
        config = memory.edit_config(EditConfigRequest::new([set("keyFrom", KeyFrom::None.as_str())]))?;
    }
    Ok(Saved { config, id })
}

/// A page that could name a provider's program could run anything. A model that goes takes its consent with it.
pub(super) fn edit_config(memory: &Memory, request: EditConfigRequest) -> Result<Config> {
    let names_command =
        |edit: Value| edit["path"][2] == "command" || edit["value"].to_string().contains(r#""command":"#);
    // As it was decoded, since an edit can be sent in more than one form.
    if request.edits.iter().map(|edit| json!(edit)).any(names_command) {
        return Err(Error::new(ErrorCode::Denied, "a provider's command can only be changed in config.toml"));
    }
    let (before, mut after) = (memory.config()?, memory.edit_config(request)?);
    let is_gone = |(id, old): &(String, _)| !after.destinations.iter().any(|(other, new)| other == id || new == old);
    for (_, gone) in Vec::from_iter(before.destinations.into_iter().filter(is_gone)) {
        after.consent = memory.allow(AllowRequest::default().destination(gone).revoke(true))?;
    }
    Ok(after)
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
