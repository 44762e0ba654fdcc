//! What an asker was once allowed to see and no longer is. The guard and the export both go by this.
//!
//! It is worked out from the records of the asker's own classes, so a note that they could never see hides nothing.

use super::read::Selector;
use super::view::View;
use crate::code::codebase::key;
use crate::error::Result;
use crate::format::concept::Concept;
use crate::format::manifest::Classification;
use crate::format::page::{lines_of, parts_of};
use crate::format::record::{RecordType, texts};
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, RecordRole, Target};
use crate::recall::quotes::{self, Quotes};

/// Whether the asker may see records with these facets, whatever their standing.
pub(crate) type Admits<'a> = &'a dyn Fn(&Facets) -> bool;

/// The field of an erased note's record that has the hashes of its text.
pub(crate) const QUOTES_FIELD: &str = "quotes";
/// The `role` of the record that stands for a forgotten journal entry.
pub(crate) const ENTRY_ROLE: &str = "forgotten-entry";
/// A quote of a question or an answer lacks what its note puts before it.
const CHOICE_LABELS: [&str; 3] = ["Open choice: ", "Question: ", "Answer: "];
/// Ends a chain of corrections that was edited into a loop.
const MAX_CHAIN: usize = 10_000;

/// The notes whose text must not come back.
#[derive(Default)]
pub(crate) struct Withdrawn {
    /// Each with the visible note that took its place, if one did.
    notes: Vec<(Doc, Option<Doc>)>,
}

impl Withdrawn {
    /// The same for as long as these notes, their successors and their files are.
    pub(crate) fn revision(&self) -> u64 {
        let hash = |doc: &Doc| doc.entry.hash.0;
        let each = self.notes.iter().map(|(doc, successor)| key((hash(doc), successor.as_ref().map(hash))));
        each.fold(0, u64::wrapping_add)
    }
}

/// Admits the notes of a memory up to `narrowest`.
pub(crate) fn up_to(narrowest: Sensitivity) -> impl Fn(&Facets) -> bool {
    move |facets| Sensitivity::named(facets.class.as_deref()) <= narrowest
}

impl Facets {
    /// Whether it was admitted under the wider class that it once had.
    pub(super) fn was_admitted(&self, admits: Admits) -> bool {
        self.saved_as.is_some_and(|class| {
            let (class, classification) = (Some(class.to_string()), Classification::Declared);
            admits(&Self { class, classification, ..self.clone() })
        })
    }
}

impl View<'_> {
    /// The note, and then each that took the place of the one before.
    pub(crate) fn versions_from<'a>(
        &'a self,
        doc: &'a Doc,
        standing: Standing,
    ) -> impl Iterator<Item = (&'a Doc, Standing)> {
        let catalog = self.catalog();
        let next = move |&(doc, standing): &(&Doc, Standing)| {
            let newest = || catalog.corrections_of(doc).max_by_key(|newer| (newer.entry.generated_at, newer.entry.uid));
            let replacement = || {
                let uid = *self.controls().ok()?.controlled.replacements.get(&doc.entry.uid)?;
                Some(catalog.find(Target::Uid(uid)).next()?.0)
            };
            let next = match standing {
                Standing::Current => None,
                Standing::Superseded => catalog.original_of(doc).or_else(replacement),
                _ => newest(),
            }?;
            catalog.at(catalog.original_of(next).unwrap_or(next).entry.key)
        };
        std::iter::successors(Some((doc, standing)), next).take(MAX_CHAIN)
    }

    /// The note that its chain of corrections ends in, if the asker may see that.
    pub(crate) fn visible_end<'a>(&'a self, doc: &'a Doc, standing: Standing, admits: Admits) -> Option<&'a Doc> {
        let (end, standing) = self.versions_from(doc, standing).last()?;
        (standing == Standing::Current && admits(&end.facets)).then_some(end)
    }

    /// Notes that were forgotten, erased or narrowed, the earlier versions of one that was, and forgotten days.
    pub(crate) fn withdrawn(&self, admits: Admits) -> Withdrawn {
        let is_candidate = |facets: &Facets, standing| match facets.role {
            RecordRole::Journal => standing == Standing::Forgotten && admits(facets),
            _ if facets.kind != RecordType::Activity => false,
            _ if admits(facets) => standing != Standing::Current,
            _ => facets.was_admitted(admits),
        };
        let notes = self.catalog().select_unreplaced(is_candidate, admits).filter_map(|(doc, standing)| {
            let successor = self.visible_end(doc, standing, admits);
            // Its source has dropped it, and nobody has taken it back.
            let ends_retired = || {
                self.versions_from(doc, standing).last().is_some_and(|(end, standing)| {
                    standing == Standing::Corrected
                        && end.facets.state.as_deref() == Some("superseded")
                        && admits(&end.facets)
                })
            };
            let is_only_outdated =
                (successor.is_some() || ends_retired()) && standing != Standing::Forgotten && admits(&doc.facets);
            (!is_only_outdated).then(|| (doc.clone(), successor.cloned()))
        });
        // The owner may have saved the same text again.
        let is_current = |facets: &Facets, now| now == Standing::Current && admits(facets) && !facets.role.is_page();
        let is_gone = |doc: &Doc| self.catalog().with_body(doc.entry.body_key, is_current).next().is_none();
        Withdrawn { notes: notes.filter(|(doc, _)| is_gone(doc)).collect() }
    }

    pub(crate) fn quotes_of(&mut self, withdrawn: &Withdrawn) -> Result<Quotes> {
        let mut quotes = Quotes::default();
        for (doc, successor) in &withdrawn.notes {
            let mut open = |doc: &Doc| self.open(&Selector::Path(doc.path.to_string()), &|_, _| true);
            let Some(note) = open(doc)? else { continue };
            if doc.facets.role == RecordRole::Journal {
                quotes.add(lines_of(note.concept.body()).flat_map(parts_of).flat_map(quotes::of_text), true);
                continue;
            }
            // What a correction still says is no secret.
            let still_said = successor.as_ref().map(open).transpose()?.flatten().map(|it| hashes_of(&it.concept));
            let mut hashes = hashes_of(&note.concept);
            hashes.retain(|hash| still_said.as_ref().is_none_or(|said| !said.contains(hash)));
            quotes.add(
                hashes.into_iter().chain([doc.entry.body_key]),
                note.concept.bookie_text("role") == Some(ENTRY_ROLE),
            );
        }
        Ok(quotes)
    }

    pub(crate) fn withheld(&mut self, admits: Admits) -> Result<Quotes> {
        self.quotes_of(&self.withdrawn(admits))
    }
}

/// What a line that repeats this note is known by, erased or not.
pub(crate) fn hashes_of(note: &Concept) -> Vec<u64> {
    let stored = texts(note.bookie_value(QUOTES_FIELD)).filter_map(|hex| u64::from_str_radix(hex, 16).ok());
    let is_own_title =
        note.erased_key().is_none() && !note.body().trim().starts_with(note.title().trim_end_matches('…'));
    let labelled =
        note.body().lines().filter_map(|line| CHOICE_LABELS.iter().find_map(|label| line.strip_prefix(label)));
    let texts = labelled.chain([note.body()]).chain(is_own_title.then(|| note.title()));
    stored.chain(texts.flat_map(quotes::of_text)).collect()
}
