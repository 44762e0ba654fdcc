//! A vault's vectors, as files in the cache beside its segments.
//!
//! A vector counts while its record's file has the bytes that it was made from. A file that holds one which does not is
//! written again without it. As with segments, losing a file only means that some work is done again.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::batch::{Batch, PartId};
use crate::format::vector::{Meaning, ModelId, Vector};
use crate::index::bits::Bits;
use crate::index::catalog::Catalog;
use crate::index::shelf::Shelf;

/// Names the cache folder. Raise it with any change to the layout, or to how a text is cut into parts.
pub(crate) const FORMAT: &str = "vectors-2";
/// A short-lived process reads a file of up to this size whole.
const HELD_BYTES: u64 = 1 << 20;

pub(crate) struct Vectors {
    shelf: Shelf,
    /// Those of the model that was last asked for, the largest first.
    batches: Vec<Batch>,
    /// The catalog's revision when they were linked to it.
    linked: Option<u64>,
    /// The records that have a vector for each of their parts.
    pub(super) complete: Bits,
    /// For those that have only some: a bit for each part that has none.
    pub(super) partial: HashMap<u32, u128>,
}

impl Vectors {
    pub(crate) fn new(folder: PathBuf) -> Self {
        let (complete, partial) = Default::default();
        Self { shelf: Shelf::new(folder, 0), batches: Vec::new(), linked: None, complete, partial }
    }

    /// Takes in what any process has stored for `model`.
    pub(crate) fn load(&mut self, model: ModelId, catalog: &Catalog, is_short_lived: bool) {
        let mut names = self.shelf.names();
        names.retain(|name| name.ends_with(&suffix(model)));
        let is_there = |batch: &Batch| batch.file.as_ref().is_none_or(|file| names.contains(file));
        let held = self.batches.len();
        self.batches.retain(|batch| batch.head.model == model && is_there(batch));
        names.retain(|name| self.batches.iter().all(|batch| batch.file.as_ref() != Some(name)));
        self.link(catalog);
        if names.is_empty() && held == self.batches.len() && self.linked.is_some() {
            return;
        }
        for name in names {
            let most = if is_short_lived { HELD_BYTES } else { u64::MAX };
            self.batches.extend(self.read(name, most, catalog).and_then(|batch| self.cleaned(batch, catalog)));
        }
        self.take_stock(catalog);
    }

    /// Finds each loaded vector's record again, if the catalog has changed.
    pub(crate) fn link(&mut self, catalog: &Catalog) {
        if self.linked.is_some_and(|revision| revision != catalog.revision) {
            self.batches.iter_mut().for_each(|batch| batch.link(catalog));
            self.take_stock(catalog);
        }
    }

    fn take_stock(&mut self, catalog: &Catalog) {
        self.batches.sort_by_key(|batch| std::cmp::Reverse(batch.parts.len()));
        (self.complete, self.linked) = (Bits::below(catalog.state.group_of.len()), Some(catalog.revision));
        self.partial.clear();
        for (&(part, _), id) in self.batches.iter().flat_map(|batch| batch.parts.iter().zip(&batch.ids)) {
            let Some(id) = id.filter(|&id| !self.complete.has(id)) else { continue };
            let mut missing = !(u128::MAX.unbounded_shl(part.of.into()) | 1u128.unbounded_shl(part.number.into()));
            if missing != 0 {
                missing &= self.partial.remove(&id).unwrap_or(u128::MAX);
                self.partial.extend((missing != 0).then_some((id, missing)));
            }
            self.complete.set(id, missing == 0);
        }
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
        let rows = new.iter().map(|(part, vector)| (*part, vector.scale, (*vector.bytes).into())).collect();
        let Some(batch) = new.first().and_then(|(_, first)| Batch::of(model, first.dimensions(), rows)) else { return };
        let batch = self.stored(batch, catalog);
        if !are_current() {
            return batch.file.iter().for_each(|file| self.shelf.remove(file));
        }
        // So there are only logarithmically many files.
        let mut small = vec![batch];
        let size = |batches: &[Batch]| batches.iter().map(|batch| batch.parts.len()).sum::<usize>();
        while let Some(batch) = self.batches.pop_if(|last| last.parts.len() <= 2 * size(&small)) {
            small.push(batch);
        }
        self.batches.extend(if small.len() > 1 { self.merged(small, catalog) } else { small.pop() });
        self.take_stock(catalog);
    }

    /// Leaves no vector of a changed or deleted record, for any model. Returns the files that are known to hold none.
    pub(crate) fn purge(&mut self, catalog: &Catalog) -> Vec<PathBuf> {
        self.forget();
        let names = self.shelf.names().into_iter();
        let clean = names.filter_map(|name| self.cleaned(self.read(name, HELD_BYTES, catalog)?, catalog)?.file);
        clean.map(|name| self.shelf.path(&name)).collect()
    }

    /// For when the records get other numbers.
    pub(in crate::index) fn forget(&mut self) {
        self.batches.clear();
        self.linked = None;
    }

    /// Lets go of the files that it reads in part.
    pub(in crate::index) fn rest(&mut self) {
        let damaged = self.batches.iter().filter(|batch| batch.tail.is_damaged());
        damaged.filter_map(|batch| batch.file.as_ref()).for_each(|file| self.shelf.remove(file));
        if self.batches.iter().any(|batch| batch.tail.is_on_disk()) {
            self.forget();
        }
    }

    /// Of the model that was loaded, if it has a vector here.
    pub(crate) fn dimensions(&self) -> Option<usize> {
        self.batches.first().map(|batch| batch.head.dimensions)
    }

    /// The vectors that can be compared with `meaning`. None can once the catalog has changed, until they are linked again.
    pub(super) fn like(&self, meaning: &Meaning, catalog: &Catalog) -> impl Iterator<Item = &Batch> + use<'_> {
        let (space, is_linked) = ((meaning.model, meaning.vector.dimensions()), self.linked == Some(catalog.revision));
        self.batches.iter().filter(move |batch| is_linked && (batch.head.model, batch.head.dimensions) == space)
    }

    fn read(&self, name: String, held_bytes: u64, catalog: &Catalog) -> Option<Batch> {
        let opened = self.shelf.open_holding(&name, held_bytes);
        let mut batch = opened.and_then(|(head, tail)| Batch::read(head, tail, Some(name.clone())));
        batch.is_none().then(|| self.shelf.remove(&name));
        batch.iter_mut().for_each(|batch| batch.link(catalog));
        batch
    }

    fn stored(&self, mut batch: Batch, catalog: &Catalog) -> Batch {
        batch.file = self.shelf.store(&batch.head, batch.tail.bytes(), &suffix(batch.head.model)).ok();
        batch.link(catalog);
        batch
    }

    fn cleaned(&self, batch: Batch, catalog: &Catalog) -> Option<Batch> {
        if batch.ids.contains(&None) { self.merged(vec![batch], catalog) } else { Some(batch) }
    }

    /// One batch in place of these, with the vectors that still count.
    fn merged(&self, batches: Vec<Batch>, catalog: &Catalog) -> Option<Batch> {
        // Records may then only seem to be gone, and their vectors took long to make.
        let head = batches.first().filter(|_| !catalog.is_damaged())?.head;
        let merged = Batch::of(head.model, head.dimensions, batches.iter().flat_map(Batch::current_rows).collect());
        let merged = merged.map(|merged| self.stored(merged, catalog));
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
