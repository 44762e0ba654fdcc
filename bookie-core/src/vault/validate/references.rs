//! The rules between records: unique UIDs, targets, inverse edges and supersession.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::audit::{Audit, Found};
use super::facts::{Edge, Facts, Pointer};
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::record::{RecordType, RelationKind};
use crate::format::uid::Uid;
use crate::store::parallel;

/// The `target_uid` of each edge that can lead back, by its source, kind and target.
type Edges<'a> = HashMap<(&'a str, RelationKind, &'a str), Vec<Option<Uid>>>;

impl Audit<'_> {
    pub(super) fn check_references(&self) -> Vec<Found> {
        let (mut edges, mut uids, mut found) =
            (Edges::default(), HashSet::with_capacity(self.records.len()), Vec::new());
        for record in &self.records {
            if record.uid.is_some_and(|uid| !uids.insert(uid)) {
                found.push(record.fault(UidUnique, "/bookie/uid", "A file earlier in path order has it."));
            }
            for edge in record.relations.iter().filter(|edge| edge.kind.inverse(Some(RecordType::Decision)).is_some()) {
                edges.entry((&record.path, edge.kind, &edge.target)).or_default().push(edge.target_uid);
            }
        }
        let shares = parallel::in_shares(&self.records, |share| {
            let mut found = Vec::new();
            for record in share {
                self.check_targets(record, &mut found);
                self.check_relations(record, &edges, &mut found);
            }
            found
        });
        found.extend(shares.into_iter().flatten().chain(self.check_decisions()));
        found
    }

    fn check_targets(&self, record: &Facts, found: &mut Vec<Found>) {
        for (path, code, pointer) in record.references() {
            match self.target(path) {
                None => found.push(record.fault(code, pointer, "No valid record is at that path.")),
                Some(target) if code == ProjectTarget && !target.is(RecordType::Project) => {
                    found.push(record.fault(code, pointer, "The record at that path is no Project."));
                }
                Some(_) => {}
            }
        }
    }

    fn check_relations(&self, record: &Facts, edges: &Edges, found: &mut Vec<Found>) {
        let (mut seen, mut corrections) = (HashSet::default(), 0);
        for edge in &record.relations {
            let Some(target) = self.target(&edge.target) else { continue };
            corrections += usize::from(edge.kind == RelationKind::Supersedes);
            let fault = if !seen.insert((edge.kind, &edge.target)) {
                Some("The same relation is listed before.")
            } else if edge.target_uid.is_some_and(|uid| Some(uid) != target.uid) {
                Some("Its target_uid is not the UID of the record at that path.")
            } else {
                edge.kind.is_supersession().then(|| supersession_fault(record, edge, target, corrections)).flatten()
            };
            if let Some(cause) = fault {
                found.push(record.fault(RelationTarget, Pointer::to(edge), cause));
            } else if let Some(inverse) = edge.kind.inverse(record.kind) {
                let cause = match edges.get(&(&*target.path, inverse, &*record.path)).map(Vec::as_slice) {
                    None => "The target has no edge back.",
                    Some([uid]) if uid.is_none() || *uid == record.uid => continue,
                    Some([_]) => "The edge back has the wrong target_uid.",
                    Some(_) => "The target has more than one edge back.",
                };
                found.push(record.fault(RelationInverse, Pointer::to(edge), cause));
            }
        }
    }

    /// A replacement is accepted and its predecessors are superseded, which also rules out chains and cycles.
    fn check_decisions(&self) -> Vec<Found> {
        let mut faults: BTreeMap<&str, Found> = BTreeMap::new();
        let is_decision = |record: &&Facts| record.is(RecordType::Decision);
        for record in self.records.iter().filter(is_decision) {
            for edge in record.relations.iter().filter(|edge| edge.kind.is_supersession() && edge.target != record.path)
            {
                let Some(other) = self.target(&edge.target).filter(is_decision) else { continue };
                let (newer, older) =
                    if edge.kind == RelationKind::Supersedes { (record, other) } else { (other, record) };
                let successors =
                    older.relations.iter().filter(|edge| edge.kind == RelationKind::SupersededBy).take(2).count();
                let rules = [
                    (
                        newer,
                        newer.is_accepted,
                        "/bookie/state",
                        "A replacement must be stable and accepted; in a chain, point every older Decision at the newest.",
                    ),
                    (
                        older,
                        older.is_superseded,
                        "/bookie/state",
                        "A replaced Decision must be deprecated and superseded.",
                    ),
                    (
                        older,
                        successors == 1,
                        "/bookie/relations",
                        "A replaced Decision needs exactly one superseded_by.",
                    ),
                    (
                        record,
                        newer.project == older.project,
                        "/bookie/project",
                        "Both Decisions must be in one project.",
                    ),
                ];
                for (culprit, _, pointer, cause) in rules.into_iter().filter(|rule| !rule.1) {
                    faults.entry(&culprit.path).or_insert_with(|| culprit.fault(DecisionSupersession, pointer, cause));
                }
            }
        }
        faults.into_values().collect()
    }
}

/// `corrections` counts the record's `supersedes` edges up to this one.
fn supersession_fault(record: &Facts, edge: &Edge, target: &Facts, corrections: usize) -> Option<&'static str> {
    let is_correction = record.kind.is_some_and(RecordType::is_immutable) && edge.kind == RelationKind::Supersedes;
    if record.path == target.path {
        Some("A record cannot supersede itself.")
    } else if !is_correction && !record.is(RecordType::Decision) {
        Some("Only a Decision may be superseded_by, and only a Decision, Activity or Evidence may supersede.")
    } else if record.kind != target.kind {
        Some("The target is of another type.")
    } else if is_correction && (corrections > 1 || record.project != target.project) {
        Some("A correction has one target, in the same project.")
    } else {
        None
    }
}
