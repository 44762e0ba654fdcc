//! Reads what an auxiliary model answered.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{excerpt, secrets};

const MAX_TITLE_CHARS: usize = 80;
/// How many opening braces are tried as the start of the object.
const MAX_TRIES: usize = 64;

static OBJECT_START: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{\s*["}]"#));
static STRING_OR_LAST_COMMA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)"(?:[^"\\]|\\.)*"|,\s*(?<end>[\]}])"#));
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?<valid>\\(?:["\\/bfnrt]|u[[:xdigit:]]{4}))|[\\\x00-\x1f]"#));
static TAG_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^</?(?:project_memory|root_memory|recent_daily)>$\n?"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The reply after any leading reasoning. Reasoning that never ends leaves nothing.
fn without_reasoning(reply: &str) -> &str {
    let mut rest = reply.trim();
    while rest.starts_with("<think>") {
        rest = rest.split_once("</think>").map_or("", |(_, after)| after.trim());
    }
    // Some chat templates open the block in the prompt, so only its end is in the reply.
    match rest.split_once("</think>") {
        Some((before, after)) if !before.starts_with(['{', '`']) && !before.contains("<think>") => after.trim(),
        _ => rest,
    }
}

/// `None` when nothing usable is left.
pub(crate) fn title(reply: &str) -> Option<String> {
    let line = without_reasoning(reply).lines().map(str::trim).find(|line| !line.is_empty())?;
    let line = line.split("<think>").next()?;
    let is_quote = |c| "\"'`“”‘’".contains(c);
    let without_stop = |text| str::trim_end_matches(str::trim(text), |c| ".!?。！？".contains(c));
    let bare = without_stop(line);
    // A title may end in a quoted name.
    let is_wrapped = bare.starts_with(is_quote) && bare.ends_with(is_quote);
    let bare = if is_wrapped { without_stop(bare.trim_matches(is_quote)) } else { bare };
    let title = excerpt::prefix_in_chars(bare, MAX_TITLE_CHARS).replace(char::is_control, " ");
    Some(title.trim().to_owned()).filter(|title| !title.is_empty() && secrets::find_new(line, String::new).is_none())
}

/// Each text stands for all that was sent of a file. A blank one is `None`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DreamReply {
    #[serde(default, alias = "project_memory", deserialize_with = "lenient_text")]
    pub project_memory: Option<String>,
    #[serde(default, alias = "root_memory", deserialize_with = "lenient_text")]
    pub root_memory: Option<String>,
}

impl DreamReply {
    /// Lists of lines, because a small model that is held to one string ends it after the heading.
    pub(crate) fn schema(has_root: bool) -> serde_json::Value {
        let names = ["projectMemory"].into_iter().chain(has_root.then_some("rootMemory"));
        let lines = json!({"type": "array", "items": {"type": "string"}});
        let keys: serde_json::Map<_, _> = names.map(|name| (name.to_owned(), lines.clone())).collect();
        // Strict APIs want every key to be required. An empty list counts as left out.
        let required: Vec<&String> = keys.keys().collect();
        json!({"type": "object", "properties": keys, "required": required, "additionalProperties": false})
    }

    /// The fullest object in the reply, whatever stands around it. A sentence before it may quote the format.
    pub(crate) fn parse(reply: &str) -> Option<Self> {
        let reply = without_reasoning(reply);
        let objects = OBJECT_START.find_iter(reply).take(MAX_TRIES).filter_map(|start| {
            serde_json::Deserializer::from_str(&mended(&reply[start.start()..])).into_iter::<Self>().next()?.ok()
        });
        let length =
            |reply: &Self| reply.project_memory.iter().chain(&reply.root_memory).map(String::len).sum::<usize>();
        objects.max_by_key(length)
    }
}

/// Mends the slips that models make in JSON: a raw line break or a lone backslash in a string, and a comma at a list's end.
fn mended(json: &str) -> String {
    let in_string = |found: &Captures| match found.name("valid") {
        Some(escape) => escape.as_str().to_owned(),
        None => format!("\\u{:04x}", found[0].as_bytes()[0]),
    };
    let mend = |found: &Captures| match found.name("end") {
        Some(end) => end.as_str().to_owned(),
        None => ESCAPE.replace_all(&found[0], in_string).into_owned(),
    };
    STRING_OR_LAST_COMMA.replace_all(json, mend).into_owned()
}

/// A list of lines or one string, less the request's own tags.
fn lenient_text<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Text {
        Whole(String),
        Lines(Vec<String>),
    }
    let text = match Option::deserialize(source)? {
        None => String::new(),
        Some(Text::Whole(text)) => text,
        Some(Text::Lines(lines)) => lines.join("\n"),
    };
    Ok(Some(TAG_LINE.replace_all(&text, "").trim().to_owned()).filter(|text| !text.is_empty()))
}
