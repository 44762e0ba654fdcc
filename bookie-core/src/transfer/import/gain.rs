//! What a record that is here takes from its copy in the source.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::haul::{Incoming, parsed};
use super::matching::Place;
use super::outline::{Outline, is_incidental, narrowness};
use super::plan::{Planner, unrelated};
use super::turns::edited;
use crate::error::{Error, Result};
use crate::format::concept::Concept;
use crate::format::digest::Digest;
use crate::format::record::{RecordType, Relation, items};
use crate::format::yaml::Mapping;
use crate::format::{edit, imported};

pub(super) struct Gain<'a> {
    pub path: String,
    /// The source's version, and the fingerprint of the one here that it takes the place of.
    pub newer: Option<(&'a str, Digest)>,
    is_now_superseded: bool,
    /// Its edges of supersession, in place of those that it has.
    supersession: Option<Vec<Value>>,
    tags: Vec<String>,
    pin: bool,
}

impl<'source> Planner<'source, '_> {
    pub(super) fn gain(&mut self, record: &Incoming, place: &Place) -> Option<Gain<'source>> {
        let (theirs, ours) = (&record.outline, place.outline);
        if theirs.is_erased || ours.is_erased {
            return None;
        }
        if narrowness(theirs.class) > narrowness(ours.class) {
            let reason =
                format!("it is {} there and {} here, at {}; change it by hand", theirs.class, ours.class, ours.path);
            self.skipped.push(record.origin.because(reason));
            return None;
        }
        let follows = self.matches.leader_of(place).is_some();
        let is_now_superseded = follows && theirs.is_superseded && !ours.is_superseded;
        let is_unedited =
            self.here.was_level_at(ours.uid, ours.fingerprint) && theirs.generated_at >= ours.generated_at;
        // An import of files has changed it on one side, and not its text.
        let revisions = Some(theirs.revision.cmp(&ours.revision)).filter(|_| theirs.text_key == ours.text_key);
        let may_follow = (is_unedited && (follows || ours.kind != RecordType::Decision))
            || (is_now_superseded && theirs.wording == ours.wording);
        let differs = theirs.fingerprint != ours.fingerprint && revisions.is_none_or(Ordering::is_eq);
        if differs && !may_follow {
            let reason =
                format!("it differs from {} here, which has its UID and was kept; merge them by hand", ours.path);
            self.skipped.push(record.origin.because(reason));
        }
        let gain = Gain {
            path: ours.path.clone(),
            newer: ((differs && may_follow) || revisions.is_some_and(Ordering::is_gt))
                .then_some((self.haul.source_of(record), ours.fingerprint)),
            is_now_superseded,
            supersession: self.supersession(record, ours, follows),
            tags: theirs.tags.iter().filter(|tag| !ours.tags.contains(tag)).cloned().collect(),
            pin: theirs.pinned == Some(true) && ours.pinned.is_none(),
        };
        (gain.is_update() || gain.pin || !gain.tags.is_empty() || gain.supersession.is_some()).then_some(gain)
    }

    /// `None` if those that `ours` has stay. Any other edge that it lacks is named.
    fn supersession(&mut self, record: &Incoming, ours: &Outline, follows: bool) -> Option<Vec<Value>> {
        let (theirs, mut edges, mut is_new) = (&record.outline, Vec::new(), false);
        for edge in &theirs.edges {
            let Some(target) = self.matches.target_of(edge) else { continue };
            let is_same = |own: &Relation| own.target == target.path || own.target_uid == Some(target.uid);
            let is_here = ours.edges.iter().any(|own| own.kind == edge.kind && is_same(own));
            // Its target was left out of an earlier import.
            let is_correction = theirs.correction() == Some(edge) && ours.correction().is_none();
            let is_mutual = follows && (is_here || target.is_new || self.matches.leader_of(&target).is_some());
            let may_supersede = edge.kind.is_supersession() && target.outline.kind == ours.kind;
            if may_supersede && (is_correction || is_mutual) {
                is_new |= !is_here && target.uid != ours.uid;
                edges.extend((target.uid != ours.uid).then(|| edge.kind.edge(&target.path, target.uid)));
            } else if !is_here {
                self.skipped.push(record.origin.because(unrelated(edge.kind, &target)));
            }
        }
        let had = ours.edges.iter().filter(|edge| edge.kind.is_supersession()).count();
        (is_new || (follows && theirs.is_superseded && had > edges.len())).then_some(edges)
    }
}

impl Gain<'_> {
    pub(super) fn is_update(&self) -> bool {
        self.newer.is_some() || self.is_now_superseded
    }

    /// The file's new text.
    pub(super) fn applied_to(&self, concept: &Concept) -> Result<String> {
        let is_as_planned = |planned| Outline::of(&self.path, concept).is_ok_and(|now| now.fingerprint == planned);
        let newer = self.newer.filter(|&(_, planned)| is_as_planned(planned)).map(|(source, _)| parsed(source));
        let mut wanted = newer.as_ref().map_or_else(|| concept.frontmatter.clone(), |it| with_own_fields(it, concept));
        if !self.tags.is_empty() {
            let new = self.tags.iter().map(String::as_str).filter(|&tag| !concept.tags().any(|known| known == tag));
            wanted.insert("tags".into(), concept.tags().chain(new).collect());
        }
        if self.pin {
            wanted["bookie"]["pinned"] = json!(true);
        }
        if self.is_now_superseded {
            (wanted["status"], wanted["bookie"]["state"]) = (json!("deprecated"), json!("superseded"));
        }
        if let Some(edges) = &self.supersession {
            let all = Vec::from_iter(items(concept.bookie_value("relations")));
            let others = concept.relations().filter(|edge| !edge.kind.is_supersession()).map(|edge| all[edge.index]);
            wanted["bookie"]["relations"] = others.chain(edges).cloned().collect();
        }
        let edits = edit::towards(&concept.frontmatter, &wanted);
        edited(concept, &edits, newer.as_ref().map(Concept::body)).map_err(Error::input)
    }
}

/// The fields of `theirs`, but for those in which two copies need not agree.
fn with_own_fields(theirs: &Concept, ours: &Concept) -> Mapping {
    let fields = |of: &Concept, incidental: bool| {
        Vec::from_iter(of.bookie().cloned().into_iter().flatten().filter(|(key, _)| is_incidental(key) == incidental))
    };
    let mut wanted = theirs.frontmatter.clone();
    wanted["bookie"] = fields(ours, true).into_iter().chain(fields(theirs, false)).collect();
    if let Some(from) = theirs.bookie_value(imported::FIELD) {
        wanted["bookie"][imported::FIELD] = from.clone();
    }
    wanted.shift_remove("tags");
    wanted.extend(ours.frontmatter.get("tags").map(|tags| ("tags".into(), tags.clone())));
    wanted
}
