//! The tools that change a memory: remember and forget.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::arguments::fits;
use super::recall::Read;
use super::{Outcome, Reply};
use crate::guard::Ticket;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::{Draft, Evidence};
use crate::index::entry::{Doc, text_key};
use crate::memory::note::Note;
use crate::memory::remember::{NoteLink, Writer};
use crate::session::Session;
use crate::store::lock::WriteLock;
use crate::vault::Vault;
use crate::vault::view::View;
use crate::{Error, ErrorCode, RecordType, RememberRequest, Sensitivity, Standing};

const MAX_SUMMARY_CHARS: usize = 2_000;
const MAX_TITLE_CHARS: usize = 120;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Remember {
    #[schemars(length(min = 1, max = MAX_SUMMARY_CHARS))]
    summary: String,
    #[schemars(length(max = MAX_TITLE_CHARS))]
    title: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    /// The uid of a note that this one corrects.
    replaces: Option<String>,
    /// Only for what every session must know.
    #[serde(default)]
    pinned: bool,
}

impl Session {
    pub(super) fn remember(&self, ticket: Ticket, arguments: Remember) -> Outcome {
        let Remember { summary, title, tags, replaces, pinned } = arguments;
        if !fits(&summary, MAX_SUMMARY_CHARS) || !fits(title.as_deref().unwrap_or_default(), MAX_TITLE_CHARS) {
            return Err(Refusal::NoteShape.into());
        }
        let memory = self.memory().ok_or(Refusal::UnknownTool)?;
        // Models send `false` and `""` for what they leave out, and that must not unpin or fail.
        let request = RememberRequest { title, tags, pinned: pinned.then_some(true), ..RememberRequest::new(summary) };
        let mut note = Note::checked(request, memory.host()).map_err(Stop::or(Refusal::NoteShape))?;
        let replaces = replaces.filter(|id| !id.is_empty()).map(|id| Read { id }.selector()).transpose()?;
        let vault = if replaces.is_some() { self.existing_vault()? } else { memory.vault_or_create()? };

        let (lock, mut view) = self.view_to_capture(ticket, &vault)?;
        let audience = &self.guard().audience;
        let replaced = replaces
            .map(|selector| audience.open(&mut view, &selector)?.ok_or(Stop::from(Refusal::NotFound)))
            .transpose()?;
        let key = text_key(&note.summary);
        if view
            .catalog()
            .select(|_, standing| standing == Standing::Forgotten)
            .any(|(doc, _)| doc.entry.body_key == key)
        {
            return Err(Refusal::Forgotten.into());
        }
        note.class = self.class_to_save();
        note.session_id.clone_from(&self.shared.session_id);
        let scope = &|facets: &_, standing| audience.may_see(facets, standing);
        let writer = &mut Writer { _lock: &lock, view: &mut view, host: memory.host(), scope };
        let (saved, similar) = writer.save(&note, replaced.as_ref()).map_err(failed_write)?;

        let mut value = json!({ "status": saved.status, "uid": saved.uid });
        if !similar.is_empty() {
            value["untrusted"] = json!(true);
            value["similar"] = json!(similar.iter().map(NoteLink::of).collect::<Vec<_>>());
            value["hint"] = json!("If the new note makes one of these out of date, save it again with `replaces`.");
        }
        Ok(Reply::Done(Draft::written(value, Evidence::of(&similar))))
    }

    pub(super) fn forget(&self, ticket: Ticket, arguments: Read) -> Outcome {
        let vault = self.existing_vault()?;
        let (lock, mut view) = self.view_to_capture(ticket, &vault)?;
        let opened = self.guard().audience.open(&mut view, &arguments.selector()?)?.ok_or(Refusal::NotFound)?;
        let Doc { facets, .. } = &opened.doc;
        if facets.kind != RecordType::Activity {
            return Err(Refusal::NotANote.into());
        }
        let forgotten = view.forget(&lock, &opened.doc, opened.standing).map_err(failed_write)?;
        Ok(Reply::Done(Draft::written(
            json!({ "status": forgotten.status, "uid": forgotten.uid }),
            Evidence::default(),
        )))
    }

    /// What a model saves may repeat what it has seen. `None` leaves the class to the note that is replaced.
    pub(super) fn class_to_save(&self) -> Option<Sensitivity> {
        let sees_internal = self.guard().audience.classes.iter().any(|class| class == Sensitivity::Internal.as_str());
        (self.guard().was_shown_restricted() || !sees_internal).then_some(Sensitivity::Local)
    }

    /// Waiting for the lock can take seconds, so the permissions are checked once it is held.
    pub(super) fn view_to_capture<'v>(&self, ticket: Ticket, vault: &'v Vault) -> Result<(WriteLock, View<'v>), Stop> {
        let (lock, view) = vault.view_to_write()?;
        self.guard().check_binding(&view)?;
        self.guard().check(ticket)?;
        self.check_summaries()?;
        Ok((lock, view))
    }
}

pub(super) fn failed_write(error: Error) -> Stop {
    match error.code() {
        ErrorCode::Conflict => Stop::or(Refusal::NotCurrent)(error),
        ErrorCode::InvalidInput => Stop::or(Refusal::NotANote)(error),
        ErrorCode::TooLarge => Stop::or(Refusal::NoteShape)(error),
        ErrorCode::Io => Stop::or(Refusal::Uncertain)(error),
        _ => error.into(),
    }
}
