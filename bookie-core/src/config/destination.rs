//! Where text is going. Bookie keeps a digest of it and nothing else.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result};
use crate::format::digest::Digest;

/// The model that will receive the text. Other fields, such as a key or headers, are ignored.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    rename_all_fields = "camelCase",
    expecting = "a destination is {provider, model, api, baseUrl} or {opaque}"
)]
#[non_exhaustive]
pub enum Destination {
    /// A model behind an HTTP API.
    #[non_exhaustive]
    Endpoint {
        /// Who serves it.
        provider: String,
        /// Its id there.
        model: String,
        /// The API's shape, such as `anthropic-messages`.
        api: String,
        /// The URL that is really used: http(s), with no user name, query or fragment.
        base_url: String,
    },
    /// Any other model.
    #[non_exhaustive]
    Opaque {
        /// A name of the host's choosing.
        opaque: String,
    },
}

impl Destination {
    /// A model behind an HTTP API.
    pub fn endpoint(
        provider: impl Into<String>,
        model: impl Into<String>,
        api: impl Into<String>,
        base_url: impl Into<String>,
    ) -> Self {
        Self::Endpoint { provider: provider.into(), model: model.into(), api: api.into(), base_url: base_url.into() }
    }

    /// A model that has no URL, such as one in the host's own process.
    pub fn opaque(name: impl Into<String>) -> Self {
        Self::Opaque { opaque: name.into() }
    }

    pub(crate) fn model_name(&self) -> &str {
        match self {
            Self::Endpoint { model, .. } => model,
            Self::Opaque { .. } => "unnamed",
        }
    }

    pub(crate) fn digest(&self) -> Result<Digest> {
        let parts = match self {
            Self::Opaque { opaque } => vec![opaque.clone()],
            Self::Endpoint { provider, model, api, base_url } => {
                vec![provider.clone(), model.clone(), api.clone(), normalized(base_url)?]
            }
        };
        if parts.iter().any(|part| part.trim().is_empty()) {
            return Err(Error::input("a field of the destination is empty"));
        }
        Ok(Digest::of(json!(parts).to_string()))
    }
}

/// A mistaken URL may hold a key, so it is not printed.
impl std::fmt::Debug for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Endpoint { provider, model, .. } => {
                f.debug_struct("Endpoint").field("provider", provider).field("model", model).finish_non_exhaustive()
            }
            Self::Opaque { opaque } => f.debug_tuple("Opaque").field(opaque).finish(),
        }
    }
}

fn normalized(base_url: &str) -> Result<String> {
    let url = url::Url::parse(base_url).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().or(url.query()).or(url.fragment()).is_none()
    });
    let url = url.ok_or_else(|| {
        Error::input(
            "baseUrl must be an http(s) URL with no user name, query or fragment; for anything else use {opaque}",
        )
    })?;
    Ok(url.as_str().trim_end_matches('/').to_owned())
}
