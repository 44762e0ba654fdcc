//! The lines of `MEMORY.md` and of a day's journal.

/// What an entry's parts start with, in order.
pub(crate) const ENTRY_LABELS: [&str; 6] =
    ["Summary", "Completed", "Decisions", "Follow-ups", "Memory candidates", "Evidence"];

/// Without its indentation and list marker.
pub(crate) fn bare(line: &str) -> &str {
    let line = line.trim();
    line.strip_prefix("- ").unwrap_or(line)
}

/// The bare lines that say something: not the blank ones, nor the page's title.
pub(crate) fn lines_of(body: &str) -> impl Iterator<Item = &str> {
    body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# ")).map(bare)
}

/// The time that a line starts with, if it does, and the rest.
pub(crate) fn split_time(line: &str) -> (Option<&str>, &str) {
    match line.split_once(' ') {
        Some((time, rest)) if time.len() == 5 && time.parse::<jiff::civil::Time>().is_ok() => (Some(time), rest),
        _ => (None, line),
    }
}

/// An entry's summary and then each of its lists, without their labels. Any other line is one part.
pub(crate) fn parts_of(line: &str) -> Vec<&str> {
    let line = split_time(bare(line)).1.trim_start_matches(['*', '+', ' ']);
    let Some(mut rest) = line.strip_prefix("Summary: ") else { return vec![line] };
    let mut parts = Vec::new();
    for label in &ENTRY_LABELS[1..] {
        if let Some((part, after)) = rest.split_once(&format!(" {label}: ")) {
            parts.push(part);
            rest = after;
        }
    }
    parts.push(rest);
    parts
}
