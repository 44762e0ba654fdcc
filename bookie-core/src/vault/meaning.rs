//! Gives a vault's records their vectors, and a question its meaning.

use std::cmp::Reverse;

use super::search::body;
use super::view::{View, confirmed_source};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::vector::{Meaning, ModelId, Vector};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, text_key};
use crate::index::meaning::batch::PartId;
use crate::index::meaning::model::Model;
use crate::index::meaning::parts;
use crate::index::visible::Visibility;
use crate::recall::{Question, keep_first};
use crate::store::parallel;

/// How many parts a recall embeds on its way, so that a backlog shrinks and no call waits for it.
const PARTS_A_RECALL: usize = 8;
const PARTS_A_THREAD: usize = 4;

/// The current records that an asker sees, as one model has them.
#[derive(Default)]
pub(crate) struct Backlog {
    pub embedded: usize,
    pub waiting: usize,
    /// Some of the parts that wait, from the records that were written last.
    pub parts: Vec<WaitingPart>,
}

pub(crate) struct WaitingPart {
    pub id: PartId,
    pub doc: Doc,
    pub text: String,
}

/// `text` with its meaning, if the host has supplied that or a model is turned on. Otherwise, and whatever fails, its
/// words serve alone.
pub(crate) fn understood<'q, 'v: 'q>(
    text: &'q str,
    views: &mut [(&mut View<'v>, impl Fn(&Facets, Standing) -> bool)],
) -> Question<'q> {
    let host = views.first().map(|(view, _)| view.host);
    let mut meaning = || {
        if let Some(meaning) = host?.meaning_of(text_key(text)) {
            views.iter_mut().for_each(|(view, _)| view.load_vectors(meaning.model));
            return Some(meaning);
        }
        let has_records = views.iter().any(|(view, is_visible)| view.visible(is_visible).totals().0 > 0);
        let model = Model::of(&host.filter(|_| has_records)?.home)?;
        let (question, mut left) = (parts::of_question(text)?, PARTS_A_RECALL);
        for (view, is_visible) in views.iter_mut() {
            left -= view.embed_waiting(&model, is_visible, left).ok()?;
        }
        Some(Meaning { model: model.id, calibration: model.calibration, vector: model.embed(&question).ok()? })
    };
    Question { text, meaning: meaning(), host }
}

impl View<'_> {
    pub(crate) fn load_vectors(&mut self, model: ModelId) {
        let index = &mut *self.index;
        let is_short_lived = index.is_short_lived();
        index.vectors.load(model, &index.catalog, is_short_lived);
    }

    /// With the texts of up to `most` parts.
    pub(crate) fn backlog(&mut self, model: ModelId, is_visible: Visibility, most: usize) -> Backlog {
        self.backlog_among(model, is_visible, &|_| true, most)
    }

    fn backlog_among(
        &mut self,
        model: ModelId,
        is_visible: Visibility,
        keeps: &dyn Fn(&Doc) -> bool,
        most: usize,
    ) -> Backlog {
        self.load_vectors(model);
        let visible = self.visible(|facets, standing| standing == Standing::Current && is_visible(facets, standing));
        let (ids, embedded) = visible.without_vectors();
        let docs = ids.iter().filter_map(|id| Some((visible.doc(id)?, visible.missing_parts(id))));
        let mut docs: Vec<(&Doc, u128)> = docs.filter(|(doc, _)| keeps(doc)).collect();
        let waiting = docs.len();
        keep_first(&mut docs, most, |a, b| {
            (Reverse(a.0.entry.generated_at), &a.0.path).cmp(&(Reverse(b.0.entry.generated_at), &b.0.path))
        });
        let mut reader = self.root.reader();
        let parts = docs.into_iter().flat_map(|(doc, missing)| {
            let texts = confirmed_source(&mut reader, doc).map(|source| parts::texts(doc, body(doc, &source)));
            let count = texts.as_ref().map_or(0, Vec::len);
            let texts = texts.into_iter().flatten().enumerate().filter(move |(number, _)| missing >> number & 1 == 1);
            texts.map(move |(number, text)| WaitingPart { id: PartId::new(doc, number, count), doc: doc.clone(), text })
        });
        Backlog { embedded, waiting, parts: parts.take(most).collect() }
    }

    /// Those of records that have changed or gone since they were read are dropped.
    pub(crate) fn add_vectors(&mut self, model: ModelId, mut new: Vec<(PartId, Vector)>) {
        self.load_vectors(model);
        let (root, index) = (&self.root, &mut *self.index);
        new.retain(|(part, _)| part.doc_in(&index.catalog).is_some());
        let mut docs: Vec<&Doc> = new.iter().filter_map(|(part, _)| part.doc_in(&index.catalog)).collect();
        docs.dedup_by_key(|doc| doc.entry.key);
        let are_current = || docs.iter().all(|doc| confirmed_source(&mut root.reader(), doc).is_some());
        index.vectors.add(model, &new, &index.catalog, are_current);
    }

    /// For just after the note at `path` was saved. If this fails, a later recall does it.
    pub(crate) fn embed_saved(&mut self, path: &str, is_visible: Visibility) {
        if let Some(model) = Model::of(&self.host.home)
            && self.reread(vec![path.into()]).is_ok()
        {
            let parts = self.backlog_among(model.id, is_visible, &|doc| *doc.path == *path, parts::MAX_PARTS).parts;
            embedded(&model, &parts, self.cancel).into_iter().for_each(|new| self.add_vectors(model.id, new));
        }
    }

    /// Returns how many parts it embedded.
    fn embed_waiting(&mut self, model: &Model, is_visible: Visibility, most: usize) -> Result<usize> {
        let parts = self.backlog(model.id, is_visible, most).parts;
        if !parts.is_empty() {
            self.add_vectors(model.id, embedded(model, &parts, self.cancel)?);
        }
        Ok(parts.len())
    }
}

pub(crate) fn embedded(model: &Model, parts: &[WaitingPart], cancel: &CancelToken) -> Result<Vec<(PartId, Vector)>> {
    let embed = |part: &WaitingPart| cancel.check().and_then(|()| Ok((part.id, model.embed(&part.text)?)));
    parallel::each(PARTS_A_THREAD, parts, embed).into_iter().collect()
}
