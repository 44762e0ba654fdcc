//! Reads what an auxiliary model answered.

use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{excerpt, secrets};

const MAX_TITLE_CHARS: usize = 80;
/// How many opening braces are tried as the start of the object.
const MAX_TRIES: usize = 64;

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
    Some(title.trim().to_owned()).filter(|title| !title.is_empty() && secrets::find(line).is_none())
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
        let (mut rest, mut objects) = (without_reasoning(reply), Vec::new());
        for _ in 0..MAX_TRIES {
            let Some(start) = rest.find('{') else { break };
            let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Self>();
            let object = stream.next().and_then(Result::ok);
            rest = &rest[start + if object.is_some() { stream.byte_offset() } else { 1 }..];
            objects.extend(object);
        }
        let length =
            |reply: &Self| reply.project_memory.iter().chain(&reply.root_memory).map(String::len).sum::<usize>();
        objects.into_iter().max_by_key(length)
    }
}

/// A string, in which a raw line break is taken as meant, or a list of lines.
fn lenient_text<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    struct Text;
    impl<'de> Visitor<'de> for Text {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a text")
        }

        fn visit_none<E>(self) -> Result<String, E> {
            Ok(String::new())
        }

        // Read as bytes, a string is not checked for control characters.
        fn visit_some<D: Deserializer<'de>>(self, source: D) -> Result<String, D::Error> {
            source.deserialize_bytes(self)
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, lines: A) -> Result<String, A::Error> {
            Vec::<String>::deserialize(SeqAccessDeserializer::new(lines)).map(|lines| lines.join("\n"))
        }
    }
    source.deserialize_option(Text).map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}
