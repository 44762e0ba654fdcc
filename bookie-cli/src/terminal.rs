//! Keeps stored text from acting on the terminal.

/// PowerShell takes each of these for a single quote.
pub(crate) const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// Shows control and direction characters as escapes. Line breaks and tabs stay.
pub(crate) fn text(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"))
}

/// The same for compact JSON, where they can only be inside strings, so that the value does not change.
pub(crate) fn json(json: &str) -> String {
    escape(json)
}

/// Joins the lines, so that a field cannot pose as another line of output.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For a command that the user may paste into a shell.
pub(crate) fn quoted(word: &str) -> String {
    if cfg!(windows) { quoted_for_powershell(word) } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

pub(crate) fn quoted_for_powershell(word: &str) -> String {
    let doubled = word.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(POWERSHELL_QUOTES.contains(&c))));
    format!("'{}'", String::from_iter(doubled))
}

fn escape(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) {
            shown.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}

fn is_active(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Unicode's Bidi_Control set, and the line and paragraph separators.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        other => other.is_control(),
    }
}
