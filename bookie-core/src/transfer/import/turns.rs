//! Writes an import's files in short turns at the lock, so that other writers go on.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use super::{files, stored};
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::edit::{self, Edit};
use crate::format::uid::Uid;
use crate::format::yaml;
use crate::store::batch::Batch;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::vault::Vault;

/// Syncing and naming a turn's files takes about as long again.
const TURN: Duration = Duration::from_millis(200);

pub(super) enum Write<'a> {
    New { uid: Uid, path: &'a str, source: Cow<'a, str> },
    Changed { path: &'a str, source: String },
}

/// Hands `write` items until its time is up or the call is cancelled, and then queues for the lock again.
pub(in crate::transfer) fn in_turns<'a, T>(
    vault: &Vault,
    items: &'a [T],
    mut write: impl FnMut(&WriteLock, &mut dyn Iterator<Item = &'a T>) -> Result<()>,
) -> Result<()> {
    let mut rest = items.iter();
    while rest.len() > 0 {
        let (lock, mut start) = (vault.lock()?, None);
        vault.cancel.check()?;
        let mut turn = std::iter::from_fn(|| {
            let has_time = start.get_or_insert_with(Instant::now).elapsed() < TURN;
            (has_time && rest.len() > 0 && vault.cancel.next_file().is_ok()).then(|| rest.next())?
        });
        write(&lock, &mut turn)?;
    }
    Ok(())
}

/// `file_of` is called under the lock. No index is read or kept, which for many files would cost more than writing them.
pub(super) fn write_files<'a, T>(
    vault: &Vault,
    items: &'a [T],
    mut file_of: impl FnMut(&Root, &'a T) -> Result<Option<Write<'a>>>,
) -> Result<()> {
    in_turns(vault, items, |_, turn| {
        let root = vault.open_root()?;
        let (mut batch, mut new) = (Batch::new(&root, items.len()), foldhash::HashMap::default());
        for item in turn {
            match file_of(&root, item)? {
                Some(Write::New { uid, path, source }) => {
                    new.insert(path, uid);
                    batch.add(path, source.as_bytes(), false)?;
                }
                Some(Write::Changed { path, source }) => batch.add(path, source.as_bytes(), true)?,
                None => {}
            }
        }
        // Another import may have run since the plan was made.
        let is_another = |path: &String| record_at(&root, path).and_then(|it| it.uid()) != new.get(&**path).copied();
        batch.publish()?.into_iter().find(is_another).map_or(Ok(()), |path| {
            Err(Error::new(ErrorCode::Conflict, format!("another file was put at {path} meanwhile; import again")))
        })
    })
}

pub(super) fn record_at(root: &Root, path: &str) -> Option<Concept> {
    stored::concept_at(&files::below(root.path(), path)).ok()
}

/// Indexes what was written, so that the next prompt need not, and clears what a killed import left.
pub(super) fn finish(vault: &Vault, has_written: bool) -> Result<()> {
    if !has_written {
        // A killed import may have written it all and not synced it. Clearing its lock does.
        return vault.lock().map(drop);
    }
    let is_clean = vault.view()?.index.leftovers.is_empty();
    if is_clean { Ok(()) } else { vault.view_to_write().map(drop) }
}

/// Keeps comments and spacing, and mends what reading accepts but a strict validation refuses.
pub(super) fn edited(concept: &Concept, edits: &[Edit], body: Option<&str>) -> Result<String, String> {
    let overlaps = |a: &Edit, b: &Edit| a.path().starts_with(b.path()) || b.path().starts_with(a.path());
    let tidying = concept.tidying().iter().filter(|tidy| edits.iter().all(|edit| !overlaps(edit, tidy)));
    let edits: Vec<Edit> = tidying.chain(edits).cloned().collect();
    // An edit in place parses the text again, and is needless where there is no comment or spacing to keep.
    if !edits.is_empty() && concept.tidying().is_empty() && yaml::emit(&concept.frontmatter) == concept.yaml() {
        return Ok(Concept::compose(
            &edit::applied(concept.frontmatter.clone(), &edits),
            body.unwrap_or(concept.body()),
        ));
    }
    let source = edit::apply(concept, &edits, body)?;
    if concept.strict_fault("").is_none() {
        return Ok(source);
    }
    let concept = Concept::parse(source.into_bytes(), "", Rules::LENIENT).map_err(|finding| finding.message)?;
    Ok(format!("---\n{}---\n{}", concept.yaml(), concept.body()))
}
