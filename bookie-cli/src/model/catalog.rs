//! Asks a provider which models it has. No note goes with the question.

use std::time::Duration;

use bookie_core::{Api, ResolvedModel};
use serde_json::Value;

use super::http;
use super::trouble::Trouble;

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_BYTES: usize = 16 << 20;

/// Whether the provider's catalog has the model. A failure never quotes the answer, which may repeat the key.
pub(crate) fn lists(model: &ResolvedModel) -> Result<bool, String> {
    if let Some(program) = model.command.as_ref().and_then(|command| command.first()) {
        // Running it would spend the owner's quota.
        return which::which(program).map(|_| true).map_err(|cause| format!("cannot run {program}: {cause}"));
    }
    let (api, endpoint) = http::endpoint(model)?;
    let failed = |cause| http::describe(cause, TIMEOUT);
    let (client, key) = (http::client(&endpoint, TIMEOUT).map_err(failed)?, model.api_key.trim());
    // 1,000 is the largest page of both APIs that have pages.
    let request = match api {
        Api::AnthropicMessages => client
            .get(format!("{endpoint}models?limit=1000"))
            .header("x-api-key", key)
            .header("anthropic-version", "2023-06-01"),
        Api::GoogleGenerativeAi => client.get(format!("{endpoint}models?pageSize=1000")).header("x-goog-api-key", key),
        _ if key.is_empty() => client.get(format!("{endpoint}models")),
        _ => client.get(format!("{endpoint}models")).bearer_auth(key),
    };
    let body = http::block_on(async {
        let (mut response, mut body) = (request.send().await.map_err(failed)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > MAX_BYTES {
                return Err(format!("the catalog is over {MAX_BYTES} bytes"));
            }
        }
        if !response.status().is_success() {
            let text = String::from_utf8_lossy(&body);
            return Err(Trouble::of_status(response.status(), response.headers(), &text).reason);
        }
        Ok(body)
    })??;
    let catalog: Value = serde_json::from_slice(&body).unwrap_or_default();
    let models = catalog["data"].as_array().or(catalog["models"].as_array());
    let models = models.ok_or("the answer is not a list of models; check the base URL")?;
    let mut ids = models.iter().filter_map(|entry| entry["id"].as_str().or(entry["name"].as_str()));
    Ok(ids.any(|id| id == model.model || id.strip_prefix("models/") == Some(&model.model)))
}
