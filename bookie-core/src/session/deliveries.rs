//! Deliveries: a link is remembered as shared only once a finished reply has really shown it. It is never fetched.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use super::auxiliary::explain;
use super::tools::saving::SaveTarget;
use crate::config::destination::Destination;
use crate::format::choice::Question;
use crate::format::delivery::{self, Shown};
use crate::format::digest::Digest;
use crate::guard::Ticket;
use crate::guard::refusal::{Refusal, Stop};
use crate::memory::note::{Note, Purpose};
use crate::memory::remember::SaveStatus;

const MAX_STAGED: usize = 16;
const SHARED: &str = "The assistant shared this resource with the user.";

/// A page that a research tool read or cited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cited {
    /// Its URL.
    pub locator: String,
    /// The hash of its content, in whatever form the tool uses.
    pub hash: String,
}

impl Cited {
    /// The page at `locator`, as it was when it had this hash.
    pub fn new(locator: impl Into<String>, hash: impl Into<String>) -> Self {
        Self { locator: locator.into(), hash: hash.into() }
    }
}

/// The result of a research tool. A URL counts only if the result is complete, and a citation equals a source.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[non_exhaustive]
pub struct Research {
    /// Whether the tool finished.
    pub complete: bool,
    /// The pages that it read.
    pub sources: Vec<Cited>,
    /// The pages that its answer cites.
    pub citations: Vec<Cited>,
}

/// How a run of the agent ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FinishedReply {
    /// The Markdown of the assistant's last message.
    #[setters(skip)]
    pub text: String,
    /// Set it unless the reply stopped normally. Nothing is then saved.
    #[serde(default)]
    pub interrupted: bool,
    /// The research results since the user's last message.
    #[serde(default)]
    pub research: Vec<Research>,
}

impl FinishedReply {
    /// A reply that stopped normally.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

from_text!(FinishedReply);

/// One link that a reply showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Delivery {
    /// The link.
    pub url: String,
    /// Whether a note was written.
    pub status: SaveStatus,
    /// The note's UID.
    pub uid: String,
}

/// What a finished reply delivered. Not for a model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Deliveries {
    /// The links that were remembered.
    pub saved: Vec<Delivery>,
    /// Why a link that was shown could not be.
    pub failures: Vec<String>,
}

/// The notes that wait for the end of the run.
#[derive(Default)]
pub(super) struct Staged {
    notes: Vec<(Ticket, Note, SaveTarget)>,
    prompt: Option<Digest>,
}

impl Session {
    /// A second note for the same URL takes the place of the first.
    pub(super) fn stage(&self, ticket: Ticket, note: Note, target: SaveTarget) -> Result<(), Refusal> {
        let notes = &mut self.shared.state.lock().deliveries.notes;
        notes.retain(|(_, staged, _)| staged.url != note.url);
        if notes.len() == MAX_STAGED {
            return Err(Refusal::DeliveryUrl);
        }
        notes.push((ticket, note, target));
        Ok(())
    }

    /// A new user message starts a new run.
    pub(super) fn note_prompt(&self, prompt: &str) {
        let (staged, prompt) = (&mut self.shared.state.lock().deliveries, Digest::of(prompt));
        if staged.prompt.replace(prompt).is_some_and(|before| before != prompt) {
            staged.notes.clear();
        }
    }

    /// Call it when a run of the agent ends. It saves each staged or cited link that the reply shows, and drops the
    /// rest. It never fails the turn.
    pub fn finish_reply(&self, reply: impl Into<FinishedReply>, destination: &Destination) -> Deliveries {
        let reply = reply.into();
        let mut notes = std::mem::take(&mut self.shared.state.lock().deliveries.notes);
        let Some(ticket) =
            self.guard().admit(destination).ok().filter(|_| !reply.interrupted && self.memory().is_some())
        else {
            return Deliveries::default();
        };
        let shown = Shown::in_reply(&reply.text);
        notes.retain(|(_, note, _)| note.url.as_ref().is_some_and(|url| shown.urls.contains(url)));
        for research in reply.research.iter().filter(|research| research.complete) {
            for Cited { locator, .. } in research
                .citations
                .iter()
                .filter(|cited| shown.urls.contains(&cited.locator) && research.sources.contains(cited))
            {
                let url = Some(locator.clone());
                if notes.len() < MAX_STAGED
                    && delivery::is_recordable(locator)
                    && !notes.iter().any(|(_, note, _)| note.url == url)
                {
                    notes.push((
                        ticket,
                        Note { title: "Shared resource".into(), url, ..Note::default() },
                        SaveTarget::default(),
                    ));
                }
            }
        }
        // With several links, nothing says which one the question is about.
        if let ([(_, note, _)], [line]) = (&mut notes[..], &shown.open_choices[..])
            && let Some(asked) = Question::plain(line)
            && !matches!(&note.purpose, Purpose::Choice(staged) if staged.text == asked.text)
        {
            note.purpose = Purpose::Choice(asked);
        }

        let mut deliveries = Deliveries::default();
        for (ticket, mut note, target) in notes {
            note.summary = format!("{SHARED} {}", note.summary).trim_end().to_owned();
            let url = note.url.clone().unwrap_or_default();
            match self.guard().check(ticket).map_err(Stop::from).and_then(|()| self.save_note(ticket, note, target)) {
                Ok((_, saved, _)) => deliveries.saved.push(Delivery { url, status: saved.status, uid: saved.uid }),
                Err(Stop { refusal: refusal @ (Refusal::Forgotten | Refusal::NotFound), .. }) => {
                    deliveries.failures.push(refusal.text().into())
                }
                Err(stop) => deliveries.failures.push(explain(stop)),
            }
        }
        deliveries
    }
}
