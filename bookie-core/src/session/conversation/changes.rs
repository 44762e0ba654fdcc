//! The notes that a conversation has seen, and what has become of them since.

use serde::{Deserialize, Serialize};

use super::Conversation;
use crate::code::codebase::key;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::guard::prose::BriefPart;
use crate::guard::source::{GrantedSource, SourceId};
use crate::index::entry::{Doc, Target, text_key};
use crate::session::brief::files::About;
use crate::session::brief::layout::{Line, Section};
use crate::session::brief::notes::text_of;
use crate::session::{Session, Views};
use crate::vault::doubts::Doubt;
use crate::vault::sources::Asked;
use crate::vault::view::View;
use serde_json::json;

/// What surrounds the changes in their block: the preamble, the heading and a notice.
const FRAME_BYTES: usize = 240;
/// Ends a chain of corrections that was edited into a loop.
const MAX_CHAIN: usize = 1_000;
/// Each can cost the reading of a file, at every prompt.
const MAX_CHECKED: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SeenNote {
    source: SourceId,
    uid: Uid,
    body_key: u64,
    class: Option<String>,
    /// See [`state_key`].
    #[serde(default)]
    state_key: u64,
    #[serde(default)]
    doubt: Doubt,
    #[serde(default)]
    may_expire: bool,
    /// False when it has seen only the title or the question, or has lost the text to a compaction.
    pub has_text: bool,
}

impl Conversation {
    pub(super) fn see(&mut self, line: &Line, has_text: bool) {
        let Some((source, ref doc)) = line.record else { return };
        let has_text = has_text || self.has_text_of(doc);
        self.notes
            .retain(|seen| seen.uid != doc.entry.uid || (seen.source != source && seen.body_key != doc.entry.body_key));
        let (uid, body_key, class) = (doc.entry.uid, doc.entry.body_key, doc.facets.class.clone());
        self.notes.push(SeenNote {
            source,
            uid,
            body_key,
            class,
            state_key: state_key(doc),
            doubt: line.doubt,
            may_expire: doc.entry.expiry.is_some(),
            has_text,
        });
    }

    pub(super) fn has_seen(&self, uid: Uid) -> bool {
        self.notes.iter().any(|seen| seen.uid == uid)
    }

    pub(super) fn has_text_of(&self, doc: &Doc) -> bool {
        self.notes.iter().any(|seen| seen.has_text && (seen.uid, seen.body_key) == (doc.entry.uid, doc.entry.body_key))
    }

    /// The current notes whose text it has.
    pub(super) fn known(&self, views: &Views) -> Vec<Doc> {
        let each = views.iter().flat_map(|(source, view)| {
            let seen = self.notes.iter().filter(|seen| seen.has_text);
            let docs = seen.flat_map(|seen| {
                view.catalog().find(Target::Uid(seen.uid)).filter(|(doc, _)| doc.entry.body_key == seen.body_key)
            });
            docs.filter(|(doc, standing)| source.audience.may_recall(&doc.facets, *standing))
        });
        each.map(|(doc, _)| doc.clone()).collect()
    }
}

impl Session {
    /// A line for each seen note that was corrected or withdrawn, or stands otherwise than it did. Those that `budget` has
    /// no room for wait for the next event.
    ///
    /// Anchors are checked again for the notes `about` some files. Without those, for the pinned notes and the latest seen.
    pub(super) fn changes(
        &self,
        views: &Views,
        conversation: &mut Conversation,
        about: Option<&About>,
        budget: usize,
    ) -> Section {
        let (mut lines, mut room) = (Vec::new(), budget.saturating_sub(FRAME_BYTES));
        let recent = conversation.notes.len().saturating_sub(MAX_CHECKED);
        let each = views
            .iter()
            .map(|(source, view)| (source.id, &source.audience.classes, view.catalog().digest_of(|_, _| true)));
        let records = key(Vec::from_iter(each));
        let is_unchanged = conversation.told_of.replace(records) == Some(records);
        for (place, seen) in conversation.notes.clone().into_iter().enumerate() {
            // Unless its anchors are due for a check, only its record or the clock can change a note.
            let may_be_due = seen.has_text && about.is_none_or(|about| about.has(seen.uid));
            if is_unchanged && !may_be_due && !seen.may_expire {
                continue;
            }
            let stands_as_seen = |view: &View, doc: &Doc| {
                let is_due = about.map_or(place >= recent || doc.facets.is_pinned, |about| about.has(doc.entry.uid));
                match seen.has_text && is_due {
                    true => view.doubt(doc) == seen.doubt,
                    false => doc.has_expired(view.host) == seen.doubt.is_expired,
                }
            };
            // Only an earlier model could see it, and this one is not to learn that it exists.
            if seen
                .class
                .as_ref()
                .is_some_and(|class| !self.guard().source(seen.source).audience.classes.contains(class))
            {
                continue;
            }
            let line = match latest(views, &seen) {
                Some((source, view, doc)) => {
                    let is_same = (doc.entry.body_key, state_key(doc)) == (seen.body_key, seen.state_key);
                    if is_same && stands_as_seen(view, doc) {
                        let own =
                            conversation.notes.iter_mut().filter(|it| (it.source, it.uid) == (seen.source, seen.uid));
                        own.for_each(|own| own.may_expire = doc.entry.expiry.is_some());
                        continue;
                    }
                    let Some(text) = text_of(view, doc) else {
                        conversation.told_of = None;
                        continue;
                    };
                    let mut line = self.excerpt_line(source, view, doc, &text);
                    let lead = if is_same { "As it stands now: ".into() } else { format!("Replaces {}: ", seen.uid) };
                    line.text.insert_str("- ".len(), &lead);
                    line
                }
                None if views.iter().all(|(source, _)| source.id != seen.source) && self.still_has(seen.source) => {
                    conversation.told_of = None;
                    continue;
                }
                // Forgotten, narrowed and deleted read alike, and none of the text is repeated.
                None => Line::new(&format!("- {} was withdrawn; do not rely on it or repeat it", seen.uid), None),
            };
            let Some(rest) = room.checked_sub(line.text.len()).or(lines.is_empty().then_some(0)) else {
                conversation.told_of = None;
                break;
            };
            room = rest;
            conversation.notes.retain(|other| (other.source, other.uid) != (seen.source, seen.uid));
            conversation.see(&line, true);
            lines.push(line);
        }
        Section::new(BriefPart::Changes, lines)
    }
}

/// Changes when a record other than a note gets another title or state, which for a Decision may be all that it says.
fn state_key(Doc { facets, entry, .. }: &Doc) -> u64 {
    let title = (facets.kind != RecordType::Activity).then_some(&entry.title);
    text_key(&json!([title, facets.state, facets.status]).to_string())
}

/// What is recalled in its place now. A note that was shared goes on in the team's vault, and comes back when that is detached.
fn latest<'a>(views: &'a Views, seen: &SeenNote) -> Option<(SourceId, &'a View<'a>, &'a Doc)> {
    let (same, others): (Vec<_>, Vec<_>) = views.iter().partition(|(source, _)| source.id == seen.source);
    let in_chain = same.iter().chain(&others).find_map(|(source, view)| {
        let doc = end_of_chain(source, view, seen).filter(|doc| !view.copies.leave_out(doc))?;
        Some((source.id, view, doc))
    });
    // After a link, the same text has another UID.
    in_chain.or_else(|| {
        let (source, view) = same.first().filter(|(source, _)| !source.is_team())?;
        let mut notes = view.catalog().with_body(seen.body_key, |facets, now| source.audience.may_recall(facets, now));
        notes.find(|(doc, _)| !view.copies.leave_out(doc)).map(|(doc, _)| (source.id, view, doc))
    })
}

/// The note itself, or the end of its chain of corrections.
fn end_of_chain<'a>(source: &GrantedSource, view: &'a View, seen: &SeenNote) -> Option<&'a Doc> {
    let (catalog, audience) = (view.catalog(), &source.audience);
    let visible = |uid| catalog.find(Target::Uid(uid)).find(|(doc, standing)| audience.may_see(&doc.facets, *standing));
    let chain = std::iter::successors(visible(seen.uid), |(doc, _)| {
        let newer = catalog.corrections_of(doc).filter_map(|newer| visible(newer.entry.uid));
        newer.max_by_key(|(newer, _)| (newer.entry.generated_at, newer.entry.uid))
    });
    chain.take(MAX_CHAIN).find(|(doc, standing)| audience.may_recall(&doc.facets, *standing)).map(|(doc, _)| doc)
}
