//! Decides, for each record of the source, whether it is here already and as which record.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::haul::{Haul, Incoming};
use super::here::Here;
use super::outline::{Outline, narrowness};
use super::{Skipped, evidence};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::record::{RecordType, Relation};
use crate::format::uid::Uid;
use crate::format::{path, secrets};
use crate::memory::home::PROJECT_PATH;

const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1_024;

/// Where a record of the source is, or will be.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub uid: Uid,
    pub path: String,
    /// The record there now, or the one that will be written.
    pub outline: &'a Outline,
    pub is_new: bool,
}

impl<'a> Place<'a> {
    fn present(outline: &'a Outline) -> Self {
        Self { uid: outline.uid, path: outline.path.clone(), outline, is_new: false }
    }
}

pub(super) struct Matches<'source: 'a, 'a> {
    haul: &'source Haul,
    here: &'a Here,
    /// A correction comes after what it corrects.
    pub placed: Vec<(&'source Incoming, Place<'a>)>,
    placed_by_uid: HashMap<Uid, usize>,
    source_paths: HashMap<&'a str, Uid>,
    /// The notes here that no record of the source stands for yet.
    unclaimed: HashMap<Digest, Vec<&'a Outline>>,
    new_paths: HashSet<String>,
    /// The notes with text here that the source has erased.
    pub erased: BTreeSet<Uid>,
    /// Those of them that are the very note, unedited. The others are only forgotten, which can be undone.
    pub to_erase: BTreeSet<Uid>,
    pub new_tombstones: BTreeSet<Uid>,
    /// How many records the source has twice.
    pub repeated: usize,
    pub skipped: Vec<Skipped>,
}

impl<'source, 'a> Matches<'source, 'a> {
    pub(super) fn new(haul: &'source Haul, here: &'a Here, cancel: &CancelToken) -> Result<Self> {
        let outlines = || haul.records.iter().map(|record| &record.outline);
        let source_uids: HashSet<Uid> = outlines().map(|outline| outline.uid).collect();
        let erased_there: HashSet<u64> =
            outlines().filter(|note| note.is_erased).filter_map(|note| note.text_key).collect();
        let mut matches = Self {
            haul,
            here,
            placed: Vec::new(),
            placed_by_uid: HashMap::default(),
            source_paths: outlines().map(|outline| (outline.path.as_str(), outline.uid)).collect(),
            unclaimed: HashMap::default(),
            new_paths: HashSet::default(),
            erased: BTreeSet::new(),
            to_erase: BTreeSet::new(),
            new_tombstones: BTreeSet::new(),
            repeated: 0,
            skipped: Vec::new(),
        };
        let (mut tombstones, mut same_text) = (HashMap::default(), HashMap::<u64, Vec<&Outline>>::default());
        for (note, key) in here.records.iter().filter_map(|note| Some((note, note.text_key?))) {
            if note.is_erased {
                tombstones.insert(key, note);
            } else if !source_uids.contains(&note.uid) {
                matches.unclaimed.entry(note.fingerprint).or_default().push(note);
                same_text.entry(key).or_default().push(note);
            }
        }
        for record in matches.in_order() {
            cancel.check()?;
            let theirs = &record.outline;
            if let Some(&at) = matches.placed_by_uid.get(&theirs.uid) {
                if matches.placed[at].0.outline.fingerprint == theirs.fingerprint {
                    matches.repeated += 1;
                } else {
                    matches.skipped.push(record.origin.because("another record of the source has its UID"));
                }
                continue;
            }
            let tombstone = theirs.text_key.and_then(|key| tombstones.get(&key).copied());
            let found = match here.with_uid(theirs.uid) {
                Some(same) => Some(same),
                None if haul.outdated.is_some() => None,
                None if haul.is_final && theirs.is_erased => tombstone,
                None if haul.is_final => matches.claim_twin(theirs),
                None if theirs.is_erased => tombstone.or_else(|| {
                    let copies = same_text.get(&theirs.text_key?)?;
                    matches.erased.extend(copies.iter().map(|copy| copy.uid));
                    copies.first().copied()
                }),
                // Where the source has the tombstone too, its owner has saved the text anew.
                None => tombstone
                    .filter(|tombstone| !tombstone.text_key.is_some_and(|key| erased_there.contains(&key)))
                    .or_else(|| matches.claim_twin(theirs)),
            };
            match found.map_or_else(|| matches.new_place(record), |ours| Ok(Place::present(ours))) {
                Ok(place) => matches.settle(record, place),
                Err(skipped) => matches.skipped.push(skipped),
            }
        }
        Ok(matches)
    }

    fn settle(&mut self, record: &'source Incoming, place: Place<'a>) {
        if record.outline.is_erased && place.is_new {
            self.new_tombstones.insert(place.uid);
        } else if record.outline.is_erased && !place.outline.is_erased {
            self.erased.insert(place.uid);
            let is_same = (place.uid, place.outline.text_key) == (record.outline.uid, record.outline.text_key);
            self.to_erase.extend(is_same.then_some(place.uid));
        }
        self.placed_by_uid.insert(record.outline.uid, self.placed.len());
        self.placed.push((record, place));
    }

    /// Oldest first, whatever the clocks said about a correction. Of two with one UID, the narrower class counts.
    fn in_order(&self) -> Vec<&'source Incoming> {
        let mut by_age: Vec<&Incoming> = self.haul.records.iter().collect();
        by_age.sort_by_key(|record| (std::cmp::Reverse(narrowness(record.outline.class)), record.outline.generated_at));
        let by_uid: HashMap<Uid, usize> =
            by_age.iter().enumerate().rev().map(|(at, record)| (record.outline.uid, at)).collect();
        let (mut ordered, mut is_taken) = (Vec::new(), vec![false; by_age.len()]);
        for first in 0..by_age.len() {
            let (chain_start, mut next) = (ordered.len(), Some(first));
            while let Some(at) = next.filter(|&at| !std::mem::replace(&mut is_taken[at], true)) {
                ordered.push(by_age[at]);
                next = by_age[at].outline.correction().and_then(|edge| by_uid.get(&self.uid_named(edge)?).copied());
            }
            ordered[chain_start..].reverse();
        }
        ordered
    }

    /// The same note, saved on both sides.
    fn claim_twin(&mut self, theirs: &Outline) -> Option<&'a Outline> {
        let corrected = theirs.correction().and_then(|edge| self.target_of(edge)).map(|place| place.uid);
        let here = self.here;
        let is_twin = |ours: &Outline| {
            ours.class == theirs.class
                && ours.may_share_time_with(theirs)
                && ours.correction().and_then(|edge| here.uid_named(edge)) == corrected
        };
        let candidates = self.unclaimed.get_mut(&theirs.fingerprint)?;
        let at = candidates.iter().position(|ours| is_twin(ours))?;
        Some(candidates.remove(at))
    }

    fn new_place(&mut self, record: &'a Incoming) -> Result<Place<'a>, Skipped> {
        let Incoming { origin, outline, wanted_path, .. } = record;
        let manifest = self.here.vault.as_ref().map(|(_, manifest)| manifest);
        if self.here.broken.contains(&outline.uid) {
            return Err(origin.because("a broken file here has its UID; mend that, and try again"));
        }
        if manifest.is_some_and(|manifest| !manifest.allowed_types.contains(&outline.kind)) {
            return Err(origin.because("this memory's bookie.yaml does not allow its type"));
        }
        if outline.kind == RecordType::Evidence {
            evidence::check(record, self.haul, self.here).map_err(|fault| origin.skipped(fault))?;
        }
        let workspace = path::split(PROJECT_PATH).0;
        let is_free = |path: &str| {
            let is_taken = |path: &str| self.here.paths.contains(path) || self.new_paths.contains(path);
            let lower = path.to_lowercase();
            !is_taken(&lower) && !path::ancestors(&lower).any(is_taken)
        };
        let is_for_a_page = wanted_path
            .strip_prefix(workspace)
            .is_some_and(|rest| rest.starts_with("/daily/") || rest.starts_with("/MEMORY.") || rest == "/project.md");
        let may_stay = ["/projects", "/people"].iter().any(|folder| path::is_below(wanted_path, folder))
            && path::is_concept_path(wanted_path)
            && !path::is_reserved(wanted_path)
            && !is_for_a_page
            && wanted_path.len() <= MAX_PATH_BYTES
            && wanted_path.split('/').all(|name| name.len() <= MAX_NAME_BYTES && !name.starts_with('.'))
            && secrets::find(wanted_path).is_none()
            && manifest.is_none_or(|manifest| super::stored::may_be_record(wanted_path, manifest));
        // A note's name holds the end of its UID, so a file there that cannot be read is this note.
        if may_stay && self.here.paths.contains(&wanted_path.to_lowercase()) && self.here.at_path(wanted_path).is_none()
        {
            return Err(origin.because(format!("{wanted_path} is here and cannot be read; mend it, and try again")));
        }
        let spare = format!("{workspace}/imported/{}.md", outline.uid.to_string().to_lowercase());
        let path = may_stay.then(|| wanted_path.clone()).into_iter().chain([spare]).find(|path| is_free(path));
        let path = path.ok_or_else(|| origin.because("another file here has its path; move that, and try again"))?;
        self.new_paths.insert(path.to_lowercase());
        Ok(Place { uid: outline.uid, path, outline, is_new: true })
    }

    fn uid_named(&self, edge: &Relation) -> Option<Uid> {
        edge.target_uid.or_else(|| self.source_paths.get(edge.target.as_str()).copied())
    }

    /// By the UID that the source knows it by.
    pub(super) fn place_of(&self, uid: Uid) -> Option<Place<'a>> {
        let placed = self.placed_by_uid.get(&uid).map(|&at| self.placed[at].1.clone());
        placed.or_else(|| self.here.with_uid(uid).map(Place::present))
    }

    /// By the path that the source knows it by.
    pub(super) fn place_at(&self, path: &str) -> Option<Place<'a>> {
        self.place_of(*self.source_paths.get(path)?)
    }

    /// The source's record, if it is a Decision that is here and is to supersede, or be superseded, as it is there.
    pub(super) fn leader_of(&self, ours: &Place) -> Option<&'a Outline> {
        let theirs = &self.placed[*self.placed_by_uid.get(&ours.uid)?].0.outline;
        let mut edges = ours.outline.edges.iter().filter(|edge| edge.kind.is_supersession());
        let follows = !ours.is_new
            && (theirs.kind, ours.outline.kind) == (RecordType::Decision, RecordType::Decision)
            && (theirs.is_superseded || !ours.outline.is_superseded)
            && edges.all(|edge| self.here.uid_named(edge).is_some_and(|uid| self.placed_by_uid.contains_key(&uid)));
        follows.then_some(theirs)
    }

    pub(super) fn target_of(&self, edge: &Relation) -> Option<Place<'a>> {
        self.place_of(self.uid_named(edge)?)
    }
}
