//! The HTTP client, which goes to one destination and no other.

use std::error::Error;
use std::iter::successors;
use std::time::Duration;

use bookie_core::{Api, ResolvedModel};
use reqwest::redirect::Policy;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| format!("cannot start the HTTP client: {cause}"))?;
    let done = runtime.block_on(work);
    // A plain drop would wait for a name lookup that the time-out has given up on.
    runtime.shutdown_background();
    Ok(done)
}

/// The API's shape, and the URL that its paths are appended to.
pub(super) fn endpoint(model: &ResolvedModel) -> Result<(Api, String), String> {
    match model.api.zip(model.base_url.as_deref()).ok_or_else(|| uncallable(model))? {
        // Anthropic's base URL is customarily written without its version.
        (api @ Api::AnthropicMessages, url) => Ok((api, format!("{}/v1/", url.trim_end_matches("/v1")))),
        (api, url) => Ok((api, format!("{url}/"))),
    }
}

pub(super) fn uncallable(model: &ResolvedModel) -> String {
    format!("the command cannot call {}; make it a custom provider, with api and baseUrl", model.provider)
}

pub(super) fn client(url: &str, timeout: Duration) -> reqwest::Result<reqwest::Client> {
    // The owner allowed one destination, and a redirect would take the key and the text to another.
    let client = reqwest::Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(timeout);
    // A proxy could read plain HTTP, which is how a model on this machine is reached. That needs no certificates either.
    let is_plain = reqwest::Url::parse(url).is_ok_and(|url| url.scheme() == "http");
    if is_plain { client.no_proxy().tls_certs_only([]) } else { client }.build()
}

pub(super) fn describe(error: reqwest::Error, timeout: Duration) -> String {
    if error.is_timeout() && !error.is_connect() {
        return super::timed_out(timeout);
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
