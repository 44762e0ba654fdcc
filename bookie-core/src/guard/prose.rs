//! Stored text as prose for a model: a brief, a request to the auxiliary model, or texts for an embedder.
//! Like a tool's output, these can
//! be made only by the guard, after its checks.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::output::is_invisible;
use super::refusal::Stop;
use super::release::Provenance;
use super::source::Vaults;
use super::{Guard, Ticket};
use crate::format::digest::Digest;

/// `&lt;`, however often it has been escaped itself.
static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&((?:amp;)*lt;)").expect("the pattern is valid"));

/// Text with no `<` left in it, so that it can neither open nor close a tag, however its own are nested.
pub(crate) fn escaped(text: &str) -> String {
    let visible = text.replace(|c| is_invisible(c) && !matches!(c, '\n' | '\t'), "");
    ENTITY.replace_all(&visible, "&amp;$1").replace('<', "&lt;")
}

/// Undoes [`escaped`] in text that a model has copied.
pub(crate) fn unescaped(text: &str) -> String {
    let one_level_down =
        |entity: &Captures| entity[1].strip_prefix("amp;").map_or("<".into(), |rest| format!("&{rest}"));
    ENTITY.replace_all(text, one_level_down).into_owned()
}

named_enum! {
    /// A part of a brief.
    pub enum BriefPart {
        /// What holds for every folder.
        RootMemory = "root-memory",
        /// What dreams have kept for this one.
        ProjectMemory = "project-memory",
        /// The pinned notes.
        Pinned = "pinned",
        /// The journal lines that no dream has taken in.
        Journal = "journal",
        /// The questions that wait for the owner.
        OpenChoices = "open-choices",
        /// The notes that match the prompt.
        Recalled = "recalled",
        /// The titles of the other notes.
        Titles = "titles",
        /// What has become of notes that the conversation was shown.
        Changes = "changes",
        /// What is still to do from the journal lines that did not fit.
        FollowUps = "follow-ups",
        /// The titles of the notes that hold in every folder.
        Global = "global",
        /// What the teams have pinned, and the titles of their other records.
        Team = "team",
    }
}

/// What did not fit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cut {
    /// Where.
    pub part: BriefPart,
    /// How many lines or notes were left out or shortened.
    pub count: usize,
}

/// What a model should know before it answers. Send each text as a message, and never in the system prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Brief {
    /// The same bytes all session, short of a forget or a revoke. May be empty.
    standing: String,
    /// The few notes that match this prompt. May be empty.
    recalled: String,
    /// What did not fit. The texts say so too.
    cut: Vec<Cut>,
}

impl Brief {
    /// The same bytes all session, short of a forget or a revoke. May be empty.
    pub fn standing(&self) -> &str {
        &self.standing
    }

    /// The few notes that match this prompt. May be empty.
    pub fn recalled(&self) -> &str {
        &self.recalled
    }

    /// What did not fit. The texts say so too.
    pub fn cut(&self) -> &[Cut] {
        &self.cut
    }
}

/// What to add to a conversation after an event in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Briefing {
    /// For the model. Often empty.
    text: String,
    /// How many notes it recalls for the prompt or the file, so that the host can tell the user.
    recalled: usize,
    /// For the user, and never for the model: what had to be left out, and why. A conversation gets each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
}

impl Briefing {
    /// For the model. Often empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many notes it recalls for the prompt or the file, so that the host can tell the user.
    pub fn recalled(&self) -> usize {
        self.recalled
    }

    /// For the user, and never for the model: what had to be left out, and why. A conversation gets each once.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// One call to make to the auxiliary model, with no tools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ModelRequest {
    /// Pass it back with the reply.
    id: String,
    /// The system prompt.
    system: String,
    /// The one user message.
    prompt: String,
    /// The JSON Schema of the reply, for an API that can hold a model to one. A title has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<Value>,
}

impl ModelRequest {
    /// Pass it back with the reply.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The system prompt.
    pub fn system(&self) -> &str {
        &self.system
    }

    /// The one user message.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// The JSON Schema of the reply, for an API that can hold a model to one. A title has none.
    pub fn schema(&self) -> Option<&Value> {
        self.schema.as_ref()
    }

    pub(crate) fn with_schema(self, schema: Value) -> Self {
        Self { schema: Some(schema), ..self }
    }
}

/// What to give the host's embedder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TextsToEmbed {
    /// Pass it back with the vectors.
    id: String,
    /// Each needs one vector. May be empty.
    texts: Vec<String>,
    /// How many notes lack a vector, those in `texts` included.
    waiting: usize,
}

impl TextsToEmbed {
    /// Pass it back with the vectors.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Each needs one vector. May be empty.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// How many notes lack a vector, those in `texts` included.
    pub fn waiting(&self) -> usize {
        self.waiting
    }
}

impl Guard {
    pub(crate) fn release_texts(
        &self,
        ticket: Ticket,
        vaults: Vaults,
        provenance: &Provenance,
        id: &str,
        texts: Vec<String>,
        waiting: usize,
    ) -> Result<TextsToEmbed, Stop> {
        self.recheck(ticket, vaults, provenance).map(|()| TextsToEmbed { id: id.to_owned(), texts, waiting })
    }

    pub(crate) fn release_brief(
        &self,
        ticket: Ticket,
        vaults: Vaults,
        provenance: &Provenance,
        [opening, recalled]: [String; 2],
        cut: Vec<Cut>,
    ) -> Result<Brief, Stop> {
        self.recheck(ticket, vaults, provenance).map(|()| Brief { standing: opening, recalled, cut })
    }

    pub(crate) fn release_briefing(
        &self,
        ticket: Ticket,
        vaults: Vaults,
        provenance: &Provenance,
        text: String,
        recalled: usize,
    ) -> Result<Briefing, Stop> {
        self.recheck(ticket, vaults, provenance)?;
        self.ledger.lock().insert(Digest::of(&text), provenance.clone());
        Ok(Briefing { text, recalled, warnings: Vec::new() })
    }

    pub(crate) fn release_request(
        &self,
        ticket: Ticket,
        vaults: Vaults,
        provenance: &Provenance,
        id: &str,
        [system, prompt]: [String; 2],
    ) -> Result<ModelRequest, Stop> {
        self.recheck(ticket, vaults, provenance).map(|()| ModelRequest {
            id: id.to_owned(),
            system,
            prompt,
            schema: None,
        })
    }
}
