//! Reads files and turns them into a segment.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use super::builder::TableBuilder;
use super::catalog::Catalog;
use super::draft::{Draft, Reading, Slot};
use super::entry::{Doc, PathKey};
use super::languages::Language;
use super::segment::Segment;
use super::{folders, literals, words};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::anchor::file_name;
use crate::format::concept::{Concept, Rules};
use crate::format::diagnostic::Diagnostic;
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::uid::Uid;
use crate::format::{fields, limits, path, secrets};
use crate::store::root::{Contents, ReadFailure, Root};

/// How many times a word counts, by where it stands.
const TITLE_WEIGHT: u32 = 2;
const TAG_WEIGHT: u32 = 2;

/// A Markdown file, or an entry in the way, that is no valid record.
#[derive(Default)]
pub(crate) struct Stray {
    /// Empty for a plain OKF concept, which is fine.
    pub findings: Vec<Diagnostic>,
    pub uid: Option<Uid>,
    pub is_excluded: bool,
    pub(super) is_link: bool,
    pub(super) settled_stamp: Option<u64>,
}

impl Stray {
    pub(super) fn unreadable(path: &str, failure: &ReadFailure) -> Self {
        Self {
            findings: vec![failure.diagnostic(path)],
            is_link: matches!(failure, ReadFailure::Unsafe),
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub(super) struct Intake {
    /// Catalogued records whose files have the same bytes as before, with their new stamps.
    pub unchanged: Vec<(u32, Reading)>,
    /// Catalogued records whose files have changed or gone.
    pub outdated: Vec<u32>,
    pub strays: Vec<(Arc<str>, Stray)>,
    pub draft: Draft,
    /// Whether a file has gone, or is no record any more.
    pub has_loss: bool,
}

pub(super) fn read(
    paths: &[Arc<str>],
    root: &Root,
    manifest: &Manifest,
    catalog: &Catalog,
    cancel: &CancelToken,
) -> Result<Intake> {
    let mut intake = Intake::default();
    let mut terms = TableBuilder::new();
    let mut shared_facets = HashSet::default();
    let mut reader = root.reader();
    for path in paths {
        cancel.check()?;
        let known = catalog.id_at(PathKey::of(path));
        let Contents { bytes, stamp, is_settled } = match reader.read(path, limits::CONCEPT_BYTES) {
            Ok(contents) => contents,
            Err(failure) => {
                intake.outdated.extend(known);
                intake.has_loss |= known.is_some();
                if !matches!(failure, ReadFailure::Missing) {
                    intake.strays.push((Arc::clone(path), Stray::unreadable(path, &failure)));
                }
                continue;
            }
        };
        let (hash, reading) = (Digest::of(&bytes), Reading { stamp, is_settled });
        if let Some(id) = known.filter(|&id| catalog.row(id).is_some_and(|(row, _)| row.entry.hash == hash)) {
            intake.unchanged.push((id, reading));
            continue;
        }
        intake.outdated.extend(known);
        match parse_record(path, bytes, hash, manifest) {
            Ok((doc, concept)) => {
                let mut doc = Doc { path: Arc::clone(path), ..doc.for_cache() };
                if !doc.facets.is_excluded() {
                    add_text(&mut terms, &mut doc, concept.text("description").unwrap_or_default(), concept.body());
                }
                doc.facets = shared_facets.get(&doc.facets).cloned().unwrap_or(doc.facets);
                shared_facets.insert(Arc::clone(&doc.facets));
                let folder = folders::key_of(path::split(path).0);
                intake.draft.slots.push(Slot { doc, length: terms.end_doc(), folder, reading });
            }
            Err(stray) => {
                intake.has_loss |= known.is_some();
                intake.strays.push((Arc::clone(path), Stray { settled_stamp: is_settled.then_some(stamp), ..stray }))
            }
        }
    }
    intake.draft.terms = terms.finish();
    Ok(intake)
}

pub(crate) fn parse_record(
    path: &str,
    bytes: Vec<u8>,
    hash: Digest,
    manifest: &Manifest,
) -> Result<(Doc, Concept), Stray> {
    let concept = Concept::parse(bytes, path, Rules::LENIENT)
        .map_err(|finding| Stray { findings: vec![*finding], ..Stray::default() })?;
    let findings = fields::findings(&concept, path, manifest);
    match findings.is_empty().then(|| Doc::describe(path, &concept, hash, manifest)).flatten() {
        Some(doc) => Ok((doc, concept)),
        None => Err(Stray {
            findings,
            uid: concept.uid(),
            is_excluded: manifest.excludes(concept.class()),
            ..Stray::default()
        }),
    }
}

impl Catalog {
    /// These records as they would be with these bodies.
    pub(crate) fn of_bodies<'a>(records: impl Iterator<Item = (&'a Doc, &'a str)>) -> Self {
        let (mut terms, mut slots, mut catalog) = (TableBuilder::new(), Vec::new(), Self::default());
        for (doc, body) in records {
            let mut doc = doc.clone();
            add_text(&mut terms, &mut doc, "", body);
            slots.push(Slot { doc, length: terms.end_doc(), folder: 0, reading: Reading::default() });
        }
        catalog.push(Segment::of(Draft { slots, terms: terms.finish() }));
        catalog
    }
}

/// Also gives `doc` its language.
fn add_text(terms: &mut TableBuilder, doc: &mut Doc, description: &str, body: &str) {
    let safe = |text| if doc.facets.has_secret { secrets::mask(text) } else { Cow::Borrowed(text) };
    let (description, body) = (safe(description), safe(body));
    let language = Language::of(if body.trim().is_empty() { &doc.entry.title } else { &body });
    let title = doc.entry.own_title(&body).map(|title| (title, TITLE_WEIGHT));
    let tags = doc.entry.tags.iter().map(|tag| (&**tag, TAG_WEIGHT));
    // A search for a file's name finds the notes about it, though their text never names it.
    let files = doc.entry.anchoring.iter().flat_map(|it| &it.anchors).map(|anchor| file_name(&anchor.path));
    let files = files.filter(|name| !body.contains(name)).map(|name| (name, 1));
    for (text, weight) in title.into_iter().chain(tags).chain(files).chain([(&*description, 1), (&*body, 1)]) {
        terms.add_text(text, weight);
        literals::scan(text, |term| terms.add_extra(term, weight));
        if let Some(language) = language {
            words::scan(text, |word| {
                language.term(text, &word).into_iter().for_each(|term| terms.add_extra(term, weight))
            });
        }
    }
    if doc.facets.language != language {
        Arc::make_mut(&mut doc.facets).language = language;
    }
}
