//! Merges lines into the journal and into `MEMORY.md`.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::format::page::{bare, split_time};
use crate::format::sensitivity::Sensitivity;
use crate::memory::pages::{Page, PageState};
use crate::store::lock::WriteLock;
use crate::vault::view::View;

/// Each line carries the headings above it.
const MAX_HEADING_BYTES: usize = 256;

/// A line as it is written, or a whole block of code.
#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub number: usize,
    /// The headings that it is or stands under, without the page's own, a line each.
    pub section: Arc<str>,
    follows_gap: bool,
    pub is_dreamed: bool,
}

impl Line {
    pub(super) fn bare(&self) -> &str {
        bare(&self.text)
    }

    pub(super) fn is_heading(&self) -> bool {
        level(&self.text) > 0
    }

    fn add_to(&self, body: &mut String) {
        add_line(body, &self.text, self.follows_gap);
    }
}

fn add_line(body: &mut String, text: &str, follows_gap: bool) {
    let has_gap = follows_gap && !body.is_empty() && !body.ends_with("\n\n");
    body.extend([if has_gap { "\n" } else { "" }, text, "\n"]);
}

/// 0 for a line that is no heading.
pub(super) fn level(line: &str) -> usize {
    let marks = line.len() - line.trim_start_matches('#').len();
    if marks <= 6 && line.len() <= MAX_HEADING_BYTES && line[marks..].starts_with(' ') { marks } else { 0 }
}

pub(super) fn lines_in(body: &str, first_number: usize) -> Vec<Line> {
    let (mut lines, mut is_in_code, mut follows_gap) = (Vec::<Line>::new(), false, false);
    let is_fence =
        |text: &str| text.trim_start().starts_with("```") && !text.trim_start().trim_start_matches('`').contains('`');
    // One that is never closed opens nothing, or it would swallow every line that is merged in below it.
    let mut fences = body.lines().filter(|text| is_fence(text)).count() / 2 * 2;
    for (number, text) in (first_number..).zip(body.lines()) {
        match lines.last_mut().filter(|_| is_in_code) {
            Some(block) => block.text.extend(["\n", text]),
            None if text.trim().is_empty() => {}
            None => {
                let above = lines.last().map(|line| Arc::clone(&line.section)).unwrap_or_default();
                let section = match level(text) {
                    0 | 1 => above,
                    own => Vec::from_iter(above.lines().filter(|outer| level(outer) < own).chain([text.trim()]))
                        .join("\n")
                        .into(),
                };
                lines.push(Line { text: text.to_owned(), number, section, follows_gap, is_dreamed: false });
            }
        }
        if fences > 0 && is_fence(text) {
            (is_in_code, fences) = (!is_in_code, fences - 1);
        }
        follows_gap = text.trim().is_empty();
    }
    lines
}

pub(super) fn text_of<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let mut body = String::new();
    lines.into_iter().for_each(|line| line.add_to(&mut body));
    body
}

/// Entries go in by their time. Those that `old` has are left out, since another merge may have run meanwhile.
pub(super) fn merged_day(old: &str, lines: &[Line]) -> String {
    let old_lines = lines_in(old, 0);
    let present: HashSet<&str> = old_lines.iter().map(|line| line.text.trim()).collect();
    let mut new = lines.iter().filter(|line| line.is_heading() || !present.contains(line.text.trim())).peekable();
    let mut body = String::new();
    for line in old.lines() {
        if let Some(time) = split_time(bare(line)).0 {
            while let Some(earlier) = new.next_if(|new| split_time(new.bare()).0 < Some(time)) {
                add_line(&mut body, &earlier.text, false);
            }
        }
        add_line(&mut body, line, false);
    }
    new.for_each(|line| add_line(&mut body, &line.text, false));
    body
}

/// A line goes to the end of its section, and a section that `old` lacks to the end of the page.
pub(super) fn merged_memory(old: &str, lines: &[Line]) -> String {
    let old_lines = lines_in(old, 0);
    let present: HashSet<_> = old_lines.iter().map(|line| (&*line.section, line.text.trim())).collect();
    let ends: HashMap<&str, usize> =
        old_lines.iter().map(|line| (&*line.section, line.number + line.text.lines().count())).collect();
    let (mut inserted, mut rest) = (BTreeMap::<usize, Vec<&Line>>::new(), Vec::new());
    for line in lines.iter().filter(|line| !present.contains(&(&*line.section, line.text.trim()))) {
        match ends.get(&*line.section).copied().or(line.section.is_empty().then_some(0)) {
            Some(end) => inserted.entry(end).or_default().push(line),
            None => rest.push(line),
        }
    }
    let mut body = String::new();
    for (number, line) in old.lines().map(Some).chain([None]).enumerate() {
        inserted.remove(&number).into_iter().flatten().for_each(|new| new.add_to(&mut body));
        body.extend(line.into_iter().flat_map(|line| [line, "\n"]));
    }
    let mut above = old_lines.last().map_or("", |line| &line.section);
    for line in rest {
        let shared = above.lines().zip(line.section.lines()).take_while(|(above, own)| above == own).count();
        // Back in an outer section, its heading must be said again.
        let said = shared.min(line.section.lines().count() - usize::from(above != &*line.section));
        let headings = line.section.lines().skip(said).filter(|heading| *heading != line.text.trim());
        headings.for_each(|heading| add_line(&mut body, heading, true));
        line.add_to(&mut body);
        above = &line.section;
    }
    body
}

/// Returns the page's path.
pub(super) fn add_to_day(
    lock: &WriteLock,
    view: &mut View,
    day: &str,
    utc_offset: Option<i16>,
    class: Sensitivity,
    lines: &[Line],
) -> Result<String> {
    let (page, state) = Page::day_with_room(view, day, utc_offset, class, merged_day("", lines).len())?;
    change(lock, view, (page, state), &format!("# {day}\n\n"), |old| merged_day(old, lines))
}

/// Returns the page's path.
pub(super) fn change_memory(
    lock: &WriteLock,
    view: &mut View,
    class: Sensitivity,
    body_for: impl FnOnce(&str) -> String,
) -> Result<String> {
    let state = Page::memory(class).usable(view)?;
    change(lock, view, (Page::memory(class), state), "", body_for)
}

fn change(
    lock: &WriteLock,
    view: &mut View,
    (page, state): (Page, PageState),
    first: &str,
    body_for: impl FnOnce(&str) -> String,
) -> Result<String> {
    let old = state.opened().map_or(first, |old| old.concept.body());
    let body = body_for(old);
    if body != old.replace("\r\n", "\n") {
        page.write(lock, view, view.host, state.opened(), &body)?;
        view.reread(vec![page.path.as_str().into()])?;
    }
    Ok(page.path)
}
