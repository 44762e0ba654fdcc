//! How each record stands, given the controls, the corrections and the copies.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;

use super::bits::Bits;
use super::catalog::{Catalog, Controlled, ControlledUids, Group, NO_GROUP, Standing};
use super::entry::{Doc, Entry, Facets, RecordRole, Target};
use super::segment::By;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;

impl Facets {
    /// How a record stands that nothing else bears on.
    pub(super) fn own_standing(&self) -> Standing {
        if self.state.as_deref() == Some("superseded") { Standing::Corrected } else { Standing::Current }
    }
}

impl Group {
    /// Counts a record in, by 1, or out, by -1.
    fn change(&mut self, length: u32, version: u64, by: i32) {
        self.count = self.count.wrapping_add_signed(by);
        self.total_length = self.total_length.wrapping_add_signed(i64::from(length) * i64::from(by));
        self.versions = self.versions.wrapping_add(version.wrapping_mul(i64::from(by).cast_unsigned()));
    }
}

impl Catalog {
    /// Whether a control or a correction names this UID, even if no file has it now.
    pub(crate) fn is_retired(&self, uid: Uid) -> bool {
        self.state.controlled.uids.contains_key(&uid) || self.ids_by(By::Corrected, uid.key()).next().is_some()
    }

    pub(crate) fn controlled(&self) -> &Controlled {
        &self.state.controlled
    }

    pub(crate) fn set_controlled(&mut self, now: &Controlled) {
        let before = std::mem::replace(&mut self.state.controlled, now.clone());
        self.revision += u64::from(before.source != now.source);
        if !Arc::ptr_eq(&before.uids, &now.uids) {
            let touched =
                before.uids.keys().chain(now.uids.keys()).filter(|uid| before.uids.get(uid) != now.uids.get(uid));
            self.regroup_uids(touched.copied().collect());
        }
    }

    /// What these controls forget, by its UID or by its [stand-in](Uid::stand_in), is forgotten here too.
    pub(crate) fn set_readers_controls(&mut self, controls: &[Arc<ControlledUids>]) {
        let is_same = |known: &Vec<_>| known.iter().map(Arc::as_ptr).eq(controls.iter().map(Arc::as_ptr));
        if !self.readers_controls.as_ref().is_some_and(is_same) {
            self.readers_controls = Some(controls.to_vec());
            let rows = controls.iter().flat_map(|controls| controls.iter());
            let forgotten = rows.filter(|(_, rows)| rows.iter().any(|row| row.1 == Standing::Forgotten));
            let before = std::mem::replace(&mut self.state.forgotten_by_reader, forgotten.map(|row| *row.0).collect());
            let touched = before.symmetric_difference(&self.state.forgotten_by_reader);
            self.regroup_uids(touched.flat_map(|&uid| uid.stood_for().chain([uid])).collect());
        }
    }

    /// Each UID that a control may bear on.
    pub(super) fn uids_under_control(&self) -> HashSet<Uid> {
        let by_reader = self.state.forgotten_by_reader.iter().flat_map(|&uid| uid.stood_for().chain([uid]));
        self.state.controlled.uids.keys().copied().chain(by_reader).collect()
    }

    fn standing_of(&self, entry: &Entry, facets: &Facets) -> Standing {
        if [entry.uid, entry.uid.stand_in()].iter().any(|uid| self.state.forgotten_by_reader.contains(uid)) {
            return Standing::Forgotten;
        }
        // Without its Project a control cannot be ruled out, so it holds.
        let project = || facets.owner.and_then(|key| self.row(self.id_at(key)?)).map(|(row, _)| row.entry.uid);
        let controls = self.state.controlled.uids.get(&entry.uid).into_iter().flatten();
        let controlled =
            controls.filter(|(of, _)| project().is_none_or(|uid| uid == *of)).map(|&(_, standing)| standing).max();
        let copy = self.original_id(entry, facets).map(|_| Standing::Superseded);
        let corrected = || self.corrector_ids(entry, facets).next().map(|_| Standing::Corrected);
        controlled.or(copy).or_else(corrected).unwrap_or(facets.own_standing())
    }

    /// The file that counts in place of this one, when a sync tool or a person has copied it.
    pub(crate) fn original_of(&self, doc: &Doc) -> Option<&Doc> {
        Some(self.get(self.original_id(&doc.entry, &doc.facets)?)?.0)
    }

    fn original_id(&self, entry: &Entry, facets: &Facets) -> Option<u32> {
        if !self.merges_copies || !self.state.twins.contains(&entry.uid) {
            return None;
        }
        let class = |facets: &Facets| Sensitivity::named(facets.class.as_deref());
        let holders = self.ids_of(Target::Uid(entry.uid)).filter_map(|id| Some((id, self.row(id)?)));
        let copies = holders.filter(|(_, (_, other))| other.owner == facets.owner);
        // The narrowest class wins, and then the name that nothing was added to.
        let (id, (best, of_best)) = copies.min_by_key(|&(id, (row, facets))| {
            let path = self.path_of(id, row);
            (Reverse(class(facets)), facets.has_secret, path.len(), path)
        })?;
        // Each copy of a day may have entries that the others lack.
        let is_added_to = facets.role == RecordRole::Journal && class(of_best) == class(facets);
        (best.entry.key != entry.key && !is_added_to).then_some(id)
    }

    /// The files that have another's UID.
    pub(crate) fn copies(&self) -> impl Iterator<Item = &Doc> {
        self.state.twins.iter().filter(|_| self.merges_copies).flat_map(|&uid| {
            let mut holders: Vec<&Doc> = self.find(Target::Uid(uid)).map(|(doc, _)| doc).collect();
            holders.sort_by_key(|doc| (doc.path.len(), &doc.path));
            holders.into_iter().skip(1)
        })
    }

    /// Which copy counts depends on paths, and some of those are known only once their folders are.
    pub(super) fn regroup_copies(&mut self) {
        self.regroup_uids(self.state.twins.clone());
    }

    pub(crate) fn corrections_of(&self, doc: &Doc) -> impl Iterator<Item = &Doc> {
        self.corrector_ids(&doc.entry, &doc.facets).filter_map(|id| Some(self.get(id)?.0))
    }

    fn corrector_ids(&self, entry: &Entry, facets: &Facets) -> impl Iterator<Item = u32> {
        entry.targets().into_iter().flat_map(move |target| {
            self.ids_by(By::Corrected, target.key()).filter(move |&id| {
                self.row(id).is_some_and(|(newer, of_newer)| {
                    newer.entry.corrects.as_deref() == Some(&target)
                        && newer.entry.uid != entry.uid
                        && (of_newer.kind, of_newer.owner) == (facets.kind, facets.owner)
                })
            })
        })
    }

    /// As [`select`](Self::select), less the records that were corrected once, by a current record, where both pass `replaces`.
    /// Most corrections are such, and this reads none of them.
    pub(crate) fn select_unreplaced(
        &self,
        admits: impl Fn(&Facets, Standing) -> bool,
        replaces: impl Fn(&Facets) -> bool,
    ) -> impl Iterator<Item = (&Doc, Standing)> {
        let parts = self.parts.iter().flat_map(|older| self.parts.iter().map(move |newer| (older, newer)));
        let each = parts.flat_map(|(older, newer)| {
            [By::Uid, By::Path].map(|by| self.matching((older, by), self, (newer, By::Corrected)))
        });
        let mut corrections = Vec::from_iter(each.flatten());
        corrections.sort_unstable();
        let mut ids = Bits::clone(&self.members_of(&self.admitted_groups(admits)));
        for corrections in corrections.chunk_by(|a, b| a.0 == b.0) {
            if let [(older, newer)] = *corrections
                && let Some((old, new)) = self.group_of(older).zip(self.group_of(newer))
                && (old.standing, new.standing) == (Standing::Corrected, Standing::Current)
                && old.facets.own_standing() == Standing::Current
                && replaces(&old.facets)
                && replaces(&new.facets)
            {
                ids.set(older, false);
            }
        }
        Vec::from_iter(ids.iter()).into_iter().filter_map(|id| self.get(id))
    }

    /// The records that more than one other corrects.
    pub(crate) fn corrected_twice(&self) -> impl Iterator<Item = &Doc> {
        let each = self.parts.iter().flat_map(|part| {
            let rows = part.segment.lookup(By::Corrected).rows.scan(&part.segment.tail);
            rows.filter_map(move |[key, id]| Some((key, self.id_in(part, id)?)))
        });
        let mut all = Vec::from_iter(each);
        all.sort_unstable();
        let forks = all.chunk_by(|a, b| a.0 == b.0).filter(|correctors| correctors.len() > 1);
        let targets =
            Vec::from_iter(forks.filter_map(|correctors| self.row(correctors[0].1)?.0.entry.corrects.clone()));
        targets.into_iter().filter_map(|target| Some(self.find(*target).next()?.0))
    }

    pub(super) fn regroup_uids(&mut self, uids: HashSet<Uid>) {
        let ids = Vec::from_iter(uids.into_iter().flat_map(|uid| self.ids_of(Target::Uid(uid))));
        ids.into_iter().for_each(|id| self.regroup(id));
    }

    /// Puts a record in the group that it belongs to now.
    pub(super) fn regroup(&mut self, id: u32) {
        let Some((row, facets)) = self.row(id) else { return };
        let (facets, standing) = (Arc::clone(facets), self.standing_of(&row.entry, facets));
        let number = self.number_of(facets, standing);
        self.move_to(id, number);
    }

    pub(super) fn number_of(&mut self, facets: Arc<Facets>, standing: Standing) -> u32 {
        *self.group_numbers.entry((facets, standing)).or_insert_with_key(|(facets, _)| {
            self.state.groups.push(Group {
                facets: Arc::clone(facets),
                standing,
                count: 0,
                total_length: 0,
                versions: 0,
            });
            self.state.groups.len() as u32
        })
    }

    /// With [`NO_GROUP`], the record is gone.
    pub(super) fn move_to(&mut self, id: u32, number: u32) {
        let Some(((row, _), (segment, within))) = self.row(id).zip(self.place_of(id)) else { return };
        let (length, version) = (segment.length(within), row.entry.version());
        let old = std::mem::replace(&mut self.state.group_of[id as usize], number);
        if old != number {
            for (number, by) in [(old, -1), (number, 1)].into_iter().filter(|&(number, _)| number != NO_GROUP) {
                self.state.groups[number as usize - 1].change(length, version, by);
            }
            self.note_change(id as usize..id as usize + 1);
        }
    }
}
