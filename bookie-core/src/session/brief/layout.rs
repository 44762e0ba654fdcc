//! Fits the parts of a brief into a byte budget. The oldest goes first, and the text says what went.

use crate::format::excerpt;
use crate::guard::prose::{BriefPart, Cut, escaped};
use crate::guard::release::Provenance;
use crate::guard::source::SourceId;
use crate::index::entry::{Doc, text_key};
use crate::vault::doubts::Doubt;

const WRAPPER: [&str; 2] = ["<system-reminder>\n", "</system-reminder>"];
/// Less than this of a line is not worth showing.
const MIN_FRAGMENT_BYTES: usize = 60;

#[derive(Clone)]
pub(crate) struct Line {
    /// Escaped, and ending in a newline.
    pub text: String,
    /// The same wherever it is shown, so that a model is not given it twice.
    pub key: u64,
    /// The record that it was drawn from.
    pub record: Option<(SourceId, Doc)>,
    /// For a page: its line as it is written there.
    pub page_line: String,
    /// Whether it says all that it stands for. A title that is its note's whole text does.
    pub is_whole: bool,
    /// What its marks say against its record.
    pub doubt: Doubt,
}

impl Line {
    pub(crate) fn new(text: &str, record: Option<(SourceId, &Doc)>) -> Self {
        let text = escaped(text) + "\n";
        Self {
            key: text_key(&text),
            text,
            record: record.map(|(source, doc)| (source, doc.clone())),
            page_line: String::new(),
            is_whole: true,
            doubt: Doubt::default(),
        }
    }

    pub(crate) fn of_page(text: &str, source: SourceId, page: &Doc, page_line: &str) -> Self {
        Self { page_line: page_line.to_owned(), ..Self::new(text, Some((source, page))) }
    }
}

#[derive(Clone)]
pub(crate) struct Section {
    pub part: BriefPart,
    /// In the order in which they go when there is no room: oldest first.
    pub lines: Vec<Line>,
    /// How many older lines were left out.
    pub dropped: usize,
}

impl Section {
    pub(crate) fn new(part: BriefPart, lines: impl IntoIterator<Item = Line>) -> Self {
        Self { part, lines: lines.into_iter().collect(), dropped: 0 }
    }

    fn heading(&self) -> &'static str {
        match self.part {
            BriefPart::RootMemory => "## Memory for all projects\n",
            BriefPart::ProjectMemory => "## Project memory\n",
            BriefPart::Pinned => "## Pinned notes\n",
            BriefPart::Journal => "## Recent work\n",
            BriefPart::FollowUps => "## Open follow-ups; to close one, journal it as completed\n",
            BriefPart::OpenChoices => "## Open choices, for the user alone to answer\n",
            BriefPart::Titles => "## Notes by title; read any that bears on your task\n",
            BriefPart::Global => "## The user's notes for all projects\n",
            BriefPart::Team => "## The team's records\n",
            BriefPart::Changes => "## Changes to notes that you were shown\n",
            BriefPart::Recalled => "## Notes that may bear on this prompt\n",
        }
    }

    /// Its claim on a budget that cannot hold everything.
    fn weight(&self) -> usize {
        match self.part {
            BriefPart::Pinned => 4,
            BriefPart::ProjectMemory | BriefPart::Journal | BriefPart::Titles | BriefPart::Changes => 2,
            BriefPart::RootMemory | BriefPart::FollowUps | BriefPart::OpenChoices | BriefPart::Recalled => 1,
            BriefPart::Global | BriefPart::Team => 1,
        }
    }

    pub(crate) fn lists_titles(&self) -> bool {
        matches!(self.part, BriefPart::Titles | BriefPart::Global | BriefPart::Team)
    }

    /// How many lines were left out or shortened. A title was never meant to be whole.
    fn cut(&self) -> usize {
        let shortened = self.lines.iter().filter(|line| !line.is_whole && !self.lists_titles());
        self.dropped + shortened.count()
    }

    fn notice(&self, count: usize) -> String {
        match self.part {
            _ if count == 0 => String::new(),
            _ if self.lists_titles() => format!("[{count} older notes are not listed; search finds them]\n"),
            _ => format!("[{count} cut to fit, oldest first]\n"),
        }
    }

    fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.dropped == 0
    }

    fn text(&self) -> String {
        let mut lines: Vec<&str> = self.lines.iter().map(|line| line.text.as_str()).collect();
        // Of two notes on one subject, a model should meet the newer first.
        if self.lists_titles() || matches!(self.part, BriefPart::Pinned | BriefPart::Recalled) {
            lines.reverse();
        }
        [self.heading(), &self.notice(self.cut()), &lines.concat()].concat()
    }

    /// Its heading, and the longest notice that it could need.
    fn frame_size(&self) -> usize {
        self.heading().len() + self.notice(self.dropped + self.lines.len()).len()
    }

    /// Drops the oldest lines until the text has at most `room` bytes, or only its frame.
    fn fit(&mut self, room: usize) {
        if self.text().len() <= room {
            return;
        }
        let mut left = room.saturating_sub(self.frame_size());
        let fits = |line: &&Line| left.checked_sub(line.text.len()).map(|rest| left = rest).is_some();
        let mut first_kept = self.lines.len() - self.lines.iter().rev().take_while(fits).count();
        let shows_fragment = first_kept == self.lines.len() && left >= MIN_FRAGMENT_BYTES;
        if let Some(Line { text, key, is_whole, .. }) = self.lines.last_mut().filter(|_| shows_fragment) {
            let fragment = match self.part {
                // In a memory, the end corrects the beginning.
                BriefPart::RootMemory | BriefPart::ProjectMemory => {
                    format!("…{}", &text[text.ceil_char_boundary(text.len() + "…".len() - left)..])
                }
                _ => format!("{}…\n", excerpt::prefix(text, left - "…\n".len())),
            };
            (*key, *text, *is_whole, first_kept) = (text_key(&fragment), fragment, false, first_kept - 1);
        }
        self.dropped += self.lines.drain(..first_kept).count();
    }
}

/// Sections that fit their budget, under one preamble.
#[derive(Clone)]
pub(crate) struct Block {
    start: String,
    end: &'static str,
    pub sections: Vec<Section>,
}

impl Block {
    pub(crate) fn fitted(preamble: &str, is_wrapped: bool, mut sections: Vec<Section>, budget: usize) -> Self {
        let [start, end] = if is_wrapped { WRAPPER } else { [""; 2] };
        let start = format!("{start}{preamble}\n");
        sections.retain(|section| !section.is_empty());
        let sizes: Vec<usize> = sections.iter().map(|section| section.text().len()).collect();
        let least: Vec<usize> =
            sections.iter().zip(&sizes).map(|(section, &size)| size.min(section.frame_size())).collect();
        let mut left = budget.saturating_sub(start.len() + end.len() + least.iter().sum::<usize>());
        let mut weights: usize = sections.iter().map(Section::weight).sum();

        // The least demanding go first, so that what they do not need passes to the rest.
        let mut order: Vec<usize> = (0..sections.len()).collect();
        order.sort_by_key(|&index| (sizes[index] - least[index]) / sections[index].weight());
        for index in order {
            let section = &mut sections[index];
            section.fit(least[index] + left * section.weight() / weights);
            left = left + least[index] - section.text().len();
            weights -= section.weight();
        }
        Self { start, end, sections }
    }

    /// Empty when there is nothing to say.
    pub(crate) fn text(&self) -> String {
        let body: String = self.sections.iter().map(Section::text).collect();
        if body.is_empty() { body } else { [&self.start, &body, self.end].concat() }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.sections.iter().flat_map(|section| &section.lines)
    }

    /// The notes that it shows in full, and that need not be recalled. An open choice shows only its question.
    pub(crate) fn whole_notes(&self) -> impl Iterator<Item = &Doc> {
        let has_notes = |section: &&Section| section.part == BriefPart::Pinned || section.lists_titles();
        let lines = self.sections.iter().filter(has_notes).flat_map(|section| &section.lines);
        lines.filter(|line| line.is_whole).filter_map(|line| Some(&line.record.as_ref()?.1))
    }

    pub(crate) fn cut(&self) -> impl Iterator<Item = Cut> {
        self.sections.iter().map(|section| Cut { part: section.part, count: section.cut() }).filter(|cut| cut.count > 0)
    }

    pub(crate) fn provenance(&self) -> Provenance {
        let mut provenance = Provenance::default();
        for line in self.lines() {
            line.record.iter().for_each(|(source, doc)| provenance.add_text(*source, doc, &line.page_line));
        }
        provenance
    }
}
