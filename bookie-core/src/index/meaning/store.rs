//! A vault's vectors, as files in the cache beside its segments.
//!
//! A vector counts while its record's file has the bytes that it was made from. A file that holds one which does not is
//! written again without it. As with segments, losing a file only means that some work is done again.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::format::digest::Digest;
use crate::format::record::RecordType;
use crate::format::vector::{Meaning, ModelId, Vector};
use crate::index::catalog::Catalog;
use crate::index::entry::{Doc, Facets, PathKey};
use crate::index::shelf::Shelf;

/// Names the cache folder. Raise it with any change to the layout, or to how a text is cut into parts.
pub(crate) const FORMAT: &str = "vectors-1";

/// One part of one version of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PartId {
    pub(in crate::index) key: PathKey,
    hash: Digest,
    pub(in crate::index) number: u8,
    /// How many parts the record has.
    of: u8,
}

impl PartId {
    pub(crate) fn new(doc: &Doc, number: usize, of: usize) -> Self {
        Self { key: doc.entry.key, hash: doc.entry.hash, number: number as u8, of: of as u8 }
    }

    /// Its record's number, unless that has changed or gone.
    pub(in crate::index) fn id_in(&self, catalog: &Catalog) -> Option<u32> {
        let is_same = |doc: &Doc| doc.entry.hash == self.hash && has_vectors(&doc.facets);
        catalog.id_at(self.key).filter(|&id| catalog.slot(id).is_some_and(|slot| is_same(&slot.doc)))
    }

    pub(crate) fn doc_in<'a>(&self, catalog: &'a Catalog) -> Option<&'a Doc> {
        Some(&catalog.slot(self.id_in(catalog)?)?.doc)
    }
}

/// A page's lines are shown and withheld one by one, so it has no vector that they all went into.
pub(crate) fn has_vectors(facets: &Facets) -> bool {
    !facets.is_excluded() && !facets.role.is_page() && facets.kind != RecordType::Project
}

#[derive(Serialize, Deserialize)]
struct Head {
    model: ModelId,
    dimensions: usize,
    /// With each vector's scale.
    parts: Vec<(PartId, f32)>,
}

/// The vectors of one file.
struct Batch {
    head: Head,
    bytes: Vec<u8>,
    /// `None` when the cache cannot be written.
    file: Option<String>,
}

impl Batch {
    fn of<'a>(model: ModelId, dimensions: usize, rows: impl Iterator<Item = (PartId, f32, &'a [u8])>) -> Self {
        let mut batch = Self { head: Head { model, dimensions, parts: Vec::new() }, bytes: Vec::new(), file: None };
        for (part, scale, bytes) in rows.filter(|row| row.2.len() == dimensions) {
            batch.head.parts.push((part, scale));
            batch.bytes.extend_from_slice(bytes);
        }
        batch
    }

    fn rows(&self) -> impl Iterator<Item = (PartId, f32, &[u8])> {
        let bytes = self.bytes.chunks_exact(self.head.dimensions.max(1));
        self.head.parts.iter().zip(bytes).map(|(&(part, scale), bytes)| (part, scale, bytes))
    }

    fn is_outdated(&self, catalog: &Catalog) -> bool {
        self.head.parts.iter().any(|(part, _)| part.id_in(catalog).is_none())
    }
}

pub(crate) struct Vectors {
    shelf: Shelf,
    /// Those of the model that was last asked for, the largest first.
    batches: Vec<Batch>,
}

impl Vectors {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { shelf: Shelf::new(folder, 0), batches: Vec::new() }
    }

    /// Takes in what any process has stored for `model`.
    pub(crate) fn load(&mut self, model: ModelId, catalog: &Catalog) {
        let mut names = self.shelf.names();
        names.retain(|name| name.ends_with(&suffix(model)));
        let is_there = |batch: &Batch| batch.file.as_ref().is_none_or(|file| names.contains(file));
        self.batches.retain(|batch| batch.head.model == model && is_there(batch));
        names.retain(|name| self.batches.iter().all(|batch| batch.file.as_ref() != Some(name)));
        for name in names {
            self.batches.extend(self.read(name).and_then(|batch| self.cleaned(batch, catalog)));
        }
        self.batches.sort_by_key(|batch| std::cmp::Reverse(batch.bytes.len()));
    }

    /// Stores vectors of the model that was loaded, all of one size. `are_current` is asked once they are in the
    /// cache, since an erase that ran meanwhile could not remove them.
    pub(crate) fn add(
        &mut self,
        model: ModelId,
        new: &[(PartId, Vector)],
        catalog: &Catalog,
        are_current: impl Fn() -> bool,
    ) {
        let Some(dimensions) = new.first().map(|(_, vector)| vector.dimensions()) else { return };
        let rows = new.iter().map(|(part, vector)| (*part, vector.scale, &*vector.bytes));
        let batch = self.stored(Batch::of(model, dimensions, rows));
        if !are_current() {
            return batch.file.iter().for_each(|file| self.shelf.remove(file));
        }
        // So there are only logarithmically many files.
        let mut small = vec![batch];
        let size = |batches: &[Batch]| batches.iter().map(|batch| batch.bytes.len()).sum::<usize>();
        while let Some(batch) = self.batches.pop_if(|last| last.bytes.len() <= 2 * size(&small)) {
            small.push(batch);
        }
        self.batches.extend(if small.len() > 1 { self.merged(small, catalog) } else { small.pop() });
    }

    /// Leaves no vector of a changed or deleted record, for any model. Returns the files that are known to hold none.
    pub(crate) fn purge(&mut self, catalog: &Catalog) -> Vec<PathBuf> {
        self.batches.clear();
        let clean = self.shelf.names().into_iter().filter_map(|name| self.cleaned(self.read(name)?, catalog)?.file);
        clean.map(|name| self.shelf.path(&name)).collect()
    }

    /// Of the model that was loaded, if it has a vector here.
    pub(crate) fn dimensions(&self) -> Option<usize> {
        self.batches.first().map(|batch| batch.head.dimensions)
    }

    /// For each record's number, a bit for each of its parts that has no vector. All are set when none has one.
    pub(in crate::index) fn missing(&self, catalog: &Catalog) -> Vec<u128> {
        let mut missing = vec![u128::MAX; catalog.slots.len()];
        for part in self.batches.iter().flat_map(|batch| &batch.head.parts).map(|(part, _)| part) {
            let known = u128::MAX.unbounded_shl(part.of.into()) | 1u128.unbounded_shl(part.number.into());
            part.id_in(catalog).into_iter().for_each(|id| missing[id as usize] &= !known);
        }
        missing
    }

    /// The vectors that can be compared with `meaning`, each with its part and its scale.
    pub(in crate::index) fn like<'a>(&'a self, meaning: &Meaning) -> impl Iterator<Item = (PartId, f32, &'a [u8])> {
        let space = (meaning.model, meaning.vector.dimensions());
        self.batches
            .iter()
            .filter(move |batch| (batch.head.model, batch.head.dimensions) == space)
            .flat_map(Batch::rows)
    }

    fn read(&self, name: String) -> Option<Batch> {
        let read = self.shelf.read(&name);
        read.is_none().then(|| self.shelf.remove(&name));
        read.map(|(head, bytes)| Batch { head, bytes, file: Some(name) })
    }

    fn stored(&self, batch: Batch) -> Batch {
        Batch { file: self.shelf.store(&batch.head, &batch.bytes, &suffix(batch.head.model)).ok(), ..batch }
    }

    fn cleaned(&self, batch: Batch, catalog: &Catalog) -> Option<Batch> {
        if batch.is_outdated(catalog) { self.merged(vec![batch], catalog) } else { Some(batch) }
    }

    /// One batch in place of these, with the vectors that still count.
    fn merged(&self, batches: Vec<Batch>, catalog: &Catalog) -> Option<Batch> {
        let (head, mut taken) = (&batches.first()?.head, HashSet::default());
        let rows =
            batches.iter().flat_map(Batch::rows).filter(|row| row.0.id_in(catalog).is_some() && taken.insert(row.0));
        let merged = Batch::of(head.model, head.dimensions, rows);
        let merged = (!merged.bytes.is_empty()).then(|| self.stored(merged));
        let files = || batches.iter().filter_map(|batch| batch.file.as_deref());
        // An erase may have removed one just now, and this copy of it must not stay in its place.
        if !files().all(|file| self.shelf.path(file).exists()) {
            merged.iter().flat_map(|merged| &merged.file).for_each(|file| self.shelf.remove(file));
            return None;
        }
        files().for_each(|file| self.shelf.remove(file));
        merged
    }
}

fn suffix(model: ModelId) -> String {
    format!(".{model}")
}

/// Deletes one model's vectors of every vault.
pub(crate) fn remove_all(caches: &Path, model: ModelId) {
    for vault in caches.join(FORMAT).read_dir().into_iter().flatten().flatten() {
        let shelf = Shelf::new(vault.path(), 0);
        shelf.names().iter().filter(|name| name.ends_with(&suffix(model))).for_each(|name| shelf.remove(name));
    }
}
