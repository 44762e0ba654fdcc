//! The only type that carries text to a model, and how stored text is written into it.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::refusal::Refusal;
use crate::format::excerpt;
use crate::format::producer::{ProducerRecord, ResultPart};

pub(crate) const MAX_OUTPUT_BYTES: usize = 50_000;

/// What a tool call gives the model. Only the guard can make one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolOutput {
    /// For the model: one line of JSON, or a fixed error text.
    text: String,
    /// Whether the call failed.
    is_error: bool,
    /// For the host, never the model: a step that it may answer with `resume`. Until then `text` is a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<Pending>,
}

impl ToolOutput {
    pub(super) fn released(text: String) -> Self {
        Self { text, is_error: false, pending: None }
    }

    /// A host that ignores the step sends `refusal`, and nothing happens.
    pub(crate) fn waiting(refusal: Refusal, pending: Pending) -> Self {
        Self { pending: Some(pending), ..refusal.into() }
    }

    /// For the model: one line of JSON, or a fixed error text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the call failed.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// For the host, never the model: a step that it may answer with `resume`. Until then the text is a refusal.
    pub fn pending(&self) -> Option<&Pending> {
        self.pending.as_ref()
    }
}

impl From<Refusal> for ToolOutput {
    fn from(refusal: Refusal) -> Self {
        Self { text: refusal.text().into_owned(), is_error: true, pending: None }
    }
}

/// Something that only the host can do. No lock is held while it waits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Pending {
    /// A write that the user must approve.
    Approval(PendingWrite),
    /// A permitted write that waits for the host's file queue.
    Queue(PendingWrite),
    /// A question for a producer.
    Producer(PendingRead),
}

/// A write, exactly as it will be made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PendingWrite {
    /// Pass it to `resume`.
    pub id: String,
    /// The real path of the vault.
    pub vault: String,
    /// The absolute path of the file.
    pub target: String,
    /// The digest of the request.
    pub request_digest: String,
    /// The whole file as it will be. A model wrote it: escape it for display.
    pub snapshot: String,
    /// For an amend, the whole file as it is.
    pub previous: Option<String>,
    /// Whether the model has seen a class other than `public` and `internal`, which the text may repeat.
    pub was_shown_restricted: bool,
}

/// A result to fetch from its producer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PendingRead {
    /// Pass it to `resume`.
    pub id: String,
    /// Which result.
    pub record: ProducerRecord,
    /// Which part of it.
    pub part: ResultPart,
    /// Whether the text will be denied unless the answer gives it a class.
    pub needs_class: bool,
}

/// Characters that a reader cannot see, or that change how their neighbours are shown.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// One line of JSON in which no `<` is left, so stored text can neither open nor close a tag around it.
pub(crate) fn render(value: &Value) -> String {
    let json = value.to_string();
    let mut text = String::with_capacity(json.len());
    for c in json.chars() {
        if c == '<' || is_invisible(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(text, "\\u{unit:04x}");
            }
        } else {
            text.push(c);
        }
    }
    text
}

/// The longest start of `text` that has at most `max_bytes`, and at most `max_rendered` once it is escaped.
pub(crate) fn clip(text: &str, max_bytes: usize, max_rendered: usize) -> &str {
    let text = excerpt::prefix(text, max_bytes);
    let mut rendered = 0;
    let end = text.char_indices().find(|&(_, c)| {
        rendered += match c {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            _ if c == '<' || is_invisible(c) => 6 * c.len_utf16(),
            _ => c.len_utf8(),
        };
        rendered > max_rendered
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
