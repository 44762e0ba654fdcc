//! Reads a registered result. The host fetches it from the producer, and Bookie checks it against its hashes.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::{MAX_BYTES, bounded, budget};
use super::steps::Step;
use crate::format::digest::Digest;
use crate::format::producer::{MAX_BODY_BYTES, ResultPart};
use crate::format::{excerpt, secrets};
use crate::guard::Ticket;
use crate::guard::output::{Pending, PendingRead};
use crate::guard::refusal::Refusal;
use crate::guard::release::Provenance;
use crate::session::Session;
use crate::session::tools::{Outcome, Reply};

const MAX_STATE_BYTES: usize = 32;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ReadReference {
    registration_id: String,
    part: ResultPart,
    #[schemars(range(min = 1, max = MAX_BYTES))]
    max_bytes: Option<usize>,
}

named_enum! {
    /// Why a producer could not answer.
    pub enum ProducerFailure {
        /// It has no such result.
        NotFound = "not-found",
        /// The result is not the one that was registered.
        SourceChanged = "source-changed",
        /// It will not give the result to this session.
        Authority = "authority",
        /// The session that owns the result cannot be reached.
        OwnerUnavailable = "owner-unavailable",
        /// Anything else.
        Unavailable = "unavailable",
    }
}

/// A producer's reply about one result.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ProducerResult {
    /// Set when there is no result.
    pub failure: Option<ProducerFailure>,
    /// The manifest's exact text. It must have the registered hash.
    pub manifest: Option<String>,
    /// The part that was asked for, if the result has it. Its SHA-256, in hex, must appear in the manifest.
    pub text: Option<String>,
    /// How the run ended, as one word such as `completed`.
    pub state: Option<String>,
    /// The host's own permission to show `text`, as this class, for this one call.
    pub sensitivity: Option<String>,
}

pub(crate) struct ReadPlan {
    registration_id: String,
    part: ResultPart,
    max_bytes: usize,
}

impl Session {
    pub(crate) fn read_reference(
        &self,
        ticket: Ticket,
        ReadReference { registration_id, part, max_bytes }: ReadReference,
    ) -> Outcome {
        let max_bytes = budget(max_bytes)?;
        let vault = self.existing_vault()?;
        let record = self
            .guard()
            .audience()
            .registration(&self.guard().view(&vault)?, &registration_id)
            .ok_or(Refusal::Missing)?
            .record
            .clone();
        let needs_class = part != ResultPart::Manifest && self.guard().producer_class(&record).is_none();
        let id = self.wait(ticket, Step::Read(ReadPlan { registration_id, part, max_bytes }));
        let unanswered = if needs_class { Refusal::Denied } else { Refusal::Unavailable };
        Ok(Reply::Waiting(unanswered, Pending::Producer(PendingRead { id, record, part, needs_class })))
    }

    pub(crate) fn finish_read(&self, plan: &ReadPlan, result: Option<ProducerResult>) -> Outcome {
        let vault = self.existing_vault()?;
        let view = self.guard().view(&vault)?;
        let audience = self.guard().audience();
        let row = audience.registration(&view, &plan.registration_id).ok_or(Refusal::Missing)?;
        let result = result.unwrap_or_default();
        let class = match plan.part {
            ResultPart::Manifest => Some(row.sensitivity.clone()),
            _ => result.sensitivity.or_else(|| self.guard().producer_class(&row.record)),
        };
        let class = class.filter(|class| audience.admits_class(&view.manifest, class)).ok_or(Refusal::Denied)?;
        let manifest = match result.failure {
            None => result.manifest.ok_or(Refusal::Unavailable),
            Some(ProducerFailure::NotFound) => Err(Refusal::Missing),
            Some(ProducerFailure::SourceChanged) => Err(Refusal::Stale),
            Some(ProducerFailure::Authority) => Err(Refusal::Denied),
            Some(ProducerFailure::OwnerUnavailable | ProducerFailure::Unavailable) => Err(Refusal::Unavailable),
        }?;
        if !row.record.has_manifest(&manifest) {
            return Err(Refusal::Stale.into());
        }

        let is_word = |state: &String| {
            state.len() <= MAX_STATE_BYTES
                && state.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
        };
        let state = result.state.filter(is_word).unwrap_or_else(|| "unknown".into());
        let mut value = json!({ "untrusted": true, "status": "resolved", "part": plan.part, "historical": true, "approval": false, "state": state });
        if plan.part == ResultPart::Manifest {
            // The manifest's own text may hold local paths and names.
            value["contentHash"] = json!(Digest::of(&manifest).to_string());
            (value["producer"], value["kind"]) = (json!(row.record.producer), json!(row.record.kind));
            (value["operationId"], value["executionId"]) =
                (json!(row.record.operation_id), json!(row.record.execution_id));
        } else {
            let text = result.text.ok_or(Refusal::Incomplete)?;
            if text.len() > MAX_BODY_BYTES || secrets::find(&text).is_some() {
                return Err(Refusal::Denied.into());
            }
            let hash = Digest::of(&text);
            if !manifest.contains(&hash.hex()) {
                return Err(Refusal::Stale.into());
            }
            let shown = excerpt::prefix(&text, plan.max_bytes);
            (value["contentHash"], value["excerpt"]) = (json!(hash.to_string()), json!(shown));
            (value["complete"], value["truncated"]) =
                (json!(shown.len() == text.len()), json!(shown.len() < text.len()));
        }
        bounded(value, Provenance::of_reference(&row.id, &row.sensitivity, &class))
    }
}
