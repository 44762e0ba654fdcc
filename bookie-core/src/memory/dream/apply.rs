//! Checks a dream's reply, writes it, and takes it back.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::material::{MAX_MEMORY_BYTES, Material, SentPage};
use super::state::{BACKUP_FILE, Progress};
use crate::error::{Error, ErrorCode, Result};
use crate::format::secrets;
use crate::format::sensitivity::Sensitivity;
use crate::memory::pages::{Page, PageState};
use crate::memory::{Memory, state_file};
use crate::recall::query::Query;
use crate::store::lock::WriteLock;
use crate::vault::view::View;

/// Below this many distinct words, one correction can rightly change most of them.
const SMALL_MEMORY_TERMS: usize = 20;

/// One `MEMORY.md` as it was before the last dream.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Before {
    body: String,
    /// The body that the dream wrote, which must still be there for an undo.
    dreamed: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Backup {
    class: Sensitivity,
    project: Option<Before>,
    root: Option<Before>,
    /// The lines that the dream took in, and how far corrections had been told before it.
    undone: Progress,
}

/// What an undo did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Undone {
    /// How many journal lines are waiting for a dream again.
    pub pending_again: usize,
}

/// One `MEMORY.md` that a dream wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DreamChange {
    /// Whether it is the root memory's.
    pub root: bool,
    /// Its text before.
    pub before: String,
    /// The text that the dream gave it.
    pub after: String,
}

/// What the last dream did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LastDream {
    /// Empty when there is no dream to undo, or it changed nothing.
    pub changes: Vec<DreamChange>,
}

fn body_of(state: &PageState) -> String {
    state.opened().map(|page| page.concept.body().replace("\r\n", "\n")).unwrap_or_default()
}

fn terms(text: &str) -> BTreeSet<String> {
    let content: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    Query::parse(&content.join("\n")).0.into_iter().map(|(term, _)| term).collect()
}

/// The change from `old` to `new`, if it is one that a dream may make.
fn checked_change(name: &str, old: &SentPage, new: &str) -> Result<Before> {
    secrets::refuse(&format!("model's {name}"), new)?;
    if new.len() >= MAX_MEMORY_BYTES {
        return Err(Error::too_large(&format!("the model's {name}"), MAX_MEMORY_BYTES, "bytes"));
    }
    let (before, after) = (terms(&old.text), terms(new));
    let kept = before.intersection(&after).count();
    let lost_most_words =
        2 * kept < before.len() && (before.len() >= SMALL_MEMORY_TERMS || 2 * after.len() < before.len());
    // Facts that are worded alike share their words, so the length is looked at too.
    let lost_most_text = kept < before.len() && 3 * new.len() < old.text.len();
    if (after.is_empty() && !before.is_empty()) || lost_most_words || lost_most_text {
        return Err(Error::new(
            ErrorCode::Denied,
            format!("the model's {name} is empty or drops most of what the memory held"),
        ));
    }
    Ok(Before { body: body_of(&old.state), dreamed: format!("{}\n{}", new.replace("\r\n", "\n"), old.withheld) })
}

/// The root memory as the dream saw it, and the text that it proposes.
pub(crate) struct RootChange<'a> {
    pub seen: &'a SentPage,
    pub text: &'a str,
}

impl Memory {
    /// The caller has checked, under `lock`, that the dream's permission and its material still stand.
    pub(crate) fn apply_dream(
        &self,
        lock: &WriteLock,
        view: &mut View,
        material: &Material,
        project: Option<&str>,
        root: Option<RootChange>,
    ) -> Result<()> {
        let Material { page, memory, lines, corrections } = material;
        let mut backup = Backup {
            class: page.class,
            project: project.map(|text| checked_change("project memory", memory, text)).transpose()?,
            root: root.as_ref().map(|root| checked_change("root memory", root.seen, root.text)).transpose()?,
            undone: Progress::default(),
        };
        let current = unedited(page, view, memory)?;
        let mut progress = self.dream_state()?.consolidated;
        backup.undone.corrections.clone_from(&progress.corrections);
        for line in lines {
            for progress in [&mut progress, &mut backup.undone] {
                progress.lines.entry(line.doc.entry.uid.to_string()).or_default().insert(line.key.clone());
            }
        }
        progress
            .corrections
            .extend(corrections.last().map(|last| (page.class.to_string(), last.new.doc.entry.generated_at)));

        // Always the project's lock first and the root's second.
        let root_vault = self.root().filter(|_| root.is_some()).map(|root| root.vault_or_create()).transpose()?;
        let mut root_write = root_vault.as_ref().map(|vault| vault.view_to_write()).transpose()?;
        let root_now =
            root_write.as_mut().zip(root).map(|((_, view), root)| unedited(page, view, root.seen)).transpose()?;

        // In this order, a crash loses nothing: at worst the same lines are dreamed again.
        state_file::write(lock, &self.folder(), BACKUP_FILE, &backup)?;
        if let Some(change) = &backup.project {
            page.write(lock, view, self.host(), current.opened(), &change.dreamed)?;
        }
        if let (Some(change), Some((lock, view)), Some(current)) = (&backup.root, &root_write, &root_now) {
            page.write(lock, view, self.host(), current.opened(), &change.dreamed)?;
        }
        self.update_dream_state(lock, |state, now| {
            (state.consolidated, state.running, state.last_failure, state.last_success_at) =
                (progress, None, None, Some(now));
        })
    }

    /// What [`undo_dream`](Self::undo_dream) would take back. For the owner: it may hold `local` text.
    pub fn last_dream(&self) -> Result<LastDream> {
        self.vault()?;
        let files = self
            .read_state(BACKUP_FILE)?
            .into_iter()
            .flat_map(|Backup { project, root, .. }| [(false, project), (true, root)]);
        let changes = files
            .filter_map(|(root, change)| change.map(|it| DreamChange { root, before: it.body, after: it.dreamed }));
        Ok(LastDream { changes: changes.collect() })
    }

    /// Puts the memory back as it was before the last dream. That dream's journal lines wait for the next.
    ///
    /// # Errors
    /// `not-found` when there is no dream to undo, and `conflict` when the memory was edited after it.
    pub fn undo_dream(&self) -> Result<Undone> {
        let nothing = || Error::new(ErrorCode::NotFound, "there is no dream to undo");
        let vault = self.vault()?.ok_or_else(nothing)?;
        let root_vault = self.root().map(|root| root.vault()).transpose()?.flatten();
        let (lock, mut view) = vault.view_to_write()?;
        let backup: Backup = self.read_state(BACKUP_FILE)?.ok_or_else(nothing)?;
        let page = Page::memory(backup.class);
        let mut root_write =
            root_vault.as_ref().filter(|_| backup.root.is_some()).map(|vault| vault.view_to_write()).transpose()?;

        let mut writes = Vec::new();
        let places = [
            (&backup.project, Some((&lock, &mut view))),
            (&backup.root, root_write.as_mut().map(|(lock, view)| (&*lock, view))),
        ];
        for (change, (lock, view)) in places.into_iter().filter_map(|(change, place)| change.as_ref().zip(place)) {
            let current = page.usable(view)?;
            // The old text is accepted too, so that an interrupted undo can be run again.
            if ![&change.dreamed, &change.body].contains(&&body_of(&current)) {
                let backup = self.folder().join(&BACKUP_FILE[1..]);
                let message = format!(
                    "the memory was edited after the dream, and an undo would lose that; its earlier text is in {}",
                    backup.display()
                );
                return Err(Error::new(ErrorCode::Conflict, message));
            }
            writes.push((lock, &*view, current, &change.body));
        }
        // The state goes first, so that no crash leaves a line marked as kept in a memory that lacks it.
        self.update_dream_state(&lock, |state, now| {
            for (day, keys) in &backup.undone.lines {
                state.consolidated.lines.entry(day.clone()).or_default().retain(|key| !keys.contains(key));
            }
            (state.consolidated.corrections, state.running, state.last_attempt_at) =
                (backup.undone.corrections.clone(), None, Some(now));
        })?;
        for (lock, view, current, body) in writes {
            page.write(lock, view, self.host(), current.opened(), body)?;
        }
        self.unlink_dream_backup(&lock)?;
        // The undo is safe. Without this a power cut could merely offer it again.
        let _ = crate::store::settle::folder(&self.folder());
        Ok(Undone { pending_again: backup.undone.lines.values().map(BTreeSet::len).sum() })
    }
}

/// The page as it is now, provided that this is what the dream saw.
fn unedited(page: &Page, view: &mut View, seen: &SentPage) -> Result<PageState> {
    let current = page.usable(view)?;
    if current.hash() != seen.state.hash() {
        return Err(Error::new(
            ErrorCode::Conflict,
            "the memory was edited while the model worked, so its reply was dropped",
        ));
    }
    Ok(current)
}
