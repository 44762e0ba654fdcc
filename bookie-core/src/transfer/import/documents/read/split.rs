//! Cuts a long Markdown text into notes: at headings, then between paragraphs.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::memory::note::{MAX_SUMMARY_BYTES, one_line};

/// A longer text is cut at its headings.
pub(super) const SECTION_BYTES: usize = 4_000;

pub(super) struct Heading {
    pub bytes: Range<usize>,
    pub level: HeadingLevel,
    pub text: String,
}

/// A list with bullets.
pub(super) struct List {
    pub bytes: Range<usize>,
    /// The paragraph just before it.
    pub lead: Option<Range<usize>>,
    pub items: Vec<Range<usize>>,
}

/// The headings and lists of a text, outside code, lists and quotes.
#[derive(Default)]
pub(super) struct Layout {
    pub headings: Vec<Heading>,
    pub lists: Vec<List>,
}

impl Layout {
    pub(super) fn of(text: &str) -> Self {
        let (mut layout, mut depth) = (Self::default(), 0_usize);
        let (mut heading, mut list, mut paragraph) = (None::<Heading>, None::<List>, None);
        for (event, bytes) in Parser::new(text).into_offset_iter() {
            match event {
                Event::Start(tag) => {
                    let lead = if depth == 0 { paragraph.take() } else { None };
                    match (depth, tag) {
                        (0, Tag::Heading { level, .. }) => {
                            heading = Some(Heading { bytes, level, text: String::new() })
                        }
                        (0, Tag::Paragraph) => paragraph = Some(bytes),
                        (0, Tag::List(None)) => list = Some(List { bytes, lead, items: Vec::new() }),
                        (1, Tag::Item) => list.iter_mut().for_each(|list| list.items.push(bytes.clone())),
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(end) => {
                    depth -= 1;
                    let heading = heading.take_if(|_| matches!(end, TagEnd::Heading(_)));
                    layout.headings.extend(heading.map(|it| Heading { text: one_line(&it.text), ..it }));
                    layout.lists.extend(list.take_if(|_| depth == 0));
                }
                Event::Text(words) | Event::Code(words) => heading.iter_mut().for_each(|it| it.text.push_str(&words)),
                Event::SoftBreak => heading.iter_mut().for_each(|it| it.text.push(' ')),
                _ => {}
            }
        }
        layout
    }

    /// The heading that stands over all of the text.
    pub(super) fn top(&self) -> Option<&Heading> {
        let mut tops = self.headings.iter().filter(|heading| heading.level == HeadingLevel::H1);
        tops.next().filter(|first| first.bytes.start == 0 && tops.next().is_none())
    }
}

pub(super) struct Section<'a> {
    /// With the headings just before it that have no text of their own.
    pub bytes: Range<usize>,
    /// Where the text after its own heading starts.
    pub text_start: usize,
    /// The headings that it stands under, its own last.
    pub path: Vec<&'a Heading>,
}

/// Whether these bytes, which have these headings inside, are to be cut at them.
pub(super) type IsTooMuch<'a> = &'a dyn Fn(&Range<usize>, &[Heading]) -> bool;

pub(super) fn sections<'a>(text: &str, headings: &'a [Heading], is_too_much: IsTooMuch) -> Vec<Section<'a>> {
    let (mut sections, mut start) = (Vec::new(), 0);
    cut(0..text.len(), Vec::new(), headings, is_too_much, &mut sections);
    sections.retain_mut(|section| {
        let is_kept = section.bytes.end == text.len() || !text[section.text_start..section.bytes.end].trim().is_empty();
        if is_kept {
            section.bytes.start = std::mem::replace(&mut start, section.bytes.end);
        }
        is_kept
    });
    sections
}

/// Each call goes one level down, so there are at most six.
fn cut<'a>(
    bytes: Range<usize>,
    path: Vec<&'a Heading>,
    inner: &'a [Heading],
    is_too_much: IsTooMuch,
    sections: &mut Vec<Section<'a>>,
) {
    let Some(level) = inner.iter().map(|heading| heading.level).min().filter(|_| is_too_much(&bytes, inner)) else {
        let text_start = path.last().map_or(bytes.start, |own| own.bytes.end);
        return sections.push(Section { bytes, text_start, path });
    };
    let (mut start, mut own, mut first) = (bytes.start, None, 0);
    let below = |own: Option<&'a Heading>| path.iter().copied().chain(own).collect();
    for (at, heading) in inner.iter().enumerate().filter(|(_, heading)| heading.level == level) {
        cut(start..heading.bytes.start, below(own), &inner[first..at], is_too_much, sections);
        (start, own, first) = (heading.bytes.start, Some(heading), at + 1);
    }
    cut(start..bytes.end, below(own), &inner[first..], is_too_much, sections);
}

/// Each as long as a note may be, and with what follows its title: nothing, ` (2)` and so on.
pub(super) fn pieces(section: &str) -> impl Iterator<Item = (&str, String)> {
    let mut rest = section.trim();
    let pieces = std::iter::from_fn(move || {
        let most = &rest[..rest.floor_char_boundary(MAX_SUMMARY_BYTES)];
        let gap = |gap: &str| most.rfind(gap).filter(|at| most.len() < rest.len() && *at > most.len() / 4);
        let (piece, after) = rest.split_at(["\n\n", "\n", " "].into_iter().find_map(gap).unwrap_or(most.len()));
        rest = after.trim_start();
        Some(piece).filter(|piece| !piece.is_empty())
    });
    pieces.zip(1..).map(|(piece, number)| (piece, if number > 1 { format!(" ({number})") } else { String::new() }))
}
