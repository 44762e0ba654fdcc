//! Turns each line of input into messages for the server, or into the errors that answer it.

use std::io::{self, BufRead, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};

use super::envelope::{Envelope, Scanner};

const MAX_LINE_BYTES: u64 = 16 << 20;

pub(super) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The reply to something that the server cannot be given.
    Refused(Value),
}

#[derive(Default)]
pub(super) struct Line {
    pub items: Vec<Incoming>,
    pub is_batch: bool,
}

/// `None` at the end of the input.
pub(super) fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>| -> io::Result<bool> {
        bytes.clear();
        let count = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', bytes)?;
        Ok(count as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n"))
    };
    if !read_more(&mut bytes)? {
        return Ok((!bytes.is_empty()).then(|| parsed(&bytes)));
    }
    let mut scanner = Scanner::default();
    scanner.feed(&bytes);
    while read_more(&mut bytes)? {
        scanner.feed(&bytes);
    }
    scanner.feed(&bytes);
    Ok(Some(unreadable(scanner, &ErrorData::invalid_request("the message is longer than 16 MiB", None))))
}

pub(super) fn refusal(id: &Value, error: &ErrorData) -> Value {
    let id = if id.is_string() || id.is_number() { id } else { &Value::Null };
    json!({ "jsonrpc": "2.0", "id": id, "error": error })
}

fn parsed(bytes: &[u8]) -> Line {
    let text = without_lone_surrogates(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim());
    match serde_json::from_str(&text) {
        _ if text.is_empty() => Line::default(),
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            Line { items: batch.iter().filter_map(incoming).collect(), is_batch: true }
        }
        Ok(message) => Line { items: Vec::from_iter(incoming(&message)), is_batch: false },
        Err(cause) => {
            let mut scanner = Scanner::default();
            scanner.feed(text.as_bytes());
            unreadable(scanner, &ErrorData::parse_error(format!("the message cannot be read: {cause}"), None))
        }
    }
}

/// `None` for what is never answered: a response, since the server asks nothing, and a notification that is malformed.
fn incoming(message: &Value) -> Option<Incoming> {
    let has = |member| message.get(member).is_some();
    if !has("method") && (has("result") || has("error")) {
        return None;
    }
    let names_method = message["method"].is_string();
    let error = match ClientJsonRpcMessage::deserialize(message) {
        Ok(message) => return Some(Incoming::Message(message.into())),
        Err(_) if names_method && !has("id") => return None,
        Err(_) if names_method && message["jsonrpc"] == "2.0" && RequestId::deserialize(&message["id"]).is_ok() => {
            ErrorData::invalid_params("the params do not fit the method", None)
        }
        Err(_) => ErrorData::invalid_request("this is not a JSON-RPC 2.0 request", None),
    };
    Some(Incoming::Refused(refusal(&message["id"], &error)))
}

fn unreadable(scanner: Scanner, error: &ErrorData) -> Line {
    let (envelopes, is_batch) = scanner.finish();
    // Answering a response could start an endless exchange of errors.
    let is_request = |envelope: &&Envelope| envelope.has_method || !envelope.is_response;
    if !envelopes.is_empty() && !envelopes.iter().any(|envelope| is_request(&envelope)) {
        return Line::default();
    }
    let ids = envelopes.iter().filter(is_request).filter_map(|envelope| envelope.id.as_ref());
    let items: Vec<_> = ids.map(|id| Incoming::Refused(refusal(id, error))).collect();
    if items.is_empty() {
        return Line { items: vec![Incoming::Refused(refusal(&Value::Null, error))], is_batch: false };
    }
    Line { items, is_batch }
}

/// JavaScript cuts text in the middle of an emoji, and writes the half as an escape that Rust's strings cannot hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = match unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => (12, None),
            Some(0xD800..=0xDFFF) => (6, Some("\u{fffd}")),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        mended.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    mended + rest
}
