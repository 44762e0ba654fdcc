//! The tools that change a vault: write and checkpoint. All but a permitted checkpoint wait for the user.

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::request::{self, CheckpointShape, WriteShape};
use super::steps::Step;
use crate::error::{Error, ErrorCode};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::guard::Ticket;
use crate::guard::audience::OPEN_CLASSES;
use crate::guard::output::{Pending, PendingWrite};
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::{Provenance, Unreleased};
use crate::session::Session;
use crate::session::tools::{Outcome, Reply};
use crate::vault::Vault;
use crate::vault::checkpoint::CheckpointRequest;
use crate::vault::read::Selector;
use crate::vault::receipt::{Receipt, RedactedReceipt, Written};
use crate::vault::view::View;
use crate::vault::write::{AmendRequest, CreateRequest};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Create,
    Amend,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Write {
    action: Action,
    #[schemars(with = "Option<WriteShape>")]
    request: Option<Value>,
    /// A JSON file that holds the request, in place of `request`.
    request_path: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Timing {
    #[default]
    Now,
    BeforeCompaction,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Checkpoint {
    #[schemars(with = "Option<CheckpointShape>")]
    request: Option<Value>,
    /// A JSON file that holds the request, in place of `request`.
    request_path: Option<String>,
    #[serde(default)]
    timing: Timing,
}

enum Change {
    Create(CreateRequest),
    Amend(AmendRequest),
}

/// A checked write, fixed down to its bytes.
pub(crate) struct WritePlan {
    change: Change,
    shown: PendingWrite,
    /// Whether it rests on the capture permission and not on an approval.
    is_captured: bool,
}

impl Session {
    pub(crate) fn write(&self, ticket: Ticket, arguments: Write) -> Outcome {
        let request = self.request(arguments.request, arguments.request_path)?;
        let (change, digest) = match arguments.action {
            Action::Create => {
                request::read::<WriteShape, _>(request).map(|(new, digest)| (Change::Create(new), digest))
            }
            Action::Amend => {
                request::read::<WriteShape, _>(request).map(|(edit, digest)| (Change::Amend(edit), digest))
            }
        }?;
        Ok(self.ask(ticket, self.plan(&self.existing_vault()?, change, digest)?))
    }

    pub(crate) fn checkpoint(&self, ticket: Ticket, arguments: Checkpoint) -> Outcome {
        if arguments.timing == Timing::BeforeCompaction && !self.shared.host.sees_compaction {
            return Err(Refusal::NoCompaction.into());
        }
        let request = self.request(arguments.request, arguments.request_path)?;
        let (request, digest) = request::read::<CheckpointShape, CheckpointRequest>(request)?;
        let is_covered = self.capture_covers(&request);
        let vault = self.existing_vault()?;
        self.guard().view(&vault)?;
        let prepared = vault.prepare_checkpoint(request).map_err(checkpoint_hint)?;
        let mut plan = self.plan(&vault, Change::Create(prepared.publication), digest)?;
        if arguments.timing == Timing::BeforeCompaction {
            let staged = &mut self.shared.state.lock().workflows.steps.staged;
            if staged.is_some() {
                return Err(Refusal::SlotTaken.into());
            }
            *staged = Some(plan);
            return Ok(Reply::Done(Unreleased::shown(
                json!({ "ok": true, "status": "staged", "detailsWithheld": true }),
                Provenance::default(),
            )));
        }
        plan.is_captured = is_covered;
        if is_covered && !self.shared.has_file_queue {
            self.carry_out(ticket, &plan)
        } else {
            Ok(self.ask(ticket, plan))
        }
    }

    /// Whether the checkpoint may be written without asking.
    fn capture_covers(&self, request: &CheckpointRequest) -> bool {
        let bookie = request.frontmatter.get("bookie").unwrap_or(&Value::Null);
        let classes = request.fragments.iter().map(|fragment| fragment.sensitivity.as_str());
        // Taking another record out of recall is more than saving a summary.
        let corrects = crate::format::record::items(bookie.get("relations")).any(|edge| edge["kind"] == "supersedes");
        self.check_summaries().is_ok()
            && !self.guard().was_shown_restricted()
            && !corrects
            && bookie["project"] == self.guard().audience().project
            && classes
                .chain([bookie["sensitivity"].as_str().unwrap_or_default()])
                .all(|class| OPEN_CLASSES.contains(&class))
    }

    /// Whether a new path or UID is free is not looked at until the write is allowed.
    fn plan(&self, vault: &Vault, change: Change, request_digest: String) -> Result<Box<WritePlan>, Stop> {
        let mut view = self.guard().view(vault)?;
        let (path, snapshot, previous) = match &change {
            Change::Create(request) => {
                drop(view);
                (&request.path, vault.preview_create(request).map_err(write_hint)?, None)
            }
            Change::Amend(request) => {
                if request.path.starts_with('/') {
                    return Err(Refusal::PathHint.into());
                }
                let old = self
                    .guard()
                    .audience()
                    .open(&mut view, &Selector::Path(format!("/{}", request.path)))?
                    .ok_or(Refusal::NotFound)?;
                drop(view);
                (
                    &request.path,
                    vault.preview_amend(request, &old.concept).map_err(write_hint)?,
                    Some(old.concept.source().to_owned()),
                )
            }
        };
        let shown = PendingWrite {
            id: String::new(),
            vault: vault.root().to_string_lossy().into_owned(),
            target: vault.root().join(path).to_string_lossy().into_owned(),
            request_digest,
            snapshot,
            previous,
            was_shown_restricted: self.guard().was_shown_restricted(),
        };
        Ok(Box::new(WritePlan { change, shown, is_captured: false }))
    }

    pub(crate) fn ask(&self, ticket: Ticket, plan: Box<WritePlan>) -> Reply {
        let (shown, is_captured) = (plan.shown.clone(), plan.is_captured);
        let shown = PendingWrite { id: self.wait(ticket, Step::Write(plan)), ..shown };
        Reply::Waiting(
            Refusal::NeedsApproval,
            if is_captured { Pending::Queue(shown) } else { Pending::Approval(shown) },
        )
    }

    pub(crate) fn carry_out(&self, ticket: Ticket, plan: &WritePlan) -> Outcome {
        let vault = self.existing_vault()?;
        let stopped = RefCell::new(None);
        let check = |view: &mut View| -> Result<(), Stop> {
            self.guard().check_binding(view)?;
            if let Change::Amend(request) = &plan.change {
                self.guard()
                    .audience()
                    .open(view, &Selector::Path(format!("/{}", request.path)))?
                    .ok_or(Refusal::NotFound)?;
            }
            plan.is_captured.then(|| self.check_summaries()).transpose()?;
            Ok(self.guard().check(ticket)?)
        };
        let gate = &|view: &mut View| {
            check(view).map_err(|stop| {
                stopped.replace(Some(stop));
                Error::new(ErrorCode::Denied, "the session's permission has ended")
            })
        };
        let written = match &plan.change {
            Change::Create(request) => vault.create_if(request, gate),
            Change::Amend(request) => vault.amend_if(request, gate),
        };
        let written = written.map_err(|error| stopped.take().unwrap_or_else(|| write_hint(error)))?;
        let (Written::Open(Receipt { operation, .. }) | Written::Redacted(RedactedReceipt { operation, .. })) =
            &written;
        let value = json!({ "ok": true, "operation": operation, "outcome": written.outcome(), "status": "written", "detailsWithheld": true });
        Ok(Reply::Done(Unreleased::written(value, Provenance::default())))
    }
}

fn write_hint(error: Error) -> Stop {
    let is_state = |finding: &Diagnostic| {
        finding.instance_path.as_deref() == Some("/bookie/state") && finding.keyword == Some("enum")
    };
    let refusal = match error.diagnostics().first().map(|finding| finding.code) {
        _ if !error.changed_paths().is_empty() => Refusal::Uncertain,
        _ if error.diagnostics().iter().any(is_state) => Refusal::StateHint,
        Some(DiagnosticCode::MutationPath) => Refusal::PathHint,
        Some(rule) => Refusal::Write(rule),
        None => Refusal::Storage,
    };
    Stop::or(refusal)(error)
}

fn checkpoint_hint(error: Error) -> Stop {
    let refusal = match error.reason() {
        Some("input") => Refusal::CheckpointInput,
        Some("bounds") => Refusal::CheckpointBounds,
        Some("vault") => Refusal::CheckpointVault,
        Some("sensitivity-policy") => Refusal::CheckpointClass,
        _ => Refusal::Storage,
    };
    Stop::or(refusal)(error)
}
