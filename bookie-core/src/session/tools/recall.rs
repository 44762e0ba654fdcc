//! The tools that look: search and read.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Reply};
use crate::code::state::AnchoredFile;
use crate::format::imported::ImportedFrom;
use crate::format::record::RecordType;
use crate::format::yaml::{joined, mapping};
use crate::format::{excerpt, limits};
use crate::guard::Ticket;
use crate::guard::output::{self, MAX_OUTPUT_BYTES};
use crate::guard::parameter::Fault;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::{Provenance, Unreleased};
use crate::guard::source::SourceId;
use crate::guard::withheld::{screened_pages, withheld_in};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole};
use crate::recall::Found;
use crate::session::Session;
use crate::session::sources::lead;
use crate::vault::doubts::doubt_text;
use crate::vault::query::{Filters, SearchMode, SearchRequest};
use crate::vault::read::Selector;
use crate::vault::search::{body, search};
use crate::vault::sources::{Lead, Scope};
use crate::vault::view::confirmed_source;

const MAX_HITS: usize = 50;
const MAX_SEARCH_TEXT_BYTES: usize = 32_000;
const MAX_READ_BYTES: usize = 40_000;
const MAX_TITLE_BYTES: usize = 512;
const MAX_TAGS: usize = 8;
const MAX_TAG_BYTES: usize = 64;
const MAX_FILES: usize = 8;
/// Room for what surrounds a list of hits, or the text of a read.
const FRAME_BYTES: usize = 200;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[serde(alias = "search", alias = "candidates")]
    Ranked,
    Exact,
    Recent,
}

/// What a memory's search advertises. It takes the filters of a vault's search too.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct SearchNotes(SearchRecords);

impl JsonSchema for SearchNotes {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "SearchNotes".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut schema = SearchRecords::json_schema(generator);
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            properties.retain(|name, _| ["query", "limit", "mode"].contains(&name.as_str()));
        }
        schema
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SearchRecords {
    /// Not needed for mode recent.
    query: Option<String>,
    #[schemars(range(min = 1, max = MAX_HITS))]
    limit: Option<usize>,
    mode: Option<Mode>,
    #[serde(rename = "type")]
    kind: Option<RecordType>,
    project: Option<String>,
    status: Option<String>,
    state: Option<String>,
    sensitivity: Option<String>,
    tag: Option<String>,
}

impl SearchRecords {
    /// What the search itself would refuse, but with the parameter's name.
    fn check(&self) -> Result<(), Refusal> {
        let query = self.query.as_deref().unwrap_or_default();
        if query.is_empty() && !matches!(self.mode, Some(Mode::Recent)) {
            Err(Refusal::naming("query", Fault::Missing))
        } else if query.len() > limits::QUERY_BYTES {
            Err(Refusal::naming("query", Fault::TooLong))
        } else if self.limit == Some(0) {
            Err(Refusal::naming("limit", Fault::NotCount))
        } else {
            Ok(())
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Read {
    #[serde(alias = "uid", alias = "path")]
    pub id: String,
}

impl Read {
    pub(super) fn selector(&self) -> Result<Selector, Refusal> {
        Selector::parse(&self.id).map_err(|_| Refusal::NotFound)
    }
}

impl Session {
    pub(super) fn search_notes(&self, ticket: Ticket, SearchNotes(arguments): SearchNotes) -> Outcome {
        self.search(ticket, arguments)
    }

    pub(super) fn search(&self, _: Ticket, arguments: SearchRecords) -> Outcome {
        arguments.check()?;
        let SearchRecords { query, limit, mode, kind, project, status, state, sensitivity, tag } = arguments;
        let request = SearchRequest {
            limit: limit.map(|limit| limit.min(MAX_HITS)),
            mode: mode.map(|mode| match mode {
                Mode::Ranked => SearchMode::Ranked,
                Mode::Exact => SearchMode::Exact,
                Mode::Recent => SearchMode::Recent,
            }),
            filters: Some(Filters { kind, project, status, state, sensitivity, tag, ..Filters::default() }),
            max_total_text_bytes: Some(MAX_SEARCH_TEXT_BYTES),
            ..SearchRequest::new(query.unwrap_or_default())
        };
        let request = request.checked(self.host()).map_err(Stop::or(Refusal::Arguments))?;
        self.with_views(|views| {
            let bodies = screened_pages(views)?;
            let (result, origins) = search(views, &request, &bodies)?;
            let (mut room, mut hits, mut provenance) = (MAX_OUTPUT_BYTES - FRAME_BYTES, Vec::new(), Provenance::default());
            for (hit, Found { source: place, doc, .. }) in result.results.iter().zip(&origins) {
                let (source, view) = &views[*place];
                let mut shown = self.heading(source.id, doc, hit.standing, &hit.info.files);
                shown["excerpt"] = json!(hit.excerpt);
                if hit.excerpt_truncated {
                    shown["excerptTruncated"] = json!(true);
                }
                let Some(left) = room.checked_sub(output::render(&shown).len() + 1) else { break };
                // An excerpt may be from any line that the page has left.
                let whole = || Some(body(doc, &confirmed_source(&mut view.root.reader(), doc)?).into());
                let lines = doc.facets.role.is_page().then(|| bodies[*place].get(&doc.entry.key).cloned().or_else(whole));
                let lines = lines.map(|lines| lines.ok_or(Refusal::Changed)).transpose()?.unwrap_or_default();
                provenance.add_text(source.id, doc, &lines);
                room = left;
                hits.push(shown);
            }
            let is_truncated = result.matched_count > hits.len();
            let value = json!({ "untrusted": true, "results": hits, "complete": result.complete, "resultsTruncated": is_truncated });
            Ok(Reply::Done(Unreleased::shown(value, provenance)))
        })
    }

    pub(super) fn read(&self, _: Ticket, arguments: Read) -> Outcome {
        let is_memory = self.guard().audience().is_managed;
        let (source, opened, files, withheld) = self.with_views(|views| {
            let Lead { selector, recalled, .. } = lead(views, &arguments.selector()?)?;
            let (source, view) = &mut views[recalled];
            let (source, opened) = (source.id, source.audience.open(view, &selector)?);
            let opened = opened.filter(|it| !is_memory || it.standing == Standing::Current).ok_or(Refusal::NotFound)?;
            let files = view.files(&opened.doc);
            let withheld = opened.doc.facets.role.is_page().then(|| withheld_in(views)).transpose()?;
            Ok((source, opened, files, withheld.unwrap_or_default()))
        })?;
        let body = withheld.screen(&opened.doc, opened.concept.body()).kept;
        let whole = [&opened.concept.source()[..opened.concept.body_start()], &body].concat();
        // A note's frontmatter names the file of the note that it replaced, and that name has words of its title.
        let (field, text) = if is_memory { ("text", body.trim()) } else { ("sourceText", whole.as_str()) };
        let mut value =
            joined(json!({ "untrusted": true }), self.heading(source, &opened.doc, opened.standing, &files));
        if let Some(from) = ImportedFrom::of(&opened.concept).filter(|_| is_memory) {
            value["importedFrom"] = json!(excerpt::prefix(&from.place(), MAX_TITLE_BYTES));
        }
        let shown = output::clip(
            text,
            MAX_READ_BYTES,
            MAX_OUTPUT_BYTES.saturating_sub(FRAME_BYTES + output::render(&value).len()),
        );
        value[field] = json!(shown);
        value["truncated"] = json!(shown.len() < text.len());
        let mut provenance = Provenance::default();
        provenance.add_text(source, &opened.doc, &body);
        Ok(Reply::Done(Unreleased::shown(value, provenance)))
    }

    /// What a model is told about a record besides its text.
    fn heading(&self, source: SourceId, doc: &Doc, standing: Standing, files: &[AnchoredFile]) -> Value {
        let Doc { path, facets, entry } = doc;
        // Anyone on a team can write these fields, so there they prove nothing about the user.
        let is_users = source.scope() != Scope::Team;
        let tags: Vec<&str> = entry.tags.iter().take(MAX_TAGS).map(|tag| excerpt::prefix(tag, MAX_TAG_BYTES)).collect();
        let is_vault = !self.guard().audience().is_managed;
        let mut heading = mapping(json!({
            "uid": entry.uid.to_string(),
            "scope": (!is_vault).then(|| source.scope()),
            "type": (is_vault || facets.kind != RecordType::Activity).then_some(facets.kind),
            "title": excerpt::prefix(&entry.title, MAX_TITLE_BYTES),
            "at": self.host().local_text(entry.at),
            "tags": (!tags.is_empty()).then_some(tags),
            "pinned": facets.is_pinned.then_some(true),
            "delivered": (is_users && facets.is_delivery).then_some(true),
            "choice": match facets.role {
                RecordRole::Choice if is_users => Some("open"),
                RecordRole::Answer if is_users => Some("answered by the user"),
                _ => None,
            },
            "corrected": (standing == Standing::Corrected).then_some(true),
            "staleAfter": doc.stale_after(),
            "expired": doc.has_expired(self.host()).then_some(true),
            "files": (!files.is_empty()).then(|| &files[..files.len().min(MAX_FILES)]),
            "doubt": doubt_text(files),
            "status": (is_vault || facets.status != "stable").then_some(&facets.status),
            "state": facets.state.as_deref().map(|state| excerpt::prefix(state, MAX_TAG_BYTES)),
            "source": is_vault.then(|| json!({ "path": path, "sourceHash": entry.hash.to_string() })),
        }));
        heading.retain(|_, value| !value.is_null());
        heading.into()
    }
}
