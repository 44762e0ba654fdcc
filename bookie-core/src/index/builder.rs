//! Turns the texts of many documents into one term table.
//!
//! The time goes to cache misses, not arithmetic. So words are looked up by value, and postings are logged in the
//! order they come, and sorted into lists a large batch at a time.

use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashMapExt};

use super::postings::{TermTable, posting_bytes};
use super::words;

/// The number of a stop word.
const NO_TERM: u32 = 0;
/// A log of this many postings can be sorted within the processor's cache.
const LOGGED_AT_ONCE: usize = if cfg!(test) { 16 } else { 1 << 20 };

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
    /// What was logged before, how many documents that was, and each term's last one.
    batches: Vec<Batch>,
    sorted: Vec<u8>,
    sorted_docs: u32,
    last_docs: Vec<u32>,
}

/// A piece of each term's list, by the term's number.
struct Batch {
    /// Where it starts in `sorted`.
    start: usize,
    ends: Vec<u32>,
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
        // A batch also costs something for every term, so it grows with their number.
        if self.log.len() >= LOGGED_AT_ONCE.max(2 * self.terms.len()) {
            self.sort_log();
        }
        length - std::mem::take(&mut self.extra)
    }

    /// Calls `visit` with each posting's term and bytes, and returns each term's last document.
    fn replay(&self, mut visit: impl FnMut(usize, &[u8])) -> Vec<u32> {
        let (mut last_docs, mut start) = (self.last_docs.clone(), 0);
        last_docs.resize(self.counts.len(), 0);
        for (doc, &end) in (self.sorted_docs..).zip(&self.doc_ends) {
            for &Logged { term, count } in &self.log[std::mem::replace(&mut start, end)..end] {
                let gap = doc - std::mem::replace(&mut last_docs[term as usize], doc);
                posting_bytes(gap, count.into(), |bytes| visit(term as usize, bytes));
            }
        }
        last_docs
    }

    fn sort_log(&mut self) {
        // First each piece's size, then where its next posting goes, and so at last where it ends.
        let (mut cursors, mut size) = (vec![0; self.counts.len()], 0);
        self.replay(|term, bytes| cursors[term] += bytes.len() as u32);
        cursors.iter_mut().for_each(|cursor| size += std::mem::replace(cursor, size));
        let (start, mut sorted) = (self.sorted.len(), std::mem::take(&mut self.sorted));
        sorted.resize(start + size as usize, 0);
        self.last_docs = self.replay(|term, bytes| {
            sorted[start + cursors[term] as usize..][..bytes.len()].copy_from_slice(bytes);
            cursors[term] += bytes.len() as u32;
        });
        self.sorted = sorted;
        self.batches.push(Batch { start, ends: cursors });
        self.sorted_docs += self.doc_ends.len() as u32;
        self.doc_ends.clear();
        self.log.clear();
    }

    pub(super) fn finish(mut self) -> TermTable {
        self.sort_log();
        let mut terms: Vec<_> = self.terms.iter().collect();
        terms.sort_unstable();
        let mut table = TermTable::default();
        table.postings.reserve(self.sorted.len());
        for (text, &term) in terms {
            let term = term as usize;
            for Batch { start, ends } in self.batches.iter().filter(|batch| term < batch.ends.len()) {
                table.postings.extend_from_slice(&self.sorted[*start..][ends[term - 1] as usize..ends[term] as usize]);
            }
            table.end_term(text, self.last_docs[term]);
        }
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
