//! Every valid record of a vault, found by path, by UID or by term. A record is read from its segment when it is asked for.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::bits::{Bits, WORD};
use super::draft::Reading;
use super::entry::{Doc, Facets, PathKey, Target};
use super::folders::{Folders, Names};
use super::segment::{By, Row, Segment};
use crate::format::digest::Digest;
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

/// What recall needs of the controls. It is cached, so that a hook need not parse a long list of them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Controlled {
    /// The hash of the one sound file that says all this, if one does.
    pub source: Option<Digest>,
    pub uids: Arc<ControlledUids>,
    /// The first that a control names for each superseded record.
    pub replacements: Arc<HashMap<Uid, Uid>>,
}

/// Records with the same facets and standing. Keeping totals for each is what lets a search take its statistics
/// from visible records alone without a pass over all of them.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Group {
    pub facets: Arc<Facets>,
    pub standing: Standing,
    pub count: u32,
    pub total_length: u64,
    /// The sum of its records' [versions](super::entry::Entry::version).
    pub versions: u64,
}

/// The group of a number that no record has.
pub(super) const NO_GROUP: u32 = 0;
const MAX_KEPT_SETS: usize = 16;

/// A segment's place in the catalog.
pub(super) struct Part {
    /// The number of its first record. It starts a word of [`Bits`].
    pub first: u32,
    pub segment: Segment,
    /// How many of its records are gone.
    pub gaps: usize,
}

/// All that is not in a segment. Working it out takes a pass over every record, so it is cached too.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// For each number, its group's place in `groups`, counted from 1.
    pub group_of: Vec<u32>,
    pub groups: Vec<Group>,
    /// The UIDs that several records have. Almost always empty.
    pub twins: HashSet<Uid>,
    /// The files that were read again and had the same bytes.
    pub reread: HashMap<u32, Reading>,
    pub folders: Folders,
    pub controlled: Controlled,
    /// For a team's vault: what the reader's own memories forget.
    pub forgotten_by_reader: HashSet<Uid>,
    /// When every file's stamp was last compared, in milliseconds.
    pub swept_at: i64,
}

#[derive(Default)]
pub(crate) struct Catalog {
    pub(super) parts: Vec<Part>,
    pub(super) state: State,
    pub(super) group_numbers: HashMap<(Arc<Facets>, Standing), u32>,
    pub(super) readers_controls: Option<Vec<Arc<ControlledUids>>>,
    pub(super) names: Names,
    /// The members of the sets of groups that were last asked for.
    members: Mutex<Vec<(Vec<bool>, Arc<Bits>)>>,
    /// Rises with each change to what is cached.
    pub(super) revision: u64,
    /// Whether files with one UID are copies of one record, as they are in a memory.
    pub merges_copies: bool,
}

impl Catalog {
    pub(super) fn new(merges_copies: bool) -> Self {
        Self { merges_copies, ..Self::default() }
    }

    /// For after these numbers have got other groups.
    pub(super) fn note_change(&mut self, ids: Range<usize>) {
        let groups = self.state.group_of.as_chunks().0;
        for (admitted, members) in self.members.get_mut() {
            let Bits(words) = Arc::make_mut(members);
            words.resize(groups.len(), 0);
            (ids.start / WORD..ids.end.div_ceil(WORD)).for_each(|at| words[at] = word_of(&groups[at], admitted));
        }
        self.revision += 1;
    }

    /// Whether part of a cache file could not be read, so that records may have seemed absent.
    pub(crate) fn is_damaged(&self) -> bool {
        self.parts.iter().any(|part| part.segment.tail.is_damaged())
    }

    pub(super) fn len(&self) -> usize {
        self.state.groups.iter().map(|group| group.count as usize).sum()
    }

    #[inline]
    pub(super) fn group_of(&self, id: u32) -> Option<&Group> {
        self.state.groups.get(self.state.group_of.get(id as usize)?.checked_sub(1)? as usize)
    }

    /// The segment that has this number, and the number within it.
    #[inline]
    pub(super) fn place_of(&self, id: u32) -> Option<(&Segment, usize)> {
        self.parts.iter().rfind(|part| part.first <= id).map(|part| (&part.segment, (id - part.first) as usize))
    }

    /// The number of a record that a table of `part` names, unless it is gone.
    pub(super) fn id_in(&self, part: &Part, id: u64) -> Option<u32> {
        (id < part.segment.len() as u64).then(|| part.first + id as u32).filter(|&id| self.group_of(id).is_some())
    }

    pub(super) fn row(&self, id: u32) -> Option<(&Row, &Arc<Facets>)> {
        self.group_of(id)?;
        self.place_of(id).and_then(|(segment, id)| segment.row(id))
    }

    pub(super) fn reading_of(&self, id: u32, row: &Row) -> Reading {
        self.state.reread.get(&id).copied().unwrap_or(row.reading)
    }

    pub(super) fn path_of(&self, id: u32, row: &Row) -> Arc<str> {
        let found = || {
            let folder = self.state.folders.0.get(&row.folder)?.path.as_ref()?;
            self.place_of(id)?.0.tail.or_damaged(self.names.find(folder, row.entry.key).ok())?
        };
        row.path.is_empty().then(found).flatten().unwrap_or_else(|| Arc::clone(&row.path))
    }

    pub(super) fn get(&self, id: u32) -> Option<(&Doc, Standing)> {
        let (row, facets) = self.row(id)?;
        let doc = || Doc { path: self.path_of(id, row), facets: Arc::clone(facets), entry: Arc::clone(&row.entry) };
        Some((row.doc.get_or_init(doc), self.group_of(id)?.standing))
    }

    pub(super) fn ids_by(&self, by: By, key: u64) -> impl Iterator<Item = u32> {
        self.parts.iter().flat_map(move |part| {
            let rows = part.segment.lookup(by).find(&part.segment.tail, key);
            rows.filter_map(move |[_, id]| self.id_in(part, id))
        })
    }

    pub(super) fn ids_of(&self, target: Target) -> impl Iterator<Item = u32> {
        let by = if matches!(target, Target::Uid(_)) { By::Uid } else { By::Path };
        let is_it = move |&id: &u32| self.row(id).is_some_and(|(row, _)| row.entry.targets().contains(&target));
        self.ids_by(by, target.key()).filter(is_it)
    }

    pub(super) fn id_at(&self, key: PathKey) -> Option<u32> {
        self.ids_of(Target::Path(key)).next()
    }

    pub(crate) fn find(&self, target: Target) -> impl Iterator<Item = (&Doc, Standing)> {
        self.ids_of(target).filter_map(|id| self.get(id))
    }

    pub(crate) fn at_path(&self, path: &str) -> Option<(&Doc, Standing)> {
        self.at(PathKey::of(path))
    }

    pub(crate) fn at(&self, path: PathKey) -> Option<(&Doc, Standing)> {
        self.get(self.id_at(path)?)
    }

    /// The records with this [`body_key`](super::entry::Entry::body_key) whose facets and standing pass `admits`.
    pub(crate) fn with_body(
        &self,
        key: u64,
        admits: impl Fn(&Facets, Standing) -> bool,
    ) -> impl Iterator<Item = (&Doc, Standing)> {
        let is_admitted = move |&id: &u32| self.group_of(id).is_some_and(|it| admits(&it.facets, it.standing));
        self.ids_by(By::Body, key).filter(is_admitted).filter_map(|id| self.get(id))
    }

    /// The records whose facets and standing pass `admits`, in no particular order.
    pub(crate) fn select(&self, admits: impl Fn(&Facets, Standing) -> bool) -> impl Iterator<Item = (&Doc, Standing)> {
        let ids = Vec::from_iter(self.members_of(&self.admitted_groups(admits)).iter());
        ids.into_iter().filter_map(|id| self.get(id))
    }

    /// Changes when a record that passes `admits` comes, goes or is edited. It reads none of them.
    pub(crate) fn versions_of(&self, admits: impl Fn(&Facets, Standing) -> bool) -> u64 {
        let groups = self.state.groups.iter().filter(|group| admits(&group.facets, group.standing));
        groups.map(|group| group.versions).fold(0, u64::wrapping_add)
    }

    /// As [`versions_of`](Self::versions_of), and also changes when one stands otherwise.
    pub(crate) fn digest_of(&self, admits: impl Fn(&Facets, Standing) -> bool) -> [u64; 4] {
        let all = [Standing::Current, Standing::Corrected, Standing::Superseded, Standing::Forgotten];
        all.map(|standing| self.versions_of(|facets, now| now == standing && admits(facets, now)))
    }

    /// By the numbers that `group_of` has.
    pub(super) fn admitted_groups(&self, admits: impl Fn(&Facets, Standing) -> bool) -> Vec<bool> {
        let each = self.state.groups.iter().map(|group| group.count > 0 && admits(&group.facets, group.standing));
        [false].into_iter().chain(each).collect()
    }

    pub(super) fn members_of(&self, admitted: &[bool]) -> Arc<Bits> {
        if !admitted.contains(&true) {
            return Bits::below(self.state.group_of.len()).into();
        }
        let mut kept = self.members.lock();
        if let Some((_, members)) = kept.iter().find(|(groups, _)| groups == admitted) {
            return Arc::clone(members);
        }
        let words = self.state.group_of.as_chunks().0.iter().map(|groups| word_of(groups, admitted));
        let members = Arc::new(Bits(words.collect()));
        kept.truncate(MAX_KEPT_SETS - 1);
        kept.insert(0, (admitted.to_vec(), Arc::clone(&members)));
        members
    }

    /// The latest that is not after `limit`, so that one wrong clock does not set the time of every later note.
    pub(crate) fn latest_generated_at(&self, limit: i64) -> i64 {
        let latest = self.parts.iter().map(|part| part.segment.head.latest_generated_at).max().unwrap_or_default();
        if latest <= limit {
            return latest;
        }
        let times = (0..self.state.group_of.len() as u32).filter_map(|id| Some(self.row(id)?.0.entry.generated_at));
        times.filter(|&at| at <= limit).max().unwrap_or_default()
    }

    /// The records of `own` and of `theirs`, which is a part of `other`, that have one key.
    pub(super) fn matching(
        &self,
        (own, own_by): (&Part, By),
        other: &Self,
        (theirs, their_by): (&Part, By),
    ) -> Vec<(u32, u32)> {
        let (own_rows, their_rows) = (own.segment.lookup(own_by), theirs.segment.lookup(their_by));
        if own_rows.rows.len() > their_rows.rows.len() {
            let pairs = other.matching((theirs, their_by), self, (own, own_by));
            return pairs.into_iter().map(|(theirs, own)| (own, theirs)).collect();
        }
        let rows = own_rows.rows.scan(&own.segment.tail).filter_map(|[key, id]| Some((key, self.id_in(own, id)?)));
        let pairs = rows.flat_map(|(key, id)| {
            let found = their_rows.find(&theirs.segment.tail, key);
            found.filter_map(move |[_, found]| Some((id, other.id_in(theirs, found)?)))
        });
        pairs.collect()
    }

    /// The UIDs that are in both catalogs.
    pub(crate) fn uids_shared_with(&self, other: &Self) -> HashSet<Uid> {
        let parts = self.parts.iter().flat_map(|own| other.parts.iter().map(move |theirs| (own, theirs)));
        let pairs = parts.flat_map(|(own, theirs)| self.matching((own, By::Uid), other, (theirs, By::Uid)));
        pairs.filter_map(|(id, _)| Some(self.row(id)?.0.entry.uid)).collect()
    }

    /// The record that has each of these sorted [versions](super::entry::Entry::version), if one does.
    pub(super) fn ids_of_versions(&self, versions: &[u64]) -> Vec<Option<u32>> {
        let mut ids = vec![None; versions.len()];
        for part @ Part { segment, .. } in &self.parts {
            let table = segment.lookup(By::Version);
            if versions.len() * WORD < segment.len() {
                for (id, &version) in ids.iter_mut().zip(versions).filter(|(id, _)| id.is_none()) {
                    *id = table.find(&segment.tail, version).find_map(|[_, id]| self.id_in(part, id));
                }
                continue;
            }
            let (mut at, is_sparse) = (0, segment.len() * WORD < versions.len());
            for [version, id] in table.rows.scan(&segment.tail) {
                let (rest, is_before) = (&versions[at..], |other: &u64| *other < version);
                at += if is_sparse {
                    rest.partition_point(is_before)
                } else {
                    rest.iter().take_while(|it| is_before(it)).count()
                };
                let same = ids[at..].iter_mut().zip(&versions[at..]).take_while(|(_, other)| **other == version);
                same.for_each(|(found, _)| *found = found.or(self.id_in(part, id)));
            }
        }
        ids
    }
}

fn word_of(groups: &[u32; WORD], admitted: &[bool]) -> u64 {
    groups.iter().rev().fold(0, |word, &group| word << 1 | u64::from(admitted.get(group as usize) == Some(&true)))
}
