//! What dreams and titles share: a request that the host sends to the auxiliary model, and its reply.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Result};
use crate::format::{excerpt, secrets};
use crate::guard::prose::ModelRequest;
use crate::guard::refusal::{Refusal, Stop};

const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_ERROR_BYTES: usize = 500;

/// A request to send, or the reason that there is none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PreparedRequest {
    /// What to send.
    pub request: Option<ModelRequest>,
    /// Why nothing is to be sent, for the owner.
    pub skipped: Option<String>,
    /// Whether that is because something went wrong, and not because there is nothing to do.
    pub failed: bool,
}

impl PreparedRequest {
    pub(super) fn skipped(reason: impl Into<String>) -> Self {
        Self { request: None, skipped: Some(reason.into()), failed: false }
    }

    pub(super) fn failed(reason: String) -> Self {
        Self { failed: true, ..Self::skipped(reason) }
    }

    pub(super) fn ready(request: ModelRequest) -> Self {
        Self { request: Some(request), skipped: None, failed: false }
    }
}

/// What came of a request.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelReply {
    /// The request's id.
    pub id: String,
    /// The model's text.
    pub text: Option<String>,
    /// Why there is none. It is stored, so leave out keys and URLs.
    pub error: Option<String>,
}

impl ModelReply {
    /// The model answered `request` with `text`.
    pub fn new(request: &ModelRequest, text: impl Into<String>) -> Self {
        Self { id: request.id().to_owned(), text: Some(text.into()), error: None }
    }

    /// The model could not be reached, or refused.
    pub fn failed(request: &ModelRequest, error: impl Into<String>) -> Self {
        Self { id: request.id().to_owned(), text: None, error: Some(error.into()) }
    }

    pub(super) fn into_text(self) -> Result<String> {
        let failure = |cause: &str| {
            Error::new(
                ErrorCode::Io,
                format!("the model failed: {}", excerpt::prefix(&secrets::mask(cause), MAX_ERROR_BYTES)),
            )
        };
        match (self.error, self.text.unwrap_or_default()) {
            (Some(error), _) => Err(failure(excerpt::prefix(&error, MAX_REPLY_BYTES))),
            (None, text) if text.trim().is_empty() => Err(failure("its reply was empty")),
            (None, text) if text.len() > MAX_REPLY_BYTES => Err(failure("its reply was over 1 MiB")),
            (None, text) => Ok(text),
        }
    }
}

/// Why work with the auxiliary model stopped, for the owner.
pub(super) fn explain(Stop { refusal, cause }: Stop) -> String {
    cause.map(|cause| cause.to_string()).unwrap_or_else(|| {
        match refusal {
            Refusal::Destination => {
                "that model is not permitted: it is not this session's destination, and needs a session of its own"
            }
            Refusal::NoDisclosure => "that model is not permitted: the session's grant has ended",
            Refusal::NoCapture => "the session may not save; open it with capture.summaries",
            _ => "what the model was shown has since been hidden or removed, so its reply was dropped",
        }
        .to_owned()
    })
}
