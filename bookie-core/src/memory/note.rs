//! A note: what may go into one, and how that is read back from its file.

use derive_setters::Setters;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::choices::question_of;
use crate::error::{Error, Result};
use crate::format::choice::{Question, Recommendation};
use crate::format::concept::{Concept, plain_text};
use crate::format::expiry::Expiry;
use crate::format::sensitivity::Sensitivity;
use crate::format::{excerpt, markup, secrets};
use crate::host::Host;
use crate::index::entry::text_key;

pub(crate) const MAX_SUMMARY_BYTES: usize = 16_000;
pub(crate) const MAX_TITLE_BYTES: usize = 1_024;
pub(crate) const MAX_TAGS: usize = 32;
pub(crate) const MAX_TAG_BYTES: usize = 128;
const MAX_HOST_BYTES: usize = 64;
const LINK: &str = "Shared link: ";
const CHOICE: &str = "Open choice: ";
const ANSWERED: &str = "The user answered this choice.";
const DERIVED_TITLE_CHARS: usize = 80;
pub(super) const SAVING_MILLIS: i64 = 60_000;

/// A note to save.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct RememberRequest {
    /// The text, up to 16,000 bytes.
    #[setters(skip)]
    pub summary: String,
    /// Default: the start of the summary.
    pub title: Option<String>,
    /// Up to 32 labels. They are searched, and can be filtered on.
    #[serde(default)]
    #[setters(skip)]
    pub tags: Vec<String>,
    /// When it happened, as an ISO 8601 date or time. Default: now.
    pub at: Option<String>,
    /// The id of a current note that this one corrects. That note leaves recall.
    pub replaces: Option<String>,
    /// Marks the note as one to keep in view.
    pub pinned: Option<bool>,
    /// Default: the class of the note that it replaces, else `internal`.
    pub sensitivity: Option<Sensitivity>,
    /// A question for the owner, on one line of up to 240 characters. Default: a sentence of the summary that starts
    /// with `Open choice:`. An empty one asks nothing, whatever the summary says.
    pub open_choice: Option<String>,
    /// Up to 8 answers to offer, in no order of preference.
    #[serde(default)]
    pub choice_options: Vec<String>,
    /// The option that is advised.
    pub choice_recommendation: Option<Recommendation>,
    /// Saves it in the root memory, where every folder recalls it. A correction goes where the note that it replaces is.
    #[serde(default)]
    pub global: bool,
    /// Up to 32 files or folders that it is about, absolute or from the memory's folder. Those that the text names count too.
    #[serde(default)]
    #[setters(skip)]
    pub files: Vec<String>,
    /// The last day on which it holds, or an ISO 8601 time. After that it is marked as expired.
    pub expires: Option<String>,
    /// The name of the program that saves it, such as `my-agent`. It is kept in the note's file.
    pub host: Option<String>,
}

impl RememberRequest {
    /// A note with this text.
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// Sets the labels.
    #[must_use]
    pub fn tags(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.tags = tags.into_iter().map(Into::into).collect();
        self
    }

    /// Sets the files and folders that it is about.
    #[must_use]
    pub fn files(mut self, files: impl IntoIterator<Item: Into<String>>) -> Self {
        self.files = files.into_iter().map(Into::into).collect();
        self
    }
}

from_text!(RememberRequest);

/// What a note does besides stating something.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Plain,
    Choice(Question),
    Answer {
        question: String,
        answer: String,
    },
}

impl Purpose {
    pub(crate) const CHOICE_TAG: &str = "open-choice";
    pub(super) const ANSWER_TAG: &str = "choice-answer";

    /// What a stored note was saved with.
    pub(super) fn of(concept: &Concept) -> Self {
        let answer = || {
            let body = plain_text(concept.body());
            let mut lines = body[concept.bookie_value("role").and(body.rfind(ANSWERED))?..].lines().skip(1);
            let mut after = |label| Some(lines.next()?.strip_prefix(label)?.to_owned());
            Some(Self::Answer { question: after("Question: ")?, answer: after("Answer: ")? })
        };
        question_of(concept).map(Self::Choice).or_else(answer).unwrap_or_default()
    }
}

/// A request that has passed every check that needs no vault.
#[derive(Clone, Default)]
pub(crate) struct Note {
    pub summary: String,
    pub title: String,
    pub tags: Vec<String>,
    pub at: Option<Timestamp>,
    pub pinned: Option<bool>,
    pub class: Option<Sensitivity>,
    /// The agent session that saves it.
    pub session_id: Option<String>,
    /// The program that saves it.
    pub host: Option<String>,
    /// A link that the user was shown.
    pub url: Option<String>,
    pub purpose: Purpose,
    /// Those that were given, as anchors spell them.
    pub files: Vec<String>,
    pub expiry: Option<Expiry>,
}

impl Note {
    /// The request's `files` are for the caller to look up.
    pub(crate) fn checked(request: RememberRequest, url: Option<String>, host: &Host) -> Result<Self> {
        if request.summary.len() > MAX_SUMMARY_BYTES {
            return Err(Error::too_large("the summary", MAX_SUMMARY_BYTES, "bytes"));
        }
        if request.title.as_ref().is_some_and(|title| title.len() > MAX_TITLE_BYTES) {
            return Err(Error::too_large("the title", MAX_TITLE_BYTES, "bytes"));
        }
        let tags = checked_tags(&request.tags)?;
        let summary = plain_text(&request.summary);
        if summary.is_empty() {
            return Err(Error::input("the summary is empty; write what should be remembered"));
        }
        if summary.contains('\0') {
            return Err(Error::input("the summary holds a NUL character; give text, not a binary file"));
        }
        let title = request.title.map(|title| one_line(&title)).filter(|title| !title.is_empty());
        secrets::refuse_new("summary", &request.summary)?;
        secrets::refuse_new("title", title.as_deref().unwrap_or_default())?;
        let (options, recommendation) = (&request.choice_options, request.choice_recommendation.as_ref());
        let reason = recommendation.map(|recommendation| &recommendation.reason);
        let mut choice = request.open_choice.iter().chain(options).chain(reason);
        choice.try_for_each(|text| secrets::refuse_new("choice", text))?;
        let question = match &request.open_choice {
            Some(text) if text.is_empty() && options.is_empty() && recommendation.is_none() => None,
            Some(text) => Some(Question::checked(text, options, recommendation, &summary, url.as_deref())?),
            None if options.is_empty() && recommendation.is_none() => Question::marked_in(&summary),
            None => return Err(Error::input("options and a recommendation need openChoice").for_reason("choice")),
        };
        Ok(Self {
            url,
            purpose: question.map_or(Purpose::Plain, Purpose::Choice),
            title: title.unwrap_or_else(|| derived_title(&summary)),
            summary,
            tags,
            at: request.at.map(|at| host.parse_time("at", &at)).transpose()?,
            pinned: request.pinned,
            class: request.sensitivity,
            session_id: None,
            files: Vec::new(),
            expiry: request
                .expires
                .map(|text| Expiry::parse(&text, host))
                .transpose()
                .map_err(|it| it.for_reason("expiry"))?,
            host: request.host.as_deref().and_then(host_name),
        })
    }

    /// The summary, and after it whatever else a search should find and a person should read.
    pub(crate) fn body(&self) -> String {
        let link = self.url.iter().map(|url| format!("{LINK}{url}"));
        let purpose = match &self.purpose {
            Purpose::Plain => None,
            Purpose::Choice(question) => {
                (Question::marked_in(&self.summary).as_ref() != Some(question)).then(|| choice_lines(question))
            }
            Purpose::Answer { question, answer } => Some(format!("{ANSWERED}\nQuestion: {question}\nAnswer: {answer}")),
        };
        [self.summary.clone()].into_iter().chain(link).chain(purpose).collect::<Vec<_>>().join("\n\n")
    }

    /// A stored note's body without what [`body`](Self::body) added to it.
    pub(crate) fn summary_of(concept: &Concept) -> String {
        let mut summary = plain_text(concept.body());
        let answer = concept.bookie_value("role").and_then(|_| summary.rfind(ANSWERED));
        let answer = answer.map(|at| summary[at..].lines().take(3).collect::<Vec<_>>().join("\n"));
        let choice = question_of(concept).as_ref().map(choice_lines);
        let link = concept.bookie_text("delivered_url").map(|url| format!("{LINK}{url}"));
        // Whole paragraphs that are word for word ours, because someone may have written more beside or below them.
        for added in [answer, choice, link].into_iter().flatten().map(|lines| format!("\n\n{lines}")) {
            let ends_paragraph = |end: usize| end == summary.len() || summary[end..].starts_with("\n\n");
            if let Some(at) = summary.rfind(&added).filter(|at| ends_paragraph(at + added.len())) {
                summary.replace_range(at..at + added.len(), "");
            }
        }
        summary
    }

    /// What its text is known by once it is erased. The same words with another link are another note.
    pub(crate) fn key(summary: &str, url: Option<&str>) -> u64 {
        text_key(&url.map_or_else(|| summary.to_owned(), |url| format!("{summary}\n\n{LINK}{url}")))
    }

    /// `None` for a record without text.
    pub(crate) fn key_of(concept: &Concept) -> Option<u64> {
        let summary = Some(Self::summary_of(concept)).filter(|summary| !summary.is_empty());
        concept.erased_key().or_else(|| Some(Self::key(&summary?, concept.bookie_text("delivered_url"))))
    }
}

/// The summary and the question that a stored note was saved with.
pub(crate) fn request_of(concept: &Concept) -> RememberRequest {
    let mut request = RememberRequest::new(Note::summary_of(concept));
    if let Some(Question { text, guidance }) = question_of(concept) {
        (request.open_choice, request.choice_options, request.choice_recommendation) =
            (Some(text), guidance.options, guidance.recommendation);
    }
    request
}

fn choice_lines(Question { text, guidance }: &Question) -> String {
    let options = (!guidance.options.is_empty()).then(|| format!("\nOptions: {}", guidance.options.join("; ")));
    let advice =
        guidance.recommendation.as_ref().map(|advice| format!("\nRecommended: {} ({})", advice.option, advice.reason));
    format!("{CHOICE}{text}{}{}", options.unwrap_or_default(), advice.unwrap_or_default())
}

/// Whether a note's time is merely when it was saved. Any other was given to it on purpose.
pub(crate) fn is_undated(at: i64, generated_at: i64) -> bool {
    (generated_at - at).abs() < SAVING_MILLIS
}

pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// On one line each, without blanks and repeats.
pub(super) fn checked_tags(given: &[String]) -> Result<Vec<String>> {
    if given.len() > MAX_TAGS || given.iter().any(|tag| tag.len() > MAX_TAG_BYTES) {
        return Err(Error::too_large("the list of tags", MAX_TAGS, &format!("tags of {MAX_TAG_BYTES} bytes")));
    }
    let mut tags: Vec<String> = Vec::new();
    for tag in given.iter().map(|tag| one_line(tag)) {
        secrets::refuse_new("tags", &tag)?;
        if !tag.is_empty() && !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    Ok(tags)
}

/// A client may call itself anything, and that must not cost or hide the note.
pub(crate) fn host_name(given: &str) -> Option<String> {
    let name = one_line(excerpt::prefix(given, MAX_HOST_BYTES));
    (!name.is_empty() && secrets::find(&name).is_none()).then_some(name)
}

/// The first line that says something, without its markup.
pub(crate) fn derived_title(summary: &str) -> String {
    let first_line = summary.lines().next().unwrap_or_default();
    if first_line.starts_with(char::is_alphanumeric) && !first_line.contains(['*', '_', '`', '[', '~', '<', '|']) {
        return fitted_title(first_line);
    }
    let line = markup::plain_lines(summary).into_iter().find(|line| line.contains(char::is_alphanumeric));
    line.map_or_else(|| verbatim_title(summary), |line| fitted_title(&line))
}

/// With its markup, as Bookie 0.1.0 derived a title and an import still does.
pub(crate) fn verbatim_title(summary: &str) -> String {
    let first_line = summary.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or(summary);
    fitted_title(first_line.trim_start_matches('#').strip_prefix(' ').unwrap_or(first_line))
}

/// Whether nobody chose this title.
pub(crate) fn is_derived(title: &str, summary: &str) -> bool {
    title == verbatim_title(summary) || title == derived_title(summary)
}

fn fitted_title(line: &str) -> String {
    let line = one_line(line);
    let title = match line.char_indices().nth(DERIVED_TITLE_CHARS) {
        Some((limit, _)) => format!("{}…", &line[excerpt::whole_words_around(&line, 0..0, limit)]),
        None => line,
    };
    // Cutting a sentence short can leave a label and one word, which reads as a credential.
    if title.is_empty() || secrets::find(&title).is_some() { "Note".to_owned() } else { title }
}
