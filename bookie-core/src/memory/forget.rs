//! Forgets and restores a note together with the other notes that have its text.

use super::Memory;
use super::lines::LineId;
use super::note::{Note, is_undated};
use crate::error::{Error, Result};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole};
use crate::vault::forget::{Controlled, ForgetRequest};
use crate::vault::read::{Opened, RecordId, Selector};
use crate::vault::view::View;

impl Memory {
    /// Takes a note or a line out of recall, or with `erase` removes its text for good. A note's copies and its answer
    /// leave recall with it, and no model is shown a line of the journal or `MEMORY.md` that repeats it.
    ///
    /// # Errors
    /// As [`Vault::forget`](crate::Vault::forget).
    pub fn forget(&self, request: impl Into<ForgetRequest>) -> Result<Controlled> {
        let ForgetRequest { id, erase, everywhere } = request.into();
        if everywhere && !erase {
            return Err(Error::input("everywhere goes with erase; a forget covers every model's view already"));
        }
        match LineId::parse(&id) {
            Some(line) => return self.forget_line(line, erase, everywhere),
            None if erase => return self.erase(&id, everywhere),
            None => {}
        }
        let vault = self.vault_with(&id)?;
        let (lock, mut view) = vault.view_to_write()?;
        let note = view.open_as_owner(&Selector::parse(&id)?)?;
        let along = view.going_with(&note)?;
        let forgotten = view.forget(&lock, &note, &along)?;
        drop(lock);
        Ok(Controlled { quoted_in: self.pages_quoting(&mut view, &note)?, ..forgotten })
    }

    /// Undoes a forget. See [`Vault::restore`](crate::Vault::restore).
    pub fn restore(&self, id: impl Into<RecordId>) -> Result<Controlled> {
        let RecordId { id } = id.into();
        if let Some(line) = LineId::parse(&id) {
            return self.restore_line(line);
        }
        let vault = self.vault_with(&id)?;
        let (lock, mut view) = vault.view_to_write()?;
        let note = view.open_as_owner(&Selector::parse(&id)?)?;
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
        Ok(copies
            .filter(|(doc, _)| doc.entry.uid != note.doc.entry.uid)
            .map(|(doc, standing)| (doc.clone(), standing))
            .collect())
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
