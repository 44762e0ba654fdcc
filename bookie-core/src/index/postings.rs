//! For each term, the documents that hold it and how often.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::words;

/// Sorted terms and their postings. A posting is two varints: the gap to the last document, and a count.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TermTable {
    terms: String,
    /// Where each term ends, in `terms` and in `postings`.
    ends: Vec<(usize, usize)>,
    #[serde(skip)]
    pub postings: Vec<u8>,
}

impl TermTable {
    fn row(&self, index: usize) -> (&str, Postings<'_>) {
        let start = index.checked_sub(1).map_or((0, 0), |before| self.ends[before]);
        let end = self.ends[index];
        (&self.terms[start.0..end.0], Postings { bytes: &self.postings[start.1..end.1], doc: 0 })
    }

    pub(super) fn get(&self, term: &str) -> Option<Postings<'_>> {
        let (mut low, mut high) = (0, self.ends.len());
        while low < high {
            let middle = low.midpoint(high);
            let (found, postings) = self.row(middle);
            match found.cmp(term) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(postings),
            }
        }
        None
    }

    /// Whether a table that came from a file can be sliced without a panic.
    pub(super) fn is_well_formed(&self) -> bool {
        self.ends.is_sorted_by(|a, b| a.0 <= b.0 && a.1 <= b.1)
            && self
                .ends
                .iter()
                .all(|&(term, postings)| self.terms.is_char_boundary(term) && postings <= self.postings.len())
    }

    fn end_term(&mut self, term: &str) {
        if self.postings.len() > self.ends.last().map_or(0, |end| end.1) {
            self.terms.push_str(term);
            self.ends.push((self.terms.len(), self.postings.len()));
        }
    }

    /// Joins tables. Each comes with its documents' new numbers, which rise from table to table; `None` drops one.
    pub(super) fn merge(parts: &[(&Self, Vec<Option<u32>>)]) -> Self {
        let mut merged = Self::default();
        merged.postings.reserve(parts.iter().map(|(table, _)| table.postings.len() + table.ends.len()).sum());
        let mut cursors = vec![0; parts.len()];
        let head = |part: usize, cursor: usize| (cursor < parts[part].0.ends.len()).then(|| parts[part].0.row(cursor));
        while let Some(term) =
            cursors.iter().enumerate().filter_map(|(part, &cursor)| Some(head(part, cursor)?.0)).min()
        {
            let mut last_doc = 0;
            for (part, cursor) in cursors.iter_mut().enumerate() {
                let Some((_, postings)) = head(part, *cursor).filter(|row| row.0 == term) else { continue };
                *cursor += 1;
                for (doc, count) in postings {
                    if let Some(&Some(doc)) = parts[part].1.get(doc as usize) {
                        push_posting(&mut merged.postings, &mut last_doc, doc, count);
                    }
                }
            }
            merged.end_term(term);
        }
        merged
    }
}

pub(super) struct Postings<'a> {
    bytes: &'a [u8],
    doc: u32,
}

impl Postings<'_> {
    /// No fewer than there are.
    pub(super) fn most(&self) -> usize {
        self.bytes.len() / 2
    }

    #[inline]
    fn varint(&mut self) -> Option<u32> {
        let (mut value, mut shift) = (0u32, 0);
        loop {
            let (&byte, rest) = self.bytes.split_first()?;
            self.bytes = rest;
            value |= u32::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
    }
}

impl Iterator for Postings<'_> {
    /// The document's number within its table, and the count.
    type Item = (u32, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.doc = self.doc.checked_add(self.varint()?)?;
        Some((self.doc, self.varint()?))
    }
}

fn push_posting(bytes: &mut Vec<u8>, last_doc: &mut u32, doc: u32, count: u32) {
    for mut value in [doc - std::mem::replace(last_doc, doc), count] {
        while value >= 0x80 {
            bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        bytes.push(value as u8);
    }
}

#[derive(Default)]
struct GrowingList {
    bytes: Vec<u8>,
    last_doc: u32,
    count_in_doc: u32,
}

/// Takes documents one after another.
#[derive(Default)]
pub(super) struct TableBuilder {
    /// Stemming is the slow step, so each distinct word takes it once.
    word_lists: HashMap<Box<str>, Option<usize>>,
    term_lists: HashMap<Box<str>, usize>,
    lists: Vec<GrowingList>,
    in_doc: Vec<usize>,
    doc: u32,
}

impl TableBuilder {
    /// Counts each word of `text` `weight` times in the current document.
    pub(super) fn add_text(&mut self, text: &str, weight: u32) {
        words::scan(text, |word| {
            let list = self.word_lists.get(word.text).copied().unwrap_or_else(|| self.learn(word.text));
            if let Some(list) = list {
                if self.lists[list].count_in_doc == 0 {
                    self.in_doc.push(list);
                }
                self.lists[list].count_in_doc += weight;
            }
        });
    }

    fn learn(&mut self, word: &str) -> Option<usize> {
        let list = words::term(word).map(|term| {
            *self.term_lists.entry(term.into()).or_insert_with(|| {
                self.lists.push(GrowingList::default());
                self.lists.len() - 1
            })
        });
        self.word_lists.insert(word.into(), list);
        list
    }

    /// Returns the document's length in terms.
    pub(super) fn end_doc(&mut self) -> u32 {
        let mut length = 0;
        for list in self.in_doc.drain(..) {
            let list = &mut self.lists[list];
            length += list.count_in_doc;
            push_posting(&mut list.bytes, &mut list.last_doc, self.doc, std::mem::take(&mut list.count_in_doc));
        }
        self.doc += 1;
        length
    }

    pub(super) fn finish(mut self) -> TermTable {
        let mut terms: Vec<_> = self.term_lists.into_iter().collect();
        terms.sort_unstable();
        let mut table = TermTable::default();
        table.postings.reserve_exact(self.lists.iter().map(|list| list.bytes.len()).sum());
        for (term, list) in terms {
            table.postings.extend(std::mem::take(&mut self.lists[list].bytes));
            table.end_term(&term);
        }
        table
    }
}
