//! The notes that a Markdown text becomes.

use std::ops::Range;

use super::super::document::Draft;
use super::facts::{self, Facts};
use super::split::{self, Heading, Layout, SECTION_BYTES, Section};
use crate::format::concept::plain_text;
use crate::format::excerpt;
use crate::index::entry::TITLE_DASH;
use crate::memory::note::{MAX_SUMMARY_BYTES, MAX_TITLE_BYTES};
use crate::transfer::import::haul::line_at;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cuts {
    /// One text on one subject, unless it is longer than this.
    Over(usize),
    /// Also around lists of facts, and where a heading comes twice.
    WhereNeeded,
    /// Each heading starts another subject.
    AtEveryHeading,
}

pub(super) fn of(text: &str, layout: &Layout, title: &str, cuts: Cuts) -> Vec<Draft> {
    let lists = if matches!(cuts, Cuts::Over(_)) { Vec::new() } else { facts::lists_in(text, layout) };
    let lists_in = |bytes: &Range<usize>| {
        let [first, end] = [bytes.start, bytes.end].map(|at| lists.partition_point(|list| list.bytes.start < at));
        &lists[first..end]
    };
    let mut counts = foldhash::HashMap::<&str, usize>::default();
    layout.headings.iter().for_each(|heading| *counts.entry(&heading.text).or_default() += 1);
    let comes_twice = |heading: &Heading| counts[&*heading.text] > 1;
    let is_too_much = |bytes: &Range<usize>, inner: &[Heading]| match cuts {
        Cuts::Over(most) => bytes.len() > most,
        Cuts::WhereNeeded => {
            bytes.len() > SECTION_BYTES || !lists_in(bytes).is_empty() || inner.iter().any(comes_twice)
        }
        Cuts::AtEveryHeading => true,
    };
    let sections = split::sections(text, &layout.headings, &is_too_much);
    let mut drafts = Vec::new();
    for section in &sections {
        let (lists, name) = (lists_in(&section.bytes), name_of(section, layout));
        let steps = section.path.iter().map(|heading| &*heading.text).filter(|step| !step.is_empty());
        let steps = steps.filter(|step| !title.ends_with(step));
        let context = Vec::from_iter([title].into_iter().chain(steps)).join(TITLE_DASH);
        let prose = prose_of(text, section, lists);
        // A heading with nothing below it may be all that someone had to say.
        let is_in = |heading: &Heading| (section.bytes.start..section.text_start).contains(&heading.bytes.start);
        let first = layout.headings.partition_point(|heading| heading.bytes.start < section.bytes.start);
        let has_bare_heading = layout.headings[first..].iter().take_while(|it| is_in(it)).count()
            > section.path.iter().filter(|it| is_in(it)).count();
        if !prose.is_empty() || has_bare_heading || lists.is_empty() {
            let whole = [&text[section.bytes.start..section.text_start], &prose].concat();
            drafts.extend(split::pieces(&whole).map(|(piece, number)| numbered(&name, &context, piece, &number)));
        }
        for Facts { label, items, .. } in lists {
            let context = Vec::from_iter([&context].into_iter().chain(label).map(String::as_str)).join(TITLE_DASH);
            let each = items.iter().map(|fact| (Draft::item(name.clone(), &context, fact.text.clone()), fact));
            drafts.extend(each.map(|(draft, fact)| Draft { tags: fact.tags.clone(), ..draft }));
        }
    }
    drafts
}

/// Without the file's own heading, which may change while its sections stay.
pub(super) fn name_of(section: &Section, layout: &Layout) -> String {
    let steps = section.path.iter().skip_while(|step| step.bytes.start == 0 && layout.top().is_some());
    let name = Vec::from_iter(steps.map(|heading| &*heading.text)).join(" › ");
    excerpt::prefix(&name, MAX_TITLE_BYTES).to_owned()
}

pub(super) fn numbered(section: &str, title: &str, text: &str, number: &str) -> Draft {
    let title = [excerpt::prefix(title, MAX_TITLE_BYTES - number.len()), number].concat();
    Draft {
        section: [section, number].concat(),
        is_item: false,
        title,
        text: plain_text(text),
        line: None,
        tags: Vec::new(),
    }
}

/// What follows its heading, less the facts. Empty if that says nothing.
fn prose_of(text: &str, section: &Section, lists: &[Facts]) -> String {
    let (mut prose, mut start) = (String::new(), section.text_start);
    for list in lists {
        prose.push_str(&text[std::mem::replace(&mut start, list.bytes.end)..list.bytes.start]);
    }
    prose.push_str(&text[start..section.bytes.end]);
    let is_blank = if lists.is_empty() { prose.trim().is_empty() } else { !prose.contains(char::is_alphanumeric) };
    if is_blank { String::new() } else { prose }
}

/// Adds `lines` to the first note, or makes them the first.
pub(super) fn lead_with(drafts: &mut Vec<Draft>, title: &str, lines: &str) {
    match drafts.first_mut().filter(|first| !first.is_item && first.text.len() + lines.len() < MAX_SUMMARY_BYTES - 2) {
        _ if lines.is_empty() => {}
        Some(first) => first.text.extend(["\n\n", lines]),
        None => drafts.insert(0, numbered("", title, lines, "")),
    }
}

/// Each is the next line that has its first words.
pub(super) fn find_lines(drafts: &mut [Draft], file: &str) {
    const REACH: usize = 4 * MAX_SUMMARY_BYTES;
    let (mut rest, mut line) = (file, 1);
    for draft in drafts {
        let start = draft.text.lines().next().unwrap_or_default();
        if let Some(at) = memchr::memmem::find(&rest.as_bytes()[..rest.len().min(REACH)], start.as_bytes()) {
            (line, rest) = (line + line_at(rest, at) - 1, &rest[at..]);
            draft.line = Some(line);
        }
    }
}
