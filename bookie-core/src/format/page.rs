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

/// As [`lines_of`], and with the headings below the title, which the owner may want to forget too.
pub(crate) fn lines_and_headings_of(body: &str) -> impl Iterator<Item = &str> {
    let lines = body.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate();
    lines.filter(|(number, line)| *number > 0 || !line.starts_with("# ")).map(|(_, line)| bare(line))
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
    labelled(line).into_iter().map(|(_, part)| part).collect()
}

/// The items of the entry's list that has this label.
pub(crate) fn items_of<'a>(line: &'a str, label: &str) -> Vec<&'a str> {
    labelled(line).into_iter().filter(|part| part.0 == label).flat_map(|(_, list)| list.split("; ")).collect()
}

fn labelled(line: &str) -> Vec<(&'static str, &str)> {
    let line = split_time(bare(line)).1.trim_start_matches(['*', '+', ' ']);
    let Some(mut rest) = line.strip_prefix("Summary: ") else { return vec![("", line)] };
    let (mut parts, mut label) = (Vec::new(), ENTRY_LABELS[0]);
    for next in &ENTRY_LABELS[1..] {
        let split_at = |colon: usize| {
            Some((rest[..colon].strip_suffix(next)?.strip_suffix(' ')?, rest[colon..].strip_prefix(": ")?))
        };
        if let Some((part, after)) = memchr::memchr_iter(b':', rest.as_bytes()).find_map(split_at) {
            parts.push((label, part));
            (label, rest) = (next, after);
        }
    }
    parts.push((label, rest));
    parts
}
