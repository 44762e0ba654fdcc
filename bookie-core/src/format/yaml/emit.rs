//! Writes JSON values as YAML that reads back the same, in YAML 1.1 tools too.

use std::fmt::Write;

use serde_json::Value;

use super::Mapping;

/// Block YAML in the mapping's own key order, each line ending in a newline.
pub(crate) fn emit(mapping: &Mapping) -> String {
    let mut out = String::new();
    entries(&mut out, mapping, 0, false);
    out
}

/// What follows `key:` when the key stands at column `indent`, up to and including the last newline.
pub(super) fn block_value(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(mapping) if !mapping.is_empty() => {
            out.push('\n');
            entries(out, mapping, indent + 2, false);
        }
        Value::Array(items) if !items.is_empty() => {
            out.push('\n');
            for item in items {
                let _ = write!(out, "{:1$}-", "", indent + 2);
                block_item(out, item, indent + 2);
            }
        }
        _ => {
            let _ = writeln!(out, " {}", inline(value, false));
        }
    }
}

/// What follows a list's `-` at column `indent`.
pub(super) fn block_item(out: &mut String, item: &Value, indent: usize) {
    match item {
        Value::Object(mapping) if !mapping.is_empty() => {
            out.push(' ');
            entries(out, mapping, indent + 2, true);
        }
        _ => block_value(out, item, indent),
    }
}

fn entries(out: &mut String, mapping: &Mapping, indent: usize, mut continues_line: bool) {
    for (key, value) in mapping {
        let padding = if std::mem::take(&mut continues_line) { 0 } else { indent };
        let _ = write!(out, "{:padding$}{}:", "", string(key, false));
        block_value(out, value, indent);
    }
}

/// The value on one line. `in_flow` is whether it stands inside brackets or braces.
pub(super) fn inline(value: &Value, in_flow: bool) -> String {
    match value {
        Value::String(text) => string(text, in_flow),
        Value::Number(number) => ryu_js::Buffer::new().format(number.as_f64().unwrap_or_default()).to_owned(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| inline(item, true)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(mapping) => {
            let pairs = mapping.iter().map(|(key, value)| format!("{}: {}", string(key, true), inline(value, true)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        Value::Null | Value::Bool(_) => value.to_string(),
    }
}

pub(super) fn string(text: &str, in_flow: bool) -> String {
    const TYPED_WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(|first: char| first.is_alphabetic() || first == '/')
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(|c| needs_escape(c) || (in_flow && ",[]{}:?".contains(c)))
        && !TYPED_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain { text.to_owned() } else { double_quoted(text) }
}

pub(super) fn double_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(c) => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}

/// What follows `key:` for a block scalar whose `mark` is `|` or `>`. `None` for text that needs escapes.
pub(super) fn lines(mark: &str, text: &str, indent: usize) -> Option<String> {
    let mut out = format!(" {mark}{}\n", if text.ends_with('\n') { "" } else { "-" });
    for line in text.split_terminator('\n') {
        let _ = writeln!(out, "{:1$}{line}", "", if line.is_empty() { 0 } else { indent + 2 });
    }
    text.split('\n').all(is_printable).then_some(out)
}

/// JSON, with escapes for the characters that it allows and a YAML parser may not.
pub(super) fn json(value: &Value) -> String {
    let escaped = |c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    value.to_string().chars().map(escaped).collect()
}

pub(super) fn is_printable(text: &str) -> bool {
    !text.contains(needs_escape)
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
