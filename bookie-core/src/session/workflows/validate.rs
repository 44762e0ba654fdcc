//! The tool that validates a vault.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::guard::Ticket;
use crate::guard::release::{Provenance, Unreleased};
use crate::session::Session;
use crate::session::tools::{Outcome, Reply};
use crate::vault::validate::ValidateRequest;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Validate {
    /// A local Git ref to compare with.
    base_ref: Option<String>,
}

impl Session {
    /// The verdict depends on hidden records, so it goes to the owner.
    pub(crate) fn validate(&self, _: Ticket, arguments: Validate) -> Outcome {
        let vault = self.existing_vault()?;
        self.guard().view(&vault)?;
        let validation =
            vault.validate(ValidateRequest { base_ref: arguments.base_ref, ..ValidateRequest::default() })?;
        self.shared.state.lock().workflows.last_validation = Some(validation);
        Ok(Reply::Done(Unreleased::shown(
            json!({ "status": "validation finished", "detailsWithheld": true }),
            Provenance::default(),
        )))
    }
}
