//! What one model would be given, from a session like the one that its host would open.

use bookie_core::{Brief, ConsentAnswer, ConsentRequest, Destination, Memory, Result, SessionOptions, ToolOutput};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Deserialize)]
pub(super) struct Request {
    destination: Destination,
    prompt: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Preview {
    /// Whether memory is turned off.
    is_off: bool,
    consent: ConsentAnswer,
    brief: Brief,
    /// What `bookie_search` answers to the prompt.
    search: Option<ToolOutput>,
}

pub(super) fn view(memory: &Memory, Request { destination, prompt }: Request) -> Result<Preview> {
    let session = memory.session(SessionOptions::new(&destination))?;
    let brief = session.brief(prompt.as_str(), &destination)?;
    if let Some(cause) = session.status().last_failure {
        return Err(cause);
    }
    let search =
        (!prompt.trim().is_empty()).then(|| session.call("bookie_search", json!({ "query": prompt }), &destination));
    let consent = memory.consent(ConsentRequest::default().destination(destination))?;
    Ok(Preview { is_off: !memory.settings()?.enabled, consent, brief, search })
}
