//! Recognises a note that is saved a second time, and gives it what the second save adds.

use serde_json::{Value, json};

use super::note::{Draft, MAX_TAGS, Note, Purpose, is_undated, plain_text};
use super::remember::{SaveStatus, Saved, Writer};
use crate::error::During;
use crate::format::edit::{self, Edit};
use crate::format::grammar::timestamp_text;
use crate::format::record::{RelationKind, items};
use crate::format::uid::Uid;
use crate::index::entry::{Doc, RecordRole, Target, text_key};
use crate::store::publish;
use crate::vault::read::{Opened, Selector};
use crate::{Error, Result, Standing};

impl Writer<'_, '_> {
    /// The note with this UID, if it is current and nobody has edited it into something else.
    pub(super) fn same_note(&mut self, uid: Uid, draft: &Draft) -> Result<Option<Opened>> {
        let found = self.view.catalog().find(Target::Uid(uid));
        let seen = found.filter(|(doc, standing)| (self.scope)(&doc.facets, *standing));
        let first = seen.map(|(doc, _)| doc).min_by_key(|doc| &doc.path).cloned();
        first.map_or(Ok(None), |doc| self.saying(&doc, draft))
    }

    /// The same note under another UID: it came from another memory, or was first saved without `replaces`.
    pub(super) fn twin_among(&mut self, similar: &[Doc], draft: &Draft) -> Result<Option<Opened>> {
        let Draft { note, replaced, .. } = draft;
        let (key, catalog) = (text_key(&note.body()), self.view.catalog());
        let twin = similar.iter().find(|Doc { entry, facets, .. }| {
            let has_role = match note.purpose {
                Purpose::Plain => facets.role == RecordRole::None,
                Purpose::Choice(_) => facets.role == RecordRole::Choice,
                Purpose::Answer { .. } => false,
            };
            let has_time = match note.at {
                Some(at) => at.as_millisecond() == entry.at,
                None => entry.corrects.is_some() || is_undated(entry.at, entry.generated_at),
            };
            let corrects_no_other = replaced
                .zip(entry.corrects.as_deref())
                .is_none_or(|(old, target)| catalog.find(*target).any(|(doc, _)| doc.path == old.path));
            (entry.body_key, &*entry.title, facets.is_delivery) == (key, &note.title, note.url.is_some())
                && facets.project.as_deref() == Some(super::home::PROJECT_PATH)
                && has_role
                && has_time
                && corrects_no_other
        });
        twin.map_or(Ok(None), |twin| self.saying(twin, draft))
    }

    fn saying(&mut self, doc: &Doc, draft: &Draft) -> Result<Option<Opened>> {
        let opened = self.view.open(&Selector::Path(doc.path.to_string()), &|_, _| true)?;
        Ok(opened.filter(|opened| {
            opened.standing == Standing::Current
                && opened.concept.class() == Some(draft.class.as_str())
                && plain_text(opened.concept.body()) == draft.note.body()
        }))
    }

    /// Adds new tags, the pin, and the note that it `corrects` as of the given time.
    pub(super) fn repeat(
        &self,
        Opened { doc, concept, .. }: &Opened,
        note: &Note,
        corrects: Option<(&Doc, i64)>,
    ) -> Result<(Saved, Vec<Doc>)> {
        let mut tags: Vec<&str> = concept.tags().collect();
        tags.extend(note.tags.iter().map(String::as_str).filter(|&tag| !concept.tags().any(|known| known == tag)));
        if tags.len() > MAX_TAGS.max(doc.entry.tags.len()) {
            return Err(Error::too_large("the note's list of tags", MAX_TAGS, "tags"));
        }
        let retag = (tags.len() > doc.entry.tags.len()).then(|| Edit::set(["tags"], json!(tags)));
        let pinned = note.pinned.or(corrects.and_then(|(old, _)| old.facets.is_pinned.then_some(true)));
        let repin = pinned
            .filter(|&pinned| pinned != doc.facets.is_pinned)
            .map(|pinned| Edit::set(["bookie", "pinned"], pinned));
        let mut edits: Vec<Edit> = retag.into_iter().chain(repin).collect();
        if let Some((old, now)) = corrects {
            let edge = RelationKind::Supersedes.edge(&old.path, old.entry.uid);
            let edges: Value = items(concept.bookie_value("relations")).cloned().chain([edge]).collect();
            // A dream is told of the corrections that are newer than the last it heard of.
            edits.extend([
                Edit::set(["bookie", "relations"], edges),
                Edit::set(["generated", "at"], timestamp_text(now)),
            ]);
        }
        if !edits.is_empty() {
            let (source, root) = (edit::apply(concept, &edits, None).map_err(Error::input)?, &self.view.root);
            publish::replace_file(root, &doc.path, source.as_bytes())
                .during("update the note", root.absolute(&doc.path))?;
        }
        let status = if corrects.is_some() { SaveStatus::Saved } else { SaveStatus::AlreadySaved };
        Ok((
            Saved { status, uid: doc.entry.uid.to_string(), path: doc.path.to_string(), similar: Vec::new() },
            Vec::new(),
        ))
    }
}
