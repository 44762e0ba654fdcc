//! Tells a list of unrelated facts from one whose items belong together, such as steps, ingredients or links.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::split::{Layout, List};
use crate::format::grammar::is_among;
use crate::memory::note::{MAX_SUMMARY_BYTES, MAX_TAG_BYTES, one_line};

/// The paragraph before a list may turn its meaning around, as "We rejected these." does. So it has to fit in each title.
const MAX_LABEL_BYTES: usize = 120;
/// An item that starts with one of these goes on from the one before.
const GOING_ON: &str = "It Its This That They These Those Then Also But So Otherwise";
const FEWEST_WORDS: usize = 3;

/// basic-memory's `[category] text`. A check box has one character, and a link goes on without a blank.
static OBSERVATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A\[([^\[\]\n]{2,40})\] +"));
/// A link and at most a word, as in an index or in basic-memory's `depends_on [[Target]]`.
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A(?:\S+ +)?(?:\[\[[^\]]*\]\]|\[[^\]]*\]\([^)]*\))\z"));

/// As an ingredient starts, and a year or a date does not.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A(?:[0-9]{1,3}(?:[./][0-9])?[a-z]{0,2}|[¼½¾]) "));

pub(super) struct Facts {
    /// With its label.
    pub bytes: Range<usize>,
    pub label: Option<String>,
    pub items: Vec<Fact>,
}

pub(super) struct Fact {
    pub text: String,
    pub tags: Vec<String>,
}

/// In order. A list counts only in a section that is mostly such lists, since one amid prose is part of an argument.
pub(super) fn lists_in(text: &str, Layout { headings, lists }: &Layout) -> Vec<Facts> {
    let section_of = |at: usize| headings.partition_point(|heading| heading.bytes.start < at);
    let mut all = Vec::new();
    for lists in lists.chunk_by(|a, b| section_of(a.bytes.start) == section_of(b.bytes.start)) {
        let next = section_of(lists[0].bytes.start);
        let start = next.checked_sub(1).map_or(0, |own| headings[own].bytes.end);
        let end = headings.get(next).map_or(text.len(), |heading| heading.bytes.start);
        let found = Vec::from_iter(lists.iter().filter_map(|list| facts_of(text, list)));
        if 2 * found.iter().map(|facts| facts.bytes.len()).sum::<usize>() >= text[start..end].trim().len() {
            all.extend(found);
        }
    }
    all
}

fn facts_of(text: &str, list: &List) -> Option<Facts> {
    let lead = list.lead.clone().map(|lead| text[lead].trim().trim_matches(['*', '_']));
    let label = lead.map(|lead| one_line(lead.trim_end_matches(['*', '_', ':', '.'])));
    let mut items: Vec<Fact> = Vec::new();
    for fact in list.items.iter().map(|item| fact_of(&text[item.clone()])).filter(|fact| !fact.text.is_empty()) {
        match items.last_mut().filter(|_| fact.text.split(' ').next().is_some_and(|word| is_among(word, GOING_ON))) {
            Some(before) => before.text.extend(["\n", &fact.text]),
            None => items.push(fact),
        }
    }
    let is_task = |fact: &Fact| ["[ ] ", "[x] ", "[X] "].iter().any(|mark| fact.text.starts_with(mark));
    let is_list_of_facts = label.as_ref().is_none_or(|label| label.len() <= MAX_LABEL_BYTES)
        && 2 * items.iter().filter(|fact| fact.stands_alone()).count() > items.len()
        && items.iter().all(|fact| !is_task(fact) && fact.text.len() <= MAX_SUMMARY_BYTES);
    // A whole sentence stays in its section too.
    let start =
        list.lead.as_ref().filter(|_| lead.is_some_and(|lead| lead.ends_with(':'))).unwrap_or(&list.bytes).start;
    is_list_of_facts.then_some(Facts { bytes: start..list.bytes.end, label, items })
}

/// What is indented below it stays with it.
fn fact_of(item: &str) -> Fact {
    let mut lines = item.trim().get(1..).unwrap_or_default().trim_start().lines();
    let first = lines.next().unwrap_or_default();
    let rest = lines.map(|line| line.strip_prefix("  ").or(line.strip_prefix('\t')).unwrap_or(line));
    let text = Vec::from_iter([first].into_iter().chain(rest)).join("\n");
    let Some(found) = OBSERVATION.captures(&text) else { return Fact { text, tags: Vec::new() } };
    let hashed = text.split_whitespace().filter_map(|word| word.strip_prefix('#'));
    let mut tags = Vec::from_iter([&found[1]].into_iter().chain(hashed).map(one_line));
    let mut seen = foldhash::HashSet::default();
    tags.retain(|tag| (1..=MAX_TAG_BYTES).contains(&tag.len()) && seen.insert(tag.clone()));
    Fact { text, tags }
}

impl Fact {
    fn stands_alone(&self) -> bool {
        let unspaced = self.text.chars().filter(|&c| c >= '\u{2e80}').count();
        let words = self.text.split_whitespace().take(FEWEST_WORDS).count() + unspaced / 2;
        !self.tags.is_empty() || (words >= FEWEST_WORDS && !LINK.is_match(&self.text) && !AMOUNT.is_match(&self.text))
    }
}
