//! The check after the work, and the same check again each time a result is to be sent once more.

use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::audience::OPEN_CLASSES;
use super::output::{self, MAX_OUTPUT_BYTES, ToolOutput};
use super::refusal::{Refusal, Stop};
use super::source::{GrantedSource, Looker, SourceId, Vaults};
use super::withheld::withheld_in;
use super::{Guard, Ticket};
use crate::config::destination::Destination;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::page;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, PathKey, text_key};
use crate::recall::quotes::Quotes;
use crate::vault::Vault;
use crate::vault::read::Selector;
use crate::vault::view::View;

/// What a text was drawn from. It holds no text, not even a path, so it can be stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Provenance {
    records: Vec<Shown>,
    /// A registration, and the class that its body was shown as.
    reference: Option<(String, String)>,
    /// An opaque handle by which the model can ask for the text again.
    pub handle: Option<String>,
    pub is_restricted: bool,
    /// The note that the call saved. A host withholds the call's arguments with its result, and they are that note.
    pub saved: Option<(SourceId, Uid)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Shown {
    source: SourceId,
    path: PathKey,
    uid: Uid,
    class: Option<String>,
    /// Prepared context and exports promise a current record, and a working-tree excerpt these very bytes.
    must_be_current: bool,
    hash: Option<Digest>,
    /// For a page: the [`line_key`] of each line that was shown. They must all still be there, and not withheld.
    #[serde(default)]
    lines: Vec<u64>,
}

impl Provenance {
    /// Records of the session's own source.
    pub(crate) fn of<'a>(docs: impl IntoIterator<Item = &'a Doc>) -> Self {
        let mut provenance = Self::default();
        provenance.add(SourceId::Own, docs);
        provenance
    }

    pub(crate) fn add<'a>(&mut self, source: SourceId, docs: impl IntoIterator<Item = &'a Doc>) {
        for Doc { facets, entry, .. } in docs {
            self.is_restricted |= facets.class.as_deref().is_none_or(|class| !OPEN_CLASSES.contains(&class));
            self.records.push(Shown {
                source,
                path: entry.key,
                uid: entry.uid,
                class: facets.class.clone(),
                must_be_current: false,
                hash: None,
                lines: Vec::new(),
            });
        }
    }

    /// `text` is all that was shown of the record, or more.
    pub(crate) fn add_text(&mut self, source: SourceId, doc: &Doc, text: &str) {
        if self.records.last().is_none_or(|last| (last.source, last.path) != (source, doc.entry.key)) {
            self.add(source, [doc]);
        }
        if let Some(shown) = self.records.last_mut().filter(|_| doc.facets.role.is_page()) {
            shown.lines.extend(text.lines().filter(|line| !line.trim().is_empty()).map(line_key));
        }
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.records.extend_from_slice(&other.records);
        self.is_restricted |= other.is_restricted;
    }

    pub(crate) fn uids(&self) -> impl Iterator<Item = Uid> {
        self.records.iter().map(|shown| shown.uid)
    }

    fn records_of(&self, source: SourceId) -> impl Iterator<Item = &Shown> {
        self.records.iter().filter(move |shown| shown.source == source)
    }

    /// Whether every record of the source is still there, with the class that it was shown under.
    pub(crate) fn has_same_classes(&self, source: SourceId, view: &View) -> bool {
        self.records_of(source)
            .all(|shown| view.catalog().at(shown.path).is_some_and(|(doc, _)| doc.facets.class == shown.class))
    }

    pub(crate) fn of_current(docs: &[Doc], pins_bytes: bool) -> Self {
        let mut provenance = Self::of(docs);
        for (shown, doc) in provenance.records.iter_mut().zip(docs) {
            (shown.must_be_current, shown.hash) = (true, pins_bytes.then_some(doc.entry.hash));
        }
        provenance
    }

    pub(crate) fn of_reference(id: &str, registered_as: &str, shown_as: &str) -> Self {
        let is_restricted = [registered_as, shown_as].iter().any(|class| !OPEN_CLASSES.contains(class));
        Self { reference: Some((id.to_owned(), shown_as.to_owned())), is_restricted, ..Self::default() }
    }
}

/// A result that has not been released.
#[derive(Debug)]
pub(crate) struct Unreleased {
    pub value: Value,
    pub provenance: Provenance,
    pub has_written: bool,
}

impl Unreleased {
    pub(crate) fn shown(value: Value, provenance: Provenance) -> Self {
        Self { value, provenance, has_written: false }
    }

    pub(crate) fn written(value: Value, provenance: Provenance) -> Self {
        Self { value, provenance, has_written: true }
    }
}

/// Whether an earlier result may be sent again.
pub(crate) enum Verdict {
    Keep,
    /// With the handle by which to ask again, if it had one.
    Strip(Option<String>),
}

impl Guard {
    pub(crate) fn release(&self, ticket: Ticket, vaults: Vaults, result: Unreleased) -> Result<ToolOutput, Stop> {
        let text = output::render(&result.value);
        let checked = if text.len() > MAX_OUTPUT_BYTES {
            Err(Refusal::Incomplete.into())
        } else {
            self.recheck(ticket, vaults, &result.provenance)
        };
        checked.map_err(|stop| if result.has_written { Stop { refusal: Refusal::Uncertain, ..stop } } else { stop })?;
        self.ledger.lock().insert(Digest::of(&text), result.provenance);
        Ok(ToolOutput::released(text))
    }

    /// Takes over what an earlier session of the same conversation released. It is judged under this grant.
    pub(crate) fn recollect(&self, released: &[(Digest, Provenance)]) {
        self.ledger.lock().extend(released.iter().cloned());
    }

    /// Passes only if the grant stands and all that `provenance` names may still be shown.
    pub(super) fn recheck(&self, ticket: Ticket, vaults: Vaults, provenance: &Provenance) -> Result<(), Stop> {
        if self.still_permitted(vaults, Vault::view_without_sweep, &[provenance])? != [true] {
            return Err(Refusal::Changed.into());
        }
        // Last, so that a revoke during the checks above is seen too.
        self.check(ticket)?;
        if provenance.is_restricted {
            self.mark_shown_restricted();
        }
        Ok(())
    }

    /// For each text, whether every source still permits what the text took from it.
    fn still_permitted(&self, vaults: Vaults, look: Looker, texts: &[&Provenance]) -> Result<Vec<bool>, Stop> {
        let records = || texts.iter().flat_map(|text| &text.records);
        let has_lines = records().any(|shown| !shown.lines.is_empty());
        let saved_in = texts.iter().filter_map(|text| Some(text.saved?.0));
        // The root memory has a say in which lines, and which of a team's records, are withheld.
        let needs_root = has_lines || records().any(|shown| matches!(shown.source, SourceId::Team(_)));
        // Views are always taken in this order, so that two calls cannot wait for each other.
        let drawn_on = records().map(|shown| shown.source).chain(saved_in).chain(needs_root.then_some(SourceId::Root));
        let ids = Vec::from_iter(drawn_on.chain([SourceId::Own]).collect::<BTreeSet<_>>());
        self.with_views(&ids, vaults, look, &mut |_, _| {}, |views| {
            let withheld = if has_lines { withheld_in(views)? } else { Quotes::default() };
            let mut permits = |text: &Provenance, id| match views.iter_mut().find(|(source, _)| source.id == id) {
                Some((source, view)) => source.permits(view, text) && source.has_lines(view, &withheld, text),
                None => text.records_of(id).next().is_none() && (id != SourceId::Own || text.reference.is_none()),
            };
            Ok(texts.iter().map(|text| ids.iter().all(|&id| permits(text, id))).collect())
        })
    }

    /// A text that this guard did not release, byte for byte, is stripped.
    pub(crate) fn judge_replay(&self, destination: &Destination, vaults: Vaults, texts: &[&str]) -> Vec<Verdict> {
        let ticket = self.admit(destination).ok();
        let released: Vec<Option<Provenance>> =
            texts.iter().map(|text| self.ledger.lock().get(&Digest::of(text)).cloned()).collect();
        let known: Vec<&Provenance> = released.iter().flatten().collect();
        let permitted = ticket.and_then(|ticket| {
            self.still_permitted(vaults, Vault::view, &known).ok().filter(|_| self.check(ticket).is_ok())
        });
        let mut permitted = permitted.into_iter().flatten();
        let verdicts = texts.iter().zip(&released).map(|(text, provenance)| {
            if (provenance.is_some() && permitted.next() == Some(true)) || Refusal::is_fixed_text(text) {
                Verdict::Keep
            } else {
                Verdict::Strip(provenance.as_ref().and_then(|provenance| provenance.handle.clone()))
            }
        });
        verdicts.collect()
    }
}

impl GrantedSource {
    pub(crate) fn permits(&self, view: &View, provenance: &Provenance) -> bool {
        let mut records = provenance.records_of(self.id);
        let saved = provenance.saved.filter(|&(source, _)| source == self.id).map(|(_, uid)| uid);
        // Only the session's own source has references.
        let reference = provenance.reference.as_ref().filter(|_| self.id == SourceId::Own);
        let is_permitted = |shown: &Shown| {
            view.catalog().at(shown.path).is_some_and(|(doc, standing)| {
                doc.entry.uid == shown.uid
                    && self.audience.may_show(view, doc, standing)
                    && (!shown.must_be_current || standing == Standing::Current)
                    && shown.hash.is_none_or(|hash| hash == doc.entry.hash)
            })
        };
        records.all(is_permitted)
            && saved.is_none_or(|uid| view.controls().is_ok_and(|controls| !controls.forgets(uid)))
            && reference.is_none_or(|(id, class)| {
                self.audience.registration(view, id).is_some() && self.audience.admits_class(&view.manifest, class)
            })
    }

    fn has_lines(&self, view: &mut View, withheld: &Quotes, provenance: &Provenance) -> bool {
        provenance.records_of(self.id).filter(|shown| !shown.lines.is_empty()).all(|shown| {
            let path = view.catalog().at(shown.path).map(|(doc, _)| Selector::Path(doc.path.to_string()));
            path.and_then(|path| self.audience.open(view, &path).ok()?).is_some_and(|page| {
                let there: HashSet<u64> =
                    withheld.screen(&page.doc, page.concept.body()).kept.lines().map(line_key).collect();
                shown.lines.iter().all(|line| there.contains(line))
            })
        })
    }
}

fn line_key(line: &str) -> u64 {
    text_key(page::bare(line))
}
