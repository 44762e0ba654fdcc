//! Lists the open choices, and records the owner's answers.
//!
//! An answer is a note that replaces the question's note and repeats its text. One write therefore closes the
//! question, and every search finds the two together.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::note::{Note, Purpose};
use super::remember::{Saved, Writer};
use crate::error::{Error, ErrorCode, Result};
use crate::format::choice::{self, Guidance, Question, Recommendation};
use crate::format::concept::Concept;
use crate::format::grammar::timestamp_text;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::RecordRole;
use crate::index::visible::Visibility;
use crate::vault::read::{Opened, Selector};
use crate::vault::sources::Asked;
use crate::vault::view::View;

/// A question that waits for the owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// The UID of its note, which is what an answer names.
    pub id: String,
    /// The title of its note.
    pub title: String,
    /// When it was saved, in UTC.
    pub at: String,
    /// The question.
    pub question: String,
    /// In no order of preference. The answer may be any other text too.
    pub options: Vec<String>,
    /// The option that is advised.
    pub recommendation: Option<Recommendation>,
    /// True once its note has expired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expired: Option<bool>,
    /// The hash of its note.
    pub revision: String,
}

/// The questions that wait for the owner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choices {
    /// Oldest first.
    pub choices: Vec<Choice>,
}

/// The owner's answer to a choice.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, derive_setters::Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AnswerRequest {
    /// The choice's id.
    #[setters(skip)]
    pub id: String,
    /// An option, or any one line of up to 240 characters.
    #[setters(skip)]
    pub text: String,
    /// The revision that the owner was shown. The answer is refused if the note has changed since.
    pub revision: Option<String>,
}

impl AnswerRequest {
    /// Answers the choice `id` with `text`.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), revision: None }
    }
}

pub(crate) fn question_of(concept: &Concept) -> Option<Question> {
    let guidance = concept.bookie_value("choice_guidance").and_then(|guidance| Guidance::deserialize(guidance).ok());
    Some(Question { text: concept.bookie_text("open_choice")?.to_owned(), guidance: guidance.unwrap_or_default() })
}

impl View<'_> {
    /// Oldest first.
    pub(crate) fn open_choices(&mut self, is_visible: Visibility) -> Result<Vec<(Opened, Question)>> {
        let open = self.open_all(&|facets, standing| {
            facets.role == RecordRole::Choice && standing == Standing::Current && is_visible(facets, standing)
        })?;
        let mut open =
            Vec::from_iter(open.into_iter().filter_map(|note| question_of(&note.concept).map(|it| (note, it))));
        for rivals in self.rivals(is_visible) {
            // Its own question waits, since the two would have one id.
            open.retain(|(note, _)| note.doc.path != rivals.newest().path);
            let newest = self.open(&Selector::Path(rivals.newest().path.to_string()), is_visible)?;
            open.extend(newest.map(|note| (note, rivals.question())));
        }
        Ok(open)
    }
}

impl Memory {
    /// The questions that wait for the owner.
    pub fn choices(&self) -> Result<Choices> {
        let mut open = Vec::new();
        for (source, view) in self.sources_of_owner()?.views()?.iter_mut() {
            let is_visible: Visibility = &|facets, standing| source.is_visible(facets, standing);
            let mut choices = view.open_choices(is_visible)?;
            for rivals in view.rivals(is_visible) {
                if let Some((_, question)) = choices.iter_mut().find(|(note, _)| note.doc.path == rivals.newest().path)
                {
                    question.guidance.options = view.options_for(&rivals)?;
                }
            }
            open.extend(choices);
        }
        open.sort_by_key(|(note, _)| note.doc.entry.at);
        let choices = open.into_iter().map(|(Opened { doc, .. }, question)| Choice {
            id: doc.entry.uid.to_string(),
            title: doc.entry.title.to_string(),
            at: timestamp_text(doc.entry.at),
            options: question.options(),
            question: question.text,
            recommendation: question.guidance.recommendation,
            expired: doc.has_expired(self.host()).then_some(true),
            revision: doc.entry.hash.to_string(),
        });
        Ok(Choices { choices: choices.collect() })
    }

    /// Records the owner's answer. No tool leads here: call it only for what a person chose.
    ///
    /// # Errors
    /// `conflict` when the choice has another answer already, or its note has changed. Repeating an answer is no error.
    pub fn answer(&self, request: AnswerRequest) -> Result<Saved> {
        let text = choice::checked_answer(&request.text)?;
        let located = self.locate(&request.id)?;
        let vault = located.own_vault("its question is not yours to answer")?;
        let (lock, mut view) = vault.view_to_write()?;
        let asked = view.open_as_owner(&located.selector)?;
        if request.revision.is_some_and(|revision| revision != asked.doc.entry.hash.to_string()) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "the question has changed since it was shown; look at it again",
            ));
        }
        let rivals = view.rivals(&|facets, _| !facets.is_excluded());
        if let Some(rivals) = rivals.iter().find(|rivals| rivals.newest().path == asked.doc.path) {
            return view.settle(&lock, rivals, &text);
        }
        let question = question_of(&asked.concept)
            .ok_or_else(|| Error::input("that note has no open choice; list the choices to get an id"))?;
        let note = Note {
            summary: Note::summary_of(&asked.concept),
            title: asked.doc.entry.title.to_string(),
            tags: asked.concept.tags().filter(|tag| *tag != Purpose::CHOICE_TAG).map(str::to_owned).collect(),
            url: asked.concept.bookie_text("delivered_url").map(str::to_owned),
            // The answer repeats the note, and no model may see a note whose class is unknown.
            class: Some(asked.concept.class().and_then(|class| class.parse().ok()).unwrap_or(Sensitivity::Private)),
            purpose: Purpose::Answer { question: question.text, answer: text },
            ..Note::default()
        };
        let mut writer = Writer { lock: &lock, view: &mut view, host: self.host(), is_visible: &|_, _| true };
        let saved = writer.save(&note, Some(&asked)).map_err(|error| match error.code() {
            ErrorCode::Conflict => Error::new(
                ErrorCode::Conflict,
                "that choice is no longer open; to change an answer, save a note that replaces it",
            ),
            _ => error,
        });
        Ok(Saved { similar: Vec::new(), ..saved?.0 })
    }
}
