//! The check after the work, and the same check again each time a result is to be sent once more.

use std::sync::Arc;

use serde_json::Value;

use super::audience::OPEN_CLASSES;
use super::destination::Destination;
use super::output::{self, MAX_OUTPUT_BYTES, ToolOutput};
use super::refusal::{Refusal, Stop};
use super::{Guard, Ticket};
use crate::format::digest::Digest;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};
use crate::vault::Vault;
use crate::vault::view::View;

/// What a text was drawn from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    records: Vec<Shown>,
    /// A registration, and the class that its body was shown as.
    reference: Option<(String, String)>,
    /// An opaque handle by which the model can ask for the text again.
    pub handle: Option<String>,
    pub is_restricted: bool,
    /// The note that the call saved. A host withholds the call's arguments with its result, and they are that note.
    pub saved: Option<Uid>,
}

#[derive(Clone, Debug)]
struct Shown {
    path: Arc<str>,
    uid: Uid,
    facets: Arc<Facets>,
    /// Prepared context and exports promise a current record, and a working-tree excerpt these very bytes.
    must_be_current: bool,
    hash: Option<Digest>,
}

impl Evidence {
    pub(crate) fn of<'a>(docs: impl IntoIterator<Item = &'a Doc>) -> Self {
        let mut evidence = Self::default();
        evidence.add(docs);
        evidence
    }

    pub(crate) fn add<'a>(&mut self, docs: impl IntoIterator<Item = &'a Doc>) {
        for Doc { path, facets, entry } in docs {
            self.is_restricted |= facets.class.as_deref().is_none_or(|class| !OPEN_CLASSES.contains(&class));
            self.records.push(Shown {
                path: Arc::clone(path),
                uid: entry.uid,
                facets: Arc::clone(facets),
                must_be_current: false,
                hash: None,
            });
        }
    }

    /// Whether every record is still there, with the class that it was shown under.
    pub(crate) fn has_same_classes(&self, view: &View) -> bool {
        self.records.iter().all(|shown| {
            view.catalog().at_path(&shown.path).is_some_and(|(doc, _)| doc.facets.class == shown.facets.class)
        })
    }

    pub(crate) fn of_current(docs: &[Doc], pins_bytes: bool) -> Self {
        let mut evidence = Self::of(docs);
        for (shown, doc) in evidence.records.iter_mut().zip(docs) {
            (shown.must_be_current, shown.hash) = (true, pins_bytes.then_some(doc.entry.hash));
        }
        evidence
    }

    pub(crate) fn of_reference(id: &str, registered_as: &str, shown_as: &str) -> Self {
        let is_restricted = [registered_as, shown_as].iter().any(|class| !OPEN_CLASSES.contains(class));
        Self { reference: Some((id.to_owned(), shown_as.to_owned())), is_restricted, ..Self::default() }
    }
}

/// A result that has not been released.
#[derive(Debug)]
pub(crate) struct Draft {
    pub value: Value,
    pub evidence: Evidence,
    pub has_written: bool,
}

impl Draft {
    pub(crate) fn shown(value: Value, evidence: Evidence) -> Self {
        Self { value, evidence, has_written: false }
    }

    pub(crate) fn written(value: Value, evidence: Evidence) -> Self {
        Self { value, evidence, has_written: true }
    }
}

/// Whether an earlier result may be sent again.
pub(crate) enum Verdict {
    Keep,
    /// With the handle by which to ask again, if it had one.
    Strip(Option<String>),
}

impl Guard {
    /// `vault` is `None` for a memory that has none yet.
    pub(crate) fn release(
        &self,
        ticket: Ticket,
        vault: crate::Result<Option<Vault>>,
        draft: Draft,
    ) -> Result<ToolOutput, Stop> {
        let text = output::render(&draft.value);
        let checked = if text.len() > MAX_OUTPUT_BYTES {
            Err(Refusal::Incomplete.into())
        } else {
            self.recheck(ticket, vault, &draft.evidence)
        };
        checked.map_err(|stop| if draft.has_written { Stop { refusal: Refusal::Uncertain, ..stop } } else { stop })?;
        self.ledger.lock().insert(Digest::of(&text), draft.evidence);
        Ok(ToolOutput::released(text))
    }

    /// Passes only if the grant stands and all that `evidence` names may still be shown.
    pub(crate) fn recheck(
        &self,
        ticket: Ticket,
        vault: crate::Result<Option<Vault>>,
        evidence: &Evidence,
    ) -> Result<(), Stop> {
        let vault = vault?;
        let view = vault.as_ref().map(Vault::view_without_sweep).transpose()?;
        view.as_ref().map(|view| self.check_binding(view)).transpose()?;
        if !self.still_permits(view.as_ref(), evidence) {
            return Err(Refusal::Changed.into());
        }
        // Last, so that a revoke during the checks above is seen too.
        self.check(ticket)?;
        if evidence.is_restricted {
            self.mark_shown_restricted();
        }
        Ok(())
    }

    /// A memory's grant covers the root memory too, whose vault it is not bound to.
    pub(super) fn recheck_root(&self, vault: Option<&Vault>, evidence: &Evidence) -> Result<(), Stop> {
        let view = vault.filter(|_| !evidence.records.is_empty()).and_then(|vault| vault.view().ok());
        if !self.still_permits(view.as_ref(), evidence) {
            return Err(Refusal::Changed.into());
        }
        if evidence.is_restricted {
            self.mark_shown_restricted();
        }
        Ok(())
    }

    fn still_permits(&self, view: Option<&View>, evidence: &Evidence) -> bool {
        let Some(view) = view else { return evidence.records.is_empty() && evidence.reference.is_none() };
        let is_permitted = |shown: &Shown| {
            view.catalog().at_path(&shown.path).is_some_and(|(doc, standing)| {
                doc.entry.uid == shown.uid
                    && self.audience.may_see(&doc.facets, standing)
                    && (!shown.must_be_current || standing == Standing::Current)
                    && shown.hash.is_none_or(|hash| hash == doc.entry.hash)
            })
        };
        evidence.records.iter().all(is_permitted)
            && evidence.saved.is_none_or(|uid| view.controls().is_ok_and(|controls| !controls.forgets(uid)))
            && evidence.reference.as_ref().is_none_or(|(id, class)| {
                self.audience.registration(view, id).is_some() && self.audience.admits_class(&view.manifest, class)
            })
    }

    /// A text that this guard did not release, byte for byte, is stripped.
    pub(crate) fn judge_replay(
        &self,
        destination: &Destination,
        vault: crate::Result<Option<Vault>>,
        texts: &[&str],
    ) -> Vec<Verdict> {
        let ticket = self.admit(destination).ok();
        let vault = vault.ok().filter(|_| ticket.is_some());
        let view = vault.as_ref().and_then(|vault| vault.as_ref().map(|vault| self.view(vault)).transpose().ok());
        let ledger = self.ledger.lock();
        let evidence: Vec<_> = texts.iter().map(|text| ledger.get(&Digest::of(text))).collect();
        let permitted: Vec<bool> = evidence
            .iter()
            .map(|evidence| {
                view.as_ref().zip(*evidence).is_some_and(|(view, evidence)| self.still_permits(view.as_ref(), evidence))
            })
            .collect();
        let grant_stands = ticket.is_some_and(|ticket| self.check(ticket).is_ok());
        let verdicts = texts.iter().zip(evidence).zip(permitted).map(|((text, evidence), is_permitted)| {
            if (grant_stands && is_permitted) || Refusal::is_fixed_text(text) {
                Verdict::Keep
            } else {
                Verdict::Strip(evidence.and_then(|evidence| evidence.handle.clone()))
            }
        });
        verdicts.collect()
    }
}
