//! Compares the working tree with a Git base: history may grow, but not change.

use std::collections::HashSet;

use super::audit::{Audit, Checks, Found};
use super::facts::Facts;
use super::report::PrivatePaths;
use crate::error::Result;
use crate::format::diagnostic::DiagnosticCode::*;
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::recall_state::{MARKER_FILE, STATE_FILE};
use crate::format::record::RecordType;
use crate::store::git::Repo;
use crate::store::root::{EntryKind, Root};
use crate::store::tree::Tree;

/// Adds its findings to `now`, and returns the base's commit ID if the name resolves.
pub(super) fn compare(
    now: &mut Audit,
    root: &Root,
    name: &str,
    is_strict: bool,
    checks: &Checks,
) -> Result<Option<String>> {
    let resolved = Repo::around(root.path()).and_then(|repo| Ok((repo.commit(name)?, repo.tracked()?)));
    let (commit, tracked) = match resolved {
        Ok(resolved) => resolved,
        Err(cause) => {
            now.add("/", Diagnostic::new(GitBase, "/").because(cause));
            return Ok(None);
        }
    };
    if now.manifest.is_some() {
        let base = Audit::run(Tree::Commit(&commit), &Checks { secrets: false, ..*checks }, now.manifest.clone())?;
        let mut found = untracked(now, &tracked);
        found.extend(defects(&base, is_strict));
        found.extend(rewrites(now, &base, is_strict, checks));
        let private = PrivatePaths::of(&base.records);
        found.iter_mut().for_each(|found| private.hide(found));
        now.found.extend(found);
    }
    Ok(Some(commit.id.to_string()))
}

/// What is validated must be what would be committed. The sidecar is each person's own.
fn untracked(now: &Audit, tracked: &HashSet<String>) -> Vec<Found> {
    let files = now.listing.entries.iter().filter(|entry| entry.kind == EntryKind::File).map(|entry| &*entry.path);
    let is_evidence = |file: &str| now.records.iter().any(|record| record.resource.as_deref() == Some(file));
    let files = files.filter(|file| !crate::format::path::is_litter(file) || is_evidence(file));
    let missing = files.filter(|path| !tracked.contains(*path) && ![STATE_FILE, MARKER_FILE].contains(path));
    missing
        .map(|path| Found {
            path: path.into(),
            finding: Diagnostic::new(GitBase, path).because("The file is not in Git's index."),
        })
        .collect()
}

/// The findings in the base that weaken it as a point of comparison.
fn defects(base: &Audit, is_strict: bool) -> Vec<Found> {
    let is_immutable = |path| base.record(path).and_then(|record| record.kind).is_some_and(RecordType::is_immutable);
    let weakening = base.found.iter().filter(|Found { path, finding }| match finding.code {
        MarkdownLink | RelationInverse | DecisionSupersession => false,
        ProjectTarget | RelationTarget | EvidenceSupport => is_immutable(path),
        _ => true,
    });
    let reported = weakening.map(|Found { path, finding }| {
        // A base that could not be read proves nothing, and no change to the vault mends that.
        let is_unread = finding.code == VaultBounds || (finding.code == VaultIo && finding.incomplete);
        let defect = Diagnostic::new(GitBase, path);
        let finding = if is_strict || is_unread {
            defect.because(format!("In the base it has {}.", finding.code))
        } else {
            defect.because(format!("In the base it has {}, so it may be mended.", finding.code)).into_warning()
        };
        Found { path: path.clone(), finding }
    });
    reported.collect()
}

fn rewrites(now: &Audit, base: &Audit, is_strict: bool, checks: &Checks) -> Vec<Found> {
    // A record that is at fault in the base cannot be mended without changing it.
    let at_fault: HashSet<&str> =
        base.found.iter().filter(|found| found.finding.is_error()).map(|found| &*found.path).collect();
    let decisions: HashSet<_> = now
        .records
        .iter()
        .filter(|record| record.is_valid && record.is(RecordType::Decision))
        .map(|record| record.uid)
        .collect();
    let already: HashSet<_> = now
        .found
        .iter()
        .map(|found| (&*found.path, found.finding.code, found.finding.instance_path.as_deref()))
        .collect();
    let whole_file = |old: &Facts, code: DiagnosticCode, cause| Found {
        path: old.path.clone(),
        finding: Diagnostic::new(code, &old.path).because(cause),
    };

    let mut found = Vec::new();
    for old in base.records.iter().filter(|old| old.is_valid) {
        if old.is(RecordType::Decision) && !decisions.contains(&old.uid) {
            found.push(whole_file(old, DecisionSupersession, "The base has this Decision, and it is gone."));
        }
        if !old.kind.is_some_and(RecordType::is_immutable) {
            continue;
        }
        let code = if old.is(RecordType::Activity) { ActivityImmutable } else { EvidenceImmutable };
        match now.record(&old.path) {
            Some(record) if record.hash == old.hash => {}
            _ if !is_strict && at_fault.contains(&*old.path) => {
                let Found { path, finding } =
                    whole_file(old, code, "It had an error in the base, so it may be mended.");
                found.push(Found { path, finding: finding.into_warning() });
                continue;
            }
            None => found.push(whole_file(old, code, "No record is at its path now.")),
            Some(_) => found.push(whole_file(old, code, "Its bytes differ.")),
        }
        for (path, code, pointer) in old.references() {
            // A path that led nowhere in the base pins nothing.
            let is_same = base.target(path).is_none_or(|then| now.target(path).is_some_and(|now| now.uid == then.uid));
            if !is_same && !already.contains(&(&*old.path, code, Some(String::from(pointer).as_str()))) {
                found.push(old.fault(code, pointer, "In the base, another record was at that path."));
            }
        }
        if let (true, Some(resource)) = (old.is(RecordType::Evidence), &old.resource)
            && !already.contains(&(&*old.path, EvidenceResource, Some("/resource")))
        {
            let streamed = now
                .listing
                .get(resource)
                .and_then(|entry| now.tree.reader().stream(entry, checks.bounds.total_resource_bytes, |_| Ok(())).ok());
            if streamed.map(|(digest, _)| digest) != old.sha256 {
                found.push(old.fault(EvidenceResource, "/resource", "The file differs from the one in the base."));
            }
        }
    }
    found
}
