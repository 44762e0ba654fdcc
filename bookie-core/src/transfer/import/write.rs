//! Writes a plan in short turns at the lock. Every step leaves a state from which a new plan finishes the work.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::pages;
use super::plan::{Gain, NewFile, Plan};
use crate::error::{During, Error, Result};
use crate::format::edit::{self, Edit};
use crate::format::path;
use crate::format::record::items;
use crate::memory::Memory;
use crate::store::lock::WriteLock;
use crate::store::platform;
use crate::store::publish::{self, Staged};
use crate::vault::Vault;
use crate::vault::read::Selector;
use crate::vault::view::View;

/// How long other writers are kept waiting.
const TURN: Duration = Duration::from_millis(400);

impl Memory {
    pub(super) fn carry_out(&self, plan: &Plan) -> Result<()> {
        let vault = self.vault_or_create()?;
        let folder = vault.root().parent().unwrap_or(vault.root());
        self.cancel.start_stage(plan.logs.len() + plan.files.len() + plan.gains.len() + plan.lines.pages.len());
        // First, so that no forgotten note is ever recalled.
        if !plan.controls.is_empty() {
            let (lock, view) = vault.view_to_write()?;
            plan.controls.write(&lock, &view, folder)?;
        }
        if self.dream_state()?.consolidated.goes_by_time() {
            let (lock, view) = vault.view_to_write()?;
            self.update_dream_state(&lock, |state, now| state.consolidated.name_told(view.catalog(), now))?;
        }
        in_turns(&vault, &plan.logs, |lock, _, turn| turn.try_for_each(|log| log.write(lock, folder)))?;
        in_turns(&vault, &plan.files, |_, view, turn| create_all(view, turn))?;
        in_turns(&vault, &plan.gains, |_, view, turn| turn.try_for_each(|gain| amend(view, gain)))?;
        in_turns(&vault, &plan.lines.pages, |lock, view, turn| {
            let written = turn.map(|page| Ok((page, page.write(self, lock, view)?))).collect::<Result<Vec<_>>>()?;
            pages::note_dreamed(&written, self, lock, view)
        })?;
        if !plan.lines.history.lines.is_empty() {
            plan.lines.history.append(&vault.lock()?, folder)?;
        }
        Ok(())
    }
}

/// Hands `write` items until its time is up or the call is cancelled, and then queues for the lock again.
fn in_turns<'a, T>(
    vault: &Vault,
    items: &'a [T],
    mut write: impl FnMut(&WriteLock, &mut View, &mut &mut dyn Iterator<Item = &'a T>) -> Result<()>,
) -> Result<()> {
    let mut rest = items.iter();
    while rest.len() > 0 {
        // The last turn's files are indexed before the lock is taken.
        drop(vault.view()?);
        let (lock, mut view) = vault.view_to_write()?;
        let start = Instant::now();
        let mut turn = std::iter::from_fn(|| {
            (start.elapsed() < TURN && rest.len() > 0 && vault.cancel.next_file().is_ok()).then(|| rest.next())?
        });
        write(&lock, &mut view, &mut (&mut turn as &mut dyn Iterator<Item = &'a T>))?;
    }
    Ok(())
}

/// Each file is synced before it gets its name, and each folder once at the end.
fn create_all<'a>(view: &View, files: impl Iterator<Item = &'a NewFile>) -> Result<()> {
    let (root, mut folders) = (&view.root, BTreeSet::new());
    for NewFile { path, source, attachment, .. } in files.filter(|file| !view.holds_uid(file.uid)) {
        attachment.iter().try_for_each(|attachment| attachment.copy(root))?;
        let folder = path::split(path).0;
        if folders.insert(folder) {
            publish::create_folders(root, folder).during("create", root.absolute(folder))?;
        }
        Staged::write(root, path, source.as_bytes())
            .and_then(|mut staged| staged.rename_new(path))
            .during("write", root.absolute(path))?;
    }
    folders.into_iter().try_for_each(|folder| {
        root.folder(folder).and_then(|dir| platform::sync_folder(&dir)).during("sync", root.absolute(folder))
    })
}

fn amend(view: &mut View, gain: &Gain) -> Result<()> {
    let opened = view.open(&Selector::Path(gain.path.clone()), &|_, _| true)?;
    let Some(concept) = opened.map(|opened| opened.concept).filter(|note| note.erased_key().is_none()) else {
        return Ok(());
    };
    let mut edits = Vec::new();
    if !gain.tags.is_empty() {
        let new = gain.tags.iter().map(String::as_str).filter(|&tag| !concept.tags().any(|known| known == tag));
        edits.push(Edit::set(["tags"], json!(concept.tags().chain(new).collect::<Vec<_>>())));
    }
    edits.extend(gain.pin.then(|| Edit::set(["bookie", "pinned"], true)));
    if let Some(edge) = &gain.correction {
        let others = items(concept.bookie_value("relations")).filter(|known| *known != edge);
        edits.push(Edit::set(["bookie", "relations"], others.chain([edge]).cloned().collect::<Value>()));
    }
    let source = edit::apply(&concept, &edits, None).map_err(Error::input)?;
    publish::replace_file(&view.root, &gain.path, source.as_bytes()).during("update", view.root.absolute(&gain.path))
}
