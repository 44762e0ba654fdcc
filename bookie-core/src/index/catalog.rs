//! Every valid record of a vault, found by path, by UID or by term.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cache::Cache;
use super::entry::{Doc, Facets, PathKey, Target};
use super::segment::{Segment, Slot};
use crate::format::uid::Uid;

named_enum! {
    /// Whether a record is recalled.
    pub enum Standing {
        /// It is.
        Current = "current",
        /// A newer record replaces it.
        Corrected = "corrected",
        /// A recall control names its replacement.
        Superseded = "superseded",
        /// It was forgotten, and can be restored.
        Forgotten = "forgotten",
    }
}

/// Records that the recall controls take out of recall, by their UID and that of their Project.
pub(crate) type Withdrawn = HashMap<Uid, Vec<(Uid, Standing)>>;

/// Records with the same facets and standing. Keeping totals for each is what lets a search take its statistics
/// from visible records alone without a pass over all of them.
pub(super) struct Group {
    pub facets: Arc<Facets>,
    pub standing: Standing,
    pub count: u32,
    pub total_length: u64,
}

/// A record's place in the order of saves. The path breaks a tie, so that no hidden record can.
pub(super) type Moment = (i64, i64, u64);

pub(super) fn moment_of(doc: &Doc) -> Moment {
    (doc.entry.at, doc.entry.generated_at, doc.entry.key.short())
}

/// The group of a document that is gone.
pub(super) const NO_GROUP: u32 = u32::MAX;

/// A segment's place in the catalog. Its slots are moved into the catalog's own list.
pub(super) struct Part {
    pub first: usize,
    pub length: usize,
    pub segment: Segment,
    /// Slots that a new process could not use as they are cached.
    outdated: usize,
}

#[derive(Default)]
pub(crate) struct Catalog {
    pub(super) parts: Vec<Part>,
    pub(super) slots: Vec<Option<Slot>>,
    /// Each document's group and length, packed for the ranking loop.
    pub(super) norms: Vec<(u32, u32)>,
    pub(super) groups: Vec<Group>,
    /// The Activities, in the order they happened.
    pub(super) timeline: BTreeSet<(Moment, u32)>,
    group_numbers: HashMap<(Arc<Facets>, Standing), u32>,
    by_path: HashMap<PathKey, u32>,
    by_uid: HashMap<Uid, u32>,
    /// Further holders of a UID that is in `by_uid`. Almost always empty.
    uid_twins: HashMap<Uid, Vec<u32>>,
    correctors: HashMap<Target, Vec<u32>>,
    withdrawn: Arc<Withdrawn>,
    latest_generated_at: i64,
}

impl Catalog {
    pub(super) fn slot(&self, id: u32) -> Option<&Slot> {
        self.slots.get(id as usize)?.as_ref()
    }

    pub(super) fn id_at(&self, key: PathKey) -> Option<u32> {
        self.by_path.get(&key).copied()
    }

    fn ids_of(&self, target: Target) -> Vec<u32> {
        match target {
            Target::Path(key) => self.id_at(key).into_iter().collect(),
            Target::Uid(uid) => self
                .by_uid
                .get(&uid)
                .into_iter()
                .chain(self.uid_twins.get(&uid).into_iter().flatten())
                .copied()
                .collect(),
        }
    }

    pub(super) fn get(&self, id: u32) -> Option<(&Doc, Standing)> {
        Some((&self.slot(id)?.doc, self.groups.get(self.norms[id as usize].0 as usize)?.standing))
    }

    pub(crate) fn find(&self, target: Target) -> impl Iterator<Item = (&Doc, Standing)> {
        self.ids_of(target).into_iter().filter_map(|id| self.get(id))
    }

    pub(crate) fn at_path(&self, path: &str) -> Option<(&Doc, Standing)> {
        self.at(PathKey::of(path))
    }

    pub(crate) fn at(&self, path: PathKey) -> Option<(&Doc, Standing)> {
        self.get(self.id_at(path)?)
    }

    /// The records whose facets and standing pass `admits`, in no particular order.
    pub(crate) fn select(&self, admits: impl Fn(&Facets, Standing) -> bool) -> impl Iterator<Item = (&Doc, Standing)> {
        let admitted = self.admitted_groups(admits);
        let ids = (0..).zip(&self.norms).filter(move |(_, (group, _))| admitted.get(*group as usize) == Some(&true));
        ids.filter_map(|(id, _)| self.get(id))
    }

    pub(super) fn admitted_groups(&self, admits: impl Fn(&Facets, Standing) -> bool) -> Vec<bool> {
        self.groups.iter().map(|group| group.count > 0 && admits(&group.facets, group.standing)).collect()
    }

    /// Whether a control or a correction names this UID, even if no file has it now.
    pub(crate) fn is_retired(&self, uid: Uid) -> bool {
        self.withdrawn.contains_key(&uid) || self.correctors.contains_key(&Target::Uid(uid))
    }

    pub(crate) fn latest_generated_at(&self) -> i64 {
        self.latest_generated_at
    }

    pub(crate) fn set_withdrawn(&mut self, withdrawn: &Arc<Withdrawn>) {
        if !Arc::ptr_eq(&self.withdrawn, withdrawn) {
            let before = std::mem::replace(&mut self.withdrawn, Arc::clone(withdrawn));
            let touched: HashSet<Uid> = before.keys().chain(withdrawn.keys()).copied().collect();
            touched.into_iter().for_each(|uid| self.regroup_all(Target::Uid(uid)));
        }
    }

    fn standing_of(&self, doc: &Doc) -> Standing {
        // Without its Project a control cannot be ruled out, so it holds.
        let project = || doc.facets.owner.and_then(|key| self.slot(self.id_at(key)?)).map(|slot| slot.doc.entry.uid);
        let controls = self.withdrawn.get(&doc.entry.uid).into_iter().flatten();
        let controlled =
            controls.filter(|(of, _)| project().is_none_or(|uid| uid == *of)).map(|&(_, standing)| standing).max();

        let is_corrected =
            doc.facets.state.as_deref() == Some("superseded") || self.corrections_of(doc).next().is_some();
        controlled.unwrap_or(if is_corrected { Standing::Corrected } else { Standing::Current })
    }

    pub(crate) fn corrections_of(&self, doc: &Doc) -> impl Iterator<Item = &Doc> {
        let names = [Target::Uid(doc.entry.uid), Target::Path(doc.entry.key)];
        let ids = names.into_iter().filter_map(|name| self.correctors.get(&name)).flatten();
        ids.filter_map(|&id| Some(&self.slot(id)?.doc)).filter(|newer| {
            newer.entry.uid != doc.entry.uid
                && newer.facets.kind == doc.facets.kind
                && newer.facets.owner == doc.facets.owner
        })
    }

    fn regroup_all(&mut self, target: Target) {
        self.ids_of(target).into_iter().for_each(|id| self.regroup(id));
    }

    /// Puts a document in the group that it belongs to now, or in none if it is gone.
    fn regroup(&mut self, id: u32) {
        let (old, length) = self.norms[id as usize];
        if let Some(group) = self.groups.get_mut(old as usize) {
            group.count -= 1;
            group.total_length -= u64::from(length);
        }
        self.norms[id as usize].0 = NO_GROUP;
        let Some(slot) = self.slot(id) else { return };
        let key = (Arc::clone(&slot.doc.facets), self.standing_of(&slot.doc));
        let number = *self.group_numbers.entry(key).or_insert_with_key(|(facets, standing)| {
            self.groups.push(Group { facets: Arc::clone(facets), standing: *standing, count: 0, total_length: 0 });
            self.groups.len() as u32 - 1
        });
        self.join(id, number);
    }

    fn join(&mut self, id: u32, number: u32) {
        let (group, norm) = (&mut self.groups[number as usize], &mut self.norms[id as usize]);
        group.count += 1;
        group.total_length += u64::from(norm.1);
        norm.0 = number;
    }

    /// Restates the records whose standing depends on `doc`, which has just come or gone.
    fn regroup_dependents(&mut self, doc: &Doc) {
        if let Some(target) = &doc.entry.corrects {
            self.regroup_all(**target);
        }
        if doc.facets.owner == Some(doc.entry.key) {
            Arc::clone(&self.withdrawn).keys().for_each(|&uid| self.regroup_all(Target::Uid(uid)));
        }
    }

    /// Adds a segment whose paths are not in the catalog.
    pub(super) fn push(&mut self, mut segment: Segment) {
        let slots = std::mem::take(&mut segment.slots);
        let outdated = slots.iter().filter(|slot| slot.is_none()).count();
        self.parts.push(Part { first: self.slots.len(), length: slots.len(), segment, outdated });
        self.by_path.reserve(slots.len());
        self.by_uid.reserve(slots.len());
        self.norms.extend(slots.iter().map(|slot| (NO_GROUP, slot.as_ref().map_or(0, |slot| slot.length))));
        let first = self.slots.len() as u32;
        if self.slots.is_empty() {
            self.slots = slots
        } else {
            self.slots.extend(slots)
        }
        let added =
            (first..).zip(&self.slots[first as usize..]).filter_map(|(id, slot)| Some((&slot.as_ref()?.doc, id)));
        let moments = added.filter(|(doc, _)| doc.facets.is_in_sittings()).map(|(doc, id)| (moment_of(doc), id));
        // Built in one go, a tree is several times faster to fill and half the size.
        if self.timeline.is_empty() {
            self.timeline = moments.collect()
        } else {
            self.timeline.extend(moments)
        }
        // A segment's records share few sets of facets, and an address is quicker to look up than a set.
        let mut known_groups = HashMap::default();
        let added = first..self.slots.len() as u32;
        for id in added.clone() {
            let Some(Slot { doc, .. }) = &self.slots[id as usize] else { continue };
            self.by_path.insert(doc.entry.key, id);
            if let Some(twin) = self.by_uid.insert(doc.entry.uid, id) {
                self.uid_twins.entry(doc.entry.uid).or_default().push(twin);
            }
            if let Some(target) = &doc.entry.corrects {
                self.correctors.entry(**target).or_default().push(id);
            }
            self.latest_generated_at = self.latest_generated_at.max(doc.entry.generated_at);
        }
        for id in added.clone() {
            let Some(Slot { doc, .. }) = self.slot(id) else { continue };
            let key = (Arc::as_ptr(&doc.facets), self.standing_of(doc));
            match known_groups.get(&key) {
                Some(&group) => self.join(id, group),
                None => {
                    self.regroup(id);
                    known_groups.insert(key, self.norms[id as usize].0);
                }
            }
        }
        let has_dependents = |doc: &&Doc| doc.entry.corrects.is_some() || doc.facets.owner == Some(doc.entry.key);
        let leads: Vec<Doc> =
            added.filter_map(|id| Some(&self.slot(id)?.doc)).filter(has_dependents).cloned().collect();
        leads.iter().for_each(|doc| self.regroup_dependents(doc));
    }

    fn take(&mut self, id: u32) -> Option<Slot> {
        let slot = self.slots[id as usize].take()?;
        let entry = &slot.doc.entry;
        self.by_path.remove(&entry.key);
        self.timeline.remove(&(moment_of(&slot.doc), id));
        let mut holders = self.uid_twins.remove(&entry.uid).unwrap_or_default();
        holders.extend(self.by_uid.remove(&entry.uid));
        holders.retain(|&holder| holder != id);
        self.by_uid.extend(holders.pop().map(|holder| (entry.uid, holder)));
        self.uid_twins.extend((!holders.is_empty()).then_some((entry.uid, holders)));
        if let Some(target) = &entry.corrects
            && let Some(mut correctors) = self.correctors.remove(target)
        {
            correctors.retain(|&corrector| corrector != id);
            self.correctors.extend((!correctors.is_empty()).then_some((**target, correctors)));
        }
        self.regroup(id);
        self.regroup_dependents(&slot.doc);
        Some(slot)
    }

    fn count_outdated(&mut self, id: u32) {
        let part = self.parts.partition_point(|part| part.first <= id as usize) - 1;
        self.parts[part].outdated += 1;
    }

    pub(super) fn remove(&mut self, id: u32) {
        if self.take(id).is_some() {
            self.count_outdated(id);
        }
    }

    /// Gives a record from the cache its path.
    pub(super) fn name(&mut self, id: u32, path: Arc<str>) {
        if let Some(slot) = self.slots[id as usize].as_mut().filter(|slot| slot.doc.path.is_empty()) {
            slot.doc.path = path;
        }
    }

    /// Notes that a file was read again and has the same bytes.
    pub(super) fn restamp(&mut self, id: u32, stamp: u64, is_settled: bool) {
        if let Some(slot) = &mut self.slots[id as usize]
            && (slot.stamp, slot.is_settled) != (stamp, is_settled)
        {
            (slot.stamp, slot.is_settled) = (stamp, is_settled);
            self.count_outdated(id);
        }
    }

    /// Merges the newest segments when they have caught up with those before, so that there are only
    /// logarithmically many, and caches the result if it has at least `worth_storing` records.
    /// With `purge`, nothing of a record that is gone stays in the cache.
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
        if purge {
            cache
                .remove_all_but(&self.parts.iter().filter_map(|part| part.segment.file.as_deref()).collect::<Vec<_>>());
        }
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
        replaced.iter().for_each(|name| cache.remove(name));
    }
}
