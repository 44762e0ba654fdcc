//! Long lists in a cache file. A chunk of one is read when it is first needed, and then kept.

use std::ops::Range;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::tail::{Tail, push_chunk};

pub(super) trait Item: Sized {
    const PER_CHUNK: usize;

    fn encode(items: &[Self], out: &mut Vec<u8>);

    fn decode(bytes: &[u8]) -> Option<Box<[Self]>>;
}

/// An item that serde encodes.
pub(super) trait Structured: Serialize + DeserializeOwned {
    const PER_CHUNK: usize;

    /// Whether one that came from a file can be used without a panic.
    fn is_well_formed(&self) -> bool {
        true
    }
}

impl<T: Structured> Item for T {
    const PER_CHUNK: usize = T::PER_CHUNK;

    fn encode(items: &[Self], out: &mut Vec<u8>) {
        // Writing to memory does not fail.
        *out = postcard::to_extend(items, std::mem::take(out)).unwrap_or_default();
    }

    fn decode(bytes: &[u8]) -> Option<Box<[Self]>> {
        postcard::from_bytes::<Box<[Self]>>(bytes).ok().filter(|items| items.iter().all(Self::is_well_formed))
    }
}

impl<const N: usize> Item for [u64; N] {
    const PER_CHUNK: usize = if cfg!(test) { 8 } else { 512 } / N;

    fn encode(items: &[Self], out: &mut Vec<u8>) {
        out.extend(items.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    }

    fn decode(bytes: &[u8]) -> Option<Box<[Self]>> {
        Some(bytes.as_chunks().0.as_chunks().0.iter().map(|row| row.map(u64::from_le_bytes)).collect())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Column<T> {
    len: usize,
    /// Where the first chunk starts, and where each ends.
    bounds: Vec<u64>,
    #[serde(skip)]
    kept: OnceLock<Box<[Chunk<T>]>>,
}

/// Empty until it is read.
type Chunk<T> = OnceLock<Box<[T]>>;

impl<T: Item> Column<T> {
    pub(super) fn write(items: &[T], tail: &mut Vec<u8>) -> Self {
        let mut bounds = vec![tail.len() as u64];
        bounds.extend(items.chunks(T::PER_CHUNK).map(|chunk| push_chunk(tail, |out| T::encode(chunk, out))));
        Self { len: items.len(), bounds, kept: OnceLock::new() }
    }

    /// A damaged file cannot claim more than it has chunks for.
    pub(super) fn len(&self) -> usize {
        self.len.min(self.chunks() * T::PER_CHUNK)
    }

    fn chunks(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    fn read(&self, tail: &Tail, chunk: usize) -> Box<[T]> {
        let expected = self.len.saturating_sub(chunk * T::PER_CHUNK).min(T::PER_CHUNK);
        let items = tail.chunk(self.bounds[chunk]..self.bounds[chunk + 1]).and_then(|bytes| T::decode(&bytes));
        tail.or_damaged(items.filter(|items| items.len() == expected)).unwrap_or_default()
    }

    #[inline]
    pub(super) fn get(&self, tail: &Tail, at: usize) -> Option<&T> {
        let kept = self.kept.get_or_init(|| (0..self.chunks()).map(|_| OnceLock::new()).collect());
        let chunk = at / T::PER_CHUNK;
        kept.get(chunk)?.get_or_init(|| self.read(tail, chunk)).get(at % T::PER_CHUNK)
    }

    /// For one pass over all. Nothing is kept.
    pub(super) fn scan(&self, tail: &Tail) -> impl Iterator<Item = T> {
        (0..self.chunks()).flat_map(|chunk| self.read(tail, chunk))
    }
}

/// Sorted rows of numbers.
#[derive(Serialize, Deserialize)]
pub(super) struct Table<const N: usize> {
    pub rows: Column<[u64; N]>,
    /// The first number of each chunk, so that a search reads one.
    firsts: Vec<u64>,
}

impl<const N: usize> Table<N> {
    const PER_CHUNK: usize = <[u64; N]>::PER_CHUNK;

    pub(super) fn write(rows: impl Iterator<Item = [u64; N]>, tail: &mut Vec<u8>) -> Self {
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable();
        let firsts = rows.iter().step_by(Self::PER_CHUNK).map(|row| row[0]).collect();
        Self { rows: Column::write(&rows, tail), firsts }
    }

    /// That of the first row which is not less than `start`.
    pub(super) fn place_of(&self, tail: &Tail, start: &[u64]) -> usize {
        let mut low = self.firsts.partition_point(|&first| first < start[0]).saturating_sub(1) * Self::PER_CHUNK;
        let mut high = (self.firsts.partition_point(|&first| first <= start[0]) * Self::PER_CHUNK).min(self.rows.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.rows.get(tail, middle).is_some_and(|row| row[..] < *start) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }

    pub(super) fn at(&self, tail: &Tail, places: Range<usize>) -> impl DoubleEndedIterator<Item = [u64; N]> {
        places.filter_map(|at| self.rows.get(tail, at).copied())
    }

    /// The rows that start with `key`.
    pub(super) fn find(&self, tail: &Tail, key: u64) -> impl Iterator<Item = [u64; N]> {
        self.at(tail, self.place_of(tail, &[key])..self.rows.len()).take_while(move |row| row[0] == key)
    }
}
