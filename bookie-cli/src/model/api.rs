//! A model behind one of the four APIs.

use std::time::Duration;

use bookie_core::{Api, ModelRequest, ResolvedModel};
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatResponse, JsonSpec, StopReason};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget, webc};
use serde_json::json;
use tokio::time::{self, Instant};

use super::http;
use super::trouble::{FILTERED, Remedy, Trouble};

/// Before each further try, unless the provider names its own.
const WAITS: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(4), Duration::from_secs(16)];
/// That API requires a limit, and this is the one that genai fills in.
const ANTHROPIC_DEFAULT_LIMIT: u64 = 64_000;
const MALFORMED: &str = "the answer does not have the shape of the configured API; check api and baseUrl";

struct Call<'a> {
    model: &'a ResolvedModel,
    request: &'a ModelRequest,
    target: ServiceTarget,
    sends_schema: bool,
    renames_limit: bool,
}

/// All tries together end within `timeout`.
pub(super) fn ask(model: &ResolvedModel, request: &ModelRequest, timeout: Duration) -> Result<String, String> {
    let target = target(model)?;
    let client = http::client(target.endpoint.base_url(), timeout).map_err(|cause| http::describe(cause, timeout))?;
    let client =
        genai::Client::builder().with_reqwest(client).build().map_err(|cause| trouble(cause, timeout).reason)?;
    let mut call = Call { model, request, target, sends_schema: request.schema().is_some(), renames_limit: false };
    http::block_on(async {
        let (deadline, mut waits) = (Instant::now() + timeout, WAITS.into_iter());
        loop {
            let chat = ChatRequest::from_user(request.prompt()).with_system(request.system());
            let options = call.options();
            let answer = time::timeout_at(deadline, client.exec_chat(call.target.clone(), chat, Some(&options))).await;
            let answer = answer.map_err(|_| super::timed_out(timeout))?.map_err(|cause| trouble(cause, timeout));
            let Trouble { reason, remedy } = match answer.and_then(text) {
                Ok(text) => return Ok(text),
                Err(trouble) => trouble,
            };
            match remedy {
                Remedy::RenameLimit if !call.renames_limit => call.renames_limit = true,
                Remedy::RenameLimit | Remedy::Simplify if call.sends_schema => call.sends_schema = false,
                Remedy::Wait(asked) => {
                    let wait = waits.next().map(|own| asked.unwrap_or(own));
                    let left = deadline.saturating_duration_since(Instant::now());
                    time::sleep(wait.filter(|&wait| wait < left).ok_or(reason)?).await;
                }
                _ => return Err(reason),
            }
        }
    })?
}

impl Call<'_> {
    fn options(&self) -> ChatOptions {
        let mut options = ChatOptions::default().with_capture_raw_body(true);
        options.response_format =
            self.request.schema().filter(|_| self.sends_schema).map(|it| JsonSpec::new("reply", it.clone()).into());
        // A server refuses a request that, with the longest reply, would not fit the window.
        let most = self.model.context_window / 2;
        let needs_one = self.target.model.adapter_kind == AdapterKind::Anthropic && most < ANTHROPIC_DEFAULT_LIMIT;
        let limit = self.model.max_tokens.map(|tokens| tokens.min(most)).or(needs_one.then_some(most));
        let mut extra = json!({ "model": self.model.model });
        match limit {
            Some(limit) if self.renames_limit => extra["max_completion_tokens"] = limit.into(),
            _ => options.max_tokens = limit.map(|tokens| u32::try_from(tokens).unwrap_or(u32::MAX)),
        }
        options.extra_body = (self.target.model.adapter_kind != AdapterKind::Gemini).then_some(extra);
        options
    }
}

fn target(model: &ResolvedModel) -> Result<ServiceTarget, String> {
    let (api, endpoint) = http::endpoint(model)?;
    let adapter = match api {
        Api::OpenAiCompletions => AdapterKind::OpenAI,
        Api::OpenAiResponses => AdapterKind::OpenAIResp,
        Api::GoogleGenerativeAi => AdapterKind::Gemini,
        Api::AnthropicMessages => AdapterKind::Anthropic,
        _ => return Err(http::uncallable(model)),
    };
    let (id, key) = (&model.model, model.api_key.trim());
    // genai takes an ending such as that of `qwen-max` for a reasoning effort, and would call another model.
    // So it gets a name with no such ending, and the real one is put where the API expects it.
    let name = ModelIden::new(adapter, format!("{id}-"));
    let auth = if adapter == AdapterKind::Gemini {
        let url = format!("{endpoint}models/{id}:generateContent");
        AuthData::RequestOverride { url, headers: ("x-goog-api-key", key).into() }
    } else {
        AuthData::from_single(key)
    };
    Ok(ServiceTarget { endpoint: Endpoint::from_owned(endpoint), auth, model: name })
}

fn text(answer: ChatResponse) -> Result<String, Trouble> {
    if let Some(trouble) = answer.captured_raw_body.as_ref().and_then(Trouble::in_body) {
        return Err(trouble);
    }
    match answer.stop_reason {
        Some(StopReason::MaxTokens(_)) => Err("its reply was cut short; raise the model's maxTokens".to_owned().into()),
        Some(StopReason::ContentFilter(_)) => Err(FILTERED.to_owned().into()),
        _ => Ok(answer.into_texts().concat()),
    }
}

fn trouble(error: genai::Error, timeout: Duration) -> Trouble {
    let malformed = || MALFORMED.to_owned().into();
    match error {
        genai::Error::WebModelCall { webc_error, .. } => match webc_error {
            webc::Error::Reqwest(cause) => {
                // A machine that is offline stays so for longer than these tries last.
                let was_dropped = !(cause.is_connect() || cause.is_timeout() || cause.is_builder());
                let remedy = if was_dropped { Remedy::Wait(None) } else { Remedy::None };
                Trouble { reason: http::describe(cause, timeout), remedy }
            }
            webc::Error::ResponseFailedStatus { status, headers, body } => Trouble::of_status(status, &headers, &body),
            _ => malformed(),
        },
        genai::Error::ChatResponseGeneration { response_body, .. } => {
            Trouble::in_body(&response_body).unwrap_or_else(malformed)
        }
        _ => "the request could not be built; check the provider and the model in config.toml".to_owned().into(),
    }
}
