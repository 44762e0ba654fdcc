//! Where Gemini CLI differs from the other hosts.

/// Run headless, it puts the start hooks' text before the user's. It escapes `<` in that text.
pub(super) fn without_hook_context(prompt: &str) -> &str {
    let added = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    added.map_or(prompt, |(_, typed)| typed.trim_start())
}
