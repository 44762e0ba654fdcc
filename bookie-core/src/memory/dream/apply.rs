//! Checks a dream's reply, writes it, and takes it back.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::material::Material;
use super::progress::Progress;
use super::sent_page::{MAX_SENT_BYTES, SentPage, body_of};
use super::state::BACKUP_FILE;
use crate::error::{Error, ErrorCode, Result};
use crate::format::page::{items_of, lines_of};
use crate::format::secrets;
use crate::format::sensitivity::Sensitivity;
use crate::memory::Memory;
use crate::memory::pages::{Page, PageState};
use crate::recall::query::Query;
use crate::recall::quotes::Quotes;
use crate::store::lock::WriteLock;
use crate::store::state_file;
use crate::vault::view::View;

/// Below this many distinct words, one correction can rightly change most of them.
const SMALL_MEMORY_TERMS: usize = 20;
const MAX_REPLY_BYTES: usize = 2 * MAX_SENT_BYTES;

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
    /// More waited than the request could hold, so the next one is a part of the same dream.
    #[serde(default)]
    is_unfinished: bool,
}

impl Backup {
    /// Takes over what an earlier part of the same dream changed, so that one undo takes back all parts.
    fn continuing(mut self, earlier: Option<Self>) -> Self {
        let follows = |earlier: &Self| {
            let changes = [(&earlier.project, &self.project), (&earlier.root, &self.root)];
            let mut pairs = changes.into_iter().filter_map(|(first, next)| first.as_ref().zip(next.as_ref()));
            earlier.is_unfinished
                && earlier.class == self.class
                && pairs.all(|(first, next)| first.dreamed == next.body)
        };
        let Some(mut earlier) = earlier.filter(follows) else { return self };
        for (first, next) in [(earlier.project, &mut self.project), (earlier.root, &mut self.root)] {
            match (first, next) {
                (Some(first), Some(next)) => next.body = first.body,
                (first, next @ None) => *next = first,
                (None, Some(_)) => {}
            }
        }
        earlier.undone.add(&self.undone);
        Self { undone: earlier.undone, ..self }
    }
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

fn terms(text: &str) -> BTreeSet<String> {
    let content: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    Query::parse(&content.join("\n")).0.into_iter().map(|(term, _)| term).collect()
}

/// The change from `old` to `new`, if it is one that a dream may make.
fn checked_change(name: &str, old: &SentPage, new: &str, material: &Material) -> Result<Before> {
    // What the model only repeats would fail every dream.
    let sent = || {
        let entries = material.entries.iter().map(|entry| entry.text());
        let news = entries.chain(material.corrections.iter().map(|correction| &*correction.text));
        [&*old.text, &material.memory.text].into_iter().chain(news).collect::<Vec<_>>().join("\n")
    };
    secrets::refuse_found(&format!("model's {name}"), new, secrets::find_new(new, sent))?;
    if new.len() >= MAX_REPLY_BYTES {
        return Err(Error::too_large(&format!("the model's {name}"), MAX_REPLY_BYTES, "bytes"));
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
    Ok(Before { body: old.body(), dreamed: old.after(new) })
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
        let Material { page, memory, .. } = material;
        let has_decision = material.entries.iter().any(|entry| !items_of(&entry.line.text, "Decisions").is_empty());
        // A weak model answers with the page's heading or a tag, and the entries would leave the brief for nothing.
        let is_bare = |text: &str| terms(text).is_subset(&terms("project memory project_memory"));
        if has_decision && root.is_none() && project.is_some_and(is_bare) && is_bare(&memory.text) {
            return Err(Error::new(ErrorCode::Denied, "the model's reply keeps none of the journal's decisions"));
        }
        let project = project.map(|text| checked_change("project memory", memory, text, material)).transpose()?;
        let root_change =
            root.as_ref().map(|root| checked_change("root memory", root.seen, root.text, material)).transpose()?;
        let current = unedited(page, view, memory)?;
        let mut progress = self.dream_state()?.consolidated;
        progress.name_told(view.catalog(), self.host().now().as_millisecond());
        let undone = advance(&mut progress, view, material)?;
        let (project_text, root_text) =
            (project.as_ref().map(|it| it.dreamed.clone()), root_change.as_ref().map(|it| it.dreamed.clone()));
        let backup =
            Backup { class: page.class, project, root: root_change, undone, is_unfinished: material.leaves_more }
                .continuing(self.read_state(BACKUP_FILE)?);

        // Always the project's lock first and the root's second.
        let root_vault = self.root().filter(|_| root.is_some()).map(|root| root.vault_or_create()).transpose()?;
        let mut root_write = root_vault.as_ref().map(|vault| vault.view_to_write()).transpose()?;
        let root_now =
            root_write.as_mut().zip(root).map(|((_, view), root)| unedited(page, view, root.seen)).transpose()?;

        // In this order, a crash loses nothing: at worst the same lines are dreamed again.
        state_file::write(lock, &self.folder(), BACKUP_FILE, &backup)?;
        if let Some(text) = &project_text {
            page.write(lock, view, self.host(), current.opened(), text)?;
        }
        if let (Some(text), Some((lock, view)), Some(current)) = (&root_text, &root_write, &root_now) {
            page.write(lock, view, self.host(), current.opened(), text)?;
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
            state.consolidated.take_back(&backup.undone);
            (state.running, state.last_attempt_at) = (None, Some(now));
        })?;
        for (lock, view, current, body) in writes {
            page.write(lock, view, self.host(), current.opened(), body)?;
        }
        self.unlink_dream_backup(&lock)?;
        // The undo is safe. Without this a power cut could merely offer it again.
        let _ = crate::store::settle::folder(&self.folder());
        Ok(Undone { pending_again: backup.undone.whole_lines() })
    }
}

/// Counts the material as taken in. Returns what an undo must take back.
fn advance(progress: &mut Progress, view: &mut View, material: &Material) -> Result<Progress> {
    let mut taken = Progress { corrections: progress.corrections.clone(), ..Progress::default() };
    material.entries.iter().for_each(|entry| taken.take(&entry.line.doc, &entry.line.text, entry.bytes.end));
    material.corrections.iter().for_each(|correction| taken.tell(&correction.new));
    progress.add(&taken);
    let newest = material.corrections.last().map(|last| last.new.entry.generated_at);
    let class = material.page.class.to_string();
    progress.corrections.extend(newest.max(progress.corrections.get(&class).copied()).map(|at| (class, at)));

    for day in view.pending_days(progress, &|_, _| true) {
        let Some(whole) = view.page_text(&day, &Quotes::default())? else { continue };
        if lines_of(&whole.text).all(|line| progress.waiting_from(&day, line).is_none()) {
            progress.mark_done(&day);
            // Bookie 0.1.0 would undo the lines and leave the mark.
            taken.mark_done(&day);
        }
    }
    Ok(taken)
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
