//! Keeps the catalog's segments few, and the cache free of records that are gone.

use super::cache::Cache;
use super::catalog::{Catalog, Part};
use super::segment::Segment;

impl Catalog {
    /// Merges the newest segments when they have caught up with those before, so that there are only
    /// logarithmically many, and caches the result if it has at least `worth_storing` records.
    /// With `purge`, no segment keeps anything of a record that is gone.
    pub(super) fn compact(&mut self, cache: &Cache, worth_storing: usize, purge: bool) {
        let has_gaps = |part: &Part| self.slots[part.first..][..part.length].iter().any(Option::is_none);
        let is_due = |part: &Part| {
            part.outdated * 8 > part.length
                || (purge && has_gaps(part))
                || (part.segment.file.is_none() && part.length >= worth_storing)
        };
        let due = self.parts.iter().position(is_due);
        let mut from = due.unwrap_or(self.parts.len().saturating_sub(1));
        while from > 0 && self.parts[from - 1].length <= 2 * (self.slots.len() - self.parts[from].first) {
            from -= 1;
        }
        if due.is_some() || from + 1 < self.parts.len() {
            self.merge_from(from, cache, worth_storing);
        }
    }

    /// The cache files that hold its segments.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.segment.file.as_deref())
    }

    fn merge_from(&mut self, from: usize, cache: &Cache, worth_storing: usize) {
        let first = self.parts[from].first;
        let mut segments = Vec::new();
        for Part { first, length, segment, .. } in self.parts.split_off(from) {
            segments
                .push(Segment { slots: (first..first + length).map(|id| self.take(id as u32)).collect(), ..segment });
        }
        self.slots.truncate(first);
        self.norms.truncate(first);
        let replaced: Vec<String> = segments.iter_mut().filter_map(|segment| segment.file.take()).collect();
        let mut merged = Segment::merge(segments);
        if !merged.slots.is_empty() {
            if merged.slots.len() >= worth_storing || !replaced.is_empty() {
                // A cache that cannot be written is not tried again until this segment is next merged.
                merged.file = Some(cache.store(&merged).unwrap_or_default());
            }
            self.push(merged);
        }
        replaced.iter().for_each(|name| cache.shelf.remove(name));
    }
}
