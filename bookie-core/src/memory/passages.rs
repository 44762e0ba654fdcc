//! Lists what the owner can forget one at a time: notes, journal entries and the lines of `MEMORY.md`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::lines::LineId;
use super::note::is_derived;
use crate::error::{Error, Result};
use crate::format::page::{bare, lines_and_headings_of};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::{excerpt, limits, secrets};
use crate::index::catalog::Standing;
use crate::index::entry::RecordRole;
use crate::index::words;
use crate::recall::quotes::Quotes;
use crate::vault::Vault;
use crate::vault::read::Opened;
use crate::vault::sources::{Asked, Scope};
use crate::vault::view::View;

named_enum! {
    /// What a passage is.
    pub enum PassageKind {
        /// A note, or an earlier version of one.
        Note = "note",
        /// A journal entry.
        Entry = "entry",
        /// A line of `MEMORY.md`.
        MemoryLine = "memory-line",
        /// A line of the root memory, which every folder shares.
        RootLine = "root-line",
        /// A note that every folder shares, or an earlier version of one.
        GlobalNote = "global-note",
        /// A record of an attached vault. It can be forgotten, but not erased.
        TeamRecord = "team-record",
    }
}

/// A note or a line. For the owner: it may be of any class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Passage {
    /// What `forget` and `restore` take. A line's changes with its text.
    pub id: String,
    /// What it is.
    pub kind: PassageKind,
    /// Its text.
    pub text: String,
    /// The day of a note or an entry.
    pub date: Option<String>,
    /// Its class.
    pub sensitivity: Sensitivity,
    /// Whether it is recalled.
    pub standing: Standing,
    /// For a line: whether models are not shown it, because it is forgotten or repeats something that is.
    pub withheld: bool,
}

/// Notes and lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Passages {
    /// Notes first, then each page's lines in its order.
    pub passages: Vec<Passage>,
}

/// A subject.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AboutRequest {
    /// A passage must have every word of it, in any order, case or inflection.
    pub query: String,
}

impl AboutRequest {
    /// The subject with these words.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into() }
    }
}

from_text!(AboutRequest);

impl Memory {
    /// Every journal entry and every line of `MEMORY.md`, the root memory's too.
    pub fn lines(&self) -> Result<Passages> {
        let (mut passages, own) = (Vec::new(), self.vault()?);
        let by_class = self.withheld_by_class(own.as_ref().map(Vault::view).transpose()?.as_mut())?;
        for (memory, is_root) in self.and_root() {
            let Some(vault) = memory.vault()? else { continue };
            let mut view = vault.view()?;
            for page in view.all_pages()? {
                let withheld = &by_class[usize::from(page.concept.class() != Some(Sensitivity::Internal.as_str()))];
                passages.extend(lines_in(&view, &page, is_root, withheld)?);
            }
        }
        let mut listed = foldhash::HashSet::default();
        passages.retain(|passage| listed.insert(passage.id.clone()));
        Ok(Passages { passages })
    }

    /// Every note, earlier version, entry and memory line on a subject, to be shown to the owner before it is forgotten.
    /// It reads every file, since the search index has no words of private notes.
    ///
    /// # Errors
    /// `invalid-input` for a query with no word in it, and `too-large`.
    pub fn about(&self, request: impl Into<AboutRequest>) -> Result<Passages> {
        let AboutRequest { query } = request.into();
        if query.len() > limits::QUERY_BYTES {
            return Err(Error::too_large("the query", limits::QUERY_BYTES, "bytes"));
        }
        let sought = stems(&query);
        if sought.is_empty() {
            return Err(Error::input("the query has no word in it; name the subject"));
        }
        let mut passages = Vec::new();
        let mut listed = foldhash::HashSet::default();
        for (source, view) in &mut self.sources()?.views()? {
            view.copies.left_out.clear();
            let mut notes = view.open_all(&|facets, standing| {
                source.is_visible(facets, standing) && (source.is_team() || facets.kind == RecordType::Activity)
            })?;
            notes.retain(|Opened { concept, .. }| {
                let labels = concept.tags().chain([concept.title(), concept.body()]).collect::<Vec<_>>();
                concept.erased_key().is_none() && sought.is_subset(&stems(&labels.join("\n")))
            });
            notes.retain(|note| listed.insert(note.doc.entry.uid));
            passages.extend(notes.iter().map(|note| self.passage_of(note, source.scope)));
        }
        passages.extend(self.lines()?.passages.into_iter().filter(|line| sought.is_subset(&stems(&line.text))));
        Ok(Passages { passages })
    }

    /// The current `private` notes, the folder's and the global ones, newest first. No search finds them.
    pub fn private_notes(&self) -> Result<Passages> {
        let mut notes = Vec::new();
        for (source, view) in &mut self.sources_of_owner()?.views()? {
            let private = view.open_all(&|facets, standing| {
                facets.kind == RecordType::Activity && facets.is_excluded() && standing == Standing::Current
            })?;
            notes.extend(private.iter().map(|note| (note.doc.entry.at, self.passage_of(note, source.scope))));
        }
        notes.sort_by_key(|note| note.0);
        Ok(Passages { passages: notes.into_iter().rev().map(|note| note.1).collect() })
    }

    fn passage_of(&self, Opened { doc, standing, concept }: &Opened, scope: Scope) -> Passage {
        let at = jiff::Timestamp::from_millisecond(doc.entry.at).ok();
        let (title, body) = (concept.title(), concept.body().trim());
        let text = if is_derived(title, body) || body.starts_with(title.trim_end_matches('…')) {
            body.to_owned()
        } else {
            format!("{title}: {body}")
        };
        Passage {
            id: doc.entry.uid.to_string(),
            kind: match scope {
                Scope::Folder => PassageKind::Note,
                Scope::Global => PassageKind::GlobalNote,
                Scope::Team => PassageKind::TeamRecord,
            },
            text: secrets::mask(&text).into_owned(),
            date: at.map(|at| self.host().local(at).date().to_string()),
            sensitivity: Sensitivity::named(concept.class()),
            standing: *standing,
            withheld: false,
        }
    }
}

fn lines_in(
    view: &View,
    Opened { doc, standing, concept }: &Opened,
    is_root: bool,
    withheld: &Quotes,
) -> Result<Vec<Passage>> {
    let (controls, withheld) = (view.controls()?, withheld.screen(doc, concept.body()).withheld);
    let kind = match doc.facets.role {
        RecordRole::Journal => PassageKind::Entry,
        _ if is_root => PassageKind::RootLine,
        _ => PassageKind::MemoryLine,
    };
    let passages = lines_and_headings_of(concept.body()).map(|line| {
        let id = LineId::of(doc, is_root, line);
        Passage {
            id: id.0.to_string(),
            kind,
            text: secrets::mask(line).into_owned(),
            date: (kind == PassageKind::Entry).then(|| excerpt::prefix(concept.title(), "YYYY-MM-DD".len()).to_owned()),
            sensitivity: Sensitivity::named(concept.class()),
            standing: if controls.forgets(id.record()) { Standing::Forgotten } else { *standing },
            withheld: *standing != Standing::Current || withheld.iter().any(|other| bare(other) == line),
        }
    });
    Ok(passages.collect())
}

/// A stop word stands for itself, since every word counts.
fn stems(text: &str) -> foldhash::HashSet<String> {
    words::distinct(text).into_iter().map(|word| words::term(&word).map_or_else(|| word.clone(), Into::into)).collect()
}
