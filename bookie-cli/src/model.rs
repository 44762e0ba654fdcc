//! One call to a configured model. Only this and `catalog.rs` send anything to another machine.

use std::error::Error;
use std::iter::successors;
use std::time::Duration;

use bookie_core::{Api, ModelRequest, ResolvedModel};
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, StopReason};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget, webc};
use reqwest::StatusCode;
use reqwest::redirect::Policy;
use serde_json::json;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MALFORMED: &str = "the answer does not have the shape of the configured API; check api and baseUrl";

/// The model's text, or why there is none. It blocks, so it cannot be called from an async task.
///
/// The reason gets stored and shown, so it never quotes the answer, which may repeat the key or the request.
pub(crate) fn ask(model: &ResolvedModel, request: &ModelRequest, timeout: Duration) -> Result<String, String> {
    let (target, options) = target(model)?;
    let http = http_client(target.endpoint.base_url(), timeout).map_err(|cause| describe_http(cause, timeout))?;
    let client = genai::Client::builder().with_reqwest(http).build().map_err(|cause| describe(cause, timeout))?;
    let chat = ChatRequest::from_user(request.prompt()).with_system(request.system());
    let answer = block_on(client.exec_chat(target, chat, Some(&options)))?;
    let answer = answer.map_err(|cause| describe(cause, timeout))?;
    match answer.stop_reason {
        Some(StopReason::MaxTokens(_)) => Err("its reply was cut short; raise the model's maxTokens".into()),
        Some(StopReason::ContentFilter(_)) => Err("the provider's content filter stopped the reply".into()),
        _ => Ok(answer.into_texts().concat()),
    }
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| format!("cannot start the HTTP client: {cause}"))?;
    let done = runtime.block_on(work);
    // A plain drop would wait for a name lookup that the time-out has given up on.
    runtime.shutdown_background();
    Ok(done)
}

/// The API's shape, and the URL that its paths are appended to.
pub(crate) fn endpoint(model: &ResolvedModel) -> Result<(Api, String), String> {
    match model.api.zip(model.base_url.as_deref()).ok_or_else(|| uncallable(model))? {
        // Anthropic's base URL is customarily written without its version.
        (api @ Api::AnthropicMessages, url) => Ok((api, format!("{}/v1/", url.trim_end_matches("/v1")))),
        (api, url) => Ok((api, format!("{url}/"))),
    }
}

fn uncallable(model: &ResolvedModel) -> String {
    format!("the command cannot call {}; make it a custom provider, with api and baseUrl", model.provider)
}

fn target(model: &ResolvedModel) -> Result<(ServiceTarget, ChatOptions), String> {
    let (api, endpoint) = endpoint(model)?;
    let adapter = match api {
        Api::OpenAiCompletions => AdapterKind::OpenAI,
        Api::OpenAiResponses => AdapterKind::OpenAIResp,
        Api::GoogleGenerativeAi => AdapterKind::Gemini,
        Api::AnthropicMessages => AdapterKind::Anthropic,
        _ => return Err(uncallable(model)),
    };
    let max_tokens = model.max_tokens.map(|tokens| u32::try_from(tokens).unwrap_or(u32::MAX));
    let mut options = ChatOptions { max_tokens, ..ChatOptions::default() };
    let (id, key) = (&model.model, model.api_key.trim());
    // genai takes an ending such as that of `qwen-max` for a reasoning effort, and would call another model.
    // So it gets a name with no such ending, and the real one is put where the API expects it.
    let name = ModelIden::new(adapter, format!("{id}-"));
    let auth = if adapter == AdapterKind::Gemini {
        let url = format!("{endpoint}models/{id}:generateContent");
        AuthData::RequestOverride { url, headers: ("x-goog-api-key", key).into() }
    } else {
        options = options.with_extra_body(json!({ "model": id }));
        AuthData::from_single(key)
    };
    Ok((ServiceTarget { endpoint: Endpoint::from_owned(endpoint), auth, model: name }, options))
}

pub(crate) fn http_client(url: &str, timeout: Duration) -> reqwest::Result<reqwest::Client> {
    // The owner allowed one destination, and a redirect would take the key and the text to another.
    let client = reqwest::Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(timeout);
    // A proxy could read plain HTTP, which is how a model on this machine is reached. That needs no certificates either.
    let is_plain = reqwest::Url::parse(url).is_ok_and(|url| url.scheme() == "http");
    if is_plain { client.no_proxy().tls_certs_only([]) } else { client }.build()
}

fn describe(error: genai::Error, timeout: Duration) -> String {
    match error {
        genai::Error::WebModelCall { webc_error: webc::Error::Reqwest(cause), .. } => describe_http(cause, timeout),
        genai::Error::WebModelCall { webc_error: webc::Error::ResponseFailedStatus { status, .. }, .. } => {
            describe_status(status)
        }
        genai::Error::WebModelCall { .. } | genai::Error::ChatResponseGeneration { .. } => MALFORMED.into(),
        _ => "the request could not be built; check the provider and the model in config.toml".into(),
    }
}

pub(crate) fn describe_status(status: StatusCode) -> String {
    let advice = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "; check the key",
        StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND => "; check api, baseUrl, the model's id and its maxTokens",
        _ if status.is_redirection() => "; redirects are not followed, so put the final URL in baseUrl",
        _ => "",
    };
    format!("HTTP {status}{advice}")
}

pub(crate) fn describe_http(error: reqwest::Error, timeout: Duration) -> String {
    if error.is_timeout() && !error.is_connect() {
        return format!("timed out after {} s", timeout.as_secs());
    }
    let error = error.without_url();
    let causes = successors(Some(&error as &dyn Error), |&cause| cause.source());
    if error.is_connect() {
        return format!(
            "cannot connect to the provider: {}",
            causes.last().map(ToString::to_string).unwrap_or_default()
        );
    }
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
