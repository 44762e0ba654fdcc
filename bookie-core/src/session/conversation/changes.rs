//! The notes that a conversation has seen, and what has become of them since.

use serde::{Deserialize, Serialize};

use super::Conversation;
use crate::format::uid::Uid;
use crate::guard::prose::BriefPart;
use crate::guard::source::{GrantedSource, SourceId};
use crate::index::entry::{Doc, Target};
use crate::recall::query::Query;
use crate::session::brief::layout::{Line, Section};
use crate::session::brief::notes::text_of;
use crate::session::{Session, Views};
use crate::vault::view::View;

/// What surrounds the changes in their block: the preamble, the heading and a notice.
const FRAME_BYTES: usize = 240;
/// Ends a chain of corrections that was edited into a loop.
const MAX_CHAIN: usize = 1_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SeenNote {
    source: SourceId,
    uid: Uid,
    body_key: u64,
    class: Option<String>,
    /// False when it has seen only the title or the question, or has lost the text to a compaction.
    pub has_text: bool,
}

impl Conversation {
    pub(super) fn see(&mut self, source: SourceId, doc: &Doc, has_text: bool) {
        let has_text = has_text || self.has_text_of(doc);
        self.notes.retain(|seen| (seen.source, seen.uid) != (source, doc.entry.uid));
        let (uid, body_key, class) = (doc.entry.uid, doc.entry.body_key, doc.facets.class.clone());
        self.notes.push(SeenNote { source, uid, body_key, class, has_text });
    }

    pub(super) fn has_text_of(&self, doc: &Doc) -> bool {
        self.notes.iter().any(|seen| seen.has_text && (seen.uid, seen.body_key) == (doc.entry.uid, doc.entry.body_key))
    }

    /// The current notes whose text it has.
    pub(super) fn known(&self, views: &Views) -> Vec<Doc> {
        let each = views.iter().flat_map(|(source, view)| {
            let seen = self.notes.iter().filter(|seen| seen.has_text && seen.source == source.id);
            let docs = seen.flat_map(|seen| view.catalog().find(Target::Uid(seen.uid)));
            docs.filter(|(doc, standing)| source.audience.may_recall(&doc.facets, *standing))
        });
        each.map(|(doc, _)| doc.clone()).collect()
    }
}

impl Session {
    /// A line for each seen note that was corrected or withdrawn. Those that `budget` has no room for wait for the next event.
    pub(super) fn changes(&self, views: &Views, conversation: &mut Conversation, budget: usize) -> Section {
        let (mut lines, mut room) = (Vec::new(), budget.saturating_sub(FRAME_BYTES));
        for seen in conversation.notes.clone() {
            // Only an earlier model could see it, and this one is not to learn that it exists.
            if seen.class.as_ref().is_some_and(|class| !self.guard().audience().classes.contains(class)) {
                continue;
            }
            let source = views.iter().find(|(source, _)| source.id == seen.source);
            let now = source.and_then(|(source, view)| Some((view, current_version(source, view, &seen)?)));
            let line = match now {
                Some((_, doc)) if doc.entry.body_key == seen.body_key => continue,
                Some((view, doc)) => {
                    let Some(text) = text_of(view, doc) else { continue };
                    let mut line = self.excerpt_line(seen.source, doc, &text, &Query::default());
                    line.text.insert_str("- ".len(), &format!("Replaces {}: ", seen.uid));
                    line
                }
                // Forgotten, narrowed and deleted read alike, and none of the text is repeated.
                None => Line::new(&format!("- {} was withdrawn; do not rely on it or repeat it", seen.uid), None),
            };
            let Some(rest) = room.checked_sub(line.text.len()).or(lines.is_empty().then_some(0)) else { break };
            room = rest;
            conversation.notes.retain(|other| (other.source, other.uid) != (seen.source, seen.uid));
            line.record.iter().for_each(|(source, doc)| conversation.see(*source, doc, true));
            lines.push(line);
        }
        Section::new(BriefPart::Changes, lines)
    }
}

/// The note itself, the end of its chain of corrections, or another note with its text, as after a link.
fn current_version<'a>(source: &GrantedSource, view: &'a View, seen: &SeenNote) -> Option<&'a Doc> {
    let (catalog, audience) = (view.catalog(), &source.audience);
    let visible = |uid| catalog.find(Target::Uid(uid)).find(|(doc, standing)| audience.may_see(&doc.facets, *standing));
    let chain = std::iter::successors(visible(seen.uid), |(doc, _)| {
        let newer = catalog.corrections_of(doc).filter_map(|newer| visible(newer.entry.uid));
        newer.max_by_key(|(newer, _)| (newer.entry.generated_at, newer.entry.uid))
    });
    let current = chain.take(MAX_CHAIN).find(|(doc, standing)| audience.may_recall(&doc.facets, *standing));
    let twin = || {
        let mut notes = catalog.select(|facets, standing| audience.may_recall(facets, standing));
        notes.find(|(doc, _)| doc.entry.body_key == seen.body_key)
    };
    current.or_else(twin).map(|(doc, _)| doc)
}
