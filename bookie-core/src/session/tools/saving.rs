//! Where a model's note goes, and what keeps it from being saved.

use super::notes::failed_write;
use crate::format::uid::Uid;
use crate::guard::Ticket;
use crate::guard::audience::Audience;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::source::SourceId;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, RecordRole, text_key};
use crate::memory::activity::ActivityKind;
use crate::memory::choices::question_of;
use crate::memory::note::{Note, Purpose, host_name};
use crate::memory::remember::{Saved, Writer};
use crate::session::Session;
use crate::session::sources::lead;
use crate::vault::read::{Opened, Selector};
use crate::vault::sources::Lead;
use crate::vault::view::View;

#[derive(Default)]
pub(crate) struct SaveTarget {
    pub is_global: bool,
    pub replaces: Option<Selector>,
}

impl Session {
    /// Also returns the source that has it, and the similar notes there.
    pub(crate) fn save_note(
        &self,
        ticket: Ticket,
        mut note: Note,
        target: SaveTarget,
    ) -> Result<(SourceId, Saved, Vec<Doc>), Stop> {
        let own = self.memory().ok_or(Refusal::UnknownTool)?;
        self.check_summaries()?;
        let replaces = target.replaces.map(|selector| self.held(&selector)).transpose()?;
        let source = match (replaces.as_ref().map(|(source, _)| *source), target.is_global) {
            (Some(SourceId::Team(_)), _) | (Some(SourceId::Own), true) => return Err(Refusal::OtherScope.into()),
            (Some(SourceId::Root), _) | (None, true) => SourceId::Root,
            (_, false) => SourceId::Own,
        };
        let (memory, other) = match source {
            SourceId::Own => (own, SourceId::Root),
            _ => (own.root().filter(|_| self.may_save_globally()).ok_or(Refusal::NoGlobal)?, SourceId::Own),
        };
        if source == SourceId::Root && !note.files.is_empty() {
            return Err(Refusal::Files.into());
        }
        let audience = self.guard().audience();
        // What was forgotten in one of the owner's memories must not come back by way of the other.
        let other = self.guard().source(other);
        if let Some(vault) = other.or_absent(self.vault_of(other.id))?
            && let Some(mut view) = other.or_absent(self.guard().checked(&other, vault.view()).map(Some))?
        {
            refuse_forgotten(&mut view, audience, &note)?;
        }
        let vault = memory.vault_or_create()?;
        let (lock, mut view) = self.view_to_capture_in(source, ticket, &vault)?;
        let mut reopen = |old: Opened| audience.open(&mut view, &Selector::Path(old.doc.path.to_string()));
        let replaced = replaces.map(|(_, old)| reopen(old)?.ok_or(Stop::from(Refusal::NotFound))).transpose()?;
        refuse_forgotten(&mut view, audience, &note)?;
        // Only the owner closes a question, so a model's correction of its note keeps it open.
        if let (Purpose::Plain, Some(question)) =
            (&note.purpose, replaced.as_ref().and_then(|old| question_of(&old.concept)))
        {
            note.purpose = Purpose::Choice(question);
        }
        note.class = self.class_to_save();
        note.session_id.clone_from(&self.shared.session_id);
        note.host = self.shared.host.name.as_deref().and_then(host_name);
        let is_visible = &|facets: &_, standing| audience.may_see(facets, standing);
        let mut writer = Writer { lock: &lock, view: &mut view, host: memory.host(), is_visible };
        let (saved, similar) = writer.save(&note, replaced.as_ref()).map_err(failed_write)?;
        self.log([(ActivityKind::Saved, Uid::parse(&saved.uid))]);
        Ok((source, saved, similar))
    }

    pub(super) fn may_save_globally(&self) -> bool {
        self.memory().is_some_and(|memory| memory.root().is_some() && memory.settings().is_ok_and(|it| it.promote_root))
    }

    /// The record that a change is about. A note that was shared is changed where it is the owner's.
    pub(super) fn held(&self, selector: &Selector) -> Result<(SourceId, Opened), Stop> {
        self.with_views(|views| {
            let Lead { selector, first, .. } = lead(views, selector)?;
            let (source, view) = &mut views[first];
            Ok((source.id, source.audience.open(view, &selector)?.ok_or(Refusal::NotFound)?))
        })
    }
}

fn refuse_forgotten(view: &mut View, audience: &Audience, note: &Note) -> Result<(), Stop> {
    let is_forgotten = |facets: &Facets, standing| standing == Standing::Forgotten && audience.admits(facets);
    let unpunctuated = text_key(note.summary.trim_end_matches(|c: char| !c.is_alphanumeric()));
    let keys =
        [text_key(&note.summary), unpunctuated, Note::key(&note.summary, note.url.as_deref()), text_key(&note.body())];
    // The index knows these by their whole text, of which the question is a part.
    let asking = view.open_all(&|facets, standing| {
        matches!(facets.role, RecordRole::Choice | RecordRole::Answer) && is_forgotten(facets, standing)
    })?;
    let hidden = if audience.sees_internal() { view.hidden_texts()? } else { Vec::new() };
    let forgotten = view.catalog().select(is_forgotten).map(|(doc, _)| doc.entry.body_key).chain(hidden);
    if forgotten.chain(asking.iter().filter_map(|old| Note::key_of(&old.concept))).any(|key| keys.contains(&key)) {
        return Err(Refusal::Forgotten.into());
    }
    Ok(())
}
