//! The tools that change a memory: remember, confirm, journal and forget.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::recall::Read;
use super::saving::SaveTarget;
use super::{Outcome, Reply};
use crate::error::{Error, ErrorCode};
use crate::format::choice::Recommendation;
use crate::format::delivery;
use crate::format::excerpt::fits;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::yaml::mapping;
use crate::guard::Ticket;
use crate::guard::parameter::Fault;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::{Provenance, Unreleased};
use crate::guard::source::SourceId;
use crate::memory::activity::ActivityKind;
use crate::memory::journal::{JournalRequest, NewEntry};
use crate::memory::note::{Note, RememberRequest};
use crate::memory::remember::NoteLink;
use crate::session::Session;
use crate::store::lock::WriteLock;
use crate::vault::Vault;
use crate::vault::read::Selector;
use crate::vault::sources::Scope;
use crate::vault::view::View;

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
    /// Paths that it is about.
    #[serde(default)]
    files: Vec<String>,
    /// Its last day, YYYY-MM-DD.
    expires: Option<String>,
    /// The uid of a note that this one corrects.
    replaces: Option<String>,
    /// Only for what every session must know.
    #[serde(default)]
    pinned: bool,
    /// Only for the user's preference in every project.
    #[serde(default)]
    global: bool,
    /// A public link that your reply will show. The note is saved only if it does.
    delivery_url: Option<String>,
    /// A question that only the user can settle.
    open_choice: Option<String>,
    #[serde(default)]
    choice_options: Vec<String>,
    choice_recommendation: Option<Recommendation>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Journal {
    summary: String,
    #[serde(default)]
    completed: Vec<String>,
    #[serde(default)]
    decisions: Vec<String>,
    #[serde(default)]
    follow_ups: Vec<String>,
    #[serde(default)]
    memory_candidates: Vec<String>,
    #[serde(default)]
    evidence: Vec<String>,
}

impl Session {
    pub(super) fn remember(&self, ticket: Ticket, arguments: Remember) -> Outcome {
        let Remember {
            summary,
            title,
            tags,
            mut files,
            expires,
            replaces,
            pinned,
            global,
            delivery_url,
            open_choice,
            choice_options,
            choice_recommendation,
        } = arguments;
        if !fits(&summary, MAX_SUMMARY_CHARS) || !fits(title.as_deref().unwrap_or_default(), MAX_TITLE_CHARS) {
            return Err(Refusal::NoteShape.into());
        }
        // Models send `false` and `""` for what they leave out, and that must not unpin or fail.
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (url, open_choice, pinned) = (given(delivery_url), given(open_choice), pinned.then_some(true));
        if url.is_some() && !self.shared.host.sees_replies {
            return Err(Refusal::NoReplies.into());
        }
        if url.as_deref().is_some_and(|url| !delivery::is_recordable(url)) {
            return Err(Refusal::DeliveryUrl.into());
        }
        let choice_recommendation = choice_recommendation.filter(|advice| !advice.option.is_empty());
        let request = RememberRequest {
            title,
            tags,
            pinned,
            open_choice,
            choice_options,
            choice_recommendation,
            expires: given(expires),
            ..RememberRequest::new(summary)
        };
        let mut note =
            Note::checked(request, url, self.memory().ok_or(Refusal::UnknownTool)?.host()).map_err(|error| {
                let refusal = match error.reason() {
                    Some("choice") => Refusal::ChoiceShape,
                    Some("expiry") => Refusal::naming("expires", Fault::Malformed),
                    _ => Refusal::NoteShape,
                };
                Stop::or(refusal)(error)
            })?;
        files.retain(|file| !file.trim().is_empty());
        note.files = self.standpoint().given(&files).map_err(Stop::or(Refusal::Files))?;
        let target =
            SaveTarget { is_global: global, replaces: given(replaces).map(|id| Read { id }.selector()).transpose()? };
        if note.url.is_some() {
            self.stage(ticket, note, target)?;
            return Ok(Reply::Done(Unreleased::shown(
                json!({ "status": "pending final reply" }),
                Provenance::default(),
            )));
        }

        let (source, saved, similar) = self.save_note(ticket, note, target)?;
        let mut value = json!({ "status": saved.status, "uid": saved.uid });
        if !similar.is_empty() {
            value["untrusted"] = json!(true);
            value["similar"] = json!(similar.iter().map(NoteLink::of).collect::<Vec<_>>());
            value["hint"] = json!("If the new note makes one of these out of date, save it again with `replaces`.");
        }
        let mut provenance = Provenance::default();
        provenance.add(source, &similar);
        provenance.saved = Uid::parse(&saved.uid).map(|uid| (source, uid));
        Ok(Reply::Done(Unreleased::written(value, provenance)))
    }

    pub(super) fn confirm(&self, ticket: Ticket, arguments: Read) -> Outcome {
        let (source, opened) = self.held(&arguments.selector()?)?;
        match source {
            SourceId::Team(_) => return Err(Refusal::TeamsRecord.into()),
            SourceId::Root if !self.may_save_globally() => return Err(Refusal::NoGlobal.into()),
            _ => {}
        }
        let vault = self.vault_of(source)?.ok_or(Refusal::NotFound)?;
        let (lock, mut view) = self.view_to_capture_in(source, ticket, &vault)?;
        let note = self.guard().audience().open(&mut view, &Selector::Path(opened.doc.path.to_string()))?;
        let saved = view.confirm(&lock, &note.ok_or(Refusal::NotFound)?, &[], None).map_err(failed_write)?;
        Ok(Reply::Done(Unreleased::written(json!({ "status": "confirmed", "uid": saved.uid }), Provenance::default())))
    }

    pub(super) fn journal(&self, ticket: Ticket, arguments: Journal) -> Outcome {
        let memory = self.memory().ok_or(Refusal::UnknownTool)?;
        // A configuration that cannot be read must not cost the entry.
        if memory.settings().is_ok_and(|settings| !settings.enabled || !settings.daily) {
            return Err(Refusal::JournalOff.into());
        }
        let Journal { summary, completed, decisions, follow_ups, memory_candidates, evidence } = arguments;
        let request = JournalRequest { summary, completed, decisions, follow_ups, memory_candidates, evidence };
        let entry = NewEntry::checked(&request, true).map_err(Stop::or(Refusal::JournalShape))?;
        let vault = memory.vault_or_create()?;
        let (lock, mut view) = self.view_to_capture(ticket, &vault)?;
        let written = memory
            .append(&lock, &mut view, &entry, self.class_to_save().unwrap_or(Sensitivity::Internal))
            .map_err(Stop::or(Refusal::Uncertain))?;
        self.log(written.skipped_reason.is_none().then_some((ActivityKind::Journaled, None)));
        // Not the path, which can depend on a hidden file of the same day.
        let status = if written.skipped_reason.is_some() { "already saved" } else { "saved" };
        let mut value = mapping(
            json!({ "status": status, "date": written.date, "skippedReason": written.skipped_reason, "cut": written.cut }),
        );
        value.retain(|_, field| !field.is_null() && *field != json!([]));
        Ok(Reply::Done(Unreleased::written(value.into(), Provenance::default())))
    }

    pub(super) fn forget(&self, ticket: Ticket, arguments: Read) -> Outcome {
        let (source, opened) = self.held(&arguments.selector()?)?;
        let forgotten = if source.scope() == Scope::Team {
            let vault = self.existing_vault()?;
            let (lock, view) = self.view_to_capture(ticket, &vault)?;
            view.hide(&lock, &opened)
        } else {
            let (vault, audience) = (self.vault_of(source)?.ok_or(Refusal::NotFound)?, self.guard().audience());
            let (lock, mut view) = self.view_to_capture_in(source, ticket, &vault)?;
            let note =
                audience.open(&mut view, &Selector::Path(opened.doc.path.to_string()))?.ok_or(Refusal::NotFound)?;
            if note.doc.facets.kind != RecordType::Activity {
                return Err(Refusal::NotANote.into());
            }
            let mut along = view.going_with(&note)?;
            along.retain(|copy| audience.admits(&copy.facets));
            view.forget(&lock, &note, &along)
        };
        let forgotten = forgotten.map_err(failed_write)?;
        self.log([(ActivityKind::Forgot, Some(opened.doc.entry.uid))]);
        Ok(Reply::Done(Unreleased::written(
            json!({ "status": forgotten.status, "uid": forgotten.uid }),
            Provenance::default(),
        )))
    }

    /// What a model saves may repeat what it has seen. `None` leaves the class to the note that is replaced.
    pub(super) fn class_to_save(&self) -> Option<Sensitivity> {
        (self.guard().was_shown_restricted() || !self.guard().audience().sees_internal()).then_some(Sensitivity::Local)
    }

    pub(crate) fn view_to_capture<'v>(&self, ticket: Ticket, vault: &'v Vault) -> Result<(WriteLock, View<'v>), Stop> {
        self.view_to_capture_in(SourceId::Own, ticket, vault)
    }

    /// Waiting for the lock can take seconds, so the permissions are checked once it is held.
    pub(super) fn view_to_capture_in<'v>(
        &self,
        source: SourceId,
        ticket: Ticket,
        vault: &'v Vault,
    ) -> Result<(WriteLock, View<'v>), Stop> {
        let code = (source == SourceId::Own).then(|| self.standpoint().codebase());
        let (lock, mut view) = vault.view_to_write()?;
        code.iter().for_each(|code| view.check_against(code));
        self.guard().check_source(&self.guard().source(source), &view)?;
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
