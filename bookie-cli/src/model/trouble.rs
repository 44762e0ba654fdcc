//! What kind of failure a provider's answer is, and what may help. No text of the answer is passed on.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

pub(super) const FILTERED: &str = "the provider's content filter stopped it";
const BAD_KEY: &str = "check the key";
const NO_CREDIT: &str = "the account has no credit left";
const TOO_LONG: &str = "the request is too long for the model; set its contextWindow";

/// Providers send these under a status that would say something else, such as 400 for a bad key or 429 for no credit.
const SIGNS: [(&str, &[&str]); 5] = [
    (BAD_KEY, &["api_key_invalid", "invalid_api_key", "valid api key"]),
    (NO_CREDIT, &["insufficient_quota", "credit balance", "billing_error", "spend_limit_reached", "api usage limits"]),
    (FILTERED, &["content_filter", "content filtering", "content_policy", "flagged", "invalid_prompt"]),
    (
        TOO_LONG,
        &[
            "context_length_exceeded",
            "exceed_context_size",
            "context length",
            "prompt is too long",
            "input token count",
        ],
    ),
    ("the provider does not serve this country", &["location is not supported", "unsupported_country"]),
];

pub(super) struct Trouble {
    pub reason: String,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    None,
    /// It may pass. The provider may have said when.
    Wait(Option<Duration>),
    /// OpenAI's reasoning models know the limit by another name, and a deployment's name does not show that it is one.
    RenameLimit,
    /// The request was refused for no reason that we know, which may be an option that this server lacks.
    Simplify,
}

impl From<String> for Trouble {
    fn from(reason: String) -> Self {
        Self { reason, remedy: Remedy::None }
    }
}

impl Trouble {
    pub(super) fn of_status(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let (advice, remedy) = diagnose(status, headers, body);
        let name = status.canonical_reason().map(|name| format!(" {name}")).unwrap_or_default();
        Self { reason: format!("HTTP {}{name}; {advice}", status.as_u16()), remedy }
    }

    /// A failure that came with status 200, as a gateway's does once it has begun to answer.
    pub(super) fn in_body(body: &Value) -> Option<Self> {
        if body["promptFeedback"]["blockReason"].is_string() || body["incomplete_details"]["reason"] == "content_filter"
        {
            return Some(FILTERED.to_owned().into());
        }
        let is_given = |error: &&Value| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty());
        let error = [&body["error"], &body["choices"][0]["error"]].into_iter().find(is_given)?;
        let status = error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let (advice, remedy) =
            diagnose(status.unwrap_or(StatusCode::BAD_GATEWAY), &HeaderMap::new(), &error.to_string());
        Some(Self { reason: format!("the answer is an error; {advice}"), remedy })
    }
}

fn diagnose(status: StatusCode, headers: &HeaderMap, body: &str) -> (&'static str, Remedy) {
    let text = body.to_lowercase();
    let sign = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| text.contains(sign)));
    let check = "check api, baseUrl, the model's id and its maxTokens";
    match (sign, status.as_u16()) {
        (Some(&(advice, _)), _) => (advice, Remedy::None),
        (_, 401 | 403) => (BAD_KEY, Remedy::None),
        (_, 402) => (NO_CREDIT, Remedy::None),
        (_, 413) => (TOO_LONG, Remedy::None),
        (_, 400) if text.contains("max_completion_tokens") => (check, Remedy::RenameLimit),
        (_, 400 | 422) => (check, Remedy::Simplify),
        (_, 404) => (check, Remedy::None),
        (_, 429) => ("the provider's rate limit was reached", Remedy::Wait(asked_wait(headers, body))),
        (_, 408 | 500..) => ("the provider is in trouble", Remedy::Wait(asked_wait(headers, body))),
        (_, 300..400) => ("redirects are not followed, so put the final URL in baseUrl", Remedy::None),
        _ => ("the provider refused", Remedy::None),
    }
}

/// `Retry-After` has seconds or a date. Gemini says it in the body instead.
fn asked_wait(headers: &HeaderMap, body: &str) -> Option<Duration> {
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    if let Some(header) = headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()) {
        let date = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok();
        return seconds(header).or_else(|| date()?.duration_since(jiff::Timestamp::now()).try_into().ok());
    }
    let body: Value = serde_json::from_str(body).ok()?;
    let delay = body["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    seconds(delay.strip_suffix('s')?)
}
