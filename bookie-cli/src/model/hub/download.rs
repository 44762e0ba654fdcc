//! Fetches one file from the hub. `reqwest` reads the proxy variables, and drops the token on a redirect to another host.

use std::error::Error;
use std::io::Write;
use std::iter::successors;

use reqwest::{Client, StatusCode};

use super::choices::{Choice, Pinned};
use super::environment;
use crate::model::http::block_on;

/// Writes at most a little more than the pinned size, and tells `on_bytes` of each part.
pub(super) fn download(
    choice: &Choice,
    file: &Pinned,
    to: &mut impl Write,
    on_bytes: impl Fn(u64),
) -> Result<(), String> {
    if environment::is_offline() {
        return Err("HF_HUB_OFFLINE is set, and the hub's cache does not have it".into());
    }
    let url = format!("{}/{}/resolve/{}/{}", environment::endpoint(), choice.repository, choice.revision, file.path);
    let client = Client::builder().user_agent(concat!("bookie/", env!("CARGO_PKG_VERSION")));
    let client = client.connect_timeout(environment::patience()).read_timeout(environment::patience());
    let mut request = client.build().map_err(first_cause)?.get(url);
    if let Some(token) = environment::token() {
        request = request.bearer_auth(token);
    }
    block_on(async {
        let mut response = request.send().await.map_err(|error| match error.is_builder() {
            true => format!("check HF_ENDPOINT and HF_TOKEN: {}", first_cause(error)),
            false => format!("cannot reach the hub: {}", first_cause(error)),
        })?;
        if !response.status().is_success() {
            return Err(refusal(response.status()));
        }
        let mut received = 0;
        let cut = |received, cause| format!("the download was cut after {received} of {} bytes: {cause}", file.bytes);
        while received <= file.bytes
            && let Some(part) = response.chunk().await.map_err(|error| cut(received, first_cause(error)))?
        {
            to.write_all(&part).map_err(|cause| format!("cannot save it: {cause}"))?;
            received += part.len() as u64;
            on_bytes(part.len() as u64);
        }
        Ok(())
    })?
}

fn refusal(status: StatusCode) -> String {
    let advice = match status.as_u16() {
        401 | 403 => "check HF_TOKEN, and that your network allows the hub",
        404 => "it does not have this file; check HF_ENDPOINT",
        _ => "try later",
    };
    format!("the hub answered {status}: {advice}")
}

/// The URL is left out, since an endpoint or a redirect may hold a credential.
fn first_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    successors(Some(&error as &dyn Error), |&cause| cause.source()).last().map(ToString::to_string).unwrap_or_default()
}
