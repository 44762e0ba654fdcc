//! Whole records from a commit, as canonical JSONL. All of them, or none.

use std::sync::Arc;

use serde_json::{Value, json};

use super::bundle::{self, ContextSelector};
use crate::format::digest::Digest;
use crate::guard::audience::Audience;
use crate::guard::refusal::{Refusal, Stop};
use crate::index::entry::Doc;
use crate::store::tree::Tree;
use crate::vault::Vault;
use crate::vault::export::SecretPolicy;
use crate::vault::export::lines::LineWriter;
use crate::vault::validate::audit::Checks;
use crate::vault::view::View;

/// Returns the export, and its records as they are now. The view is given up before the commit is validated.
pub(crate) fn export(
    vault: &Vault,
    mut view: View,
    audience: &Audience,
    selectors: &[ContextSelector],
    commit: &str,
    max_bytes: usize,
) -> Result<(Value, Vec<Doc>), Stop> {
    let mut selected = bundle::select(&mut view, audience, selectors, Some(commit))?;
    selected.sort_by_key(|selected| selected.source.doc.entry.uid);
    let (commit, _) = bundle::pinned_commit(&view, commit)?;
    let controls = Arc::clone(view.controls()?);
    drop(view);

    let unavailable = |error| Stop { refusal: Refusal::Unavailable, cause: Some(error) };
    let audit =
        vault.audit_valid(Tree::Commit(&commit), &Checks { secrets: true, ..vault.checks()? }).map_err(unavailable)?;
    let writer = LineWriter::new(&audit, |_| Ok(controls), SecretPolicy::RejectDetected).map_err(unavailable)?;
    let (mut jsonl, mut records, mut reader) = (String::new(), Vec::new(), audit.tree.reader());
    for Doc { path, facets, entry } in selected.iter().map(|selected| &selected.source.doc) {
        let record = audit.record(path).ok_or(Refusal::Unavailable)?;
        let (line, None) = writer.line(&mut reader, record).map_err(unavailable)? else {
            return Err(Refusal::Denied.into());
        };
        jsonl.push_str(&String::from_utf8_lossy(&line));
        records.push(json!({ "path": path, "uid": entry.uid.to_string(), "sourceHash": entry.hash.to_string(), "sensitivity": facets.class }));
    }
    if jsonl.len() > max_bytes {
        return Err(Refusal::Incomplete.into());
    }
    let value = json!({
        "untrusted": true,
        "status": "exported",
        "format": "bookie-canonical-jsonl/v1",
        "scope": "selected-records",
        "sourceCommit": commit.id.to_string(),
        "recordCount": records.len(),
        "records": records,
        "byteLength": jsonl.len(),
        "outputHash": Digest::of(&jsonl).to_string(),
        "jsonl": jsonl,
        "complete": true,
    });
    Ok((value, selected.into_iter().map(|selected| selected.now).collect()))
}
