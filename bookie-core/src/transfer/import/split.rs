//! Cuts a long Markdown text into notes: at headings, then between paragraphs.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::memory::note::MAX_SUMMARY_BYTES;

/// A longer text is cut at its headings.
const SECTION_BYTES: usize = 4_000;

pub(super) struct Heading {
    pub bytes: Range<usize>,
    pub level: HeadingLevel,
    pub text: String,
}

pub(super) struct Part<'a> {
    pub heading: Option<&'a str>,
    /// Which piece of its section this is, from 1.
    pub number: usize,
    pub text: &'a str,
}

/// Those outside code, lists and quotes.
pub(super) fn headings(text: &str) -> Vec<Heading> {
    let (mut headings, mut open, mut depth) = (Vec::new(), None, 0_usize);
    for (event, bytes) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                open = Some(Heading { bytes, level, text: String::new() });
            }
            Event::End(TagEnd::Heading(_)) if open.is_some() => headings.extend(open.take()),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Text(words) | Event::Code(words) => open.iter_mut().for_each(|open| open.text.push_str(&words)),
            Event::SoftBreak => open.iter_mut().for_each(|open| open.text.push(' ')),
            _ => {}
        }
    }
    headings
}

pub(super) fn parts<'a>(text: &'a str, headings: &'a [Heading]) -> Vec<Part<'a>> {
    let mut sections = Vec::new();
    cut(0..text.len(), None, headings, &mut sections);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (bytes, heading) in sections {
        // A heading with no text of its own stays with what follows it.
        let own = &text[heading.map_or(bytes.start, |heading| heading.bytes.end)..bytes.end];
        if own.trim().is_empty() && bytes.end < text.len() {
            continue;
        }
        let heading = heading.map(|heading| heading.text.as_str());
        parts.extend((1..).zip(pieces(&text[start..bytes.end])).map(|(number, text)| Part { heading, number, text }));
        start = bytes.end;
    }
    parts
}

type Section<'a> = (Range<usize>, Option<&'a Heading>);

/// Each call goes one level down, so there are at most six.
fn cut<'a>(bytes: Range<usize>, own: Option<&'a Heading>, inner: &'a [Heading], sections: &mut Vec<Section<'a>>) {
    let Some(level) = inner.iter().map(|heading| heading.level).min().filter(|_| bytes.len() > SECTION_BYTES) else {
        return sections.push((bytes, own));
    };
    let (mut start, mut own, mut first) = (bytes.start, own, 0);
    for (at, heading) in inner.iter().enumerate().filter(|(_, heading)| heading.level == level) {
        cut(start..heading.bytes.start, own, &inner[first..at], sections);
        (start, own, first) = (heading.bytes.start, Some(heading), at + 1);
    }
    cut(start..bytes.end, own, &inner[first..], sections);
}

fn pieces(section: &str) -> impl Iterator<Item = &str> {
    let mut rest = section.trim();
    std::iter::from_fn(move || {
        let most = &rest[..rest.floor_char_boundary(MAX_SUMMARY_BYTES)];
        let gap = |gap: &str| most.rfind(gap).filter(|at| most.len() < rest.len() && *at > most.len() / 4);
        let (piece, after) = rest.split_at(["\n\n", "\n", " "].into_iter().find_map(gap).unwrap_or(most.len()));
        rest = after.trim_start();
        Some(piece).filter(|piece| !piece.is_empty())
    })
}
