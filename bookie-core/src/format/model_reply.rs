//! Reads what an auxiliary model answered.

use serde::Deserialize;

use super::{excerpt, secrets};

const MAX_TITLE_CHARS: usize = 80;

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

/// Each text is a whole file. A blank one is `None`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DreamReply {
    pub project_memory: Option<String>,
    pub root_memory: Option<String>,
}

impl DreamReply {
    pub(crate) fn parse(reply: &str) -> Option<Self> {
        let reply = without_reasoning(reply);
        let fenced = reply.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let json = fenced.map_or(reply, |inner| inner.trim_start_matches(|c: char| c.is_ascii_alphabetic())).trim();
        let Self { project_memory, root_memory } = json.starts_with('{').then(|| serde_json::from_str(json).ok())??;
        let filled = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        Some(Self { project_memory: filled(project_memory), root_memory: filled(root_memory) })
    }
}
