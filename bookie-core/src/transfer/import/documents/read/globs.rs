//! The files that a rule is for, as Cursor's `globs` and others' `paths` give them.

use serde_json::Value;

use crate::format::anchor::{MAX_ANCHORS, is_glob};
use crate::format::record::texts;

/// As patterns from the top of the project, and whether any had to be left out. `folder` is empty or ends in a slash.
pub(super) fn patterns(written: &Value, folder: &str, name_matches_anywhere: bool) -> (Vec<String>, bool) {
    let lists = written.as_str().into_iter().chain(texts(Some(written)));
    // A list that starts with a star is no YAML, and so has come as text.
    let lists = lists.map(|list| list.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(list));
    let each = lists.flat_map(str::lines).flat_map(|line| outside_braces(line.trim().trim_start_matches("- ")));
    let each = each.map(|glob| glob.trim_matches([' ', '"', '\''])).filter(|glob| !glob.is_empty());
    let whole = each.flat_map(without_braces).map(|glob| {
        let anywhere = if name_matches_anywhere && !glob.contains('/') { "**/" } else { "" };
        let below = if glob.ends_with('/') { "**" } else { "" };
        [folder, anywhere, glob.trim_start_matches("./").trim_start_matches('/'), below].concat()
    });
    let (mut usable, others): (Vec<_>, Vec<_>) =
        whole.take(MAX_ANCHORS + 1).partition(|glob| is_glob(glob) && !glob.replace("[!", "").contains('!'));
    let is_cut = !others.is_empty() || usable.len() > MAX_ANCHORS;
    usable.truncate(MAX_ANCHORS);
    (usable, is_cut)
}

/// Parted at the commas that are.
fn outside_braces(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    })
}

/// `*.{ts,tsx}` gives `*.ts` and `*.tsx`. They are made one by one, since a few braces stand for millions.
fn without_braces(glob: &str) -> impl Iterator<Item = String> {
    let mut waiting = vec![glob.to_owned()];
    std::iter::from_fn(move || {
        loop {
            let glob = waiting.pop()?;
            let innermost = glob.split_once('}').and_then(|(start, end)| Some((start.rsplit_once('{')?, end)));
            let Some(((start, choices), end)) = innermost.filter(|_| glob.len() <= 1_024) else { return Some(glob) };
            waiting.extend(choices.rsplit(',').map(|choice| [start, choice, end].concat()));
        }
    })
}
