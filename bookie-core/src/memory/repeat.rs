//! Recognises a note that is saved a second time, so that it is recalled once.

use super::edit::EditRequest;
use super::home::PROJECT_PATH;
use super::new_note::NewNote;
use super::note::{Note, Purpose, is_derived, is_undated};
use super::remember::{SaveStatus, Saved, Writer, offers};
use crate::error::Result;
use crate::format::concept::plain_text;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, RecordRole, Target, text_key};
use crate::recall::newest_first;
use crate::vault::read::{Opened, Selector};

impl Writer<'_, '_> {
    /// The note with this UID, if it is current and nobody has edited it into something else.
    pub(super) fn same_note(&mut self, uid: Uid, new: &NewNote) -> Result<Option<Opened>> {
        let found = self.view.catalog().find(Target::Uid(uid));
        let seen = found.filter(|(doc, standing)| (self.is_visible)(&doc.facets, *standing));
        let first = seen.map(|(doc, _)| doc).min_by_key(|doc| &doc.path).cloned();
        first.map_or(Ok(None), |doc| self.saying(&doc, new))
    }

    /// The same note under another UID, as it has when it came from another memory.
    pub(super) fn twin(&mut self, new: &NewNote, first_try: Option<&Doc>) -> Result<Option<Opened>> {
        let (note, body, catalog) = (new.note, text_key(&new.note.body()), self.view.catalog());
        let same = catalog.with_body(body, offers(self.is_visible)).map(|(doc, _)| doc);
        let twins = same.filter(|doc| {
            let corrects_the_same = new.replaced.is_none_or(|old| {
                doc.entry.corrects.iter().flat_map(|target| catalog.find(**target)).any(|(doc, _)| doc.path == old.path)
            });
            new.replaced.iter().chain(&first_try).all(|old| old.path != doc.path)
                && has_role_of(doc, note)
                && has_title_and_time_of(doc, note)
                && corrects_the_same
        });
        twins.min_by(|a, b| newest_first(a, b)).cloned().map_or(Ok(None), |twin| self.saying(&twin, new))
    }

    /// What the same request saved before it was given `replaces`, if the correction has all that this has.
    pub(super) fn first_try(&mut self, new: &NewNote) -> Result<Option<Doc>> {
        let note = new.note;
        let Some(old) = new.replaced.filter(|_| !matches!(note.purpose, Purpose::Answer { .. })) else {
            return Ok(None);
        };
        // A correction can have a narrower class, and inherit a question.
        let classes = [new.class, Sensitivity::Internal].map(|class| Some(class.as_str()));
        let plain = Note { purpose: Purpose::Plain, ..note.clone() };
        let notes = [note, &plain].map(|note| (note, text_key(&note.body())));
        let decides_pin = note.pinned.is_some() || old.facets.is_pinned;
        let keeps_tag = |tag: &str| tag == Purpose::CHOICE_TAG || note.tags.iter().any(|own| own == tag);
        let is_current = |facets: &Facets, standing| {
            standing == Standing::Current
                && classes.contains(&facets.class.as_deref())
                && (self.is_visible)(facets, standing)
        };
        let current = notes.iter().flat_map(|(_, body)| self.view.catalog().with_body(*body, is_current));
        let copies = current.filter_map(|(doc, _)| {
            let (note, _) = notes.iter().find(|(note, body)| doc.entry.body_key == *body && has_role_of(doc, note))?;
            let adds_nothing = doc.entry.corrects.is_none()
                && (decides_pin || !doc.facets.is_pinned)
                && doc.entry.tags.iter().all(|tag| keeps_tag(tag));
            (adds_nothing && has_title_and_time_of(doc, note) && doc.path != old.path)
                .then(|| (doc.path.clone(), note.body()))
        });
        let Some((path, body)) = copies.min() else { return Ok(None) };
        Ok(self.open_with_body(&path, &body)?.map(|opened| opened.doc))
    }

    fn saying(&mut self, doc: &Doc, new: &NewNote) -> Result<Option<Opened>> {
        let opened = self.open_with_body(&doc.path, &new.note.body())?;
        Ok(opened.filter(|opened| {
            opened.standing == Standing::Current && opened.concept.class() == Some(new.class.as_str())
        }))
    }

    fn open_with_body(&mut self, path: &str, body: &str) -> Result<Option<Opened>> {
        let opened = self.view.open(&Selector::Path(path.to_owned()), &|_, _| true)?;
        Ok(opened.filter(|opened| plain_text(opened.concept.body()) == body))
    }

    /// Tags, the pin, files and the expiry are not part of a note's identity, and must not be lost on a repeated save.
    /// To say it again is to confirm it.
    pub(super) fn repeat(&mut self, existing: &Opened, note: &Note) -> Result<Saved> {
        let labels = EditRequest { add_tags: note.tags.clone(), pinned: note.pinned, ..EditRequest::default() };
        let edits = self.view.confirming(existing, &note.files, note.expiry.as_ref());
        self.view.relabel(self.lock, existing, &labels, edits)?;
        Ok(Saved::of(SaveStatus::AlreadySaved, &existing.doc))
    }
}

fn has_role_of(Doc { facets, .. }: &Doc, note: &Note) -> bool {
    let role = match note.purpose {
        Purpose::Plain => RecordRole::None,
        Purpose::Choice(_) => RecordRole::Choice,
        Purpose::Answer { .. } => RecordRole::Answer,
    };
    (facets.kind, facets.project.as_deref()) == (RecordType::Activity, Some(PROJECT_PATH))
        && (facets.role, facets.is_delivery) == (role, note.url.is_some())
}

/// The same words about two days are two notes.
fn has_title_and_time_of(Doc { entry, .. }: &Doc, note: &Note) -> bool {
    (*entry.title == note.title || [&entry.title, &*note.title].iter().all(|title| is_derived(title, &note.summary)))
        && note.at.map_or_else(|| is_undated(entry.at, entry.generated_at), |at| at.as_millisecond() == entry.at)
}
