//! What a search asks, and what it answers.

use std::ops::Range;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::info::RecordInfo;
use crate::error::{Error, Result};
use crate::format::diagnostic::Diagnostic;
use crate::format::limits;
use crate::format::record::RecordType;
use crate::host::Host;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, session_key};

const DEFAULT_LIMIT: usize = 10;

named_enum! {
    /// How a search matches and orders.
    pub enum SearchMode {
        /// By relevance to any text. There is no query syntax.
        Ranked = "ranked",
        /// A case-sensitive substring of the title or the body, in path order.
        Exact = "exact",
        /// Every word of the query, in any case and order, newest first.
        Terms = "terms",
        /// Everything, newest first. The query is not used.
        Recent = "recent",
    }
}

named_enum! {
    /// The field that an excerpt is from.
    pub enum MatchedField {
        /// The title.
        Title = "title",
        /// The body.
        Body = "body",
    }
}

/// Narrows a search. Each value but the times must match exactly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Filters {
    /// The record type.
    #[serde(rename = "type")]
    pub kind: Option<RecordType>,
    /// The path of the Project.
    pub project: Option<String>,
    /// `draft`, `stable` or `deprecated`.
    pub status: Option<String>,
    /// The state. `superseded` also brings corrected records into the search.
    pub state: Option<String>,
    /// The class.
    pub sensitivity: Option<String>,
    /// One of the tags.
    pub tag: Option<String>,
    /// The agent session that saved it.
    #[serde(rename = "sessionId")]
    pub session_id: Option<String>,
    /// Only what happened at or after this ISO 8601 date or time, in the user's zone unless it has an offset.
    pub since: Option<String>,
    /// Only what happened before this date or time.
    pub before: Option<String>,
}

impl Filters {
    fn keep(&self, doc: &Doc) -> bool {
        let facets = &doc.facets;
        let equal = |wanted: &Option<String>, value: Option<&String>| wanted.is_none() || wanted.as_ref() == value;
        self.kind.is_none_or(|kind| kind == facets.kind)
            && equal(&self.project, facets.project.as_ref())
            && equal(&self.status, Some(&facets.status))
            && equal(&self.state, facets.state.as_ref())
            && equal(&self.sensitivity, facets.class.as_ref())
            && self.session_id.as_deref().is_none_or(|id| doc.entry.session == Some(session_key(id)))
            && self.tag.as_deref().is_none_or(|wanted| doc.entry.tags.iter().any(|tag| **tag == *wanted))
    }
}

/// A search.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct SearchRequest {
    /// Any text of up to 4,096 bytes. Needed unless the mode is `recent`.
    #[serde(default)]
    #[setters(skip)]
    pub query: String,
    /// How many hits, from 1 to 50. Default: 10.
    pub limit: Option<usize>,
    /// How many hits to pass over, for a later page. Default: 0.
    pub offset: Option<usize>,
    /// The query is still being typed, so in a ranked search its last word also matches longer words.
    #[serde(default)]
    pub partial: bool,
    /// Default: `ranked`.
    pub mode: Option<SearchMode>,
    /// Narrows the results.
    pub filters: Option<Filters>,
    /// The standings to search. Default: `current` alone.
    #[setters(into)]
    pub standings: Option<Vec<Standing>>,
    /// The size of each excerpt, from 1 to the default of 1,024 bytes.
    pub max_excerpt_bytes: Option<usize>,
    /// The size of all titles and excerpts together, from 1 to the default of 32,768 bytes.
    pub max_total_text_bytes: Option<usize>,
}

from_text!(SearchRequest);

/// A request that has passed its checks, with its defaults filled in.
pub(crate) struct Search {
    pub query: String,
    pub mode: SearchMode,
    pub filters: Filters,
    /// In milliseconds.
    period: Range<i64>,
    pub standings: Vec<Standing>,
    pub limit: usize,
    pub offset: usize,
    pub is_partial: bool,
    /// In the modes that do not rank.
    pub only_doubted: bool,
    pub excerpt_bytes: usize,
    pub total_bytes: usize,
}

impl Search {
    /// Every record that has expired or that the code has outgrown, newest first.
    pub(crate) fn doubted(host: &Host) -> Result<Self> {
        let recent = SearchRequest::recent().checked(host)?;
        Ok(Self { only_doubted: true, limit: limits::CONCEPTS, total_bytes: usize::MAX, ..recent })
    }

    pub(super) fn keeps(&self, doc: &Doc) -> bool {
        self.period.contains(&doc.entry.at) && self.filters.keep(doc)
    }
}

impl SearchRequest {
    /// A ranked search for `query`.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }

    /// The newest records.
    ///
    /// ```
    /// use bookie_core::{RememberRequest, SearchRequest};
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// memory.remember(RememberRequest::new("Booked the hall").at("2024-03-01T10:00:00Z"))?;
    /// memory.remember("Sent the invitations")?;
    ///
    /// let newest = memory.search(SearchRequest::recent().limit(1))?;
    /// assert_eq!(newest.results[0].info.title, "Sent the invitations");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn recent() -> Self {
        Self::default().mode(SearchMode::Recent)
    }

    pub(crate) fn checked(self, host: &Host) -> Result<Search> {
        let mode = self.mode.unwrap_or(SearchMode::Ranked);
        let filters = self.filters.unwrap_or_default();
        let values = [
            &filters.project,
            &filters.status,
            &filters.state,
            &filters.sensitivity,
            &filters.tag,
            &filters.session_id,
        ];
        if values.into_iter().flatten().chain([&self.query]).any(|text| text.len() > limits::QUERY_BYTES) {
            return Err(Error::too_large("the query or a filter", limits::QUERY_BYTES, "bytes"));
        }
        if mode != SearchMode::Recent && self.query.is_empty() {
            return Err(Error::input("the query is empty; say what to look for, or ask for the recent notes"));
        }
        let wants_superseded = filters.state.as_deref() == Some("superseded");
        let usual = || [Standing::Current].into_iter().chain(wants_superseded.then_some(Standing::Corrected)).collect();
        let millis = |field, time: &Option<String>, otherwise| {
            time.as_ref().map_or(Ok(otherwise), |time| host.parse_time(field, time).map(|time| time.as_millisecond()))
        };
        Ok(Search {
            period: millis("since", &filters.since, i64::MIN)?..millis("before", &filters.before, i64::MAX)?,
            standings: self.standings.unwrap_or_else(usual),
            limit: limits::lowered("limit", self.limit.or(Some(DEFAULT_LIMIT)), limits::RESULTS)?,
            offset: self.offset.unwrap_or(0).min(limits::CONCEPTS),
            is_partial: self.partial,
            only_doubted: false,
            excerpt_bytes: limits::lowered("maxExcerptBytes", self.max_excerpt_bytes, limits::EXCERPT_BYTES)?,
            total_bytes: limits::lowered("maxTotalTextBytes", self.max_total_text_bytes, limits::TOTAL_TEXT_BYTES)?,
            query: self.query,
            mode,
            filters,
        })
    }
}

/// One record that a search found.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hit {
    /// The record.
    #[serde(flatten)]
    pub info: RecordInfo,
    /// Whether it is recalled by default.
    pub standing: Standing,
    /// Its relevance, comparable within one ranked search. 0 in the other modes.
    pub score: f32,
    /// Whether the title was cut.
    pub title_truncated: bool,
    /// The field that the excerpt is from.
    pub matched_field: MatchedField,
    /// The text around the best match.
    pub excerpt: String,
    /// Whether that field has more text.
    pub excerpt_truncated: bool,
    /// In a search of all folders: the one whose memory has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchResult {
    /// The hits, best first.
    pub results: Vec<Hit>,
    /// False when a file could not be read, so that a match may be missing.
    pub complete: bool,
    /// How many records matched.
    pub matched_count: usize,
    /// Whether more matched than were returned.
    pub results_truncated: bool,
    /// Whether a title or an excerpt was cut.
    pub output_truncated: bool,
    /// How many files were passed over because they are broken.
    pub rejected_concepts: usize,
    /// What is wrong with those files.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether there were too many findings to list.
    pub diagnostics_truncated: bool,
    /// What could not be searched in the root memory, a team's vault or another folder's memory, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl SearchResult {
    /// Call it once the hits are final. `offset` hits were passed over.
    pub(crate) fn note_cuts(&mut self, offset: usize) {
        self.results_truncated = self.matched_count > offset + self.results.len();
        self.output_truncated = self.results.iter().any(|hit| hit.title_truncated || hit.excerpt_truncated);
    }

    pub(crate) fn empty() -> Self {
        Self {
            results: Vec::new(),
            complete: true,
            matched_count: 0,
            results_truncated: false,
            output_truncated: false,
            rejected_concepts: 0,
            diagnostics: Vec::new(),
            diagnostics_truncated: false,
            warnings: Vec::new(),
        }
    }
}
