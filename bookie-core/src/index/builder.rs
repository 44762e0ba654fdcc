//! Turns the texts of many documents into one term table.
//!
//! The time goes to cache misses, not arithmetic. So words are looked up by value, and postings are logged in the
//! order they come and sorted into their lists once, at the end.

use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashMapExt};

use super::postings::{TermTable, posting_bytes};
use super::words;

/// The number of a stop word.
const NO_TERM: u32 = 0;

#[derive(Default)]
pub(super) struct TableBuilder {
    /// Stemming is the slow step, so each distinct word takes it once.
    short_words: HashMap<Packed, u32>,
    long_words: HashMap<Box<str>, u32>,
    terms: HashMap<Box<str>, u32>,
    pending: Vec<Packed>,
    /// How often each term stands in the current document.
    counts: Vec<u32>,
    in_doc: Vec<u32>,
    /// How much of those counts is no part of the document's length.
    extra: u32,
    /// Each document's terms, as a number and a count.
    log: Vec<Logged>,
    doc_ends: Vec<usize>,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Logged {
    term: u32,
    count: u16,
}

impl TableBuilder {
    /// Has room for the words of one note, which is all that most refreshes take in.
    pub(super) fn new() -> Self {
        let (short_words, terms) = (HashMap::with_capacity(200), HashMap::with_capacity(200));
        Self { short_words, terms, ..Self::default() }
    }

    /// Counts each word of `text` `weight` times in the current document.
    pub(super) fn add_text(&mut self, text: &str, weight: u32) {
        // Looking words up apart from finding them lets the processor wait for several at once.
        let (mut short, mut found) = (std::mem::take(&mut self.pending), Vec::with_capacity(text.len() / 4));
        words::scan(text, |word| match Packed::new(word.text, text.as_bytes().get(word.bytes.start..)) {
            Some(word) => short.push(word),
            None => found.push(self.long_words.get(word.text).copied().unwrap_or_else(|| self.learn(word.text))),
        });
        found.extend(
            short
                .drain(..)
                .map(|word| self.short_words.get(&word).copied().unwrap_or_else(|| self.learn(&word.text()))),
        );
        self.pending = short;

        let mut distinct = self.in_doc.len();
        self.in_doc.resize(distinct + found.len(), NO_TERM);
        self.counts.resize(self.terms.len() + 1, 0);
        // Without a branch: stop words and repeats come at random.
        for term in found {
            let count = &mut self.counts[term as usize];
            self.in_doc[distinct] = term;
            distinct += usize::from((*count == 0) & (term != NO_TERM));
            *count = count.wrapping_add(weight);
        }
        self.in_doc.truncate(distinct);
    }

    /// Counts a term that is another reading of words which were counted already.
    pub(super) fn add_extra(&mut self, term: String, weight: u32) {
        let next = self.terms.len() as u32 + 1;
        let term = *self.terms.entry(term.into()).or_insert(next);
        self.counts.resize(self.terms.len() + 1, 0);
        self.in_doc.extend((self.counts[term as usize] == 0).then_some(term));
        self.counts[term as usize] += weight;
        self.extra += weight;
    }

    #[cold]
    fn learn(&mut self, word: &str) -> u32 {
        let next = self.terms.len() as u32 + 1;
        let term = words::term(word).map_or(NO_TERM, |term| *self.terms.entry(term.into()).or_insert(next));
        match Packed::new(word, None) {
            Some(word) => self.short_words.insert(word, term),
            None => self.long_words.insert(word.into(), term),
        };
        term
    }

    /// Returns the document's length in terms.
    pub(super) fn end_doc(&mut self) -> u32 {
        let mut length = 0;
        for term in self.in_doc.drain(..) {
            let count = std::mem::take(&mut self.counts[term as usize]);
            length += count;
            // A score has stopped growing long before this.
            self.log.push(Logged { term, count: count.try_into().unwrap_or(u16::MAX) });
        }
        self.doc_ends.push(self.log.len());
        length - std::mem::take(&mut self.extra)
    }

    /// Calls `visit` with each posting's term and bytes.
    fn replay(&self, mut visit: impl FnMut(usize, &[u8])) {
        let (mut last_docs, mut start) = (vec![0; self.counts.len()], 0);
        for (doc, &end) in (0..).zip(&self.doc_ends) {
            for &Logged { term, count } in &self.log[std::mem::replace(&mut start, end)..end] {
                let gap = doc - std::mem::replace(&mut last_docs[term as usize], doc);
                posting_bytes(gap, count.into(), |bytes| visit(term as usize, bytes));
            }
        }
    }

    pub(super) fn finish(self) -> TermTable {
        let mut terms: Vec<_> = self.terms.iter().collect();
        terms.sort_unstable();
        // First each list's size, then where its next posting goes.
        let mut cursors = vec![0; self.counts.len()];
        self.replay(|term, bytes| cursors[term] += bytes.len());
        let (mut table, mut end) = (TermTable::default(), 0);
        for (text, &term) in terms {
            end += std::mem::replace(&mut cursors[term as usize], end);
            table.end_term(text, end);
        }
        table.postings = vec![0; end];
        self.replay(|term, bytes| {
            table.postings[cursors[term]..][..bytes.len()].copy_from_slice(bytes);
            cursors[term] += bytes.len();
        });
        table
    }
}

/// A word of up to 12 bytes. No word has a NUL, so the padding tells lengths apart.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(4))]
struct Packed(u64, u32);

impl Packed {
    /// Most words stand in the text as they are, and are cut from `written` without a copy of unknown length.
    #[inline]
    fn new(word: &str, written: Option<&[u8]>) -> Option<Self> {
        if word.len() > 12 {
            return None;
        }
        let in_place = written.filter(|written| written.as_ptr() == word.as_ptr()).and_then(<[u8]>::first_chunk);
        let bytes = in_place.copied().unwrap_or_else(|| {
            let mut bytes = [0; 16];
            bytes[..word.len()].copy_from_slice(word.as_bytes());
            bytes
        });
        let bits = u128::from_le_bytes(bytes) & ((1 << (8 * word.len())) - 1);
        Some(Self(bits as u64, (bits >> 64) as u32))
    }

    fn bits(self) -> u128 {
        u128::from(self.0) | u128::from(self.1) << 64
    }

    fn text(self) -> String {
        String::from_utf8_lossy(&self.bits().to_le_bytes()).trim_end_matches('\0').to_owned()
    }
}

impl Hash for Packed {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.bits());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_word_is_the_same_wherever_it_was_cut_from() {
        let text = "abcdefghijklmnopq";
        for word in (1..=12).map(|length| &text[..length]) {
            for written in [None, Some(text.as_bytes()), Some(word.as_bytes()), Some(b"ABCDEFGHIJKLMNOPQ")] {
                assert_eq!(Packed::new(word, written).unwrap().text(), word);
            }
        }
        assert!(Packed::new(&text[..13], None).is_none());
    }
}
