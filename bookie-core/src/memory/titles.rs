//! The titles of agent sessions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Memory;
use super::session_log::check_id;
use crate::error::{Error, ErrorCode, Result};
use crate::format::choice::checked_line;

const EVENT: &str = "session_title_updated";
const MAX_CHARS: usize = 300;

named_enum! {
    /// Who gave a title.
    pub enum TitleSource {
        /// The auxiliary model.
        Model = "model",
        /// The owner.
        User = "user",
    }
}

/// The event `session_title_updated`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TitleEvent {
    /// Always `session_title_updated`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its place in the session's log, from 1.
    pub seq: u64,
    /// When, in UTC.
    pub at: String,
    /// The session.
    pub session_id: String,
    /// The title.
    pub title: String,
    /// Who gave it.
    pub source: TitleSource,
    /// The model that gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// The owner's title for a session.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RenameSessionRequest {
    /// The session.
    pub session_id: String,
    /// One line of up to 300 characters.
    pub title: String,
}

impl RenameSessionRequest {
    /// Gives the session this title.
    pub fn new(session_id: impl Into<String>, title: impl Into<String>) -> Self {
        Self { session_id: session_id.into(), title: title.into() }
    }
}

/// A session that has a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionSummary {
    /// Its id.
    pub session_id: String,
    /// Its latest title, else its id.
    pub title: String,
    /// Its first event, in UTC.
    pub started_at: String,
}

/// The sessions that have a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sessions {
    /// Newest first. A new title does not move one.
    pub sessions: Vec<SessionSummary>,
}

fn latest_title(events: &[Value]) -> Option<&str> {
    events.iter().rfind(|event| event["type"] == EVENT)?["title"].as_str()
}

impl Memory {
    /// Gives a session the owner's title. No model replaces it.
    pub fn rename_session(
        &self,
        RenameSessionRequest { session_id, title }: RenameSessionRequest,
    ) -> Result<TitleEvent> {
        check_id(&session_id)?;
        let title = checked_line("the title", &title, MAX_CHARS)?;
        self.log_title(&session_id, &title, None)?
            .ok_or_else(|| Error::new(ErrorCode::Internal, "the title was not logged"))
    }

    /// The sessions that have a title or another event.
    pub fn sessions(&self) -> Result<Sessions> {
        self.vault()?;
        let summaries = self.session_logs().filter_map(|events| {
            let (id, started_at) = (events.first()?["sessionId"].as_str()?, events.first()?["at"].as_str()?);
            Some(SessionSummary {
                session_id: id.into(),
                title: latest_title(&events).unwrap_or(id).into(),
                started_at: started_at.into(),
            })
        });
        let mut sessions: Vec<_> = summaries.collect();
        sessions.sort_by(|a, b| (&b.started_at, &b.session_id).cmp(&(&a.started_at, &a.session_id)));
        Ok(Sessions { sessions })
    }

    pub(crate) fn has_title(&self, session_id: &str) -> Result<bool> {
        Ok(self.title_of(session_id)?.is_some())
    }

    pub(super) fn title_of(&self, session_id: &str) -> Result<Option<String>> {
        Ok(latest_title(&self.session_log(session_id).events()?).map(str::to_owned))
    }

    /// A model's title is dropped if the session has one by now.
    pub(crate) fn log_title(&self, session_id: &str, title: &str, model: Option<&str>) -> Result<Option<TitleEvent>> {
        let fields = match model {
            Some(model) => json!({ "title": title, "source": TitleSource::Model, "model": model }),
            None => json!({ "title": title, "source": TitleSource::User }),
        };
        let event = self
            .session_log(session_id)
            .append(EVENT, fields, |events| model.is_none() || latest_title(events).is_none())?;
        Ok(event.and_then(|event| serde_json::from_value(event).ok()))
    }
}
