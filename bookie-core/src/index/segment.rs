//! A batch of records as it is cached. It never changes, and is laid out so that a call reads only what it touches.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::anchored::Anchors;
use super::column::{Column, Structured, Table};
use super::draft::{Draft, Reading, Slot};
use super::entry::{Doc, Entry, Facets};
use super::tail::Tail;
use super::terms::Terms;

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    /// Its place among the segment's.
    pub facets: usize,
    /// Empty where the cache may not hold it.
    pub path: Arc<str>,
    pub entry: Arc<Entry>,
    pub folder: u64,
    pub reading: Reading,
    #[serde(skip)]
    pub doc: OnceLock<Doc>,
}

impl Structured for Row {
    const PER_CHUNK: usize = 8;
}

/// What records can be found by. Each is a hash.
#[derive(Clone, Copy)]
pub(super) enum By {
    Path,
    Uid,
    /// The path or the UID of the record that it corrects.
    Corrected,
    Body,
    Version,
}

impl By {
    const ALL: [Self; 5] = [Self::Path, Self::Uid, Self::Corrected, Self::Body, Self::Version];

    pub(super) fn key_of(self, entry: &Entry) -> Option<u64> {
        match self {
            Self::Path => Some(entry.key.short()),
            Self::Uid => Some(entry.uid.key()),
            Self::Corrected => entry.corrects.as_ref().map(|target| target.key()),
            Self::Body => Some(entry.body_key),
            Self::Version => Some(entry.version()),
        }
    }
}

/// A record's place in the order of saves. The path breaks a tie, so that no hidden record can.
pub(super) fn moment_of(entry: &Entry) -> [u64; 3] {
    [in_order(entry.at), in_order(entry.generated_at), entry.key.short()]
}

fn in_order(time: i64) -> u64 {
    time.cast_unsigned() ^ 1 << 63
}

/// What a process reads of a segment before it can use it. In the tables, a row ends with its record's number.
#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    pub facets: Vec<Arc<Facets>>,
    pub latest_generated_at: i64,
    rows: Column<Row>,
    /// The place of its facets in the upper half, and its length in the lower.
    shapes: Column<[u64; 1]>,
    times: Column<[u64; 1]>,
    lookups: [Table<2>; By::ALL.len()],
    /// The keys of its folder and its path, and its trusted stamp.
    pub files: Table<4>,
    /// The moments of the Activities.
    pub timeline: Table<4>,
    anchors: Column<Anchors>,
    pub terms: Terms,
}

pub(super) struct Segment {
    pub head: Head,
    pub tail: Tail,
    /// The cache file that holds it.
    pub file: Option<String>,
}

impl Segment {
    pub(super) fn of(Draft { slots, terms }: Draft) -> Self {
        let (mut facets, mut places, mut bytes) = (Vec::new(), HashMap::default(), Vec::new());
        let (tail, no_path) = (&mut bytes, Arc::<str>::from(""));
        let rows = slots.iter().map(|&Slot { ref doc, folder, reading, .. }| Row {
            facets: *places.entry(&doc.facets).or_insert_with(|| {
                facets.push(Arc::clone(&doc.facets));
                facets.len() - 1
            }),
            path: Arc::clone(if doc.facets.may_cache_text() { &doc.path } else { &no_path }),
            entry: Arc::clone(&doc.entry),
            folder,
            reading,
            doc: OnceLock::new(),
        });
        let rows = Vec::from_iter(rows);
        let numbered = || (0..).zip(&slots).map(|(id, slot)| (id, slot, &*slot.doc.entry));
        let shapes = rows.iter().zip(&slots).map(|(row, slot)| [(row.facets as u64) << 32 | u64::from(slot.length)]);
        let files = numbered().map(|(id, slot, it)| [slot.folder, it.key.short(), slot.reading.trusted_stamp(), id]);
        let timeline = numbered().filter(|(_, slot, _)| slot.doc.facets.is_in_sittings()).map(|(id, _, entry)| {
            let [at, generated_at, key] = moment_of(entry);
            [at, generated_at, key, id]
        });
        let lookup = |by: By| numbered().filter_map(move |(id, _, entry)| Some([by.key_of(entry)?, id]));
        let head = Head {
            latest_generated_at: numbered().map(|(.., entry)| entry.generated_at).max().unwrap_or_default(),
            rows: Column::write(&rows, tail),
            shapes: Column::write(&Vec::from_iter(shapes), tail),
            times: Column::write(&Vec::from_iter(numbered().map(|(.., entry)| [entry.at.cast_unsigned()])), tail),
            lookups: By::ALL.map(|by| Table::write(lookup(by), tail)),
            files: Table::write(files, tail),
            timeline: Table::write(timeline, tail),
            anchors: Column::write(&Anchors::of(&slots), tail),
            terms: Terms::write(&terms, slots.len(), tail),
            facets,
        };
        Self { head, tail: Tail::in_memory(bytes), file: None }
    }

    /// To be merged. `now` is asked about each record, and gives nothing for one that is gone.
    pub(super) fn draft(&self, now: impl Fn(usize, Reading) -> Option<Reading>) -> Draft {
        let rows = self.head.rows.scan(&self.tail).zip(self.shapes()).enumerate();
        let slots = rows.map(|(id, (Row { facets, path, entry, folder, reading, .. }, (_, length)))| {
            let facets = Arc::clone(self.tail.or_damaged(self.head.facets.get(facets))?);
            Some(Slot { doc: Doc { path, facets, entry }, length, folder, reading: now(id, reading)? })
        });
        let (mut kept, mut numbers) = (Vec::with_capacity(self.len()), vec![None; self.len()]);
        for (number, slot) in numbers.iter_mut().zip(slots) {
            *number = slot.is_some().then_some(kept.len() as u32);
            kept.extend(slot);
        }
        Draft { slots: kept, terms: self.head.terms.table(&self.tail, &numbers) }
    }

    /// Reads all of it to find out.
    pub(super) fn is_sound(&self) -> bool {
        self.tail.verify();
        !self.tail.is_damaged()
    }

    pub(super) fn len(&self) -> usize {
        self.head.rows.len()
    }

    pub(super) fn row(&self, id: usize) -> Option<(&Row, &Arc<Facets>)> {
        let row = self.head.rows.get(&self.tail, id)?;
        Some((row, self.tail.or_damaged(self.head.facets.get(row.facets))?))
    }

    /// For each record, the place of its facets and its length.
    pub(super) fn shapes(&self) -> impl Iterator<Item = (usize, u32)> {
        self.head.shapes.scan(&self.tail).map(|[shape]| ((shape >> 32) as usize, shape as u32))
    }

    #[inline]
    pub(super) fn length(&self, id: usize) -> u32 {
        self.head.shapes.get(&self.tail, id).map_or(0, |&[shape]| shape as u32)
    }

    #[inline]
    pub(super) fn time(&self, id: usize) -> i64 {
        self.head.times.get(&self.tail, id).map_or(0, |[at]| at.cast_signed())
    }

    pub(super) fn lookup(&self, by: By) -> &Table<2> {
        &self.head.lookups[by as usize]
    }

    /// `None` if it has none.
    pub(super) fn anchors(&self, are_globs: bool) -> Option<&Anchors> {
        self.head.anchors.get(&self.tail, are_globs.into())
    }
}
