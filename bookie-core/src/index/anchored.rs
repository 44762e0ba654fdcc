//! The records by the paths and patterns in their `files` and `globs`.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::column::Structured;
use super::draft::Slot;

/// One segment's paths, or its patterns. A hook reads all of them, so the numbers need no decoding.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Anchors {
    text: String,
    /// For each record of each, [`RECORD_BYTES`]: its number, and its time in seconds.
    #[serde(with = "serde_bytes")]
    records: Vec<u8>,
    /// Where each ends, in `text` and in `records`.
    ends: Vec<(u32, u32)>,
}

const RECORD_BYTES: usize = 8;

impl Structured for Anchors {
    const PER_CHUNK: usize = 1;

    fn is_well_formed(&self) -> bool {
        let is_within = |&(text, records): &(u32, u32)| {
            self.text.is_char_boundary(text as usize) && records as usize <= self.records.len()
        };
        self.ends.is_sorted_by(|a, b| a.0 <= b.0 && a.1 <= b.1) && self.ends.iter().all(is_within)
    }
}

/// Enough to tell which paths have the newest notes.
pub(crate) fn in_seconds(millis: i64) -> u32 {
    (millis / 1_000).clamp(0, u32::MAX.into()) as u32
}

impl Anchors {
    /// The paths and the patterns, or nothing if there are neither.
    pub(super) fn of(slots: &[Slot]) -> Vec<Self> {
        let [mut paths, mut globs] = [const { Vec::<(&str, _, u32)>::new() }; 2];
        for (id, entry) in (0..).zip(slots.iter().map(|slot| &slot.doc.entry)) {
            let Some(anchoring) = &entry.anchoring else { continue };
            paths.extend(anchoring.anchors.iter().map(|anchor| (&*anchor.path, Reverse(entry.at), id)));
            globs.extend(anchoring.globs.iter().map(|glob| (&**glob, Reverse(entry.at), id)));
        }
        if paths.is_empty() && globs.is_empty() {
            return Vec::new();
        }
        Vec::from([paths, globs].map(|mut all| {
            all.sort_unstable();
            let mut anchors = Self::default();
            for holders in all.chunk_by(|a, b| a.0 == b.0) {
                anchors.text.push_str(holders[0].0);
                let numbers = holders.iter().flat_map(|&(_, Reverse(at), id)| [id, in_seconds(at)]);
                anchors.records.extend(numbers.flat_map(u32::to_le_bytes));
                anchors.ends.push((anchors.text.len() as u32, anchors.records.len() as u32));
            }
            anchors
        }))
    }
}

/// The records of one segment that have one path or pattern.
#[derive(Clone, Copy)]
pub(crate) struct Holders<'a> {
    pub path: &'a str,
    first: u32,
    records: &'a [u8],
}

impl<'a> Holders<'a> {
    /// Each one's number and its time [in seconds](in_seconds), the newest first. Some may be hidden or gone.
    pub(crate) fn records(self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let each = self.records.as_chunks::<RECORD_BYTES>().0.iter().map(|&record| u64::from_le_bytes(record));
        each.map(move |record| (self.first.saturating_add(record as u32), (record >> 32) as u32))
    }
}

impl Catalog {
    /// A path may come once for each segment.
    pub(crate) fn anchored_paths(&self) -> impl Iterator<Item = Holders<'_>> {
        self.anchors(false)
    }

    pub(crate) fn anchored_globs(&self) -> impl Iterator<Item = Holders<'_>> {
        self.anchors(true)
    }

    fn anchors(&self, are_globs: bool) -> impl Iterator<Item = Holders<'_>> {
        let each = self.parts.iter().filter_map(move |part| Some((part.first, part.segment.anchors(are_globs)?)));
        each.flat_map(|(first, Anchors { text, records, ends })| {
            let ends = ends.iter().map(|&(text, records)| (text as usize, records as usize));
            let spans = [(0, 0)].into_iter().chain(ends.clone()).zip(ends);
            spans.map(move |(from, to)| Holders { path: &text[from.0..to.0], first, records: &records[from.1..to.1] })
        })
    }
}
