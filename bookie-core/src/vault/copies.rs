//! A note and its copy in a team's vault have one UID. This decides which of them is recalled.

use foldhash::HashSet;

use super::sources::Asked;
use super::view::View;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, PathKey, Target};

/// What the other sources mean for one view's records, in this call.
#[derive(Default)]
pub(crate) struct Copies {
    /// They are not recalled.
    pub left_out: HashSet<PathKey>,
    /// Those of them that are copies of a note which the owner has taken back from this asker.
    withdrawn: HashSet<PathKey>,
    shared: HashSet<PathKey>,
}

impl Copies {
    pub(crate) fn leave_out(&self, doc: &Doc) -> bool {
        self.left_out.contains(&doc.entry.key)
    }

    pub(crate) fn withdraw(&self, doc: &Doc) -> bool {
        self.withdrawn.contains(&doc.entry.key)
    }

    pub(crate) fn is_shared(&self, doc: &Doc) -> bool {
        self.shared.contains(&doc.entry.key)
    }
}

/// Two that say the same count as one, and two that do not are both recalled. A copy that is hidden counts as absent.
///
/// The owner's stands for both, unless the team has replaced it or changed its state and the owner has not pinned it.
pub(crate) fn count_copies_as_one(views: &mut [(impl Asked, View)]) {
    for later in 1..views.len() {
        let [earlier @ .., (team, theirs)] = &mut views[..=later] else { continue };
        for (source, mine) in earlier.iter_mut().filter(|_| team.is_team()) {
            for uid in mine.catalog().uids_shared_with(theirs.catalog()) {
                let Some((copy, standing)) = theirs.shown(team, uid).map(|(doc, now)| (doc.clone(), now)) else {
                    continue;
                };
                let Some(own) = mine.latest(source, uid).cloned() else {
                    if !source.is_team() && mine.was_taken_back(source, uid) {
                        theirs.copies.left_out.insert(copy.entry.key);
                        theirs.copies.withdrawn.insert(copy.entry.key);
                    }
                    continue;
                };
                mine.copies.shared.extend((own.entry.uid == uid && !source.is_team()).then_some(own.entry.key));
                let state = |Doc { facets, entry, .. }: &Doc| {
                    (facets.status.clone(), facets.state.clone(), entry.expiry.clone())
                };
                if !says_the_same(&own, &copy) {
                    continue;
                }
                if standing == Standing::Current && state(&own) == state(&copy) {
                    theirs.copies.left_out.insert(copy.entry.key);
                } else if !own.facets.is_pinned && own.entry.uid == uid {
                    mine.copies.left_out.insert(own.entry.key);
                }
            }
        }
    }
}

/// A title may be all that a Decision says.
fn says_the_same(Doc { entry, facets, .. }: &Doc, other: &Doc) -> bool {
    entry.body_key == other.entry.body_key && (facets.kind == RecordType::Activity || entry.title == other.entry.title)
}

fn admitted_by(source: &impl Asked) -> impl Fn(&Facets) -> bool {
    |facets| !facets.is_excluded() && source.is_visible(facets, Standing::Current)
}

impl View<'_> {
    /// The record with this UID, if it is current or the asker sees what replaced it.
    fn shown(&self, source: &impl Asked, uid: Uid) -> Option<(&Doc, Standing)> {
        let admits = admitted_by(source);
        let found = self.catalog().find(Target::Uid(uid)).filter(|&(doc, standing)| {
            admits(&doc.facets)
                && matches!(standing, Standing::Current | Standing::Corrected)
                && (doc.facets.kind != RecordType::Activity || self.visible_end(doc, standing, &admits).is_some())
        });
        found.min_by_key(|(doc, _)| &doc.path)
    }

    /// The current version of the record with this UID, if the asker sees both.
    fn latest(&self, source: &impl Asked, uid: Uid) -> Option<&Doc> {
        let (doc, standing) = self.shown(source, uid)?;
        self.visible_end(doc, standing, &admitted_by(source))
    }

    /// Whether the asker could once see this note, and it or its latest version was forgotten or narrowed.
    fn was_taken_back(&self, source: &impl Asked, uid: Uid) -> bool {
        let admits = admitted_by(source);
        self.catalog().find(Target::Uid(uid)).any(|(doc, standing)| {
            doc.facets.kind == RecordType::Activity
                && (admits(&doc.facets) || doc.facets.was_admitted(&admits))
                && self.visible_end(doc, standing, &admits).is_none()
        })
    }
}
