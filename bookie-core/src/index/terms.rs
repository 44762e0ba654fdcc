//! A segment's terms as they are cached, and the records that hold each.
//!
//! A rare term's postings are stored as gaps. A common term's are a bit for each record, which takes no decoding.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::bits::{Bits, WORD, ones};
use super::column::{Column, Structured};
use super::postings::{Postings, TermTable};
use super::tail::{Tail, push_chunk};
use crate::format::wide::with_wide_instructions;

const TERMS_A_BLOCK: usize = if cfg!(test) { 4 } else { 128 };
/// A term that about one record in this many has is common.
const COMMON: usize = 24;
/// Decoding fewer postings takes no time.
const FEWEST_COMMON: usize = if cfg!(test) { 8 } else { 256 };

/// The records of one segment that have a term, and how often.
pub(super) struct List {
    pub bits: Bits,
    /// For each word of `bits`, how many records come before it.
    before: Vec<u32>,
    /// A score has stopped growing long before a byte is full.
    counts: Vec<u8>,
    pub most_often: u8,
}

impl List {
    fn new(bits: Bits, counts: Vec<u8>) -> Self {
        let (mut before, mut sum) = (vec![0; bits.0.len()], 0);
        let most_often = with_wide_instructions(
            #[inline(always)]
            || {
                for (before, word) in before.iter_mut().zip(&bits.0) {
                    (*before, sum) = (sum, sum + word.count_ones());
                }
                counts.iter().copied().fold(0, u8::max)
            },
        );
        Self { bits, before, counts, most_often }
    }

    fn of_postings(postings: Postings, records: usize) -> Self {
        let (mut bits, mut counts) = (Bits::below(records), Vec::with_capacity(postings.most()));
        for (id, count) in postings {
            bits.set(id, true);
            counts.push(count.try_into().unwrap_or(u8::MAX));
        }
        Self::new(bits, counts)
    }

    /// Gives `visit` the place and the count of each of the `open` records of one word that has the term.
    #[inline(always)]
    pub(super) fn counts_in(&self, word: usize, open: u64, mut visit: impl FnMut(usize, u8)) {
        let Some((&holding, &before)) = self.bits.0.get(word).zip(self.before.get(word)) else { return };
        for place in ones(holding & open) {
            let rank = before + (holding & !(u64::MAX << place)).count_ones();
            visit(place, self.counts.get(rank as usize).copied().unwrap_or(0));
        }
    }
}

/// Terms that follow each other.
#[derive(Default, Serialize, Deserialize)]
struct Block {
    text: String,
    /// Where the first one's postings start.
    start: u64,
    /// For each: where it ends in `text`, where its postings end after `start`, and at most how many they are.
    ends: Vec<(u32, u32, u32)>,
}

impl Structured for Block {
    const PER_CHUNK: usize = 1;

    fn is_well_formed(&self) -> bool {
        self.ends.is_sorted_by_key(|end| end.0)
            && self.ends.iter().all(|end| self.text.is_char_boundary(end.0 as usize))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub text: &'a str,
    /// No fewer than the records that have it.
    pub most: usize,
    postings: (u64, u64),
}

impl Block {
    fn term(&self, at: usize) -> Term<'_> {
        let (start, end) = (at.checked_sub(1).map_or((0, 0, 0), |before| self.ends[before]), self.ends[at]);
        let postings = (self.start.saturating_add(start.1.into()), self.start.saturating_add(end.1.into()));
        Term { text: &self.text[start.0 as usize..end.0 as usize], most: end.2 as usize, postings }
    }

    fn terms_from(&self, start: &str) -> impl Iterator<Item = Term<'_>> + use<'_> {
        let (mut low, mut high) = (0, self.ends.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.term(middle).text < start { low = middle + 1 } else { high = middle }
        }
        (low..self.ends.len()).map(|at| self.term(at))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Terms {
    blocks: Column<Block>,
    /// Each block's first term.
    firsts: Vec<String>,
    /// The lists of common terms stay once they are read. There are a few hundred at most.
    #[serde(skip)]
    common: Mutex<HashMap<u64, Arc<List>>>,
}

fn is_common(most: usize, records: usize) -> bool {
    most >= FEWEST_COMMON.max(records / COMMON)
}

impl Terms {
    pub(super) fn write(table: &TermTable, records: usize, tail: &mut Vec<u8>) -> Self {
        let (mut blocks, mut firsts) = (Vec::<Block>::new(), Vec::new());
        for (number, (term, postings)) in table.rows().enumerate() {
            if number % TERMS_A_BLOCK == 0 {
                blocks.push(Block { start: tail.len() as u64, ..Block::default() });
                firsts.push(term.to_owned());
            }
            let (block, most) = (&mut blocks[number / TERMS_A_BLOCK], postings.most());
            let end = push_chunk(tail, |out| {
                if is_common(most, records) {
                    let List { bits, counts, .. } = List::of_postings(postings, records);
                    out.extend(bits.0.iter().flat_map(|word| word.to_le_bytes()));
                    out.extend(counts);
                } else {
                    out.extend_from_slice(postings.bytes);
                }
            });
            block.text.push_str(term);
            block.ends.push((block.text.len() as u32, (end - block.start) as u32, most as u32));
        }
        Self { blocks: Column::write(&blocks, tail), firsts, common: Mutex::default() }
    }

    pub(super) fn starting_with<'a>(&'a self, tail: &'a Tail, start: &str) -> impl Iterator<Item = Term<'a>> {
        let first = self.firsts.partition_point(|first| first.as_str() <= start).saturating_sub(1);
        let blocks = (first..self.blocks.len()).map_while(move |at| self.blocks.get(tail, at));
        blocks.flat_map(move |block| block.terms_from(start)).take_while(move |term| term.text.starts_with(start))
    }

    pub(super) fn get<'a>(&'a self, tail: &'a Tail, text: &str) -> Option<Term<'a>> {
        self.starting_with(tail, text).next().filter(|term| term.text == text)
    }

    pub(super) fn list(&self, tail: &Tail, term: Term, records: usize) -> Option<Arc<List>> {
        let (start, end) = term.postings;
        if !is_common(term.most, records) {
            return Some(List::of_postings(Postings::new(&tail.chunk(start..end)?), records).into());
        }
        let mut common = self.common.lock();
        if let Some(known) = common.get(&start) {
            return Some(Arc::clone(known));
        }
        let list = common_list(tail, term, records)?.into();
        Some(Arc::clone(common.entry(start).or_insert(list)))
    }

    /// Whether some record that has `term` passes `is_wanted`.
    pub(super) fn any(&self, tail: &Tail, term: Term, records: usize, is_wanted: impl Fn(u32) -> bool) -> bool {
        if is_common(term.most, records) {
            return self.list(tail, term, records).is_some_and(|list| list.bits.iter().any(is_wanted));
        }
        let postings = tail.chunk(term.postings.0..term.postings.1).unwrap_or_default();
        Postings::new(&postings).any(|(id, _)| (id as usize) < records && is_wanted(id))
    }

    /// All of them, to be merged. `numbers` has each record's new number, or `None` to drop it.
    pub(super) fn table(&self, tail: &Tail, numbers: &[Option<u32>]) -> TermTable {
        let (mut table, records) = (TermTable::default(), numbers.len());
        let renumber = |(id, count): (u32, u32)| Some(((*numbers.get(id as usize)?)?, count));
        for block in self.blocks.scan(tail) {
            for term in block.terms_from("") {
                if !is_common(term.most, records) {
                    let bytes = tail.chunk(term.postings.0..term.postings.1).unwrap_or_default();
                    table.push(term.text, Postings::new(&bytes).filter_map(renumber));
                } else if let Some(List { bits, counts, .. }) = common_list(tail, term, records) {
                    table.push(term.text, bits.iter().zip(counts.into_iter().map(u32::from)).filter_map(renumber));
                }
            }
        }
        table
    }
}

fn common_list(tail: &Tail, term: Term, records: usize) -> Option<List> {
    let chunk = tail.chunk(term.postings.0..term.postings.1)?;
    let (words, counts) = tail.or_damaged(chunk.split_at_checked(records.div_ceil(WORD) * size_of::<u64>()))?;
    Some(List::new(Bits(words.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()), counts.to_vec()))
}
