//! Fits the parts of a brief into a byte budget. The oldest goes first, and the text says what went.

use crate::format::excerpt;
use crate::guard::prose::{BriefPart, Cut, escaped};

const CLOSING: &str = "</system-reminder>";
/// Less than this of a line is not worth showing.
const MIN_FRAGMENT_BYTES: usize = 60;

pub(super) struct Section {
    part: BriefPart,
    /// Oldest first, escaped, each ending in a newline.
    items: Vec<String>,
    /// How many of them were shortened before they came here.
    pub shortened: usize,
}

impl Section {
    pub(super) fn new(part: BriefPart, items: impl IntoIterator<Item = String>) -> Self {
        Self { part, items: items.into_iter().map(|item| escaped(&item) + "\n").collect(), shortened: 0 }
    }

    fn heading(&self) -> &'static str {
        match self.part {
            BriefPart::RootMemory => "## Memory for all projects\n",
            BriefPart::ProjectMemory => "## Project memory\n",
            BriefPart::Pinned => "## Pinned notes\n",
            BriefPart::Journal => "## Recent work\n",
            BriefPart::OpenChoices => "## Open choices, for the user alone to answer\n",
            BriefPart::Recalled => "## Notes that may bear on this prompt\n",
        }
    }

    /// Its claim on a budget that cannot hold everything.
    fn weight(&self) -> usize {
        match self.part {
            BriefPart::Pinned => 4,
            BriefPart::ProjectMemory | BriefPart::Journal => 2,
            BriefPart::RootMemory | BriefPart::OpenChoices | BriefPart::Recalled => 1,
        }
    }

    fn size(&self) -> usize {
        self.heading().len()
            + self.items.iter().map(String::len).sum::<usize>()
            + if self.shortened > 0 { notice(self.shortened).len() } else { 0 }
    }

    /// Enough to say that it was cut.
    fn least_size(&self) -> usize {
        self.size().min(self.heading().len() + notice(self.items.len()).len())
    }

    /// The text in at most `room` bytes, and how many items were cut.
    fn fitted(&self, room: usize) -> (String, usize) {
        let mut left = if self.size() <= room {
            usize::MAX
        } else {
            room.saturating_sub(self.heading().len() + notice(self.items.len()).len())
        };
        let kept = self
            .items
            .iter()
            .rev()
            .take_while(|item| left.checked_sub(item.len()).map(|rest| left = rest).is_some())
            .count();
        let (dropped, kept) = self.items.split_at(self.items.len() - kept);
        let fragment =
            dropped.last().filter(|_| kept.is_empty() && left >= MIN_FRAGMENT_BYTES).map(|item| match self.part {
                // In a memory, the end corrects the beginning.
                BriefPart::RootMemory | BriefPart::ProjectMemory => {
                    format!("…{}", &item[item.ceil_char_boundary(item.len() + "…".len() - left)..])
                }
                _ => format!("{}…\n", excerpt::prefix(item, left - "…\n".len())),
            });
        let count = (dropped.len() + self.shortened).min(self.items.len());
        let notice = if count > 0 { notice(count) } else { String::new() };
        let text = [self.heading(), &notice, &fragment.unwrap_or_default(), &kept.concat()].concat();
        (if text.len() <= room { text } else { String::new() }, count)
    }
}

fn notice(count: usize) -> String {
    format!("[{count} cut to fit, oldest first]\n")
}

/// The sections in one wrapper that starts with `preamble`, or nothing if they are all empty.
pub(super) fn compose(preamble: &str, mut sections: Vec<Section>, budget: usize) -> (String, Vec<Cut>) {
    sections.retain(|section| !section.items.is_empty());
    let start = format!("<system-reminder>\n{preamble}\n");
    let reserved: usize = sections.iter().map(Section::least_size).sum();
    let mut left = budget.saturating_sub(start.len() + CLOSING.len() + reserved);
    let mut weights: usize = sections.iter().map(Section::weight).sum();

    // The least demanding go first, so that what they do not need passes to the rest.
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_key(|&index| (sections[index].size() - sections[index].least_size()) / sections[index].weight());
    let mut fitted = vec![(String::new(), 0); sections.len()];
    for index in order {
        let section = &sections[index];
        fitted[index] = section.fitted(section.least_size() + left * section.weight() / weights);
        left = left + section.least_size() - fitted[index].0.len();
        weights -= section.weight();
    }
    let cut = sections
        .iter()
        .zip(&fitted)
        .filter(|(_, (_, count))| *count > 0)
        .map(|(section, &(_, count))| Cut { part: section.part, count })
        .collect();
    let body: String = fitted.into_iter().map(|(text, _)| text).collect();
    (if body.is_empty() { body } else { start + &body + CLOSING }, cut)
}
