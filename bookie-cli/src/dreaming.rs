//! Dreams with the configured auxiliary model. It prints nothing, so that a server can use it too.

use std::time::Duration;

use bookie_core::{Capture, DreamOutcome, DreamRequest, Memory, ModelReply, Result, SessionOptions};
use serde::Serialize;

use crate::model;

pub(crate) const DEFAULT_TIMEOUT_SECONDS: u64 = 180;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Applied,
    Skipped,
    /// The last dream failed. Any before it were kept.
    Failed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    pub status: Ending,
    /// How many dreams were kept.
    pub dreams: usize,
    pub consolidated: usize,
    pub pending_entries: usize,
    /// Why it was skipped, or failed.
    pub reason: Option<String>,
}

/// Dreams part after part until nothing waits, or with `only_if_due` until nothing is due. `timeout` is for each part.
///
/// # Errors
/// When the auxiliary model is missing, has no key or is not allowed. A dream that fails is in the report.
pub(crate) fn dream(memory: &Memory, only_if_due: bool, timeout: Duration) -> Result<Report> {
    let mut report = Report { status: Ending::Skipped, dreams: 0, consolidated: 0, pending_entries: 0, reason: None };
    loop {
        // Each time, because the owner may have withdrawn the permission meanwhile.
        let model = memory.auxiliary_model()?;
        let destination = &model.destination;
        let session = memory.session(SessionOptions::new(destination).capture(Capture::default().summaries(true)))?;
        let prepared = session.request_dream(DreamRequest::default().only_if_due(only_if_due), destination);
        let Some(request) = prepared.request else {
            if prepared.failed {
                report.status = Ending::Failed;
            }
            report.reason = prepared.skipped.filter(|_| report.status != Ending::Applied);
            break;
        };
        let reply = match model::ask(&model, &request, timeout) {
            Ok(text) => ModelReply::new(&request, text),
            Err(reason) => ModelReply::failed(&request, reason),
        };
        let dreamed = session.apply_dream(reply, destination);
        if dreamed.status != DreamOutcome::Applied {
            (report.status, report.reason) = (Ending::Failed, dreamed.reason);
            break;
        }
        report.status = Ending::Applied;
        report.dreams += 1;
        report.consolidated += dreamed.consolidated;
    }
    Ok(Report { pending_entries: memory.status()?.dream.pending_entries, ..report })
}
