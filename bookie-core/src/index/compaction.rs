//! Keeps the catalog's segments few, and the cache free of records that are gone.

use super::cache::Cache;
use super::catalog::{Catalog, NO_GROUP, Part};
use super::draft::Draft;
use super::segment::Segment;

impl Catalog {
    /// Merges the newest segments when they have caught up with those before, so that there are only
    /// logarithmically many, and caches the result if it has at least `worth_storing` records.
    /// With `purge`, no segment keeps anything of a record that is gone.
    pub(super) fn compact(&mut self, cache: &Cache, worth_storing: usize, purge: bool) {
        let is_outdated = |Part { first, segment, gaps }: &Part| {
            let is_within = |id: &&u32| id.checked_sub(*first).is_some_and(|id| (id as usize) < segment.len());
            let most = segment.len() / 8;
            (purge && *gaps > 0)
                || (gaps + self.state.reread.len() > most
                    && gaps + self.state.reread.keys().filter(is_within).count() > most)
        };
        let outdated = self.parts.iter().position(is_outdated);
        let mut from = outdated.unwrap_or(self.parts.len().saturating_sub(1));
        let length_from = |from: usize| self.parts[from..].iter().map(|part| part.segment.len()).sum::<usize>();
        while from > 0 && self.parts[from - 1].segment.len() <= 2 * length_from(from) {
            from -= 1;
        }
        let needs_merge = outdated.is_some() || from + 1 < self.parts.len();
        let replaced = if needs_merge { self.merge_from(from, cache) } else { Vec::new() };
        let worth_storing = if replaced.is_empty() { worth_storing } else { 1 };
        for Part { segment, .. } in &mut self.parts {
            if segment.file.is_none() && segment.len() >= worth_storing {
                cache.store(segment);
                self.revision += 1;
            }
        }
        replaced.iter().for_each(|name| cache.shelf.remove(name));
    }

    /// The cache files that hold its segments.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.segment.file.as_deref())
    }

    /// Returns the files that are no longer needed.
    fn merge_from(&mut self, from: usize, cache: &Cache) -> Vec<String> {
        let drafts = self.parts[from..].iter().map(|part| {
            part.segment.draft(|id, reading| {
                let id = self.id_in(part, id as u64)?;
                Some(self.state.reread.get(&id).copied().unwrap_or(reading))
            })
        });
        let drafts = Vec::from_iter(drafts);
        if self.is_damaged() {
            cache.remove_damaged(self);
            return Vec::new();
        }
        let first = self.parts[from].first;
        let mut groups = self.state.group_of.split_off(first as usize);
        groups.retain(|&group| group != NO_GROUP);
        self.state.reread.retain(|&id, _| id < first);
        let replaced = self.parts.drain(from..).filter_map(|part| part.segment.file).collect();
        self.note_change(0..0);
        if !groups.is_empty() {
            self.place(Segment::of(Draft::merge(drafts)), groups);
        }
        replaced
    }
}
