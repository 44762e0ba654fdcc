//! Adds records to the catalog and takes them out. The cost follows the change, and not the size of the catalog.

use std::sync::Arc;

use foldhash::HashSet;

use super::bits::WORD;
use super::catalog::{Catalog, NO_GROUP, Part};
use super::draft::Reading;
use super::entry::Target;
use super::segment::{By, Segment};
use crate::format::record::RecordType;

impl Catalog {
    /// Gives a segment the next numbers. `groups` has the group of each record.
    pub(super) fn place(&mut self, segment: Segment, groups: impl IntoIterator<Item = u32>) {
        let first = self.state.group_of.len();
        self.state.group_of.extend(groups.into_iter().take(segment.len()));
        self.state.group_of.resize((first + segment.len()).next_multiple_of(WORD), NO_GROUP);
        self.parts.push(Part { first: first as u32, segment, gaps: 0 });
        self.note_change(first..self.state.group_of.len());
    }

    /// Its records take the place of any that have their paths.
    pub(super) fn push(&mut self, segment: Segment) {
        self.count_in(segment);
        let Some((new, earlier)) = self.parts.split_last() else { return };
        let older = earlier.iter().flat_map(|part| self.matching((part, By::Path), self, (new, By::Path)));
        Vec::from_iter(older).into_iter().for_each(|(older, _)| self.remove(older));
        self.restate_around_newest();
    }

    /// As if nothing else bore on its records.
    fn count_in(&mut self, segment: Segment) {
        let Segment { head, tail, .. } = &segment;
        let numbers = Vec::from_iter(head.facets.iter().map(|it| self.number_of(Arc::clone(it), it.own_standing())));
        let (state, mut groups) = (&mut self.state, Vec::with_capacity(segment.len()));
        for (facets, length) in segment.shapes().take(segment.len()) {
            let Some(&number) = tail.or_damaged(numbers.get(facets)) else { break };
            let group = &mut state.groups[number as usize - 1];
            (group.count, group.total_length) = (group.count + 1, group.total_length + u64::from(length));
            groups.push(number);
        }
        let place_of = |id: u64| tail.or_damaged(groups.get(id as usize)).map(|&number| number as usize - 1);
        for [version, id] in segment.lookup(By::Version).rows.scan(tail) {
            let Some(group) = place_of(id).map(|place| &mut state.groups[place]) else { break };
            group.versions = group.versions.wrapping_add(version);
        }
        for [folder, key, stamp, id] in head.files.rows.scan(tail) {
            let Some(group) = place_of(id).map(|place| &state.groups[place]) else { break };
            state.folders.change([folder, key, stamp], group.facets.may_cache_text(), 1);
        }
        self.place(segment, groups);
    }

    /// Finds the records whose standing the newest segment bears on, and those of its own that something else bears on.
    fn restate_around_newest(&mut self) {
        let Some((new, earlier)) = self.parts.split_last() else { return };
        let (mut touched, mut twins) = (Vec::new(), Vec::new());
        for by in [By::Uid, By::Path] {
            let by_new = self.parts.iter().flat_map(|part| self.matching((part, by), self, (new, By::Corrected)));
            let by_earlier = earlier.iter().flat_map(|part| self.matching((new, by), self, (part, By::Corrected)));
            touched.extend(by_new.chain(by_earlier).map(|(corrected, _)| corrected));
        }
        twins.extend(
            earlier.iter().flat_map(|part| self.matching((new, By::Uid), self, (part, By::Uid))).map(|it| it.0),
        );
        let mut last = None;
        let repeats = new.segment.lookup(By::Uid).rows.scan(&new.segment.tail);
        twins.extend(
            repeats.filter(|&[key, _]| last.replace(key) == Some(key)).filter_map(|[_, id]| self.id_in(new, id)),
        );
        let twins = HashSet::from_iter(twins.into_iter().filter_map(|id| Some(self.row(id)?.0.entry.uid)));

        let has_project = new.segment.head.facets.iter().any(|facets| facets.kind == RecordType::Project);
        let controls = self.state.controlled.uids.len() + self.state.forgotten_by_reader.len();
        let mut uids = twins.clone();
        if has_project || new.segment.len() > controls {
            uids.extend(self.uids_under_control());
        } else {
            touched.extend((new.first..).take(new.segment.len()));
        }
        self.state.twins.extend(twins);
        touched.into_iter().for_each(|id| self.regroup(id));
        self.regroup_uids(uids);
    }

    pub(super) fn remove(&mut self, id: u32) {
        let Some((row, facets)) = self.row(id) else { return };
        let (entry, facets) = (Arc::clone(&row.entry), Arc::clone(facets));
        let file = [row.folder, entry.key.short(), self.reading_of(id, row).trusted_stamp()];
        self.move_to(id, NO_GROUP);
        self.state.folders.change(file, facets.may_cache_text(), -1);
        self.state.reread.remove(&id);
        self.parts.iter_mut().rfind(|part| part.first <= id).into_iter().for_each(|part| part.gaps += 1);

        let mut touched = Vec::from_iter(entry.corrects.iter().flat_map(|target| self.ids_of(**target)));
        if self.state.twins.contains(&entry.uid) {
            let others = Vec::from_iter(self.ids_of(Target::Uid(entry.uid)));
            if others.len() < 2 {
                self.state.twins.remove(&entry.uid);
            }
            touched.extend(others);
        }
        touched.into_iter().for_each(|id| self.regroup(id));
        if facets.kind == RecordType::Project {
            self.regroup_uids(self.uids_under_control());
        }
    }

    /// Notes that a file was read again and has the same bytes.
    pub(super) fn restamp(&mut self, id: u32, now: Reading) {
        let Some((row, _)) = self.row(id) else { return };
        let (folder, key, before) = (row.folder, row.entry.key.short(), self.reading_of(id, row));
        if before != now {
            for (reading, by) in [(before, -1), (now, 1)] {
                self.state.folders.change([folder, key, reading.trusted_stamp()], false, by);
            }
            self.state.reread.insert(id, now);
            self.revision += 1;
        }
    }
}
