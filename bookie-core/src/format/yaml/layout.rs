//! Where each value of a document is written, down to the byte.

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A plain or quoted scalar. An omitted one has no bytes.
    Inline,
    /// A scalar that starts with `|` or `>`.
    Lines,
    Block,
    Flow,
    /// The `a: 1` of `[a: 1]`: a mapping without braces.
    Pair,
}

pub(super) struct Node {
    pub form: Form,
    /// Just past the colon or dash that introduces it.
    pub lead: usize,
    /// Just past its anchor and tag, if it has them.
    pub opening: usize,
    pub start: usize,
    pub end: usize,
    pub entries: Vec<Entry>,
}

pub(super) struct Entry {
    /// `None` in a list.
    pub key: Option<String>,
    /// At its key or dash.
    pub start: usize,
    pub value: Node,
}

/// `text` must have passed the strict parse, which also bounds the recursion.
pub(super) fn root(text: &str) -> Option<Node> {
    let mut reader = Reader { text, events: super::parse::events(text), at: 0 };
    loop {
        if let (event @ Event::MappingStart { .. }, bytes) = reader.next()? {
            return reader.node(event, bytes);
        }
    }
}

/// The first byte from `at` on that is neither blank nor in a comment.
pub(super) fn skip_trivia(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at = line_end(text, at);
    }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Just before the line break.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

pub(super) fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}

/// Follows the parser's events through the text, because they leave out the punctuation between values.
struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    at: usize,
}

type Bytes = std::ops::Range<usize>;

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<(Event<'a>, Bytes)> {
        self.events.next()?.ok().map(|(event, span)| (event, super::parse::byte_range(span)))
    }

    fn take(&mut self, marks: &[char]) -> bool {
        let next = skip_trivia(self.text, self.at);
        let is_there = self.text[next..].starts_with(marks);
        if is_there {
            self.at = next + 1;
        }
        is_there
    }

    fn node(&mut self, event: Event<'a>, bytes: Bytes) -> Option<Node> {
        let (text, lead) = (self.text, self.at);
        let (Event::Scalar { anchor_id, tag, .. }
        | Event::SequenceStart { anchor_id, tag, .. }
        | Event::MappingStart { anchor_id, tag, .. }) = &event
        else {
            return None;
        };
        for _ in 0..usize::from(*anchor_id != 0) + usize::from(tag.is_some()) {
            self.at = skip_trivia(text, self.at);
            let rest = &text[self.at..];
            let ends = [' ', '\t', '\r', '\n', ',', '[', ']', '{', '}'];
            self.at += if rest.starts_with("!<") { rest.find('>')? + 1 } else { rest.find(ends)? };
        }
        let start = skip_trivia(text, self.at);
        let mut node = Node { form: Form::Inline, lead, opening: self.at, start, end: 0, entries: Vec::new() };
        match event {
            Event::Scalar { style: ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }, .. } => {
                let keeps_blank_lines = text[start..].split_whitespace().next()?.contains('+');
                let written = text[..bytes.end.max(start + 1)].trim_end_matches(' ');
                let written = if keeps_blank_lines {
                    let written = written.strip_suffix('\n').unwrap_or(written);
                    written.strip_suffix('\r').unwrap_or(written)
                } else {
                    written.trim_end_matches([' ', '\r', '\n'])
                };
                (node.form, self.at) = (Form::Lines, line_end(text, written.len()));
            }
            Event::Scalar { .. } if bytes.is_empty() => node.start = self.at,
            Event::Scalar { .. } => self.at = bytes.end,
            Event::SequenceStart { style, .. } => self.collection(&mut node, style, true, bytes)?,
            Event::MappingStart { style, .. } => self.collection(&mut node, style, false, bytes)?,
            _ => return None,
        }
        // If this reader and the parser ever disagree, the edit is refused.
        (node.start <= self.at).then_some(Node { end: self.at, ..node })
    }

    fn collection(&mut self, node: &mut Node, style: StructureStyle, is_list: bool, opener: Bytes) -> Option<()> {
        // Only the root can have directives or a `---` before it.
        if node.lead == 0 {
            (node.start, self.at) = (opener.start, opener.start);
        }
        node.form = match style {
            StructureStyle::Flow if self.take(&['[', '{']) => Form::Flow,
            StructureStyle::Flow => Form::Pair,
            _ => Form::Block,
        };
        loop {
            let (mut event, mut bytes) = self.next()?;
            let is_over = matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. });
            if node.form == Form::Flow {
                self.take(&[',']);
            }
            if is_over {
                return (node.form != Form::Flow || self.take(&[']', '}'])).then_some(());
            }
            let (start, mut key) = (skip_trivia(self.text, self.at), None);
            if let (false, Event::Scalar { value, .. }) = (is_list, &event) {
                key = Some(if bytes.is_empty() { String::new() } else { value.to_string() });
                self.at = if bytes.is_empty() { start } else { bytes.end };
                self.take(&[':']);
                (event, bytes) = self.next()?;
            } else if node.form == Form::Block {
                self.take(&['-']);
            }
            node.entries.push(Entry { key, start, value: self.node(event, bytes)? });
        }
    }
}
