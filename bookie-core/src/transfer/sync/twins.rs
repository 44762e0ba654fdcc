//! The same words, saved on two machines, are two notes with two UIDs. They are to share one fate.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::fact::Value;
use super::ledger::Ledger;
use super::snapshot::Snapshot;
use crate::error::{ErrorCode, Result};
use crate::format::record::RecordType;
use crate::format::sync_key::Key;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};
use crate::memory::Memory;
use crate::memory::edit::EditRequest;
use crate::memory::note::is_undated;
use crate::store::lock::WriteLock;
use crate::vault::controls::version_of;
use crate::vault::read::Selector;
use crate::vault::view::View;

/// The same words about two days are two notes.
fn words_of(Doc { entry, .. }: &Doc) -> (u64, Option<i64>) {
    (entry.body_key, Some(entry.at).filter(|&at| !is_undated(at, entry.generated_at)))
}

fn notes<'a>(view: &'a View, are_current: bool) -> impl Iterator<Item = (&'a Doc, Standing)> {
    let admits = move |facets: &Facets, standing| {
        facets.kind == RecordType::Activity && (standing == Standing::Current) == are_current
    };
    view.catalog().select(admits).filter(|(doc, _)| view.catalog().original_of(doc).is_none())
}

/// The last of its versions. Its own correction counts before a twin that it gave way to.
fn end_of<'a>(view: &'a View, doc: &'a Doc, standing: Standing) -> &'a Doc {
    let standing = if view.catalog().corrections_of(doc).next().is_some() { Standing::Corrected } else { standing };
    view.versions_from(doc, standing).last().map_or(doc, |(end, _)| end)
}

/// The current notes that travel, each with the twins that have left recall, if it has any.
pub(super) fn beside_retired<'a>(view: &'a View, snapshot: &Snapshot) -> Vec<(&'a Doc, Vec<(&'a Doc, Standing)>)> {
    let is_shared = |doc: &Doc| snapshot.values.get(&Key::Note(doc.entry.uid)).is_some_and(|local| local.may_start);
    let mut retired = HashMap::<_, Vec<_>>::default();
    for (doc, standing) in notes(view, false).filter(|(doc, _)| is_shared(doc)) {
        // One that only gave way to its twin has not left recall in its own right.
        if standing == Standing::Superseded
            && end_of(view, doc, standing).entry.body_key == doc.entry.body_key
            && view.catalog().corrections_of(doc).next().is_none()
        {
            continue;
        }
        retired.entry(words_of(doc)).or_default().push((doc, standing));
    }
    let current = notes(view, true).filter_map(|(doc, _)| Some((doc, retired.get(&words_of(doc))?.clone())));
    current.filter(|(doc, _)| is_shared(doc)).collect()
}

/// A note goes the way of a twin that was erased, forgotten or corrected without knowing of it. Of current twins, the
/// lowest UID stays. Returns whether it changed anything.
pub(super) fn settle(memory: &Memory, snapshot: &Snapshot, ledger: &Ledger) -> Result<bool> {
    let vault = memory.vault_or_create()?;
    let is_erased = |(twin, _): &(&Doc, Standing)| snapshot.value(Key::Note(twin.entry.uid)) == Value::Erased;
    let view = vault.view_without_sweep()?;
    let doomed = unaware(&view, snapshot, ledger).into_iter().filter(|(_, twins)| twins.iter().any(is_erased));
    let doomed = Vec::from_iter(doomed.map(|(doc, _)| Selector::Uid(doc.entry.uid)));
    drop(view);
    doomed.iter().try_for_each(|note| memory.erase(memory, note, false).map(drop))?;
    let (lock, mut view) = vault.view_to_write()?;
    Ok(join(&lock, &mut view, snapshot, ledger)? || !doomed.is_empty())
}

fn unaware<'a>(view: &'a View, snapshot: &Snapshot, ledger: &Ledger) -> Vec<(&'a Doc, Vec<(&'a Doc, Standing)>)> {
    let mut pairs = beside_retired(view, snapshot);
    pairs.retain(|(doc, _)| ledger.value(Key::Kept(doc.entry.uid)) != Value::Yes);
    pairs.sort_by_key(|(doc, _)| doc.entry.uid);
    pairs
}

fn join(lock: &WriteLock, view: &mut View, snapshot: &Snapshot, ledger: &Ledger) -> Result<bool> {
    let (mut controls, mut leaving, mut staying) = (Vec::new(), HashSet::default(), HashSet::default());
    for (doc, twins) in unaware(view, snapshot, ledger) {
        let ends = twins.iter().filter(|(twin, _)| twin.entry.title == doc.entry.title);
        let ends = ends.map(|&(twin, standing)| end_of(view, twin, standing));
        let is_other = |end: &&Doc| end.entry.body_key != doc.entry.body_key && !leaving.contains(&end.entry.uid);
        let end = ends.filter(is_other).min_by_key(|end| end.entry.uid).filter(|_| !staying.contains(&doc.entry.uid));
        let is_forgotten = twins.iter().any(|&(_, standing)| standing == Standing::Forgotten);
        if is_forgotten || end.is_some() {
            controls.push(view.control(doc.entry.uid, &doc.facets, end.filter(|_| !is_forgotten).map(version_of))?);
            leaving.insert(doc.entry.uid);
            staying.extend(end.map(|end| end.entry.uid));
        }
    }

    let mut same = HashMap::<_, Vec<&Doc>>::default();
    for (doc, _) in notes(view, true).filter(|(doc, _)| !leaving.contains(&doc.entry.uid)) {
        same.entry((words_of(doc), &doc.entry.title, doc.facets.role)).or_default().push(doc);
    }
    let mut labels = BTreeMap::<String, EditRequest>::new();
    for mut twins in same.into_values().filter(|twins| twins.len() > 1) {
        twins.retain(|doc| snapshot.has_text_of(doc.entry.uid));
        twins.sort_by_key(|doc| doc.entry.uid);
        for (first, other) in twins.iter().skip(1).map(|other| (twins[0], other)) {
            controls.push(view.control(other.entry.uid, &other.facets, Some(version_of(first)))?);
            let tags = other.entry.tags.iter().filter(|tag| !first.entry.tags.contains(tag)).map(ToString::to_string);
            let (tags, is_pinned) = (Vec::from_iter(tags), other.facets.is_pinned && !first.facets.is_pinned);
            if is_pinned || !tags.is_empty() {
                let request = labels.entry(first.path.to_string()).or_default();
                request.add_tags.extend(tags);
                request.pinned = request.pinned.or(is_pinned.then_some(true));
            }
        }
    }
    // The labels go first, since only current twins are looked at again.
    for (path, request) in labels {
        let note = view.open_as_owner(&Selector::Path(path))?;
        match view.write_labels(lock, &note, &request, Vec::new()) {
            // More tags than a note may have. They stay on the twin.
            Err(error) if error.code() != ErrorCode::Io => {}
            written => drop(written?),
        }
    }
    if controls.is_empty() { Ok(false) } else { view.add_controls(lock, controls).map(|()| true) }
}
