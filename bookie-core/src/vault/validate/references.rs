//! The rules between records: unique UIDs, targets, inverse edges and supersession.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::audit::{Audit, Found};
use super::facts::Facts;
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::record::{RecordType, Relation, RelationKind};
use crate::format::uid::Uid;

/// The `target_uid` of each edge, by its source, kind and target.
type Edges<'a> = HashMap<(&'a str, RelationKind, &'a str), Vec<Option<Uid>>>;

impl Audit<'_> {
    pub(super) fn check_references(&self) -> Vec<Found> {
        let mut edges = Edges::default();
        for (record, edge) in
            self.records.iter().flat_map(|record| record.relations.iter().map(move |edge| (record, edge)))
        {
            edges.entry((&record.path, edge.kind, &edge.target)).or_default().push(edge.target_uid);
        }
        let (mut found, mut uids) = (Vec::new(), HashSet::default());
        for record in &self.records {
            if record.uid.is_some_and(|uid| !uids.insert(uid)) {
                found.push(record.fault(UidUnique, "/bookie/uid", "A file earlier in path order has it."));
            }
            for (path, code, pointer) in record.references() {
                match self.target(path) {
                    None => found.push(record.fault(code, pointer, "No valid record is at that path.")),
                    Some(target) if code == ProjectTarget && !target.is(RecordType::Project) => {
                        found.push(record.fault(code, pointer, "The record at that path is no Project."));
                    }
                    Some(_) => {}
                }
            }
            self.check_relations(record, &edges, &mut found);
        }
        found.extend(self.check_decisions());
        found
    }

    fn check_relations(&self, record: &Facts, edges: &Edges, found: &mut Vec<Found>) {
        let (mut seen, mut corrections) = (HashSet::default(), 0);
        for edge in &record.relations {
            let Some(target) = self.target(&edge.target) else { continue };
            let pointer = || format!("/bookie/relations/{}", edge.index);
            corrections += usize::from(edge.kind == RelationKind::Supersedes);
            let fault = if !seen.insert((edge.kind, &edge.target)) {
                Some("The same relation is listed before.")
            } else if edge.target_uid.is_some_and(|uid| Some(uid) != target.uid) {
                Some("Its target_uid is not the UID of the record at that path.")
            } else {
                edge.kind.is_supersession().then(|| supersession_fault(record, edge, target, corrections)).flatten()
            };
            if let Some(cause) = fault {
                found.push(record.fault(RelationTarget, pointer(), cause));
            } else if let Some(inverse) = edge.kind.inverse(record.kind) {
                let cause = match edges.get(&(target.path.as_str(), inverse, record.path.as_str())).map(Vec::as_slice) {
                    None => "The target has no edge back.",
                    Some([uid]) if uid.is_none() || *uid == record.uid => continue,
                    Some([_]) => "The edge back has the wrong target_uid.",
                    Some(_) => "The target has more than one edge back.",
                };
                found.push(record.fault(RelationInverse, pointer(), cause));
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
fn supersession_fault(record: &Facts, edge: &Relation, target: &Facts, corrections: usize) -> Option<&'static str> {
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
