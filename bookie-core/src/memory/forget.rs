//! Forgets and restores a note together with the other notes that have its text.

use super::Memory;
use super::erase::TOMBSTONE_TITLE;
use super::note::{Note, is_undated};
use crate::error::{Error, Result};
use crate::format::imported::ImportedFrom;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole, Target};
use crate::vault::Vault;
use crate::vault::forget::{ControlStatus, Controlled, ForgetRequest};
use crate::vault::read::{Opened, RecordId, Selector};
use crate::vault::sources::{Asked, Scope};
use crate::vault::view::View;

impl Memory {
    /// Takes a note or a line out of recall, or with `erase` removes its text for good. A note's copies and its answer
    /// leave recall with it, and no model is shown a line of the journal or `MEMORY.md` that repeats it. A team's record is
    /// hidden for this memory alone, and no file of the team's changes.
    ///
    /// ```
    /// # use bookie_core::{Memory, MemoryOptions};
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let note = memory.remember("The workshop is in room 9")?;
    /// memory.forget(note.uid.as_str())?;
    ///
    /// assert!(memory.search("workshop")?.results.is_empty());
    /// assert!(memory.read(note.uid)?.source_text.contains("room 9"), "the owner can still read it");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Vault::forget`](crate::Vault::forget).
    pub fn forget(&self, request: impl Into<ForgetRequest>) -> Result<Controlled> {
        let ForgetRequest { id, erase, everywhere } = request.into();
        if everywhere && !erase {
            return Err(Error::input("everywhere goes with erase; a forget covers every model's view already"));
        }
        if let Some(line) = self.line_named(&id)? {
            return self.forget_line(line, erase, everywhere);
        }
        let located = self.locate(&id)?;
        if erase {
            let holder = located.own("forget it without erase to hide it from your agents, or delete its file")?;
            let erased = self.erase(holder, &located.selector, everywhere)?;
            let (elsewhere, sync_notice) = (self.elsewhere(holder.scope(), &erased)?, holder.sync_notice());
            return Ok(Controlled { elsewhere, sync_notice, ..erased });
        }
        let (note, forgotten) = match (&located.holder, &located.team) {
            (None, Some(team)) => {
                let record = team.open(&located.selector)?;
                let hidden = self.saving(|lock, view| view.hide(lock, &record))?;
                (record, hidden)
            }
            _ => {
                let vault = located.vault()?;
                let (lock, mut view) = vault.view_to_write()?;
                let note = view.open_as_owner(&located.selector)?;
                let along = view.going_with(&note)?;
                let forgotten = view.forget(&lock, &note, &along)?;
                (note, forgotten)
            }
        };
        let elsewhere = located.holder.map(|holder| self.elsewhere(holder.scope(), &forgotten)).transpose()?;
        Ok(Controlled { quoted_in: self.pages_quoting(&note)?, elsewhere: elsewhere.unwrap_or_default(), ..forgotten })
    }

    /// Undoes a forget. See [`Vault::restore`](crate::Vault::restore).
    ///
    /// ```
    /// # use bookie_core::{Memory, MemoryOptions};
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let note = memory.remember("The workshop is in room 9")?;
    /// memory.forget(note.uid.as_str())?;
    /// memory.restore(note.uid)?;
    /// assert_eq!(memory.search("workshop")?.results.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore(&self, id: impl Into<RecordId>) -> Result<Controlled> {
        let RecordId { id } = id.into();
        if let Some(line) = self.line_named(&id)? {
            return self.restore_line(line);
        }
        let located = self.locate(&id)?;
        let restored = match (&located.holder, &located.team) {
            (None, Some(team)) => {
                let Opened { doc, .. } = team.open(&located.selector)?;
                Controlled::new(ControlStatus::NotForgotten, doc.entry.uid, &doc.path)
            }
            _ => restore_note(&located.vault()?, &located.selector)?,
        };
        let stand_in = Uid::parse(&restored.uid).map(Uid::stand_in);
        let hidden_in = |vault: &Vault| stand_in.filter(|&uid| vault.controls().is_ok_and(|it| it.forgets(uid)));
        let Some((vault, uid)) = self.vault()?.and_then(|vault| hidden_in(&vault).map(|uid| (vault, uid))) else {
            return Ok(restored);
        };
        let (lock, view) = vault.view_to_write()?;
        view.remove_stand_in(&lock, uid).map(|_| Controlled { status: ControlStatus::Restored, ..restored })
    }

    /// The files, in the sources other than `scope`, that have the text of what was taken back.
    fn elsewhere(&self, scope: Scope, taken: &Controlled) -> Result<Vec<String>> {
        let mut sources = self.sources()?;
        if sources.found.len() == 1 {
            return Ok(Vec::new());
        }
        let views = sources.views()?;
        let uids = [&taken.uid].into_iter().chain(&taken.along).filter_map(|uid| Uid::parse(uid));
        let holder = views.iter().filter(|(source, _)| source.scope == scope);
        let notes = holder.flat_map(|(_, view)| uids.clone().flat_map(|uid| view.catalog().find(Target::Uid(uid))));
        let notes: Vec<(Uid, u64)> = notes.map(|(doc, _)| (doc.entry.uid, doc.entry.body_key)).collect();
        let mut files = Vec::new();
        for (source, view) in views.iter().filter(|(source, _)| source.scope != scope) {
            let is_left = |standing| taken.status == ControlStatus::Erased || standing == Standing::Current;
            let left =
                view.catalog().select(|facets, standing| is_left(standing) && source.is_visible(facets, standing));
            let has_text =
                |doc: &Doc| notes.iter().any(|&(uid, key)| uid == doc.entry.uid || key == doc.entry.body_key);
            let copies = left
                .filter(|(doc, _)| has_text(doc) && !doc.facets.role.is_page() && *doc.entry.title != *TOMBSTONE_TITLE);
            files.extend(copies.map(|(doc, _)| view.root.absolute(&doc.path).to_string_lossy().into_owned()));
        }
        files.sort();
        Ok(files)
    }
}

fn restore_note(vault: &Vault, selector: &Selector) -> Result<Controlled> {
    let (lock, mut view) = vault.view_to_write()?;
    let note = view.open_as_owner(selector)?;
    let mut along = Vec::new();
    for (copy, standing) in view.same_text_as(&note)? {
        // One with the same title and purpose was forgotten by itself, before this one was saved.
        let is_earlier_save = (&copy.entry.title, copy.facets.role, &copy.facets.class)
            == (&note.doc.entry.title, note.doc.facets.role, &note.doc.facets.class);
        let is_erased = view.open_as_owner(&Selector::Path(copy.path.to_string()))?.concept.erased_key().is_some();
        along.extend((standing == Standing::Forgotten && !is_earlier_save && !is_erased).then_some(copy));
    }
    view.restore(&lock, &note, &along)
}

impl View<'_> {
    /// Every other note with this text, of any class, standing or time.
    pub(super) fn copies_of(&mut self, note: &Opened) -> Result<Vec<(Doc, Standing)>> {
        let Some(key) = Note::key_of(&note.concept).filter(|_| note.doc.facets.kind == RecordType::Activity) else {
            return Ok(Vec::new());
        };
        // The index knows these by their whole text, of which the question is a part.
        let asking = self.open_all(&|facets, _| matches!(facets.role, RecordRole::Choice | RecordRole::Answer))?;
        let asking = asking.iter().filter(|other| Note::key_of(&other.concept) == Some(key));
        let asking: Vec<_> = asking.map(|other| other.doc.entry.key).collect();
        let notes = self.catalog().select(|facets, _| facets.kind == RecordType::Activity);
        let copies = notes.filter(|(doc, _)| doc.entry.body_key == key || asking.contains(&doc.entry.key));
        let copies = copies.filter(|(doc, _)| doc.entry.uid != note.doc.entry.uid);
        let mut copies = Vec::from_iter(copies.map(|(doc, standing)| (doc.clone(), standing)));
        if let Some(own) = ImportedFrom::of(&note.concept) {
            copies.retain(|(copy, _)| {
                let opened = self.open(&Selector::Path(copy.path.to_string()), &|_, _| true).ok().flatten();
                !opened.and_then(|it| ImportedFrom::of(&it.concept)).is_some_and(|it| it.is_about_another_than(&own))
            });
        }
        Ok(copies)
    }

    /// The current copies that would keep the note's text in a class wider than `class`.
    pub(super) fn copies_wider_than(&mut self, class: Sensitivity, note: &Opened) -> Result<Vec<Doc>> {
        let copies = self.copies_of(note)?.into_iter().filter(|(copy, standing)| {
            *standing == Standing::Current && Sensitivity::named(copy.facets.class.as_deref()) < class
        });
        Ok(copies.map(|(copy, _)| copy).collect())
    }

    /// The copies that share this note's fate.
    ///
    /// One of a wider class does not, since its models must not learn of this note. Nor does one that is about another day,
    /// nor a version that this note's own fate decides.
    fn same_text_as(&mut self, note: &Opened) -> Result<Vec<(Doc, Standing)>> {
        let class = |doc: &Doc| Sensitivity::named(doc.facets.class.as_deref());
        let has_no_day = |doc: &Doc| is_undated(doc.entry.at, doc.entry.generated_at);
        let (this, mut copies) = (&note.doc, self.copies_of(note)?);
        copies.retain(|(copy, standing)| {
            let is_answer = this.facets.role == RecordRole::Choice && copy.facets.role == RecordRole::Answer;
            let is_same_day = copy.entry.at == this.entry.at || (has_no_day(copy) && has_no_day(this));
            let leads_here = self.versions_from(copy, *standing).any(|(later, _)| later.entry.uid == this.entry.uid);
            class(copy) >= class(this) && (is_answer || is_same_day) && !leads_here
        });
        Ok(copies)
    }

    pub(crate) fn going_with(&mut self, note: &Opened) -> Result<Vec<Doc>> {
        let copies = self.same_text_as(note)?.into_iter().filter(|(_, standing)| *standing != Standing::Forgotten);
        // Forgetting the wider version of a note that was narrowed leaves the narrower one alone.
        let is_narrowing =
            |copy: &Doc| note.standing != Standing::Current && copy.facets.class != note.doc.facets.class;
        Ok(copies.map(|(copy, _)| copy).filter(|copy| !is_narrowing(copy)).collect())
    }
}
