//! The vectors of one cache file.
//!
//! Its first chunk says what each vector is of, the second has their signs, and each vector is then a chunk of its own.
//! So a short-lived process reads an eighth of the file, and the few vectors that the signs point to.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::format::record::RecordType;
use crate::format::vector::{ModelId, sign_bytes, signs_of};
use crate::index::catalog::Catalog;
use crate::index::entry::{Doc, Facets};
use crate::index::tail::{CHECKSUM_BYTES, Tail, push_chunk};

/// The version, the scale, the part's number and how many parts there are.
const PART_BYTES: usize = 14;

/// One part of one version of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PartId {
    pub(super) version: u64,
    pub(super) number: u8,
    /// How many parts the record has.
    pub(super) of: u8,
}

impl PartId {
    pub(crate) fn new(doc: &Doc, number: usize, of: usize) -> Self {
        Self { version: doc.entry.version(), number: number as u8, of: of as u8 }
    }

    /// `None` if its record has changed or gone.
    pub(crate) fn doc_in<'a>(&self, catalog: &'a Catalog) -> Option<&'a Doc> {
        Some(catalog.get(ids_in(catalog, &[self.version])[0]?)?.0)
    }
}

/// A page's lines are shown and withheld one by one, so it has no vector that they all went into.
pub(crate) fn has_vectors(facets: &Facets) -> bool {
    !facets.is_excluded() && !facets.role.is_page() && facets.kind != RecordType::Project
}

fn ids_in(catalog: &Catalog, versions: &[u64]) -> Vec<Option<u32>> {
    let may_have = catalog.members_of(&catalog.admitted_groups(|facets, _| has_vectors(facets)));
    catalog.ids_of_versions(versions).into_iter().map(|id| id.filter(|&id| may_have.has(id))).collect()
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Head {
    pub model: ModelId,
    pub dimensions: usize,
    count: usize,
}

impl Head {
    /// Where the chunk of parts ends, and that of signs.
    fn bounds(&self) -> Option<(u64, u64)> {
        let chunk = |row: usize| (self.count.checked_mul(row)? as u64).checked_add(CHECKSUM_BYTES as u64);
        let parts = chunk(PART_BYTES)?;
        Some((parts, parts.checked_add(chunk(sign_bytes(self.dimensions))?)?))
    }
}

pub(super) struct Batch {
    pub head: Head,
    /// Sorted, each with its vector's scale.
    pub parts: Vec<(PartId, f32)>,
    pub signs: Vec<u8>,
    /// The number of each part's record, in the catalog that it was last [linked](Self::link) to.
    pub ids: Vec<Option<u32>>,
    pub tail: Tail,
    vectors_start: u64,
    /// `None` when the cache cannot be written.
    pub file: Option<String>,
}

impl Batch {
    /// `None` if there are no rows of that size.
    pub(super) fn of(model: ModelId, dimensions: usize, mut rows: Vec<(PartId, f32, Cow<[u8]>)>) -> Option<Self> {
        rows.retain(|row| row.2.len() == dimensions);
        rows.sort_by_key(|row| row.0);
        rows.dedup_by_key(|row| row.0);
        let mut tail = Vec::new();
        push_chunk(&mut tail, |out| {
            for (PartId { version, number, of }, scale, _) in &rows {
                out.extend(version.to_le_bytes().into_iter().chain(scale.to_le_bytes()).chain([*number, *of]));
            }
        });
        push_chunk(&mut tail, |out| out.extend(rows.iter().flat_map(|row| signs_of(&row.2))));
        rows.iter().for_each(|row| _ = push_chunk(&mut tail, |out| out.extend_from_slice(&row.2)));
        Self::read(Head { model, dimensions, count: rows.len() }, Tail::in_memory(tail), None)
    }

    pub(super) fn read(head: Head, tail: Tail, file: Option<String>) -> Option<Self> {
        let (parts_end, vectors_start) = head.bounds().filter(|_| head.count > 0 && head.dimensions > 0)?;
        let part = |&[version @ .., a, b, c, d, number, of]: &[u8; PART_BYTES]| {
            (PartId { version: u64::from_le_bytes(version), number, of }, f32::from_le_bytes([a, b, c, d]))
        };
        let parts = tail.chunk(0..parts_end)?.as_chunks().0.iter().map(part).collect();
        let signs = tail.chunk(parts_end..vectors_start)?.into_owned();
        Some(Self { head, parts, signs, ids: Vec::new(), tail, vectors_start, file })
    }

    pub(super) fn link(&mut self, catalog: &Catalog) {
        self.ids = ids_in(catalog, &Vec::from_iter(self.parts.iter().map(|(part, _)| part.version)));
    }

    #[inline]
    pub(super) fn vector(&self, row: usize) -> Option<Cow<'_, [u8]>> {
        let size = (self.head.dimensions + CHECKSUM_BYTES) as u64;
        let start = self.vectors_start + row as u64 * size;
        self.tail.chunk(start..start + size)
    }

    /// Those of records that are still there.
    pub(super) fn current_rows(&self) -> impl Iterator<Item = (PartId, f32, Cow<'_, [u8]>)> {
        let current = self.parts.iter().enumerate().zip(&self.ids).filter(|(_, id)| id.is_some());
        current.filter_map(|((row, &(part, scale)), _)| Some((part, scale, self.vector(row)?)))
    }
}
