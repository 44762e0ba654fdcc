//! Every valid record of a vault, found by path, by UID or by term.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::anchored::AnchorTable;
use super::entry::{Doc, Facets, PathKey, RecordRole, Target};
use super::segment::{Segment, Slot};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;

named_enum! {
    /// Whether a record is recalled.
    pub enum Standing {
        /// It is.
        Current = "current",
        /// A newer record replaces it.
        Corrected = "corrected",
        /// A recall control names its replacement, or it is a second copy of a memory's file.
        Superseded = "superseded",
        /// It was forgotten, and can be restored.
        Forgotten = "forgotten",
    }
}

/// Records that the recall controls take out of recall, by their UID and that of their Project.
pub(crate) type ControlledUids = HashMap<Uid, Vec<(Uid, Standing)>>;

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
    pub outdated: usize,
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
    /// Emptied whenever a record comes or goes.
    pub(super) anchor_table: OnceLock<AnchorTable>,
    group_numbers: HashMap<(Arc<Facets>, Standing), u32>,
    by_path: HashMap<PathKey, u32>,
    by_uid: HashMap<Uid, u32>,
    /// Further holders of a UID that is in `by_uid`. Almost always empty.
    uid_twins: HashMap<Uid, Vec<u32>>,
    correctors: HashMap<Target, Vec<u32>>,
    controlled_uids: Arc<ControlledUids>,
    /// For a team's vault: the controls of the reader's own memories.
    readers_controls: Vec<Arc<ControlledUids>>,
    latest_generated_at: i64,
    /// Whether files with one UID are copies of one record, as they are in a memory.
    pub merges_copies: bool,
}

impl Catalog {
    pub(super) fn new(merges_copies: bool) -> Self {
        Self { merges_copies, ..Self::default() }
    }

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
        let norms = if admitted.contains(&true) { &self.norms[..] } else { &[] };
        let ids = (0..).zip(norms).filter(move |(_, (group, _))| admitted.get(*group as usize) == Some(&true));
        ids.filter_map(|(id, _)| self.get(id))
    }

    pub(super) fn admitted_groups(&self, admits: impl Fn(&Facets, Standing) -> bool) -> Vec<bool> {
        self.groups.iter().map(|group| group.count > 0 && admits(&group.facets, group.standing)).collect()
    }

    /// Whether a control or a correction names this UID, even if no file has it now.
    pub(crate) fn is_retired(&self, uid: Uid) -> bool {
        self.controlled_uids.contains_key(&uid) || self.correctors.contains_key(&Target::Uid(uid))
    }

    /// The latest that is not after `limit`, so that one wrong clock does not set the time of every later note.
    pub(crate) fn latest_generated_at(&self, limit: i64) -> i64 {
        if self.latest_generated_at <= limit {
            return self.latest_generated_at;
        }
        let times = self.slots.iter().flatten().map(|slot| slot.doc.entry.generated_at);
        times.filter(|&at| at <= limit).max().unwrap_or_default()
    }

    pub(crate) fn set_controlled(&mut self, controlled_uids: &Arc<ControlledUids>) {
        if !Arc::ptr_eq(&self.controlled_uids, controlled_uids) {
            let before = std::mem::replace(&mut self.controlled_uids, Arc::clone(controlled_uids));
            let touched: HashSet<Uid> = before.keys().chain(controlled_uids.keys()).copied().collect();
            touched.into_iter().for_each(|uid| self.regroup_all(Target::Uid(uid)));
        }
    }

    /// What these controls forget, by its UID or by its [stand-in](Uid::stand_in), is forgotten here too.
    pub(crate) fn set_readers_controls(&mut self, controls: &[Arc<ControlledUids>]) {
        if !self.readers_controls.iter().map(Arc::as_ptr).eq(controls.iter().map(Arc::as_ptr)) {
            let before = std::mem::replace(&mut self.readers_controls, controls.to_vec());
            let named = before.iter().chain(controls).flat_map(|controls| controls.keys());
            named.flat_map(|&uid| uid.stood_for().chain([uid])).for_each(|uid| self.regroup_all(Target::Uid(uid)));
        }
    }

    fn is_forgotten_by_reader(&self, uid: Uid) -> bool {
        let rows = self.readers_controls.iter().flat_map(|all| [uid, uid.stand_in()].map(|uid| all.get(&uid)));
        rows.flatten().flatten().any(|&(_, standing)| standing == Standing::Forgotten)
    }

    /// The UIDs that are in both catalogs.
    pub(crate) fn uids_shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Uid> {
        let (few, many) = if self.by_uid.len() <= other.by_uid.len() { (self, other) } else { (other, self) };
        few.by_uid.keys().copied().filter(|uid| many.by_uid.contains_key(uid))
    }

    fn standing_of(&self, doc: &Doc) -> Standing {
        if self.is_forgotten_by_reader(doc.entry.uid) {
            return Standing::Forgotten;
        }
        // Without its Project a control cannot be ruled out, so it holds.
        let project = || doc.facets.owner.and_then(|key| self.slot(self.id_at(key)?)).map(|slot| slot.doc.entry.uid);
        let controls = self.controlled_uids.get(&doc.entry.uid).into_iter().flatten();
        let controlled =
            controls.filter(|(of, _)| project().is_none_or(|uid| uid == *of)).map(|&(_, standing)| standing).max();

        let is_corrected =
            doc.facets.state.as_deref() == Some("superseded") || self.corrections_of(doc).next().is_some();
        let copy = self.original_of(doc).map(|_| Standing::Superseded);
        controlled.or(copy).unwrap_or(if is_corrected { Standing::Corrected } else { Standing::Current })
    }

    /// The file that counts in place of this one, when a sync tool or a person has copied it.
    pub(crate) fn original_of(&self, doc: &Doc) -> Option<&Doc> {
        if !self.merges_copies || !self.uid_twins.contains_key(&doc.entry.uid) {
            return None;
        }
        let class = |doc: &Doc| Sensitivity::named(doc.facets.class.as_deref());
        let holders = self.ids_of(Target::Uid(doc.entry.uid)).into_iter().filter_map(|id| Some(&self.slot(id)?.doc));
        let copies = holders.filter(|other| other.facets.owner == doc.facets.owner);
        // The narrowest class wins, and then the name that nothing was added to.
        let best =
            copies.min_by_key(|copy| (Reverse(class(copy)), copy.facets.has_secret, copy.path.len(), &copy.path))?;
        // Each copy of a day may have entries that the others lack.
        let is_added_to = doc.facets.role == RecordRole::Journal && class(best) == class(doc);
        (best.entry.key != doc.entry.key && !is_added_to).then_some(best)
    }

    /// The files that have another's UID.
    pub(crate) fn copies(&self) -> impl Iterator<Item = &Doc> {
        let uids = self.uid_twins.keys().filter(|_| self.merges_copies);
        uids.flat_map(|&uid| {
            let mut holders: Vec<&Doc> = self.find(Target::Uid(uid)).map(|(doc, _)| doc).collect();
            holders.sort_by_key(|doc| (doc.path.len(), &doc.path));
            holders.into_iter().skip(1)
        })
    }

    /// Which copy counts depends on paths, which records from the cache get late.
    pub(super) fn regroup_copies(&mut self) {
        let uids: Vec<Uid> = self.uid_twins.keys().copied().collect();
        uids.into_iter().for_each(|uid| self.regroup_all(Target::Uid(uid)));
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

    /// The records that more than one other corrects.
    pub(crate) fn corrected_twice(&self) -> impl Iterator<Item = &Doc> {
        let targets = self.correctors.iter().filter(|(_, correctors)| correctors.len() > 1);
        targets.filter_map(|(&target, _)| Some(self.find(target).next()?.0))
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
            Arc::clone(&self.controlled_uids).keys().for_each(|&uid| self.regroup_all(Target::Uid(uid)));
        }
    }

    /// Adds a segment whose paths are not in the catalog.
    pub(super) fn push(&mut self, mut segment: Segment) {
        self.anchor_table.take();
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

    pub(super) fn take(&mut self, id: u32) -> Option<Slot> {
        let slot = self.slots[id as usize].take()?;
        self.anchor_table.take();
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
        self.regroup_all(Target::Uid(entry.uid));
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
}
