//! An open choice: a question that only the owner answers, and the rules for its options.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{excerpt, secrets};
use crate::error::{Error, Result};

const MAX_LINE_CHARS: usize = 240;
const MAX_OPTIONS: usize = 8;
const MAX_OPTION_CHARS: usize = 120;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static UNPRINTABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]"));
static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)(?:^|[.!?] +)\*{0,2}Open(?: choice)?:\*{0,2} +"));
static FIRST_SENTENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)\A.+?(?:[?？]|\. |$)"));
static TWO_LABELS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\bwhich\b[^()]*\(([^()]+?) (?:vs\.?|versus) ([^()]+)\)[?.]?$|^should\b.*?\buse (.+), or (.+)\?$")
});

/// The option that is advised, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recommendation {
    /// One of the options.
    pub option: String,
    /// Why.
    pub reason: String,
    /// A quote from the summary.
    pub evidence: String,
}

impl Recommendation {
    /// A recommendation with these parts.
    pub fn new(option: impl Into<String>, reason: impl Into<String>, evidence: impl Into<String>) -> Self {
        Self { option: option.into(), reason: reason.into(), evidence: evidence.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Guidance {
    pub options: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recommendation: Option<Recommendation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub text: String,
    pub guidance: Guidance,
}

/// Trimmed text that fits on one visible line.
pub(crate) fn checked_line(field: &str, text: &str, max_chars: usize) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || !excerpt::fits(text, max_chars) || UNPRINTABLE.is_match(text) {
        return Err(Error::input(format!("{field} must be one line of 1 to {max_chars} visible characters"))
            .for_reason("choice"));
    }
    secrets::refuse(field, text).map(|()| text.to_owned())
}

pub(crate) fn checked_answer(text: &str) -> Result<String> {
    secrets::refuse_new("answer", text)?;
    checked_line("the answer", text, MAX_LINE_CHARS)
}

impl Question {
    /// `url` is a delivery's, which may stand as evidence too.
    pub(crate) fn checked(
        text: &str,
        options: &[String],
        recommendation: Option<&Recommendation>,
        summary: &str,
        url: Option<&str>,
    ) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::input(cause).for_reason("choice"));
        let text = checked_line("openChoice", text, MAX_LINE_CHARS)?;
        let bare = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        if ["", "none", "n/a", "na", "no", "nothing", "tbd", "null", "unknown", "not applicable", "no open choice"]
            .contains(&bare.as_str())
        {
            return refuse("openChoice must be a real question; leave it out if there is none");
        }
        if options.len() > MAX_OPTIONS {
            return refuse("a choice has at most 8 options");
        }
        let options = options
            .iter()
            .map(|option| checked_line("an option", option, MAX_OPTION_CHARS))
            .collect::<Result<Vec<_>>>()?;
        if (1..options.len()).any(|at| options[..at].contains(&options[at])) {
            return refuse("an option is repeated");
        }
        let line = |field, text| checked_line(field, text, MAX_LINE_CHARS);
        let recommendation = match recommendation {
            None => None,
            Some(given) => Some(Recommendation::new(
                given.option.trim(),
                line("the reason", &given.reason)?,
                line("the evidence", &given.evidence)?,
            )),
        };
        if let Some(Recommendation { option, evidence, .. }) = &recommendation
            && !(options.contains(option) && (summary.contains(evidence) || url == Some(evidence)))
        {
            return refuse("a recommendation names one of the options, and its evidence is a quote from the summary");
        }
        Ok(Self { text, guidance: Guidance { options, recommendation } })
    }

    /// A question with no guidance, if `text` can be one.
    pub(crate) fn plain(text: &str) -> Option<Self> {
        Self::checked(text, &[], None, "", None).ok()
    }

    /// The one sentence of `summary` that starts with `Open:` or `Open choice:`.
    pub(crate) fn marked_in(summary: &str) -> Option<Self> {
        if !summary.contains("Open") {
            return None;
        }
        let guarded = summary.replace(" vs. ", " vs.\u{a0}");
        let mut marks = MARK.find_iter(&guarded);
        let (Some(only), None) = (marks.next(), marks.next()) else { return None };
        Self::plain(&FIRST_SENTENCE.find(&guarded[only.end()..])?.as_str().replace(" vs.\u{a0}", " vs. "))
    }

    /// The options to offer: those that were given, else two plain labels that the question itself names.
    pub(crate) fn options(&self) -> Vec<String> {
        let is_plain = |label: &String| {
            let is_joiner = |word: &str| {
                ["or", "versus", "vs", "if", "unless", "instead"].iter().any(|joiner| word.eq_ignore_ascii_case(joiner))
            };
            label.len() <= MAX_OPTION_CHARS
                && label.chars().all(|c| c.is_alphanumeric() || " -'’".contains(c))
                && !label.split(' ').any(is_joiner)
        };
        let named = || {
            let labels: Vec<String> = TWO_LABELS
                .captures(&self.text)?
                .iter()
                .skip(1)
                .flatten()
                .map(|label| label.as_str().trim().to_owned())
                .collect();
            (labels.iter().all(is_plain) && labels[0] != labels[1]).then_some(labels)
        };
        if self.guidance.options.is_empty() { named().unwrap_or_default() } else { self.guidance.options.clone() }
    }
}
